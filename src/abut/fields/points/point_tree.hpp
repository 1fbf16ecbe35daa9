#pragma once

#include <abut/fields/points/point_survey.hpp>
#include <abut/mesh/search/leaf_source.hpp>

namespace abut::detail {

/// A tree over points, or over equal cubes around them. It is built from their Morton order, in a
/// small share of the time that the surface area heuristic would take.
class PointTree {
 public:
  /// It leaves out the points that are not finite.
  PointTree(std::span<const Vec3<double>> points, const PointSurvey& survey, double half_side,
            Executor* executor);

  /// Of the cubes.
  Aabb<double> bounds;
  TreeExtent extent;

  /// A leaf's points, from the centre.
  const Vec3<Floats>& places(int leaf) const { return places_[leaf]; }
  std::size_t memory() const {
    return bytes_of(tree_.nodes) + bytes_of(places_) + bytes_of(items_);
  }

  /// Calls `open_leaf(index)` by rising key, for each leaf whose `keys(boxes, lanes)` is below
  /// `limit`. That may fall.
  template <class Keys, class OpenLeaf>
  void descend(const float& limit, const Keys& keys, const OpenLeaf& open_leaf,
               Child from = 0) const {
    // Testing the root's children costs the same as testing the root.
    const Node<Aabb>& node = tree_.node(from > 0 ? from : max(tree_.root().child(), 0));
    const unsigned used = node.used();
    for_each_below<true>(keys(node.volumes, used), used, limit, [&](int lane) ABUT_LAMBDA {
      const Child child = node.children[lane];
      is_leaf(child) ? open_leaf(leaf_index(child)) : descend(limit, keys, open_leaf, child);
    });
  }

  // What makes it a `PieceBvh`.
  using LeafCounter = VolumeCounter;
  Vec3<double> center;
  double radius = 0;

  double search_padding() const { return extent.padding; }
  const Tree<Aabb>& aabb_tree() const { return tree_; }
  void with_tree(const auto& use) const { use(tree_); }
  void with_boxes(const auto& use) const { use(tree_); }
  LeafPieces leaf_pieces(int leaf) const {
    return {items_[leaf], lanes_below(items_[leaf].count())};
  }
  ABUT_INLINE Aabb<Floats> piece_boxes(int leaf) const {
    return grown(Aabb<Floats>{places_[leaf], places_[leaf]}, half_side_);
  }

 private:
  float half_side_;
  Tree<Aabb> tree_;
  Buffer<Vec3<Floats>> places_;
  Buffer<LeafItems> items_;
};

}  // namespace abut::detail
