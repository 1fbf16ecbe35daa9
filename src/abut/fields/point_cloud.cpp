#include <abut/fields/points/cloud_data.hpp>
#include <abut/runtime/huge_pages.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace {

std::vector<Vec3<double>> widened(std::span<const Vec3<float>> points) {
  detail::require_count(points.size(), limits::kSamples, "points");
  std::vector<Vec3<double>> wide;
  wide.reserve(points.size());
  detail::prefer_huge_pages(wide.data(), detail::bytes_of(wide));
  for (const Vec3<float>& point : points) wide.push_back(cast<double>(point));
  return wide;
}

}  // namespace

PointCloud::PointCloud(std::vector<Vec3<double>> points, double radius,
                       const PointsOptions& options) {
  detail::require_length(radius, "radius");
  const detail::PointSurvey survey = detail::survey_points<double>(points, options);
  detail::PointTree tree(points, survey, 0, options.executor);
  data_ = std::make_shared<detail::CloudData>(
      detail::CloudData{std::move(points), radius, survey.count(), std::move(tree)});
}

PointCloud::PointCloud(std::span<const Vec3<float>> points, double radius,
                       const PointsOptions& options)
    : PointCloud(widened(points), radius, options) {}

std::span<const Vec3<double>> PointCloud::points() const { return data_->points; }
double PointCloud::radius() const { return data_->radius; }
std::size_t PointCloud::dropped() const { return data_->points.size() - data_->kept; }

std::size_t PointCloud::memory() const {
  return sizeof(*data_) + detail::bytes_of(data_->points) + data_->tree.memory();
}

}  // namespace abut
