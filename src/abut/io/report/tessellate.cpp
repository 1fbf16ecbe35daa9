#include <abut/io/report/tessellate.hpp>
#include <abut/mesh/deformable/deformable_view.hpp>
#include <abut/narrow/triangle/distance.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

#include <numbers>

namespace abut::detail {
namespace {

/// Points and lines get this share of the scene's size as their radius, so that they show.
constexpr double kLeastRadius = 2e-3;

/// The hull of a convex shape's farthest points in many directions.
void tessellate_convex(const ShapeRef& shape, const Aabb<double>& scene, Geometry& out) {
  const double size = norm(half_extents(scene));
  const AnyProxy<double> proxy = bounded_proxy_near(shape, centroid(scene), size);
  std::vector<Vec3<double>> points;
  for (const double thickness : {0.0, kLeastRadius * size}) {
    constexpr int kSamples = 600;
    points.clear();
    for (int k = 0; k < kSamples; ++k) {
      const double z = 1 - (2.0 * k + 1) / kSamples;
      const double angle = 2 * std::numbers::pi * std::numbers::phi * k;
      const Vec3<double> direction = {sqrt(1 - z * z) * std::cos(angle),
                                      sqrt(1 - z * z) * std::sin(angle), z};
      points.push_back(extreme_point(proxy, direction) + direction * thickness);
    }
    const ConvexHull hull(points);
    if (hull.triangles().empty()) continue;
    const auto base = static_cast<std::int32_t>(out.vertices.size());
    out.vertices.insert(out.vertices.end(), hull.vertices().begin(), hull.vertices().end());
    for (const auto& [a, b, c] : hull.triangles())
      out.triangles.push_back({base + a, base + b, base + c});
    return;
  }
}

/// Of a larger cloud, this many points are drawn.
constexpr std::size_t kMostDots = 1'000'000;

void add_dots(const Composite& cloud, const Pose<double>& pose, Drawing& out) {
  const std::span<const Vec3<double>> points = cloud.points();
  for (std::size_t i = 0; i < points.size(); i += (points.size() - 1) / kMostDots + 1) {
    if (is_finite(points[i])) out.dots.push_back(pose * points[i]);
  }
}

/// Its triangles with no thickness, each loose edge as a thin prism, and each particle as a dot.
void add_deformable(const DeformableView& body, const Pose<double>& pose, double size,
                    Drawing& out) {
  const auto base = static_cast<std::int32_t>(out.vertices.size());
  for (const Vec3<double>& vertex : body.vertices) out.vertices.push_back(pose * vertex);
  for (std::int32_t element = 0; element < std::ssize(body.topology.elements); ++element) {
    const auto [a, b, c] = body.topology.elements[element];
    const Vec3<double> ends[] = {out.vertices[base + a], out.vertices[base + b]};
    if (element < body.topology.triangle_count) {
      out.triangles.push_back({base + a, base + b, base + c});
    } else if (ends[0] == ends[1]) {
      out.dots.push_back(ends[0]);
    } else {
      const Mat3<double> frame = Mat3<double>::from_z(normalized(ends[1] - ends[0]));
      const auto first = static_cast<std::int32_t>(out.vertices.size());
      for (int k = 0; k < 6; k += 2) {
        const double angle = std::numbers::pi * k / 3;
        const Vec3<double> aside = (frame.x * std::cos(angle) + frame.y * std::sin(angle)) *
                                   max(body.topology.thickness({a, b, c}), kLeastRadius * size);
        out.vertices.insert(out.vertices.end(), {ends[0] + aside, ends[1] + aside});
        const std::int32_t next = first + (k + 2) % 6;
        out.triangles.push_back({first + k, next, next + 1});
        out.triangles.push_back({first + k, next + 1, first + k + 1});
      }
    }
  }
}

}  // namespace

void tessellate(const ShapeRef& shape, const Aabb<double>& scene, Drawing& out) {
  require_count(out.vertices.size() + out.triangles.size(), out.most_elements,
                "vertices and triangles to show");
  if (const DeformableData* const body = deformable_of(shape))
    return add_deformable(view_of(*body), shape.pose, norm(half_extents(scene)), out);
  shape.visit([&](const HeldConvex auto& /*convex*/) { tessellate_convex(shape, scene, out); },
              [&](const Surface& surface) {
                surface.append_triangles(shape.pose, out.vertices, out.triangles);
              },
              [&](const Composite& composite) {
                if (!composite.points().empty()) return add_dots(composite, shape.pose, out);
                for_each_piece(composite, shape.pose, Collector(),
                               [&](std::int32_t /*index*/, const ShapeRef& piece) {
                                 tessellate(piece, scene, out);
                               });
              });
}

void add_crossing(const Triangle<double>& s, const Triangle<double>& t,
                  std::vector<Vec3<double>>& ends) {
  const Vec3<double> first = common_point(s, t);
  Vec3<double> low = first;
  Vec3<double> high = first;
  const Vec3<double> along =
      normalized(cross(area_normal(s), area_normal(t)), normalized(s.b - s.a));
  const double slack = kNoThickness * (bounding_radius(s) + bounding_radius(t));
  for (int k = 0; k < 6; ++k) {
    const Triangle<double>& face = k < 3 ? t : s;
    const auto [from, to] = edge(k < 3 ? s : t, k % 3);
    const double start = dot(from - face.a, area_normal(face));
    const double end = dot(to - face.a, area_normal(face));
    const Vec3<double> point =
        start == end ? from : from + (to - from) * clamp(start / (start - end), 0, 1);
    if (norm(nearest_to_origin(shifted(face, -point))) > slack) continue;
    if (dot(point - low, along) < 0) low = point;
    if (dot(point - high, along) > 0) high = point;
  }
  ends.insert(ends.end(), {low, high});
}

}  // namespace abut::detail
