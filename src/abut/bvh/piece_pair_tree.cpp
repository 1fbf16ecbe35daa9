#include <abut/bvh/piece_pair_tree.hpp>

namespace abut::detail {

PiecePairTree::PiecePairTree(const PieceTree& tree,
                             FunctionRef<PieceVolume(std::int32_t)> volume_of)
    : tree_(tree), leaves_(tree.leaf_count()) {
  for (int leaf = 0; leaf < tree.leaf_count(); ++leaf) {
    const LeafPieces pieces = tree.leaf_pieces(leaf);
    leaves_[leaf] = {{}, 0, pieces.used};
    for (const int lane : LanesOf(pieces.used)) {
      auto [box, ball_radius] = volume_of(pieces.items[lane]);
      box.center -= tree.center;
      set_lane(leaves_[leaf].boxes, lane, box);
      leaves_[leaf].radii.set(lane, static_cast<float>(ball_radius));
    }
  }
}

/// Keys are squared distances.
class PiecePairTree::Search : public Pruning<SquaredDistanceKey> {
 public:
  Search(const PiecePairTree& a, const PiecePairTree& b, const Pose<Floats>& b_to_a, double padding,
         const Collector& collector, FunctionRef<void(IndexPair)> test)
      : Pruning(collector, {padding}), a_(a), b_(b), b_to_a_(b_to_a), test_(test) {}

  ABUT_INLINE Floats keys(const Aabb<Floats>& boxes, const Box<Floats>& other) const {
    return volume_distance2(boxes, other);
  }

  /// Balls cost next to nothing, and leave few rows for the boxes.
  ABUT_OUTLINE void leaves(Slot<Aabb> slot_a, Slot<Aabb> slot_b) {
    const int leaf_a = leaf_index(slot_a.child());
    const int leaf_b = leaf_index(slot_b.child());
    const LeafVolumes& first = a_.leaves_[leaf_a];
    const LeafVolumes& second = b_.leaves_[leaf_b];
    const Vec3<Floats> centers = b_to_a_ * second.boxes.center;
    const auto spans2 = [&](int row) ABUT_LAMBDA {
      return squared_norm(centers - get_lane<Floats>(first.boxes.center, row));
    };
    const Floats reaches = second.radii + sqrt(max(limit, 0.F));
    unsigned near[kWidth];
    unsigned rows = 0;
    ABUT_UNROLL
    for (int row = 0; row < kWidth; ++row) {
      near[row] = second.used & bits(spans2(row) <= square(reaches + first.radii[row]));
      rows |= unsigned{near[row] != 0} << row;
    }
    rows &= first.used;
    if (rows == 0) return;
    const Box<Floats> boxes = moved(second.boxes, b_to_a_);
    for (const int row : LanesOf(rows)) {
      const Floats between_balls = sqrt(spans2(row)) - second.radii - first.radii[row];
      const Floats gaps2 = max(square(max(between_balls, Floats(0))),
                               distance2_bound(get_lane<Floats>(first.boxes, row), boxes));
      test_lanes(gaps2, near[row], [&](int lane) ABUT_LAMBDA {
        test_({a_.tree_.leaf_pieces(leaf_a).items[row], b_.tree_.leaf_pieces(leaf_b).items[lane]});
      });
    }
  }

 private:
  const PiecePairTree& a_;
  const PiecePairTree& b_;
  const Pose<Floats>& b_to_a_;
  FunctionRef<void(IndexPair)> test_;
};

void PiecePairTree::search(const PiecePairTree& other, const Pose<double>& pose, double rounding,
                           const Collector& collector, FunctionRef<void(IndexPair)> test) const {
  const PieceTree& second = other.tree_;
  const Pose<double> b_to_a = {pose * second.center - tree_.center, pose.rotation};
  const RelativePose frames = {splat<Floats>(b_to_a), splat<Floats>(inverse(b_to_a))};
  // A piece's own box may reach beyond the tree's, by less than twice as much.
  const double padding = 2 * (tree_.search_padding() + second.search_padding()) + rounding +
                         kSkewSlack * sum_norm(b_to_a.position);
  Search search(*this, other, frames.b_to_a, padding, collector, test);
  PairTraversal(tree_.aabb_tree(), second.aabb_tree(), frames, search).run();
}

}  // namespace abut::detail
