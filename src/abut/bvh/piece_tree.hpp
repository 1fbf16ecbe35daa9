#pragma once

#include <abut/bvh/traverse/piece_search.hpp>

#include <span>

namespace abut::detail {

/// A tree over pieces that are known only by their boxes, and the three searches on it. A piece
/// with an empty box is never a candidate. Boxes may be unbounded.
class PieceTree {
 public:
  explicit PieceTree(std::span<const Aabb<double>> boxes);

  void search(const RoundedBox& region, const Collector& collector, CandidateTest test) const;
  void search(const RoundedRay& region, const Collector& collector, CandidateTest test) const;
  void search(const SweptBox& region, const Collector& collector, CandidateTest test) const;

  bool has_unbounded() const { return !unbounded_.empty(); }
  int leaf_count() const { return static_cast<int>(items_.size()); }

  // What makes it a `PieceBvh`.
  using LeafCounter = VolumeCounter;
  Vec3<double> center;
  double radius = 0;

  /// A round piece keeps its radius under a pose that is only nearly rigid, and its box does not.
  double search_padding() const {
    return kSkewSlack * radius + kDoubleSlack * sum_norm(center) + kLeastPadding;
  }
  const Tree<Aabb>& aabb_tree() const { return tree_; }
  void with_tree(const auto& use) const { use(tree_); }
  void with_boxes(const auto& use) const { use(tree_); }
  LeafPieces leaf_pieces(int leaf) const {
    return {items_[leaf], lanes_below(items_[leaf].count())};
  }
  Aabb<Floats> piece_boxes(int leaf) const { return leaf_boxes_[leaf]; }

 private:
  struct UnboundedPiece {
    std::int32_t index;
    Aabb<double> box;
  };

  /// Tests the unbounded pieces whose boxes are within `distance` of `region`.
  void test_unbounded(const Aabb<double>& region, double distance, const Collector& collector,
                      CandidateTest test) const;

  Tree<Aabb> tree_;
  Buffer<LeafItems> items_;
  Buffer<Aabb<Floats>> leaf_boxes_;
  /// These stay out of the tree, where they would swell every node above them.
  std::vector<UnboundedPiece> unbounded_;
};

}  // namespace abut::detail
