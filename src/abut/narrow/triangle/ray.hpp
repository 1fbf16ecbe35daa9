// Rays against triangles, by the signs of the volumes that the ray spans with each edge. Those are
// exact, so the test is watertight: no ray slips between two triangles that share an edge.
#pragma once

#include <abut/narrow/triangle/exact.hpp>
#include <abut/narrow/triangle/filter.hpp>

namespace abut::detail {

/// Where a ray that lies in one plane with a segment first meets it, or infinity.
double coplanar_hit(const Ray<double>& ray, const Point3& p, const Point3& q);

/// The `t` at which `ray` passes through `triangle`, as it is known to. It is compiled once, so
/// that it rounds alike for all callers, and a ray that ends at its hit's `t` still hits.
double piercing_time(const Ray<double>& ray, const Triangle3& triangle);

/// The least `t` at which `ray` meets `triangle`, or infinity. The direction must not be zero.
double first_hit(const Ray<double>& ray, const Triangle3& triangle);

/// Whether the line through the origin along the unit vector `direction` surely misses `t`, whose
/// corners are known to within `error`. For one value or for lanes.
template <class Real>
ABUT_INLINE auto line_misses(const Vec3<Real>& direction, const Triangle<Real>& t, Real error) {
  const Vec3<Real> turned_a = cross(direction, t.a);
  const Vec3<Real> sides = {dot(turned_a, t.b), dot(cross(direction, t.b), t.c),
                            -dot(turned_a, t.c)};
  return both(min_component(sides) < -error, max_component(sides) > error);
}

}  // namespace abut::detail
