// The first pass over the points of a cloud or of voxels, and the second, which gives each a key.
#pragma once

#include <abut/fields/point_cloud.hpp>
#include <abut/runtime/huge_pages.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/shapes/aabb.hpp>

#include <cstdint>

namespace abut::detail {

/// What is known of the finite points.
struct PointSurvey {
  static constexpr std::size_t kPointsPerTask = 1 << 15;

  Aabb<double> bounds = Aabb<double>::empty();
  /// How many come before each task's, and then how many there are.
  std::vector<std::size_t> starts;

  std::size_t count() const { return starts.back(); }

  /// `key_of(point, index)` for each of them, in order.
  template <class Real, class KeyOf>
  Buffer<std::uint64_t> keys(std::span<const Vec3<Real>> points, Executor* executor,
                             const KeyOf& key_of) const {
    Buffer<std::uint64_t> all = large_buffer<std::uint64_t>(count());
    parallel_chunks(executor, points.size(), kPointsPerTask,
                    [&](std::size_t begin, std::size_t end) {
                      std::uint64_t* out = all.data() + starts[begin / kPointsPerTask];
                      for (std::size_t index = begin; index < end; ++index) {
                        const Vec3<double> point = cast<double>(points[index]);
                        if (is_finite(sum_norm(point))) *out++ = key_of(point, index);
                      }
                    });
    return all;
  }
};

/// Throws `Error` if there are too many points, or one is beyond the limit, or one is not finite
/// and may not be dropped.
template <class Real>
PointSurvey survey_points(std::span<const Vec3<Real>> points, const PointCloudOptions& options);

}  // namespace abut::detail
