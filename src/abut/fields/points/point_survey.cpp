#include <abut/fields/points/point_survey.hpp>
#include <abut/runtime/validate.hpp>

#include <numeric>

namespace abut::detail {
namespace {

void require_droppable(const Vec3<double>& point, std::size_t index, bool drops) {
  if (is_finite(point)) refuse_coordinates(point, "point " + std::to_string(index));
  if (drops) return;
  throw Error("point " + std::to_string(index) + " is not finite: " + to_text(point) +
              ". To leave out such points, set drop_nan");
}

}  // namespace

template <class Real>
PointSurvey survey_points(std::span<const Vec3<Real>> points, const PointCloudOptions& options) {
  require_count(points.size(), limits::kSamples, "points");
  constexpr std::size_t kGrain = PointSurvey::kPointsPerTask;
  std::vector<Aabb<double>> boxes(chunk_count(points.size(), kGrain));
  PointSurvey survey = {.starts = std::vector<std::size_t>(boxes.size() + 1)};
  parallel_chunks(options.executor, points.size(), kGrain, [&](std::size_t begin, std::size_t end) {
    auto box = Aabb<double>::empty();
    std::size_t count = 0;
    for (std::size_t index = begin; index < end; ++index) {
      if (const Vec3<double> point = cast<double>(points[index]); in_range(point)) {
        box = merge(box, point);
        ++count;
      } else {
        require_droppable(point, index, options.drop_nan);
      }
    }
    boxes[begin / kGrain] = box;
    survey.starts[begin / kGrain + 1] = count;
  });
  for (const Aabb<double>& box : boxes) survey.bounds = merge(survey.bounds, box);
  std::partial_sum(survey.starts.begin(), survey.starts.end(), survey.starts.begin());
  return survey;
}

template PointSurvey survey_points(std::span<const Vec3<double>>, const PointCloudOptions&);
template PointSurvey survey_points(std::span<const Vec3<float>>, const PointCloudOptions&);

}  // namespace abut::detail
