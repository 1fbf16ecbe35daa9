// The triangles of a mesh that are near a convex shape. The search works in `float`, in the frame
// of that shape, on eight volumes or triangles at once. It only filters: what it drops is surely
// beyond the bound, and the caller's test decides the rest.
#pragma once

#include <abut/mesh/rigid/triangle_bvh.hpp>
#include <abut/narrow/lanes/triangle_gjk.hpp>

namespace abut::detail {

/// Up to eight triangles from anywhere in a mesh, in the frame and the unit of a `ConvexSearch`.
struct TriangleLanes {
  Triangle<Floats> triangles;
  TriangleGaps gaps;
  Ints indices;
  unsigned lanes;
  /// Bounds the rounding of their gaps.
  float error;
};

class ConvexSearch {
 public:
  /// It borrows the mesh.
  ConvexSearch(const TriangleBvh& mesh, const Pose<double>& mesh_pose, const BoxedCore& shape,
               const Pose<double>& shape_pose);

  /// Calls `test` with each triangle that may be within the collector's bound, until that is done.
  /// Those that seem to touch the shape come early.
  void find_any(const Collector& collector, CandidateTest test) const;
  /// As `find_any`, for a collector whose bound falls to the least distance. The nearest comes
  /// first, so few others need a test. A triangle may come twice.
  void find_nearest(const Collector& collector, CandidateTest test) const;
  /// Calls `use` with all the triangles that may be within `margin`, until it returns false. Their
  /// gaps are only a first guess.
  void gather(double margin, FunctionRef<bool(TriangleLanes&)> use) const;

  const ConvexCore& core() const { return core_; }
  /// A length of the world in the unit of the search.
  float scaled(double length) const { return static_cast<float>(length * scale_); }
  /// The gap from the core beyond which a triangle is surely farther than `bound` from the shape,
  /// but for the error of its own coordinates.
  float limit_for(double bound) const {
    return scaled(bound + radius_) * (1 + kSkewSlack) + shape_error_;
  }
  /// A vector of the search in the mesh's frame and unit.
  Vec3<double> to_mesh(const Vec3<float>& v) const { return axes_ * cast<double>(v) / scale_; }
  Vec3<double> direction_in_mesh(const Vec3<float>& v) const { return axes_ * cast<double>(v); }
  /// The core's centre in the mesh's frame, and the map for points that are measured from there.
  const Vec3<double>& center() const { return center_; }
  ABUT_INLINE Vec3<Floats> to_core(const Vec3<Floats>& v) const {
    return splat<Floats>(to_core_) * v;
  }

 private:
  class NearestFirst;

  /// A lower bound on the gap from the core to each child of a node, where `lanes` has it.
  Floats node_gaps(Child index, unsigned lanes, float limit) const;
  /// The triangles of a leaf that may be within `limit` of the core's box. They have no gaps yet.
  TriangleLanes leaf_triangles(int index, float limit) const;
  /// Gives them their first gaps, and drops those that are beyond `limit`.
  void bound_gaps(TriangleLanes& near, float limit) const;

  const TriangleBvh& mesh_;
  /// The core's box in the mesh's frame.
  Vec3<double> center_;
  Mat3<double> axes_;
  double radius_;
  double scale_;
  ConvexCore core_;
  /// From the mesh's frame to the core's, and the same with the scale.
  Mat3<float> turn_;
  Mat3<float> to_core_;
  /// From the centre of the tree, in the mesh's unit.
  Vec3<float> offset_;
  Aabb<float> core_bounds_;
  /// Bound the errors in the places of the shape and of the tree's volumes.
  float shape_error_;
  float node_error_;
};

}  // namespace abut::detail
