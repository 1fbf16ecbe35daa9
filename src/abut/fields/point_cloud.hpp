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

/// For `PointCloud` and `Voxels`.
struct PointsOptions {
  /// Leaves out the points that are NaN or infinite, as a depth camera gives them where it saw
  /// nothing. Otherwise they are an error.
  bool drop_nan = false;
  Executor* executor = nullptr;
};

/// A ball of one radius around each of many points. It never changes, and copies share their data.
///
/// Results name a point as `child`, which is its place among those that were given. Dropped points
/// keep their places, so that is its pixel in an image.
class PointCloud {
 public:
  explicit PointCloud(std::vector<Vec3<double>> points, double radius = 0,
                      const PointsOptions& options = {});
  explicit PointCloud(std::span<const Vec3<float>> points, double radius = 0,
                      const PointsOptions& options = {});

  // Moving copies, so that no cloud is ever left without data.
  PointCloud(const PointCloud&) = default;
  PointCloud& operator=(const PointCloud&) = default;
  ~PointCloud() = default;

  /// As they were given, the dropped ones among them.
  std::span<const Vec3<double>> points() const;
  double radius() const;
  /// How many were dropped.
  std::size_t dropped() const;

  /// The memory that the cloud holds, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::CloudData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::CloudData> data_;
};

}  // namespace abut
