// Turns a collector's bound into the limit of a traversal, padded for the rounding of `float`.
#pragma once

#include <abut/bvh/traverse/regions.hpp>
#include <abut/bvh/traverse/traverse.hpp>

namespace abut::detail {

/// The base of a search that a collector prunes. `ToKey` maps a bound to the least key beyond it.
template <class ToKey>
class Pruning {
 public:
  static constexpr bool kOrdered = true;
  float limit = 0;

  Pruning(const Collector& collector, const ToKey& to_key)
      : collector_(collector), to_key_(to_key) {
    follow_bound();
  }

  /// Call it after each test that may have added a hit.
  ABUT_INLINE void follow_bound() {
    poll_interrupt_at(tests_++);
    limit = collector_.is_done() ? kStop : to_key_(collector_.bound());
  }

  /// Calls `test(lane)` by rising key, for those of `lanes` that are still within the bound.
  template <class Test>
  ABUT_INLINE void test_lanes(Floats keys, unsigned lanes, const Test& test) {
    for_each_below<true>(keys, lanes, limit, [&](int lane) ABUT_LAMBDA {
      test(lane);
      follow_bound();
    });
  }

 private:
  const Collector& collector_;
  ToKey to_key_;
  std::uint64_t tests_ = 0;
};

/// A search of one tree. `node_keys(volumes)` gives the keys of a node's children, and
/// `test_leaf(index, pruning)` tests what a leaf holds.
template <class ToKey, class NodeKeys, class TestLeaf>
class PrunedSearch : public Pruning<ToKey> {
 public:
  PrunedSearch(const Collector& collector, const ToKey& to_key, const NodeKeys& node_keys,
               const TestLeaf& test_leaf)
      : Pruning<ToKey>(collector, to_key), node_keys_(node_keys), test_leaf_(test_leaf) {}

  ABUT_INLINE Floats keys(const auto& volumes) const { return node_keys_(volumes); }
  ABUT_INLINE void leaf(int index) { test_leaf_(index, static_cast<Pruning<ToKey>&>(*this)); }

 private:
  NodeKeys node_keys_;
  TestLeaf test_leaf_;
};

/// For keys that are squared distances, with an error of up to `padding` before squaring.
struct SquaredDistanceKey {
  double padding;

  float operator()(double distance) const {
    return square(static_cast<float>(distance * (1 + kSkewSlack) + padding));
  }
};

/// For keys that are shares of the time from `from` to `to`.
struct TimeShareKey {
  double from;
  double to;

  float operator()(double time) const {
    const double share = time >= to ? 1 : (time - from) * reciprocal(to - from);
    return static_cast<float>(share) * (1 + kFloatSlack);
  }
};

/// For keys that are lengths along a `TreeRay`.
struct RayLengthKey {
  double speed;    ///< the length of the ray's direction
  double skipped;  ///< the length from the ray's origin to where the keys start
  double longest;  ///< a length beyond which the ray has left the tree
  float padding;

  float operator()(double t) const {
    return static_cast<float>(min(t * speed - skipped, longest)) + padding;
  }
};

/// A ray for slab tests in `float` on a tree that lies within `radius` of `center`. It starts next
/// to the tree, so that its precision does not depend on how far away its origin is.
struct TreeRay {
  Vec3<double> direction;  ///< of unit length
  double start_error;
  RayLengthKey to_key;
  Vec3<double> start;
  SlabRay<Floats> slabs;

  ABUT_INLINE TreeRay(const RoundedRay& query, const Vec3<double>& center, double radius)
      : direction(normalized(query.ray.direction)),
        start_error(kDoubleSlack * (sum_norm(center - query.ray.origin) + sum_norm(center))),
        to_key(key_for(query, center, radius + query.radius)),
        start(query.ray.origin + direction * to_key.skipped),
        slabs(splat<Floats>(slab_ray(cast<float>(start - center), cast<float>(direction),
                                     uniform(to_key.padding)))) {}

  ABUT_INLINE Floats entry_into(const Aabb<Floats>& boxes) const { return entry(boxes, slabs); }

 private:
  /// The ray can meet nothing farther than `extent` from the centre.
  ABUT_INLINE RayLengthKey key_for(const RoundedRay& query, const Vec3<double>& center,
                                   double extent) const {
    return {.speed = dot(query.ray.direction, direction),
            .skipped = max(dot(center - query.ray.origin, direction) - extent - start_error, 0),
            .longest = 4 * extent + start_error,
            .padding = static_cast<float>(4 * kFloatSlack * extent + start_error + query.radius)};
  }
};

}  // namespace abut::detail
