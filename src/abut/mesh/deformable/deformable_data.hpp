#pragma once

#include <abut/bvh/traverse/piece_search.hpp>
#include <abut/mesh/deformable/feature_groups.hpp>

namespace abut::detail {

class DeformableData {
 public:
  /// Checks `points`.
  DeformableData(std::shared_ptr<const DeformableTopology> shared,
                 std::span<const Vec3<double>> points, Executor* executor);

  void update(std::span<const Vec3<double>> points, Executor* executor);

  std::shared_ptr<const DeformableTopology> topology;
  std::vector<Vec3<double>> vertices;
  /// Around all vertices, with no thickness.
  Aabb<double> extent;
  /// The tree is measured from here, and none of it is farther away than `radius`.
  Vec3<double> center;
  double radius = 0;
  ElementTree tree;
  /// Over the same leaves, if the body is on one of these kinds.
  Tree<Sphere> sphere_tree;
  Tree<Dop18> dop_tree;
  /// For fronts. A copy that goes its own way gets a new lineage. No point has moved farther in the
  /// tree's frame than `travelled` has grown.
  std::shared_ptr<const void> lineage = std::make_shared<char>();
  double travelled = 0;

  template <class Use>
  ABUT_INLINE void with_tree(const Use& use) const {
    with_trees(*this, [&](const auto& own, const auto& /*same*/) { use(own); });
  }

  /// Trees of different kinds meet as boxes along the axes.
  template <class Use>
  ABUT_INLINE void with_trees(const DeformableData& other, const Use& use) const {
    const auto both_are = [&](VolumeKind kind) {
      return topology->options.volume == kind && other.topology->options.volume == kind;
    };
    if (both_are(VolumeKind::kSphere)) return use(sphere_tree, other.sphere_tree);
    both_are(VolumeKind::kKdop) ? use(dop_tree, other.dop_tree) : use(tree, other.tree);
  }

  Triangle<double> triangle(const Corners& c) const {
    return {vertices[c[0]], vertices[c[1]], vertices[c[2]]};
  }
  Triangle<double> triangle(std::int32_t element) const {
    return triangle(topology->elements[element]);
  }
  double thickness(std::int32_t element) const {
    return topology->thickness(topology->elements[element]);
  }

  /// Around the elements and their thickness, and a little more.
  Aabb<double> loose_bounds() const;
  /// Bounds the error of a coordinate in the tree.
  double padding() const {
    return kFloatSlack * radius + kDoubleSlack * sum_norm(center) + kLeastPadding;
  }

  /// Whether the body is a solid whose triangles enclose `point` or pass through it.
  bool encloses(const Vec3<double>& point) const;

  // What makes it a `PieceBvh`. A thickness stays as it is under a pose that is only nearly rigid.
  using LeafCounter = TriangleCounter;
  double search_padding() const { return padding() + kSkewSlack * radius; }
  const ElementTree& aabb_tree() const { return tree; }
  void with_boxes(const auto& use) const { use(tree); }
  LeafPieces leaf_pieces(int leaf) const { return {tree.items(leaf), tree.leaf(leaf).used}; }
  ABUT_INLINE Aabb<Floats> piece_boxes(int leaf) const { return tree.leaf(leaf).boxes(); }

  /// The groups are made when first asked for, and again once they may have degraded.
  const FeatureGroups& feature_groups(Executor* executor) const;

 private:
  std::shared_ptr<Lazy<FeatureGroups>> groups_;
  unsigned updates_ = 0;
};

}  // namespace abut::detail
