// A binary tree over boxes in Morton order, which needs no stack to search.
//
// The tree is built as in Karras, "Maximizing Parallelism in the Construction of BVHs, Octrees, and
// k-d Trees" (2012). Each node also names the one that follows its subtree.
#pragma once

#include <abut/cuda/device/launch.hpp>
#include <abut/math/tolerances.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail::gpu {

struct alignas(16) MortonNode {
  Aabb<float> box;
  /// The first child, whose `next` is the second; or for a leaf, the complement of its object.
  std::int32_t child;
  /// `kNoIndex` at the end.
  std::int32_t next;
};

/// The bounds of the boxes' centres. Both fields are minima, so one fill of bytes starts them.
struct CenterBounds {
  double least[3];
  double least_negated[3];

  ABUT_INLINE Aabb<double> box() const {
    return {{least[0], least[1], least[2]},
            {-least_negated[0], -least_negated[1], -least_negated[2]}};
  }
};

/// The inner nodes come first, from the root. Visitors return false to stop.
struct MortonView {
  MortonNode* nodes;
  std::int32_t count;
  const CenterBounds* centers;

  ABUT_INLINE std::int32_t leaf(std::int32_t place) const { return count - 1 + place; }
  ABUT_INLINE std::int32_t object(std::int32_t place) const { return ~nodes[leaf(place)].child; }

  /// Rounding keeps the order of coordinates, so boxes that meet still do.
  ABUT_INLINE Aabb<float> narrowed(const Aabb<double>& box) const {
    const Vec3<double> origin = centroid(centers->box());
    return {cast<float>(box.min - origin), cast<float>(box.max - origin)};
  }

  template <class Visit>
  ABUT_INLINE void for_each_overlap(const Aabb<double>& box, const Visit& visit) const {
    if (count > 0) search(0, narrowed(box), visit);
  }

  /// The objects in later places that may meet the one in `place`.
  template <class Visit>
  ABUT_INLINE void for_each_later(std::int32_t place, const Visit& visit) const {
    const MortonNode own = nodes[leaf(place)];
    search(own.next, own.box, visit);
  }

 private:
  template <class Visit>
  ABUT_INLINE void search(std::int32_t index, const Aabb<float>& box, const Visit& visit) const {
    while (index != kNoIndex) {
      const MortonNode node = nodes[index];
      const bool meets = boxes_meet(node.box, box);
      if (meets && node.child < 0 && !visit(~node.child)) return;
      index = meets && node.child >= 0 ? node.child : node.next;
    }
  }
};

/// By `margin`, and by the rounding of that.
template <class Real>
ABUT_INLINE Aabb<Real> widened(const Aabb<Real>& box, Real margin) {
  constexpr Real kHuge = by_precision<Real>(FLT_MAX, kHugeCoordinate);
  const auto step = [&](const Vec3<Real>& corner) ABUT_LAMBDA {
    return min(abs(corner), uniform(kHuge)) * kNoise<Real> + uniform(margin * (1 + kNoise<Real>));
  };
  return {box.min - step(box.min), box.max + step(box.max)};
}

class MortonTree {
 public:
  /// Queues a build. With `refit`, it keeps its grouping if it has one for this many boxes. That
  /// must not be asked for after an update that a failed check has cut short.
  template <class Real>
  void update(Queue& queue, DeviceSpan<const Aabb<Real>> boxes, bool refit);

  const MortonView& view() const { return view_; }

 private:
  template <class Real>
  void group(Queue& queue, DeviceSpan<const Aabb<Real>> boxes);

  MortonView view_ = {};
  DeviceArray<CenterBounds> centers_;
  DeviceArray<MortonNode> nodes_;
  DeviceArray<std::uint64_t> keys_;
  DeviceArray<std::int32_t> order_;
  DeviceArray<std::int32_t> parents_;
  DeviceArray<std::uint32_t> arrivals_;
};

/// Two objects, the lesser first, as a number that sorts as an `IndexPair` does.
ABUT_INLINE std::uint64_t pair_key(std::int32_t i, std::int32_t j) {
  return static_cast<std::uint64_t>(min(i, j)) << 32 | static_cast<std::uint32_t>(max(i, j));
}

/// Lists the pairs of a tree's objects that pass a test.
class PairLister {
 public:
  /// Waits for their count, and queues their sort. The result is valid until the next call.
  template <class Test>
  DeviceSpan<const IndexPair> list(Queue& queue, const MortonView& tree, const Test& test,
                                   std::size_t limit = limits::kPairs);

 private:
  DeviceSpan<const IndexPair> in_order(Queue& queue, DeviceSpan<std::uint64_t> keys);

  Collector<std::uint64_t> keys_;
  DeviceArray<IndexPair> pairs_;
};

template <class Test>
struct FindPairs {
  MortonView tree;
  Test test;
  Sink<std::uint64_t> sink;

  ABUT_INLINE void operator()(std::int32_t place) const {
    const std::int32_t own = tree.object(place);
    tree.for_each_later(place, [&](std::int32_t other) {
      return !test(own, other) || sink.add(pair_key(own, other));
    });
  }
};

template <class Test>
DeviceSpan<const IndexPair> PairLister::list(Queue& queue, const MortonView& tree, const Test& test,
                                             std::size_t limit) {
  const auto run = [&](const Sink<std::uint64_t>& sink) {
    launch(queue, tree.count, FindPairs<Test>{tree, test, sink});
  };
  return in_order(queue, keys_.collect(queue, limit, run));
}

}  // namespace abut::detail::gpu
