// The triangles of a mesh or a `LeafSource` that are near a convex shape, eight at a time. The
// search only filters: what it drops is surely beyond the bound, and the caller's test decides the
// rest.
#pragma once

#include <abut/mesh/search/leaf_source.hpp>
#include <abut/narrow/lanes/triangle_gjk.hpp>

namespace abut::detail {

/// Up to eight triangles from anywhere in a surface, in the frame and the unit of a `ConvexSearch`.
struct TriangleLanes {
  Triangle<Floats> triangles;
  TriangleGaps gaps;
  Ints indices;
  unsigned lanes;
  /// Bounds the rounding of their gaps.
  float error;
};

class ConvexSearch : public CoreFrame {
 public:
  /// It borrows the mesh or the source.
  ConvexSearch(const TriangleBvh& mesh, const Pose<double>& mesh_pose, const BoxedCore& shape,
               const Pose<double>& shape_pose);
  ConvexSearch(const LeafSource& source, const Pose<double>& source_pose, const BoxedCore& shape,
               const Pose<double>& shape_pose);

  /// Calls `test` with each triangle that may be within the collector's bound, until that is done.
  /// Those that seem to touch the shape come early.
  void find_any(const Collector& collector, CandidateTest test) const;
  /// As `find_any`, for a collector whose bound falls to the least distance. The nearest comes
  /// first, so few others need a test. A triangle may come twice.
  void find_nearest(const Collector& collector, CandidateTest test) const;
  /// Calls `use` with all the triangles of leaves that may be within `margin`, until it returns
  /// false. Their gaps are only a first guess. Returns false if a triangle that is in no leaf is
  /// that near too.
  bool gather(double margin, FunctionRef<bool(TriangleLanes&)> use) const;

 private:
  class Gatherer;
  class NearestFirst;

  /// A lower bound on the gap from the core to each child of a mesh's node, where `lanes` has it.
  Floats node_gaps(Child index, unsigned lanes, float limit) const;
  /// The triangles of a leaf that may be within `limit` of the core's box. They have no gaps yet.
  TriangleLanes leaf_triangles(const TriangleLeaf& leaf, Ints indices, float limit) const;
  TriangleLanes leaf_triangles(int index, float limit) const;
  /// Gives them their first gaps, and drops those that are beyond `limit`.
  void bound_gaps(TriangleLanes& near, float limit) const;
  /// Returns false if the triangles that are in no leaf still need a search.
  bool gather_leaves(double margin, FunctionRef<bool(TriangleLanes&)> use) const;
  /// As `find_any`, for those.
  void find_long(const Collector& collector, CandidateTest test) const;
  void gather_in_mesh(float limit, Gatherer& gatherer) const;

  /// One of them is null.
  const TriangleBvh* mesh_ = nullptr;
  const LeafSource* source_ = nullptr;
};

}  // namespace abut::detail
