#pragma once

#include <abut/math/vec3.hpp>
#include <abut/runtime/executor.hpp>

#include <memory>
#include <span>
#include <vector>

namespace abut {

namespace detail {
struct CloudData;
}

/// Options for the constructors of `PointCloud` and `Voxels`, and for `load_points`.
struct PointCloudOptions {
  /// Whether to leave out the points that are NaN or infinite, as a depth camera gives them where
  /// it saw nothing. Otherwise they are an error.
  bool drop_nan = false;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// A ball of one radius around each of many points. It never changes, and copies share their data.
///
/// Results name a point as `child`, which is its place among those that were given. Dropped points
/// keep their places, so that is its pixel in an image.
class PointCloud {
 public:
  /// Builds a tree over `points`. Throws `Error` for a negative radius, or for a point that is not
  /// finite unless `drop_nan` is set.
  explicit PointCloud(std::vector<Vec3<double>> points, double radius = 0,
                      const PointCloudOptions& options = {});
  /// Builds a tree over a copy of `points` in `float`. Queries still work in `double`.
  explicit PointCloud(std::span<const Vec3<float>> points, double radius = 0,
                      const PointCloudOptions& options = {});

  /// A copy shares the data. A move copies too, so that no cloud is ever left without data.
  PointCloud(const PointCloud&) = default;
  PointCloud& operator=(const PointCloud&) = default;
  ~PointCloud() = default;

  /// The points as they were given, including those that `drop_nan` left out.
  std::span<const Vec3<double>> points() const;
  /// The radius of the ball around each point.
  double radius() const;
  /// The number of points that `drop_nan` left out.
  std::size_t dropped() const;

  /// The memory that the cloud holds, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::CloudData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::CloudData> data_;
};

}  // namespace abut
