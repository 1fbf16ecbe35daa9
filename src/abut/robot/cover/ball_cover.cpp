// The centres are k-means of the cells of a grid that meet the solid. Each cell then goes to the
// ball that it widens least, and is halved as long as that may spare the ball some growth.
#include <abut/math/tolerances.hpp>
#include <abut/robot/cover/ball_cover.hpp>
#include <abut/runtime/interrupt.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace abut::detail {
namespace {

/// The size of the cells that place the centres, and of the finest ones, as shares of the box's.
constexpr double kSampleCell = 1.0 / 12;
constexpr double kFinestCell = 1.0 / 64;
constexpr int kMeansRounds = 24;

using Centers = std::array<Vec3<double>, kCoverBalls>;

/// Calls `open(center, radius)` with a ball around `cell`. If that returns true, it goes on to the
/// two halves of the cell.
template <class Open>
void subdivide(const Aabb<double>& cell, const Open& open) {
  poll_interrupt();
  if (!open(centroid(cell), norm(half_extents(cell)))) return;
  const int axis = largest_axis(half_extents(cell));
  Aabb<double> low = cell;
  Aabb<double> high = cell;
  low.max[axis] = high.min[axis] = centroid(cell)[axis];
  subdivide(low, open);
  subdivide(high, open);
}

int nearest_center(std::span<const Vec3<double>> centers, const Vec3<double>& point) {
  const auto nearest = std::ranges::min_element(
      centers, {}, [&](const Vec3<double>& center) { return squared_norm(center - point); });
  return static_cast<int>(nearest - centers.begin());
}

/// Lloyd's algorithm, from points that are each the farthest from those before.
Centers means_of(std::span<const Vec3<double>> samples) {
  Centers centers = {samples[0]};
  for (std::size_t count = 1; count < centers.size(); ++count) {
    centers[count] = std::ranges::max(samples, {}, [&](const Vec3<double>& point) {
      return squared_norm(centers[nearest_center({centers.data(), count}, point)] - point);
    });
  }
  for (int round = 0; round < kMeansRounds; ++round) {
    Centers sums = {};
    std::array<double, kCoverBalls> counts = {};
    for (const Vec3<double>& point : samples) {
      const int k = nearest_center(centers, point);
      sums[k] += point;
      ++counts[k];
    }
    for (int k = 0; k < kCoverBalls; ++k)
      centers[k] = counts[k] > 0 ? sums[k] / counts[k] : centers[k];
  }
  return centers;
}

}  // namespace

BallCover cover_with_balls(const Aabb<double>& box, DistanceField outer, DistanceField inner) {
  // Cells below the rounding of their coordinates could not be halved.
  const double rounding = kFloatSlack * (max_norm(box.min) + max_norm(box.max));
  const double size = norm(half_extents(box)) + rounding;
  std::vector<Vec3<double>> samples;
  subdivide(box, [&](const Vec3<double>& center, double radius) {
    const double distance = outer(center);
    if (distance > radius + rounding) return false;
    if (radius > kSampleCell * size) return true;
    samples.push_back(center);
    return false;
  });
  if (samples.empty()) samples.push_back(centroid(box));
  const Centers centers = means_of(samples);

  std::array<double, kCoverBalls> radii = {};
  for (const Vec3<double>& point : samples) {
    const int k = nearest_center(centers, point);
    if (outer(point) <= 0) radii[k] = max(radii[k], norm(point - centers[k]));
  }
  subdivide(box, [&](const Vec3<double>& center, double radius) {
    std::array<double, kCoverBalls> growth = {};
    for (int k = 0; k < kCoverBalls; ++k) growth[k] = norm(center - centers[k]) + radius - radii[k];
    const auto least = std::ranges::min_element(growth) - growth.begin();
    if (growth[least] <= 0 || outer(center) > radius + rounding) return false;
    if (radius > kFinestCell * size) return true;
    radii[least] += growth[least];
    return false;
  });

  BallCover balls;
  for (int k = 0; k < kCoverBalls; ++k) {
    balls[k] = {cast<float>(centers[k]), static_cast<float>(radii[k] + rounding),
                static_cast<float>(-inner(centers[k]) - rounding)};
  }
  return balls;
}

}  // namespace abut::detail
