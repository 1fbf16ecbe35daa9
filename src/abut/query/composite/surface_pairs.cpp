#include <abut/query/composite/lane_search.hpp>
#include <abut/query/composite/pair_kernels.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::detail {
namespace {

/// What the distance to a surface needs to know of a convex shape.
struct ConvexTraits {
  /// The radius of a sphere, or 0 for a point.
  std::optional<double> ball_radius;
  /// False for a plane, a line or a ray, whose distance stops at 0.
  bool has_depth;
};

ConvexTraits traits_of(const ShapeRef& convex) {
  return visit_proxy(convex, []<class Proxy>(const Proxy& proxy) {
    ConvexTraits traits = {{}, !OneOf<Proxy, Plane, Line, Ray>};
    if constexpr (OneOf<Proxy, Sphere>) traits.ball_radius = proxy.radius;
    if constexpr (Linear<Proxy>) {
      if (proxy.direction == Vec3<double>{}) traits.ball_radius = 0;
    }
    return traits;
  });
}

/// The outward normal of a triangle in the world's frame, or `fallback` if it has no area.
Vec3<double> outward_or(const ShapeRef& surface, std::int32_t triangle,
                        const Vec3<double>& fallback) {
  return normalized(surface.pose.rotation * surface.surface().outward_normal(triangle), fallback);
}

/// Signed, as far as the point is inside.
Distance<double> point_distance(const ShapeRef& shape, const Vec3<double>& point,
                                double max_distance) {
  const Surface& surface = shape.surface();
  const SurfacePoint<double> nearest = surface.closest_point(shape.pose, point);
  const double sign = nearest.distance > 0 && encloses(surface, shape.pose, point) ? -1 : 1;
  if (nearest.triangle == kNoIndex || sign * nearest.distance > max_distance) return {};
  const Vec3<double> normal = nearest.distance > 0
                                  ? nearest.normal * sign
                                  : outward_or(shape, nearest.triangle, nearest.normal);
  const double error = kDoubleSlack * (norm(half_extents(surface.finite_bounds())) +
                                       sum_norm(point) + sum_norm(nearest.point));
  return {sign * nearest.distance, nearest.point, point,        normal, error,
          nearest.triangle,        kNoIndex,      nearest.child};
}

/// Calls `test` with the triangles that may be within the collector's bound of a convex shape. For
/// most shapes `find` does that, and leaves far fewer than a box around the shape does.
void search_triangles_near(const ShapeRef& surface, const ShapeRef& convex,
                           void (ConvexSearch::*find)(const Collector&, CandidateTest) const,
                           const Collector& collector, CandidateTest test) {
  const auto use = [&](const ConvexSearch& search, const BoxedCore& /*core*/) {
    (search.*find)(collector, test);
  };
  if (with_convex_search(surface, convex, use)) return;
  const Surface& own = surface.surface();
  search_near(own, surface.pose, region_of(convex, own, surface.pose), collector, test);
}

}  // namespace

bool surface_intersects(const ShapeRef& surface, const ShapeRef& convex,
                        const IntersectRequest& request) {
  const Surface& own = surface.surface();
  const TriangleTests tests(surface.pose, convex);
  AnyCollector<std::int32_t> touching(request.margin);
  search_triangles_near(surface, convex, &ConvexSearch::find_any, touching,
                        [&](std::int32_t index) {
                          if (tests.intersects(own.triangle(index), request.margin))
                            touching.add(index);
                        });
  return touching.hit || (!request.hollow && enclosed_seed(convex, surface));
}

Distance<double> surface_distance(const ShapeRef& surface, const ShapeRef& convex,
                                  const DistanceRequest& request) {
  const ConvexTraits traits = traits_of(convex);
  if (traits.ball_radius == 0.0)
    return point_distance(surface, middle_of(convex), request.max_distance);

  const Surface& own = surface.surface();
  const TriangleTests tests(surface.pose, convex);
  ClosestCollector<Distance<double>> nearest(request.max_distance);
  search_triangles_near(
      surface, convex, &ConvexSearch::find_nearest, nearest, [&](std::int32_t index) {
        Distance<double> gap = tests.distance(own.triangle(index), nearest.bound());
        gap.triangle_a = index;
        nearest.add(gap, gap.distance);
        if (gap.distance <= 0 && (!traits.has_depth || request.depth == Depth::kNone))
          nearest.stop();
      });
  Distance<double> best = nearest.hit;
  own.name_piece(best.triangle_a, best.child_a, best.triangle_a);
  if (const auto enclosed = best.distance > 0 ? enclosed_seed(convex, surface) : std::nullopt)
    return enclosed_distance(surface, convex, *enclosed);
  // A sphere whose centre is on the surface is as deep from either side. It should leave outwards.
  if (traits.ball_radius && best.distance <= best.error_bound - *traits.ball_radius) {
    best.normal = outward_or(surface, best.triangle_a, best.normal);
    best.point_b = best.point_a + best.normal * best.distance;
  }
  return best;
}

}  // namespace abut::detail
