#include <abut/deform/pairs/feature_search.hpp>

namespace abut::detail {
namespace {

/// Covers the rounding of the time at which two boxes meet.
constexpr float kMeetingTimeSlack = 4e-5F;

/// Tests blocks of `kOwn`-cornered features in one tree against blocks of `kOther`-cornered ones in
/// another. With `kSelf`, the two trees are one.
///
/// The outcome of each test is as good as random, so pairs of blocks wait in a queue, and go
/// through stages that pack what is left with no branch.
template <template <class> class Volume, bool kSelf, int kOwn, int kOther>
class BlockTests {
 public:
  BlockTests(const FeatureTree<Volume>& own, const FeatureTree<Volume>& other,
             const FeaturePairing& pairing, const float& limit, BatchUse use)
      : own_(own),
        other_(other),
        pairing_(pairing),
        limit_(limit),
        use_(use),
        to_own_(splat<Floats>(other.paths.center - own.paths.center)) {}

  /// Queues the first `count` lanes as pairs of blocks.
  ABUT_INLINE void add(Ints own, Ints other, int count) {
    own.store(own_blocks_ + queued_);
    other.store(other_blocks_ + queued_);
    queued_ += count;
  }

  /// Each leaf of a pair may have added all its blocks before this is called.
  ABUT_INLINE void run_if_full() {
    if (queued_ >= kFullQueue) run();
  }

  void finish() {
    run();
    if (batch_.size > 0) hand_on();
  }

 private:
  static constexpr int kFullQueue = 96;
  static constexpr int kMostQueued = kFullQueue + square(LeafBlocks::kMost) + kWidth;
  static constexpr int kMostRows = kMostQueued * kWidth;

  struct BlockPair {
    const Volume<Floats>* own_boxes;
    const Volume<Floats>* other_boxes;
    const FeatureBlock* own;
    const FeatureBlock* other;
  };

  /// One feature of a pair's own block, against the other block.
  struct Row : BlockPair {
    ABUT_INLINE Row(const BlockPair* pairs, unsigned place)
        : BlockPair(pairs[place / kWidth]), lane(static_cast<int>(place % kWidth)) {}

    int lane;
  };

  ABUT_OUTLINE void run() {
    poll_interrupt();
    const auto* const own_boxes = own_.boxes.data();
    const auto* const other_boxes = other_.boxes.data();
    const auto* const other_bounds = other_.block_bounds.data();
    const FeatureBlock* const own_features = own_.groups.blocks.data();
    const FeatureBlock* const other_features = other_.groups.blocks.data();

    // The features that meet the box around the other block.
    const int pair_count = std::exchange(queued_, 0);
    std::int32_t lanes[kMostRows + kWidth];
    BlockPair pairs[kMostQueued];
    std::int32_t rows[kMostRows + kWidth];
    int row_count = 0;
    Ints places = Ints::indices();
    for (int index = 0; index < pair_count; ++index, places += kWidth) {
      const std::int32_t own = own_blocks_[index];
      const std::int32_t other = other_blocks_[index];
      pairs[index] = {own_boxes + own, other_boxes + other, own_features + own,
                      other_features + other};
      const Volume<Floats> around = splat<Floats>(other_bounds[other]);
      const unsigned near = may_meet(own_boxes[own], kSelf ? around : shifted(around, to_own_));
      places.store_lanes(near, rows + row_count);
      row_count += std::popcount(near);
    }

    // Those that meet some of its features, other than their neighbours.
    for (int index = 0; index < row_count; ++index)
      lanes[index] = lanes_met(Row(pairs, rows[index]));
    Ints(0).store(lanes + row_count);
    Ints(0).store(rows + row_count);
    int met_count = 0;
    for (int first = 0; first < row_count; first += kWidth) {
      const Ints met = Ints::load(lanes + first);
      const unsigned any = bits(met > Ints(0));
      Ints::load(rows + first).store_lanes(any, rows + met_count);
      met.store_lanes(any, lanes + met_count);
      met_count += std::popcount(any);
    }
    if constexpr (std::is_same_v<Volume<float>, MovingBox<float>>) {
      for (int index = 0; index < met_count; ++index) {
        const Row row(pairs, rows[index]);
        lanes[index] &= bits(meeting_time(*row.other_boxes, box_of(row)) < Floats(limit_));
      }
    }

    // The pairs of features.
    for (int index = 0; index < met_count; ++index) {
      const Row row(pairs, rows[index]);
      const Ints id = row.own->ids[row.lane];
      const Ints others = row.other->ids;
      if constexpr (kSelf && kOwn == kOther) {
        // Within one block, each pair comes from its lower lane.
        const unsigned repeats = lanes_below(row.lane) & -unsigned{row.own == row.other};
        batch_.append(min(id, others), max(id, others), lanes[index] & ~repeats);
      } else {
        batch_.append(id, others, lanes[index]);
      }
      if (batch_.size >= FeatureBatch::kFull) hand_on();
    }
  }

  /// In the frame of the other tree.
  ABUT_INLINE Volume<Floats> box_of(const Row& row) const {
    const Volume<Floats> box = get_lane<Floats>(*row.own_boxes, row.lane);
    return kSelf ? box : shifted(box, -to_own_);
  }

  ABUT_INLINE unsigned lanes_met(const Row& row) const {
    const unsigned lanes = may_meet(*row.other_boxes, box_of(row));
    if constexpr (!kSelf) return lanes;
    const auto is_shared = [&](int k) ABUT_LAMBDA {
      return row.other->corners[k % kOther] == Ints(row.own->corners[k / kOther][row.lane]);
    };
    Ints::Mask is_neighbor = is_shared(0);
    ABUT_UNROLL
    for (int k = 1; k < kOwn * kOther; ++k) is_neighbor = either(is_neighbor, is_shared(k));
    return lanes & ~bits(is_neighbor);
  }

  ABUT_OUTLINE void hand_on() {
    use_(pairing_, batch_);
    batch_.size = 0;
  }

  const FeatureTree<Volume>& own_;
  const FeatureTree<Volume>& other_;
  const FeaturePairing& pairing_;
  const float& limit_;
  BatchUse use_;
  Vec3<Floats> to_own_;
  std::int32_t own_blocks_[kMostQueued];
  std::int32_t other_blocks_[kMostQueued];
  int queued_ = 0;
  FeatureBatch batch_;
};

/// Starts loading a leaf's blocks while they wait in a queue, unless it has lately done so.
class FetchedLeaves {
 public:
  template <class AnyTree>
  ABUT_INLINE void fetch(const AnyTree& tree, int leaf) {
    if (std::exchange(recent_[leaf % std::size(recent_)], leaf) != leaf) tree.prefetch_leaf(leaf);
  }

 private:
  int recent_[256] = {};
};

/// One task's part of a search.
template <template <class> class Volume, bool kSelf>
class FeatureSearch {
 public:
  static constexpr bool kOrdered = false;
  float limit = 0;

  FeatureSearch(const FeatureTree<Volume>& a, const FeatureTree<Volume>& b,
                const Pairings& pairings, const std::atomic<double>& latest, BatchUse use)
      : a_(a),
        b_(b),
        latest_(latest),
        edges_(a, b, pairings.edges, limit, use),
        vertices_of_a_(a, b, pairings.vertices_of_a, limit, use),
        vertices_of_b_(b, a, pairings.vertices_of_b, limit, use) {
    follow_limit();
  }

  ABUT_INLINE Floats keys(const Volume<Floats>& volumes, const Volume<Floats>& other) const {
    return meeting_time(volumes, other);
  }

  ABUT_INLINE void leaves(Slot<Volume> a, Slot<Volume> b) {
    const LeafBlocks& first = a_.groups.leaves[leaf_index(a.child())];
    const LeafBlocks& second = b_.groups.leaves[leaf_index(b.child())];
    fetched_a_.fetch(a_, leaf_index(a.child()));
    (kSelf ? fetched_a_ : fetched_b_).fetch(b_, leaf_index(b.child()));
    const bool is_alone = kSelf && a.child() == b.child();
    const Ints steps = Ints::indices();
    auto& vertices_of_b = kSelf ? vertices_of_a_ : vertices_of_b_;
    vertices_of_a_.add(steps + first.vertices(), second.faces, first.vertex_count());
    vertices_of_b.add(steps + second.vertices(), first.faces, is_alone ? 0 : second.vertex_count());
    ABUT_UNROLL
    for (int k = 0; k < LeafBlocks::kMost; ++k) {
      const int skipped = is_alone ? k : 0;
      edges_.add(first.edges + k, steps + (second.edges + skipped),
                 (second.edge_count() - skipped) & -int{k < first.edge_count()});
    }
    vertices_of_a_.run_if_full();
    vertices_of_b.run_if_full();
    edges_.run_if_full();
    follow_limit();
  }

  void finish() {
    vertices_of_a_.finish();
    vertices_of_b_.finish();
    edges_.finish();
  }

 private:
  ABUT_INLINE void follow_limit() {
    const auto latest = static_cast<float>(latest_.load(std::memory_order_relaxed));
    limit = latest * (1 + kMeetingTimeSlack) + kTiny<float>;
  }

  const FeatureTree<Volume>& a_;
  const FeatureTree<Volume>& b_;
  const std::atomic<double>& latest_;
  FetchedLeaves fetched_a_;
  FetchedLeaves fetched_b_;
  BlockTests<Volume, kSelf, 2, 2> edges_;
  BlockTests<Volume, kSelf, 1, 3> vertices_of_a_;
  BlockTests<Volume, kSelf, 1, 3> vertices_of_b_;
};

}  // namespace

template <template <class> class Volume>
void search_features(const FeatureTree<Volume>& a, const FeatureTree<Volume>& b,
                     const Pairings& pairings, const std::atomic<double>& limit, Executor* executor,
                     BatchUse use) {
  if (&a == &b) {
    parallel_chunks(executor, a.nodes.size(), 32, [&](std::size_t begin, std::size_t end) {
      FeatureSearch<Volume, true> search(a, a, pairings, limit, use);
      // Children come first, so that their leaves are in the cache for their parents.
      for (std::size_t index = end; index > begin; --index)
        traverse_siblings(a, a.nodes[index - 1], SameFrame{}, search);
      search.finish();
    });
  } else if (!b.empty()) {
    const ShiftedFrames frames = {splat<Floats>(b.paths.center - a.paths.center)};
    const std::vector<Slot<Volume>> starts = spread_slots(a, a.groups.leaves.size() / 16);
    parallel_for(executor, starts.size(), [&](std::size_t index) {
      FeatureSearch<Volume, false> search(a, b, pairings, limit, use);
      PairTraversal(a, b, frames, search).descend(starts[index], b.root());
      search.finish();
    });
  }
}

template void search_features(const FeatureTree<Aabb>&, const FeatureTree<Aabb>&, const Pairings&,
                              const std::atomic<double>&, Executor*, BatchUse);
template void search_features(const FeatureTree<MovingBox>&, const FeatureTree<MovingBox>&,
                              const Pairings&, const std::atomic<double>&, Executor*, BatchUse);

}  // namespace abut::detail
