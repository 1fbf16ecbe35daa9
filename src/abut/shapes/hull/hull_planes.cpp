#include <abut/math/plain_lanes.hpp>
#include <abut/shapes/hull/hull_data.hpp>
#include <abut/shapes/hull/hull_planes.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

constexpr std::size_t kMostTriangles = 8192;
constexpr std::size_t kBlockPlanes = std::extent_v<decltype(HullPlanes::Block::x)>;

std::vector<HullPlanes::Block> in_blocks(std::span<const HullPlanes::Plane> planes) {
  std::vector<HullPlanes::Block> blocks((planes.size() + kBlockPlanes - 1) / kBlockPlanes);
  for (std::size_t k = 0; k < blocks.size() * kBlockPlanes; ++k) {
    const auto& [normal, offset] = k < planes.size() ? planes[k] : HullPlanes::Plane{{0, 0, 1}, 4};
    HullPlanes::Block& block = blocks[k / kBlockPlanes];
    block.x[k % kBlockPlanes] = static_cast<float>(normal.x);
    block.y[k % kBlockPlanes] = static_cast<float>(normal.y);
    block.z[k % kBlockPlanes] = static_cast<float>(normal.z);
    block.offset[k % kBlockPlanes] = static_cast<float>(offset);
  }
  return blocks;
}

/// The distance from the mean of the vertices to the nearest plane, in the unit of the planes.
double inner_radius(const HullData& hull, std::span<const HullPlanes::Plane> planes, double scale) {
  Vec3<double> mean;
  for (const Vec3<double>& vertex : hull.surface.vertices) mean += vertex - hull.center;
  mean = mean * (scale / static_cast<double>(hull.surface.vertices.size()));
  double radius = kInfinity<double>;
  for (const auto& [normal, offset] : planes) radius = min(radius, offset - dot(normal, mean));
  return radius;
}

}  // namespace

std::unique_ptr<const HullPlanes> hull_planes(const HullData& hull) {
  const HullSurface& surface = hull.surface;
  if (surface.dimension < 3 || surface.triangles.size() > kMostTriangles) return nullptr;
  const double scale = 1 / sum_norm(hull.reach);
  const auto touching_plane = [&](const Vec3<double>& normal) {
    const Vec3<double> top = farthest_vertex<PlainLanes<double, 4>>(hull, normal).point;
    return HullPlanes::Plane{normal, dot(top - hull.center, normal) * scale};
  };
  std::vector<HullPlanes::Plane> planes;
  std::vector<bool> is_listed(hull.polygons.faces.size());
  double worst_error = std::numeric_limits<double>::epsilon();
  for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
    const Triangle<double> t = shifted(surface.triangle(index), -hull.center);
    const auto holds_triangle = [&](const Vec3<double>& normal) {
      const double lowest = min(dot(t.a, normal), dot(t.b, normal), dot(t.c, normal));
      const double error = touching_plane(normal).offset - lowest * scale;
      if (normal == Vec3<double>{} || error > kHullPlaneError) return false;
      worst_error = max(worst_error, error);
      return true;
    };
    // The triangles of a flat face share its plane, which is surer than that of a sliver.
    const auto at_vertex = [&](std::int32_t vertex) {
      return std::span(hull.corners + hull.corner_starts[vertex],
                       hull.corners + hull.corner_starts[vertex + 1]);
    };
    const auto corners = at_vertex(std::ranges::min(
        surface.triangles[index], {}, [&](std::int32_t k) { return at_vertex(k).size(); }));
    std::int32_t shared = -1;
    for (const HullCorners& block : corners) {
      for (const std::int32_t face : block.faces) {
        if (shared < 0 && holds_triangle(hull.faces[face].normal)) shared = face;
      }
    }
    if (shared >= 0) {
      if (!is_listed[shared]) planes.push_back(touching_plane(hull.faces[shared].normal));
      is_listed[shared] = true;
      continue;
    }
    const Vec3<double> own = normalized(stable_cross(t.b - t.a, t.c - t.a), {});
    if (!holds_triangle(own)) return nullptr;
    planes.push_back(touching_plane(own));
  }
  // The planes enclose the hull scaled by up to 1 + error / radius about an inner ball. So those of
  // a very thin hull reach far beyond its rim.
  if (worst_error > kHullPlaneOverhang * inner_radius(hull, planes, scale)) return nullptr;
  std::vector<HullPlanes::Block> blocks = in_blocks(planes);
  return std::make_unique<HullPlanes>(HullPlanes{std::move(planes), std::move(blocks)});
}

}  // namespace abut::detail
