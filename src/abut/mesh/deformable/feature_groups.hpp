// How a deformable's faces, edges and vertices are grouped for the searches that treat them apart.
//
// One tree holds the faces. Each edge and each vertex belongs to one of the leaves that hold it
// (after Curtis, Tamstorf and Manocha, "Fast Collision Detection for Deformable Models using
// Representative-Triangles", 2008), so one traversal meets each pair of features once.
#pragma once

#include <abut/mesh/deformable/element_tree.hpp>

namespace abut::detail {

/// Up to 8 features of one kind. Spare lanes repeat the corners of the last.
struct alignas(64) FeatureBlock : CornerLanes {
  /// A vertex's index, or a place in `Features::edges` or in `Faces`. Spare lanes have `kNoIndex`.
  Ints ids;

  ABUT_INLINE unsigned used() const { return bits(ids > Ints(kNoIndex)); }
};

/// The blocks of a leaf: one of faces, then those of vertices until `edges`, then those of edges.
struct LeafBlocks {
  /// Of vertices, and of edges.
  static constexpr int kMost = 3;

  std::int32_t faces;
  std::int32_t edges;
  std::int32_t end;

  std::int32_t vertices() const { return faces + 1; }
  int vertex_count() const { return edges - vertices(); }
  int edge_count() const { return end - edges; }
};

struct FeatureGroups {
  /// No point is farther than `radius` from the origin.
  FeatureGroups(const DeformableTopology& topology, std::span<const Vec3<float>> points,
                float radius, Executor* executor);

  TreeLayout layout;
  std::vector<LeafBlocks> leaves;
  Buffer<FeatureBlock> blocks;
  /// The mean of the squared diagonals of the faces' boxes, when they were grouped.
  double face_size2 = 0;
};

}  // namespace abut::detail
