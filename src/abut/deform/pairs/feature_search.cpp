#include <abut/deform/pairs/feature_search.hpp>

namespace abut::detail {
namespace {

/// Covers the rounding of the time at which two boxes meet.
constexpr float kMeetingTimeSlack = 4e-5F;

/// One task's part of a search. With `kSelf`, the two trees are one.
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
        use_(use),
        frames_{splat<Floats>(b.paths.center - a.paths.center)},
        edges_{pairings.edges},
        vertices_of_a_{pairings.vertices_of_a},
        vertices_of_b_{pairings.vertices_of_b} {
    follow_limit();
  }

  const ShiftedFrames& frames() const { return frames_; }

  ABUT_INLINE Floats keys(const Volume<Floats>& volumes, const Volume<Floats>& other) const {
    return meeting_time(volumes, other);
  }

  ABUT_OUTLINE void leaves(Slot<Volume> a, Slot<Volume> b) {
    const Side first = {a_, a_.groups.leaves[leaf_index(a.child())]};
    const Side second = {b_, b_.groups.leaves[leaf_index(b.child())]};
    if (kSelf && a.child() == b.child()) return leaf_alone(first);
    const Volume<Floats> around_a = kSelf ? a.template volume<Floats>() : frames_.in_b(a);
    const Volume<Floats> around_b = kSelf ? b.template volume<Floats>() : frames_.in_a(b);
    vertices_against_faces(first, second, around_b, -frames_.b_to_a, vertices_of_a_);
    vertices_against_faces(second, first, around_a, frames_.b_to_a,
                           kSelf ? vertices_of_a_ : vertices_of_b_);
    for (std::int32_t own = first.leaf.edges; own < first.leaf.end; ++own) {
      const unsigned rows = first.lanes_meeting(own, around_b);
      if (rows == 0) continue;
      for (std::int32_t other = second.leaf.edges; other < second.leaf.end; ++other)
        blocks<2, 2>(first, own, rows, second, other, -frames_.b_to_a, edges_);
    }
  }

  /// Hands on what is left.
  void finish() {
    for (Queue* queue : {&vertices_of_a_, &vertices_of_b_, &edges_}) {
      if (queue->batch.size > 0) flush(*queue);
    }
  }

 private:
  struct Side {
    const FeatureTree<Volume>& tree;
    LeafBlocks leaf;

    ABUT_INLINE unsigned lanes_meeting(std::int32_t block, const Volume<Floats>& volume) const {
      return tree.groups.blocks[block].used() & may_meet(tree.boxes[block], volume);
    }
  };

  struct Queue {
    explicit Queue(const FeaturePairing& of) : pairing(of) {}

    const FeaturePairing& pairing;
    FeatureBatch batch;
  };

  void follow_limit() {
    const auto latest = static_cast<float>(latest_.load(std::memory_order_relaxed));
    limit = latest * (1 + kMeetingTimeSlack) + kTiny<float>;
  }

  ABUT_INLINE void leaf_alone(const Side& side) {
    const auto used = [&](std::int32_t block) { return side.tree.groups.blocks[block].used(); };
    for (std::int32_t own = side.leaf.vertices(); own < side.leaf.edges; ++own)
      blocks<1, 3>(side, own, used(own), side, side.leaf.faces, {}, vertices_of_a_);
    for (std::int32_t own = side.leaf.edges; own < side.leaf.end; ++own) {
      for (std::int32_t other = own; other < side.leaf.end; ++other)
        blocks<2, 2>(side, own, used(own), side, other, {}, edges_);
    }
  }

  ABUT_INLINE void vertices_against_faces(const Side& first, const Side& second,
                                          const Volume<Floats>& around_second,
                                          const Vec3<Floats>& shift, Queue& queue) {
    for (std::int32_t own = first.leaf.vertices(); own < first.leaf.edges; ++own) {
      blocks<1, 3>(first, own, first.lanes_meeting(own, around_second), second, second.leaf.faces,
                   shift, queue);
    }
  }

  /// Tests some `rows` of the block `own`, whose features have `kOwn` corners, against the block
  /// `other`. `shift` takes the first into the frame of the second.
  template <int kOwn, int kOther>
  ABUT_INLINE void blocks(const Side& first, std::int32_t own, unsigned rows, const Side& second,
                          std::int32_t other, const Vec3<Floats>& shift, Queue& queue) {
    const FeatureBlock& features = first.tree.groups.blocks[own];
    const FeatureBlock& others = second.tree.groups.blocks[other];
    const Volume<Floats>& boxes = second.tree.boxes[other];
    const unsigned used = others.used();
    const auto box_of = [&](int row) ABUT_LAMBDA {
      const Volume<Floats> box = get_lane<Floats>(first.tree.boxes[own], row);
      return kSelf ? box : shifted(box, shift);
    };
    // The rows are gathered first, as a branch on each would often be missed.
    std::uint8_t lanes[kWidth];
    unsigned open_rows = 0;
    for (const int row : LanesOf(rows)) {
      unsigned open = used & may_meet(boxes, box_of(row));
      if constexpr (kSelf) {
        open &= ~sharing_a_vertex<kOwn, kOther>(features, row, others);
        if (kOwn == kOther && own == other) open &= ~lanes_below(row + 1);
      }
      lanes[row] = static_cast<std::uint8_t>(open);
      open_rows |= unsigned{open != 0} << row;
    }
    for (const int row : LanesOf(open_rows)) {
      unsigned open = lanes[row];
      if constexpr (std::is_same_v<Volume<float>, MovingBox<float>>)
        open &= bits(meeting_time(boxes, box_of(row)) < Floats(limit));
      const Ints id = features.ids[row];
      if constexpr (kSelf && kOwn == kOther) {
        queue.batch.append(min(id, others.ids), max(id, others.ids), open);
      } else {
        queue.batch.append(id, others.ids, open);
      }
      if (queue.batch.size >= FeatureBatch::kFull) flush(queue);
    }
  }

  template <int kOwn, int kOther>
  static ABUT_INLINE unsigned sharing_a_vertex(const FeatureBlock& features, int row,
                                               const FeatureBlock& others) {
    Ints::Mask is_shared = others.corners[0] == Ints(features.corners[0][row]);
    ABUT_UNROLL
    for (int k = 1; k < kOwn * kOther; ++k) {
      is_shared =
          either(is_shared, others.corners[k % kOther] == Ints(features.corners[k / kOther][row]));
    }
    return bits(is_shared);
  }

  ABUT_OUTLINE void flush(Queue& queue) {
    poll_interrupt();
    use_(queue.pairing, queue.batch);
    queue.batch.size = 0;
    follow_limit();
  }

  const FeatureTree<Volume>& a_;
  const FeatureTree<Volume>& b_;
  const std::atomic<double>& latest_;
  BatchUse use_;
  ShiftedFrames frames_;
  Queue edges_;
  Queue vertices_of_a_;
  Queue vertices_of_b_;
};

}  // namespace

template <template <class> class Volume>
void search_features(const FeatureTree<Volume>& a, const FeatureTree<Volume>& b,
                     const Pairings& pairings, const std::atomic<double>& limit, Executor* executor,
                     BatchUse use) {
  if (&a == &b) {
    parallel_chunks(executor, a.nodes.size(), 16, [&](std::size_t begin, std::size_t end) {
      FeatureSearch<Volume, true> search(a, a, pairings, limit, use);
      for (std::size_t node = begin; node < end; ++node)
        traverse_siblings(a, a.nodes[node], SameFrame{}, search);
      search.finish();
    });
  } else if (!b.empty()) {
    const std::vector<Slot<Volume>> starts = spread_slots(a, a.groups.leaves.size() / 16);
    parallel_for(executor, starts.size(), [&](std::size_t index) {
      FeatureSearch<Volume, false> search(a, b, pairings, limit, use);
      PairTraversal(a, b, search.frames(), search).descend(starts[index], b.root());
      search.finish();
    });
  }
}

template void search_features(const FeatureTree<Aabb>&, const FeatureTree<Aabb>&, const Pairings&,
                              const std::atomic<double>&, Executor*, BatchUse);
template void search_features(const FeatureTree<MovingBox>&, const FeatureTree<MovingBox>&,
                              const Pairings&, const std::atomic<double>&, Executor*, BatchUse);

}  // namespace abut::detail
