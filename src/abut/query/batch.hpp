// The verbs over many items at once, across threads. Result `i` has the verdict and the feature ids
// of the single call on item `i`, and its numbers to within rounding. It does not depend on the
// other items. If items are refused, the `Error` names the first of them. No cache or front is
// used.
#pragma once

#include <abut/query/dispatch/collect.hpp>
#include <abut/query/impact.hpp>
#include <abut/query/verbs.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

#include <span>
#include <string>
#include <vector>

namespace abut {

/// One shape at many poses, as an argument of a batch query. Make one with `at_each`.
template <class S>
struct PlacedBatch {
  S shape;
  std::span<const Pose<double>> poses;  ///< not copied, so they must outlive the batch
};

/// A batch of `shape` at each of `poses`, which must outlive it. On either side of `intersects`,
/// `distance` or `contact`, it gives a vector with one result for each pose, computed across
/// threads.
template <class S>
PlacedBatch<S> at_each(const S& shape, std::span<const Pose<double>> poses) {
  return {shape, poses};
}

/// One shape in many motions, as an argument of a batch query. Make one with `moving_each`.
template <class S>
struct MovingBatch {
  S shape;
  std::span<const Pose<double>> poses;  ///< where each motion starts
  std::span<const Pose<double>> ends;   ///< where each motion ends
};

/// A batch of motions of `shape` from `starts[i]` to `ends[i]`, for `time_of_impact` and a world's
/// casts. The poses must outlive it. Throws `Error` if their numbers differ.
template <class S>
MovingBatch<S> moving_each(const S& shape, std::span<const Pose<double>> starts,
                           std::span<const Pose<double>> ends) {
  detail::require_same_size(starts.size(), "starts", ends.size(), "ends");
  return {shape, starts, ends};
}

namespace detail {

/// A vector, a span or the like. Being deduced, it never competes with one item in braces.
template <class Array, class Item>
concept ArrayOf = std::is_convertible_v<const Array&, std::span<const Item>>;

template <class S>
inline constexpr bool kIsBatch = false;
template <class S>
inline constexpr bool kIsBatch<PlacedBatch<S>> = true;

template <class S>
inline constexpr bool kIsBatch<MovingBatch<S>> = true;

template <class S>
MovingRef<S> item(const MovingBatch<S>& batch, std::size_t index) {
  return {batch.shape, batch.poses[index], batch.ends[index]};
}

template <class S>
const S& item(const S& shape, std::size_t /*index*/) {
  return shape;
}

template <class S>
PlacedRef<S> item(const PlacedBatch<S>& batch, std::size_t index) {
  return {batch.shape, batch.poses[index]};
}

template <class A, class B>
std::size_t batch_size(const A& a, const B& b) {
  if constexpr (kIsBatch<A> && kIsBatch<B>) {
    if (a.poses.size() != b.poses.size()) {
      throw Error("the batches differ in size: " + std::to_string(a.poses.size()) + " and " +
                  std::to_string(b.poses.size()));
    }
  }
  if constexpr (kIsBatch<A>) {
    return a.poses.size();
  } else {
    return b.poses.size();
  }
}

template <class S>
LaneOperand lane_operand(const S& shape) {
  return LaneOperand(shape);
}

template <class S>
LaneOperand lane_operand(const PlacedBatch<S>& batch) {
  return LaneOperand(batch.shape, batch.poses);
}

/// `single(a, b)` for each pair, unless `in_lanes(pairs, out)` has decided it.
template <class Result, class A, class B, class Single, class InLanes>
std::vector<Result> collect_pairs(const A& a, const B& b, Executor* executor, double cutoff,
                                  const Single& single, const InLanes& in_lanes) {
  const std::size_t count = batch_size(a, b);
  const auto query = [&](std::size_t i) { return single(item(a, i), item(b, i)); };
  const LaneOperand first = lane_operand(a);
  const LaneOperand second = lane_operand(b);
  if (!(first.has_lanes() && second.has_lanes() && cutoff >= 0))
    return collect<Result>(executor, count, query);
  constexpr bool kChecks = DynamicPair<std::remove_cvref_t<decltype(item(a, 0))>,
                                       std::remove_cvref_t<decltype(item(b, 0))>>;
  return collect_blocks<Result>(
      executor, count, query, [&](std::size_t begin, std::size_t size, Result* out) {
        OperandBlock of_a;
        OperandBlock of_b;
        const ItemSet items =
            first.fill(of_a, begin, size, kChecks) & second.fill(of_b, begin, size, kChecks);
        return in_lanes(PairBlock{of_a, of_b, items}, out) | (items ^ items_below(size));
      });
}

/// The mesh that `shape` is or holds, if any.
template <class S>
const Mesh* mesh_in(const S& shape) {
  if constexpr (std::is_same_v<Bare<S>, Shape>) {
    return Unwrap<S>::shape(shape).template get_if<Mesh>();
  } else if constexpr (std::is_same_v<Bare<S>, Mesh>) {
    return &Unwrap<S>::shape(shape);
  } else {
    return nullptr;
  }
}

/// `single(probe)` for each ray or point, unless `in_lanes(shapes, items, probes, out)` has decided
/// it.
template <class Result, class S, class Probe, class Single, class InLanes>
std::vector<Result> collect_probes(const S& shape, std::span<const Probe> probes,
                                   Executor* executor, const Single& single,
                                   const InLanes& in_lanes) {
  const auto query = [&](std::size_t i) { return single(probes[i]); };
  const LaneOperand operand(shape);
  if (!operand.has_lanes()) return collect<Result>(executor, probes.size(), query);
  OperandBlock shapes;
  operand.fill(shapes, 0, kBlockSize, false);
  return collect_blocks<Result>(executor, probes.size(), query,
                                [&](std::size_t begin, std::size_t size, Result* out) {
                                  return in_lanes(shapes, items_below(size), &probes[begin], out);
                                });
}

}  // namespace detail

/// Whether each pair of a batch is within the margin, as 1 or 0. Either side may come from
/// `at_each`; if both do, they need the same size and are paired row by row.
template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<std::uint8_t> intersects(const A& a, const B& b, const IntersectOptions& options = {}) {
  const IntersectOptions single = {.margin = options.margin, .stats = options.stats};
  return detail::collect_pairs<std::uint8_t>(
      a, b, options.executor, options.margin,
      [&](const auto& x, const auto& y) { return intersects(x, y, single); },
      [&](const detail::PairBlock& pairs, std::uint8_t* out) {
        return lane_intersects(pairs, options.margin, out);
      });
}

/// The signed distance of each pair of a batch. Either side may come from `at_each`; if both do,
/// they need the same size and are paired row by row.
template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<Distance<double>> distance(const A& a, const B& b,
                                       const DistanceOptions& options = {}) {
  const DistanceOptions single = {
      .max_distance = options.max_distance, .stats = options.stats, .depth = options.depth};
  return detail::collect_pairs<Distance<double>>(
      a, b, options.executor, options.max_distance,
      [&](const auto& x, const auto& y) { return distance(x, y, single); },
      [&](const detail::PairBlock& pairs, Distance<double>* out) {
        return lane_distance(pairs, options.max_distance, options.depth, out);
      });
}

/// The manifold of each convex pair of a batch. Either side may come from `at_each`; if both do,
/// they need the same size and are paired row by row.
template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<Manifold<double>> contact(const A& a, const B& b, const ContactOptions& options = {}) {
  const ContactOptions single = {options.margin, options.max_contacts};
  const int most = detail::clamp(options.max_contacts, 1, kMaxContacts);
  return detail::collect_pairs<Manifold<double>>(
      a, b, options.executor, options.margin,
      [&](const auto& x, const auto& y) { return contact(x, y, single); },
      [&](const detail::PairBlock& pairs, Manifold<double>* out) {
        return lane_contact(pairs, {options.margin, most}, out);
      });
}

/// The first contact of each pair of a batch. Either side may come from `moving_each` or `at_each`;
/// if both do, they need the same size and are paired row by row.
template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<Impact<double>> time_of_impact(const A& a, const B& b,
                                           const ImpactOptions& options = {}) {
  return detail::collect<Impact<double>>(options.executor, detail::batch_size(a, b), [&](auto i) {
    return time_of_impact(detail::item(a, i), detail::item(b, i), options);
  });
}

/// The first hit of each ray in a vector or span, computed across threads.
template <class S, detail::ArrayOf<Ray<double>> Rays>
std::vector<RayHit<double>> raycast(const S& shape, const Rays& rays,
                                    const RaycastOptions& options = {}) {
  const std::span<const Ray<double>> all = rays;
  const auto single = [&](const Ray<double>& ray) { return raycast(shape, ray, options); };
  if constexpr (detail::Dynamic<S>) {
    if (const Mesh* const mesh = detail::mesh_in(shape); mesh != nullptr && !all.empty()) {
      const Pose<double> pose = detail::with_ref(shape, [](const auto& ref) { return ref.pose; });
      return detail::collect_blocks<RayHit<double>>(
          options.executor, all.size(), [&](std::size_t i) { return single(all[i]); },
          [&](std::size_t begin, std::size_t size, RayHit<double>* out) {
            return detail::mesh_raycast_block({&mesh->data(), &pose}, all.subspan(begin, size),
                                              options.max_t, out);
          });
    }
  }
  return detail::collect_probes<RayHit<double>>(
      shape, all, options.executor, single,
      [&](const auto& shapes, auto items, const Ray<double>* block, RayHit<double>* out) {
        return lane_raycast(shapes, items, block, options.max_t, out);
      });
}

/// The nearest point of the surface to each point in a vector or span, computed across threads.
template <class S, detail::ArrayOf<Vec3<double>> Points>
std::vector<SurfacePoint<double>> closest_point(const S& shape, const Points& points,
                                                const PointOptions& options = {}) {
  return detail::collect_probes<SurfacePoint<double>>(
      shape, std::span<const Vec3<double>>(points), options.executor,
      [&](const Vec3<double>& point) { return closest_point(shape, point); },
      detail::lane_closest_point);
}

/// The signed distance of each point in a vector or span, computed across threads.
template <class S, detail::ArrayOf<Vec3<double>> Points>
std::vector<double> signed_distance(const S& shape, const Points& points,
                                    const PointOptions& options = {}) {
  return detail::collect_probes<double>(
      shape, std::span<const Vec3<double>>(points), options.executor,
      [&](const Vec3<double>& point) { return signed_distance(shape, point); },
      detail::lane_signed_distance);
}

/// Whether each point in a vector or span is in the shape or on it, as 1 or 0, computed across
/// threads.
template <class S, detail::ArrayOf<Vec3<double>> Points>
std::vector<std::uint8_t> contains(const S& shape, const Points& points,
                                   const PointOptions& options = {}) {
  return detail::collect_probes<std::uint8_t>(
      shape, std::span<const Vec3<double>>(points), options.executor,
      [&](const Vec3<double>& point) { return contains(shape, point); }, detail::lane_contains);
}

}  // namespace abut
