// The verbs over many items at once, across threads. Result `i` is what the single call on item `i`
// returns. If items are refused, the `Error` names the first of them. No cache or front is used.
#pragma once

#include <abut/query/impact.hpp>
#include <abut/query/verbs.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

#include <span>
#include <string>
#include <vector>

namespace abut {

/// One shape at many poses, which must outlive it. Make one with `at_each`.
template <class S>
struct PlacedBatch {
  S shape;
  std::span<const Pose<double>> poses;
};

template <class S>
PlacedBatch<S> at_each(const S& shape, std::span<const Pose<double>> poses) {
  return {shape, poses};
}

/// One shape in many motions, whose poses must outlive it. Make one with `moving_each`.
template <class S>
struct MovingBatch {
  S shape;
  std::span<const Pose<double>> poses;  ///< where each motion starts
  std::span<const Pose<double>> ends;
};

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

/// Calls `task(index)` for each index below `count`, and adds the index to any `Error`.
template <class Task>
void for_each_item(Executor* executor, std::size_t count, const Task& task) {
  // Enough tasks to even out slow items, and few enough that quick ones do not notice them.
  const std::size_t grain = std::clamp<std::size_t>(count / 256, 1, 2048);
  parallel_each(executor, count, grain, [&](std::size_t index) {
    try {
      task(index);
    } catch (const Error& error) {
      throw Error("row " + std::to_string(index) + ": " + error.what());
    }
  });
}

template <class Result, class Query>
std::vector<Result> collect(Executor* executor, std::size_t count, const Query& query) {
  std::vector<Result> results(count);
  for_each_item(executor, count, [&](std::size_t index) { results[index] = query(index); });
  return results;
}

}  // namespace detail

/// 1 or 0 for each pose. Either side or both may be a batch.
template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<std::uint8_t> intersects(const A& a, const B& b, const IntersectOptions& options = {}) {
  return detail::collect<std::uint8_t>(options.executor, detail::batch_size(a, b), [&](auto i) {
    return intersects(detail::item(a, i), detail::item(b, i),
                      {.margin = options.margin, .stats = options.stats});
  });
}

template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<Distance<double>> distance(const A& a, const B& b,
                                       const DistanceOptions& options = {}) {
  return detail::collect<Distance<double>>(options.executor, detail::batch_size(a, b), [&](auto i) {
    return distance(
        detail::item(a, i), detail::item(b, i),
        {.max_distance = options.max_distance, .stats = options.stats, .depth = options.depth});
  });
}

template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<Manifold<double>> contact(const A& a, const B& b, const ContactOptions& options = {}) {
  const ContactOptions single = {options.margin, options.max_contacts};
  return detail::collect<Manifold<double>>(options.executor, detail::batch_size(a, b), [&](auto i) {
    return contact(detail::item(a, i), detail::item(b, i), single);
  });
}

template <class A, class B>
  requires detail::kIsBatch<A> || detail::kIsBatch<B>
std::vector<Impact<double>> time_of_impact(const A& a, const B& b,
                                           const ImpactOptions& options = {}) {
  return detail::collect<Impact<double>>(options.executor, detail::batch_size(a, b), [&](auto i) {
    return time_of_impact(detail::item(a, i), detail::item(b, i), options);
  });
}

template <class S, detail::ArrayOf<Ray<double>> Rays>
std::vector<RayHit<double>> raycast(const S& shape, const Rays& rays,
                                    const RaycastOptions& options = {}) {
  return detail::collect<RayHit<double>>(options.executor, std::size(rays),
                                         [&](auto i) { return raycast(shape, rays[i], options); });
}

template <class S, detail::ArrayOf<Vec3<double>> Points>
std::vector<SurfacePoint<double>> closest_point(const S& shape, const Points& points,
                                                const PointOptions& options = {}) {
  return detail::collect<SurfacePoint<double>>(
      options.executor, std::size(points), [&](auto i) { return closest_point(shape, points[i]); });
}

template <class S, detail::ArrayOf<Vec3<double>> Points>
std::vector<double> signed_distance(const S& shape, const Points& points,
                                    const PointOptions& options = {}) {
  return detail::collect<double>(options.executor, std::size(points),
                                 [&](auto i) { return signed_distance(shape, points[i]); });
}

template <class S, detail::ArrayOf<Vec3<double>> Points>
std::vector<std::uint8_t> contains(const S& shape, const Points& points,
                                   const PointOptions& options = {}) {
  return detail::collect<std::uint8_t>(options.executor, std::size(points),
                                       [&](auto i) { return contains(shape, points[i]); });
}

}  // namespace abut
