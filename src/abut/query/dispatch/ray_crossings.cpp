// Every crossing of a ray with any one shape.
#include <abut/mesh/search/ray_crossings.hpp>
#include <abut/narrow/ray/ray_arguments.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>
#include <tuple>

namespace abut::detail {
namespace {

using Crossings = std::vector<RayHit<double>>;

/// The stretch of the ray that is in a convex shape, given the ray's first hit on it.
template <class Proxy>
RayStretch stretch_in(const Proxy& proxy, const Pose<double>& pose, const Ray<double>& ray,
                      const RayHit<double>& first) {
  const Passage<double> line = proxy_passage(proxy, pose, ray.origin, ray.direction);
  const Vec3<double> way = normalized(ray.direction);
  // Iteration stops up to 8 noises short of the surface, and sooner on a custom shape.
  double height_error = 8 * line.noise;
  if constexpr (OneOf<Proxy, CustomProxy>)
    height_error += 4 * kCurvedAccuracy<double> * bounding_radius(proxy) / dot(ray.direction, way);
  const auto rough = [&](const RayHit<double>& hit) {
    return RoughHit{hit, height_error / max(abs(dot(hit.normal, way)), kLeastRayCosine)};
  };
  const RayHit<double> behind = {.t = -kInfinity<double>};
  if (line.enter < -line.noise && first.t > 0) return {{behind}, rough(first)};
  if (line.exit == kInfinity<double>) return {rough(first), {}};
  return {rough(first),
          rough({true, max(line.exit, first.t), normalized(-line.exit_normal, -way)})};
}

void add_stretch(const ShapeRef& convex, const Ray<double>& ray, std::int32_t triangle,
                 std::vector<RayStretch>& stretches) {
  const RayHit<double> first = shape_raycast(convex, ray, kInfinity<double>);
  if (!first) return;
  RayStretch& stretch = stretches.emplace_back(visit_proxy(
      convex, [&](const auto& proxy) { return stretch_in(proxy, convex.pose, ray, first); }));
  stretch.first.hit.triangle = stretch.last.hit.triangle = triangle;
}

Crossings surface_crossings(const Surface& surface, const Pose<double>& pose,
                            const Ray<double>& ray, double max_t) {
  const auto search = [&](const Ray<double>& along, const Collector& collector, TriangleTest test) {
    surface.search_ray({along, kDoubleSlack * sum_norm(along.origin)}, collector,
                       [&](std::int32_t index) { test(surface.triangle(index), index); });
  };
  const double scale = unit_scale(max_norm(ray.direction));
  Crossings crossings = triangle_crossings(
      search, local_ray(pose, {ray.origin, ray.direction * scale}), min(max_t / scale, DBL_MAX));
  for (RayHit<double>& hit : crossings)
    hit = {true, hit.t * scale, normalized(pose.rotation * hit.normal), hit.triangle,
           surface.cell_of(hit.triangle)};
  return crossings;
}

/// Calls `use(index, piece)` for each piece that the ray may meet.
template <class Use>
void for_pieces_along(const Composite& composite, const Pose<double>& pose, const Ray<double>& ray,
                      double max_t, const Use& use) {
  const double rounding = kDoubleSlack * (sum_norm(pose.position) + sum_norm(ray.origin));
  composite.search_ray({local_ray(pose, ray), rounding}, Collector(max_t), [&](std::int32_t index) {
    composite.with_piece(index, pose, [&](const ShapeRef& piece) { use(index, piece); });
  });
}

/// A deformable's elements overlap where they join, so only the surface of their union counts.
Crossings deformable_crossings(const Composite& body, const Pose<double>& pose,
                               const Ray<double>& ray, double max_t) {
  std::vector<RayStretch> stretches;
  for_pieces_along(body, pose, ray, max_t, [&](std::int32_t index, const ShapeRef& element) {
    add_stretch(element, ray, index, stretches);
  });
  return ends_of_union(std::move(stretches), max_t);
}

Crossings crossings_of_each_piece(const Composite& composite, const Pose<double>& pose,
                                  const Ray<double>& ray, double max_t) {
  Crossings crossings;
  for_pieces_along(composite, pose, ray, max_t, [&](std::int32_t index, const ShapeRef& piece) {
    for (RayHit<double> hit : shape_raycast_all(piece, ray, max_t)) {
      composite.name_piece(index, hit.child, hit.triangle);
      crossings.push_back(hit);
    }
    require_count(crossings.size(), limits::kPairs, "crossings");
  });
  std::ranges::stable_sort(crossings, {}, [](const RayHit<double>& hit) {
    return std::tuple(hit.t, hit.child, hit.triangle);
  });
  return crossings;
}

}  // namespace

Crossings shape_raycast_all(const ShapeRef& shape, const Ray<double>& ray, double max_t) {
  if (ray.direction == Vec3<double>{}) {
    const RayHit<double> hit = shape_raycast(shape, ray, max_t);
    return hit ? Crossings{hit} : Crossings{};
  }
  return shape.visit(
      [&](const HeldConvex auto& /*convex*/) {
        std::vector<RayStretch> stretch;
        add_stretch(shape, ray, kNoIndex, stretch);
        return ends_of_union(std::move(stretch), max_t);
      },
      [&](const Surface& surface) { return surface_crossings(surface, shape.pose, ray, max_t); },
      [&](const Composite& composite) {
        return composite.deformable() != nullptr
                   ? deformable_crossings(composite, shape.pose, ray, max_t)
                   : crossings_of_each_piece(composite, shape.pose, ray, max_t);
      });
}

}  // namespace abut::detail
