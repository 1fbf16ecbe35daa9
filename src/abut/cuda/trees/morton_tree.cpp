#include <abut/cuda/device/algorithms.hpp>
#include <abut/cuda/trees/morton_tree.hpp>

#include <cuda/std/bit>

namespace abut::detail::gpu {
namespace {

constexpr double kCellsAcross = (1 << 21) - 1;

/// Puts two zeros after each of 21 bits.
ABUT_INLINE std::uint64_t spread_bits(std::uint64_t x) {
  x = (x | x << 32) & 0x001F00000000FFFF;
  x = (x | x << 16) & 0x001F0000FF0000FF;
  x = (x | x << 8) & 0x100F00F00F00F00F;
  x = (x | x << 4) & 0x10C30C30C30C30C3;
  return (x | x << 2) & 0x1249249249249249;
}

template <class Real>
ABUT_INLINE Aabb<double> in_double(const Aabb<Real>& box) {
  return {cast<double>(box.min), cast<double>(box.max)};
}

/// The middle of a box, or 0 along an axis on which it has no end.
ABUT_INLINE Vec3<double> finite_center(const Aabb<double>& box) {
  const Vec3<double> middle = centroid(box);
  return {is_finite(middle.x) ? middle.x : 0, is_finite(middle.y) ? middle.y : 0,
          is_finite(middle.z) ? middle.z : 0};
}

/// Each thread takes every `stride`th box, so that few contend for the result.
template <class Real>
struct BoundCenters {
  DeviceSpan<const Aabb<Real>> boxes;
  std::size_t stride;
  CenterBounds* centers;

  ABUT_INLINE void operator()(std::int32_t first) const {
    Aabb<double> own = Aabb<double>::empty();
    for (std::size_t index = first; index < boxes.size; index += stride) {
      const Vec3<double> center = finite_center(in_double(boxes.data[index]));
      own = merge(own, Aabb<double>{center, center});
    }
    const auto lower = [](double& shared, double value) ABUT_LAMBDA {
      const Atomic<double> least(shared);
      double seen = least.load(ABUT_RELAXED);
      while (value < seen && !least.compare_exchange_weak(seen, value, ABUT_RELAXED)) {
      }
    };
    for (int k = 0; k < 3; ++k) {
      lower(centers->least[k], own.min[k]);
      lower(centers->least_negated[k], -own.max[k]);
    }
  }
};

template <class Real>
struct MakeKey {
  const Aabb<Real>* boxes;
  const CenterBounds* centers;
  std::uint64_t* keys;

  ABUT_INLINE void operator()(std::int32_t index) const {
    const auto [corner, opposite] = centers->box();
    const double width = max(max_component(opposite - corner), kLeastMortonWidth);
    const Aabb<double> box = in_double(boxes[index]);
    const Vec3<double> place = (finite_center(box) - corner) * (kCellsAcross / width);
    const auto bits_of = [](double cell)
                             ABUT_LAMBDA { return spread_bits(static_cast<std::uint32_t>(cell)); };
    // A floor comes last. Every other box then finds it, in place of one thread finding them all.
    const std::uint64_t is_large = max_component(box.max - box.min) <= width / 4 ? 0 : 1;
    keys[index] = is_large << 63 | bits_of(place.x) << 2 | bits_of(place.y) << 1 | bits_of(place.z);
  }
};

struct LinkNodes {
  MortonView tree;
  const std::uint64_t* keys;
  const std::int32_t* order;
  std::int32_t* parents;

  /// How many leading bits two places share. Equal keys go on with the bits of their places.
  ABUT_INLINE int shared_bits(std::int32_t i, std::int64_t j) const {
    if (j < 0 || j >= tree.count) return -1;
    const std::uint64_t differing = keys[i] ^ keys[j];
    return differing != 0 ? ::cuda::std::countl_zero(differing)
                          : 64 + ::cuda::std::countl_zero(static_cast<std::uint64_t>(i ^ j));
  }

  /// The inner node `i` has the place `i` at one end: at its start if this is 1, else at its end.
  ABUT_INLINE int direction(std::int32_t i) const {
    return shared_bits(i, i + 1) > shared_bits(i, i - 1) ? 1 : -1;
  }

  /// The largest node that starts just after the place `last`.
  ABUT_INLINE std::int32_t node_after(std::int32_t last) const {
    if (last + 1 == tree.count) return kNoIndex;
    return direction(last + 1) > 0 ? last + 1 : tree.leaf(last + 1);
  }

  /// The farthest place from `i`, along `step`, that shares more than `bits` with it.
  ABUT_INLINE std::int32_t farthest_sharing(std::int32_t i, std::int64_t step, int bits) const {
    std::int64_t stride = 2;
    while (shared_bits(i, i + stride * step) > bits) stride *= 2;
    std::int64_t length = 0;
    while ((stride /= 2) > 0)
      length += shared_bits(i, i + (length + stride) * step) > bits ? stride : 0;
    return static_cast<std::int32_t>(i + length * step);
  }

  ABUT_INLINE void operator()(std::int32_t i) const {
    tree.nodes[tree.leaf(i)].child = ~order[i];
    tree.nodes[tree.leaf(i)].next = node_after(i);
    if (i + 1 == tree.count) return;
    const int step = direction(i);
    const std::int32_t j = farthest_sharing(i, step, shared_bits(i, i - step));
    const std::int32_t last_of_first = farthest_sharing(i, step, shared_bits(i, j)) + min(step, 0);
    const std::int32_t first =
        last_of_first == min(i, j) ? tree.leaf(last_of_first) : last_of_first;
    tree.nodes[i].child = first;
    tree.nodes[i].next = node_after(max(i, j));
    parents[first] = parents[node_after(last_of_first)] = i;
  }
};

/// Each leaf's thread climbs. The first to reach a node stops, and the second fits it.
template <class Real>
struct FitNodes {
  MortonView tree;
  const Aabb<Real>* boxes;
  const std::int32_t* parents;
  std::uint32_t* arrivals;

  ABUT_INLINE void operator()(std::int32_t place) const {
    std::int32_t node = tree.leaf(place);
    tree.nodes[node].box = tree.narrowed(in_double(boxes[tree.object(place)]));
    while (node != 0) {
      node = parents[node];
      if (Atomic<std::uint32_t>(arrivals[node]).fetch_add(1, ::cuda::std::memory_order_acq_rel) ==
          0)
        return;
      const MortonNode& first = tree.nodes[tree.nodes[node].child];
      tree.nodes[node].box = merge(first.box, tree.nodes[first.next].box);
    }
  }
};

struct UnpackPair {
  const std::uint64_t* keys;
  IndexPair* pairs;

  ABUT_INLINE void operator()(std::int32_t i) const {
    pairs[i] = {static_cast<std::int32_t>(keys[i] >> 32), static_cast<std::int32_t>(keys[i])};
  }
};

}  // namespace

template <class Real>
void MortonTree::group(Queue& queue, DeviceSpan<const Aabb<Real>> boxes) {
  view_ = {};  // it has no grouping if this throws
  if (boxes.size == 0) return;
  centers_.reset(1);
  nodes_.reset(2 * boxes.size - 1);
  parents_.reset(nodes_.size());
  keys_.reset(boxes.size);
  arrivals_.reset(boxes.size);
  // These bytes make doubles of 1e306, which is above every centre.
  fill(centers_.data(), 0x7F, sizeof(CenterBounds), queue.stream);
  const std::size_t threads = (boxes.size + 63) / 64;
  launch(queue, threads, BoundCenters<Real>{boxes, threads, centers_.data()});
  launch(queue, boxes.size, MakeKey<Real>{boxes.data, centers_.data(), keys_.data()});
  sort_keys(queue, keys_.span(), order_);
  const MortonView linked = {nodes_.data(), static_cast<std::int32_t>(boxes.size), centers_.data()};
  launch(queue, boxes.size, LinkNodes{linked, keys_.data(), order_.data(), parents_.data()});
  view_ = linked;
}

template <class Real>
void MortonTree::update(Queue& queue, DeviceSpan<const Aabb<Real>> boxes, bool refit) {
  if (!refit || std::cmp_not_equal(boxes.size, view_.count)) group(queue, boxes);
  fill(arrivals_.data(), 0, boxes.size * sizeof(std::uint32_t), queue.stream);
  launch(queue, boxes.size, FitNodes<Real>{view_, boxes.data, parents_.data(), arrivals_.data()});
}

template void MortonTree::update(Queue&, DeviceSpan<const Aabb<float>>, bool);
template void MortonTree::update(Queue&, DeviceSpan<const Aabb<double>>, bool);

DeviceSpan<const IndexPair> PairLister::in_order(Queue& queue, DeviceSpan<std::uint64_t> keys) {
  sort_keys(queue, keys);
  pairs_.reset(keys.size);
  launch(queue, keys.size, UnpackPair{keys.data, pairs_.data()});
  return pairs_.span();
}

}  // namespace abut::detail::gpu
