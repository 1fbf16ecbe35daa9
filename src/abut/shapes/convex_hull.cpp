#include <abut/runtime/detached.hpp>
#include <abut/runtime/validate.hpp>
#include <abut/shapes/convex_hull.hpp>
#include <abut/shapes/hull/hull_data.hpp>

namespace abut {
namespace detail {
namespace {

/// Qhull may take a noticeable time for so many points.
constexpr std::size_t kLongHull = 2000;

const HullData& data_of(const ConvexHull& hull) {
  return static_cast<const HullData&>(hull.view());
}

}  // namespace
}  // namespace detail

ConvexHull::ConvexHull(const std::vector<Vec3<double>>& points) {
  if (points.empty()) throw Error("a convex hull needs at least one point");
  if (points.size() > limits::kTriangles) throw Error("a convex hull has too many points");
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!detail::in_range(points[i]))
      detail::refuse_coordinates(points[i], "point " + std::to_string(i));
  }
  view_ = detail::run_detachable(points.size() >= detail::kLongHull, [points] {
    return std::make_shared<detail::HullData>(detail::hull_surface(points));
  });
}

std::span<const Corners> ConvexHull::triangles() const {
  return detail::data_of(*this).surface.triangles;
}

double volume(const ConvexHull& hull) { return detail::data_of(hull).volume; }

double area(const ConvexHull& hull) { return detail::data_of(hull).area; }

Vec3<double> centroid(const ConvexHull& hull) { return hull.view().center; }

}  // namespace abut
