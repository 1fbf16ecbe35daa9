#include <abut/mesh/solid/convexity.hpp>
#include <abut/runtime/interrupt.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// So many triangles are tried against all vertices, which spares most meshes a hull.
constexpr std::size_t kTriedTriangles = 32;

/// Whether all of a shape is on one side of the plane of `t`. `extreme` is its support function.
template <class Support>
bool supports(const Triangle<double>& t, double size, const Support& extreme) {
  const Vec3<double> normal = area_normal(t);
  const double longest = max(norm(t.b - t.a), norm(t.c - t.b), norm(t.a - t.c));
  const double rounding = kDoubleSlack * (size + sum_norm(t.a)) * longest;
  const double tolerance = (kFaceFlatness * norm(normal) + rounding) * size;
  return dot(extreme(normal) - t.a, normal) <= tolerance ||
         dot(t.a - extreme(-normal), normal) <= tolerance;
}

}  // namespace

std::optional<ConvexHull> filled_hull(const TriangleBvh& surface) {
  std::vector<bool> is_used(surface.vertices.size());
  std::vector<Vec3<double>> points;
  for (const Corners& corners : surface.triangles) {
    for (const std::int32_t vertex : corners) {
      if (!is_used[vertex]) points.push_back(surface.vertices[vertex]);
      is_used[vertex] = true;
    }
  }
  const std::size_t count = surface.triangles.size();
  const auto all_support = [&](std::size_t stride, const auto& extreme) {
    for (std::size_t index = 0; index < count; index += stride) {
      poll_interrupt();
      if (!supports(surface.triangle(static_cast<std::int32_t>(index)), surface.radius, extreme))
        return false;
    }
    return true;
  };
  const auto scan = [&](const Vec3<double>& direction) {
    return std::ranges::max(points, {}, [&](const Vec3<double>& p) { return dot(p, direction); });
  };
  if (count == 0 || !all_support(1 + count / kTriedTriangles, scan)) return {};
  const ConvexHull hull(points);
  const auto of_hull = [&](const Vec3<double>& direction) { return support(hull, direction); };
  return volume(hull) > 0 && all_support(1, of_hull) ? std::optional(hull) : std::nullopt;
}

}  // namespace abut::detail
