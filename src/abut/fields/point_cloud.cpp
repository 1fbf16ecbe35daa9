#include <abut/fields/points/cloud_data.hpp>
#include <abut/runtime/huge_pages.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace {

detail::Buffer<Vec3<double>> widened(std::span<const Vec3<float>> points, Executor* executor) {
  detail::require_count(points.size(), limits::kSamples, "points");
  auto wide = detail::large_buffer<Vec3<double>>(points.size());
  detail::parallel_chunks(executor, points.size(), detail::PointSurvey::kPointsPerTask,
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t i = begin; i < end; ++i)
                              wide[i] = cast<double>(points[i]);
                          });
  return wide;
}

template <class Points>
std::shared_ptr<const detail::CloudData> cloud_of(Points points, double radius,
                                                  const PointCloudOptions& options) {
  detail::require_length(radius, "radius");
  const detail::PointSurvey survey = detail::survey_points<double>(points, options);
  const auto storage = std::make_shared<const Points>(std::move(points));
  return std::make_shared<detail::CloudData>(detail::CloudData{
      storage, *storage, radius, survey.count(), {*storage, survey, 0, options.executor}});
}

}  // namespace

PointCloud::PointCloud(std::vector<Vec3<double>> points, double radius,
                       const PointCloudOptions& options)
    : data_(cloud_of(std::move(points), radius, options)) {}

PointCloud::PointCloud(std::span<const Vec3<float>> points, double radius,
                       const PointCloudOptions& options)
    : data_(cloud_of(widened(points, options.executor), radius, options)) {}

std::span<const Vec3<double>> PointCloud::points() const { return data_->points; }
double PointCloud::radius() const { return data_->radius; }
std::size_t PointCloud::dropped() const { return data_->points.size() - data_->kept; }

std::size_t PointCloud::memory() const {
  return sizeof(*data_) + data_->points.size_bytes() + data_->tree.memory();
}

}  // namespace abut
