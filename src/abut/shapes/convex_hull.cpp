#include <abut/runtime/lanes.hpp>
#include <abut/runtime/validate.hpp>
#include <abut/shapes/convex_hull.hpp>
#include <abut/shapes/hull_tables.hpp>

namespace abut {
namespace detail {
namespace {

/// A view, and what it points to.
struct HullData : HullView {
  HullSurface surface;
  SupportTable support;
  FaceTable polygons;
  double volume = 0;
  double area = 0;

  explicit HullData(std::span<const Vec3<double>> points)
      : surface(hull_surface(points)), support(support_table(surface.vertices)) {
    measure();
    for (const Vec3<double>& vertex : surface.vertices) reach = max(reach, abs(vertex - center));
    polygons = face_table(surface, norm(reach));
    vertices = surface.vertices.data();
    vertex_count = static_cast<std::int32_t>(surface.vertices.size());
    resolution = support.resolution;
    cell_starts = support.cell_starts.data();
    blocks = support.blocks.data();
    faces = polygons.faces.data();
    rings = polygons.rings.data();
    corner_starts = polygons.corner_starts.data();
    corners = polygons.corners.data();
  }

  void measure() {
    const Vec3<double> origin = surface.vertices[0];
    Vec3<double> by_volume;
    Vec3<double> by_area;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
      const Triangle<double> t = shifted(surface.triangle(i), -origin);
      const double cone = surface.dimension == 3 ? max(dot(area_normal(t), t.a) / 6, 0) : 0;
      const double patch = norm(area_normal(t)) / 2;
      volume += cone;
      area += patch;
      by_volume += (t.a + t.b + t.c) * (cone / 4);
      by_area += (t.a + t.b + t.c) * (patch / 3);
    }
    center = origin + (volume > 0 ? by_volume / volume
                       : area > 0 ? by_area / area
                                  : (surface.vertices.back() - origin) / 2);
    if (surface.dimension < 3) area /= 2;
  }
};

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
  view_ = std::make_shared<detail::HullData>(points);
}

std::span<const Corners> ConvexHull::triangles() const {
  return detail::data_of(*this).surface.triangles;
}

Vec3<double> support(const ConvexHull& hull, const Vec3<double>& direction) {
  return detail::farthest_vertex<detail::Doubles>(hull.view(), direction).point;
}

double volume(const ConvexHull& hull) { return detail::data_of(hull).volume; }

double area(const ConvexHull& hull) { return detail::data_of(hull).area; }

Vec3<double> centroid(const ConvexHull& hull) { return hull.view().center; }

}  // namespace abut
