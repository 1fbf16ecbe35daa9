#include <abut/narrow/triangle/ray.hpp>
#include <abut/shapes/nearest.hpp>

namespace abut::detail {
namespace {

/// `t` if a ray from the origin is then on `triangle`, to within rounding. Otherwise the ray runs
/// along the triangle's plane or meets a needle, and this is where it comes nearest to an edge.
double settled_time(double t, const Point3& direction, const Triangle3& triangle) {
  const auto gap_at = [&](double time) {
    return norm(nearest_to_origin(shifted(triangle, direction * -time)));
  };
  const double slack =
      kDoubleSlack * (sum_norm(triangle.a) + sum_norm(triangle.b) + sum_norm(triangle.c));
  double least = gap_at(t);
  for (int k = 0; k < 3 && least > slack; ++k) {
    const Point3 along_edge = triangle[(k + 1) % 3] - triangle[k];
    const Point3 across = cross(direction, along_edge);
    const double share =
        dot(cross(triangle[k], direction), across) * reciprocal(squared_norm(across));
    const Point3 nearest = triangle[k] + along_edge * clamp(share, 0, 1);
    const double time = max(dot(nearest, direction) / squared_norm(direction), 0);
    const double gap = gap_at(time);
    if (gap < least) t = time;
    least = min(least, gap);
  }
  return t;
}

}  // namespace

double coplanar_hit(const Ray<double>& ray, const Point3& p, const Point3& q) {
  const Point3 zero;
  const Arrow direction = {zero, ray.direction};
  const auto t_at = [&](const Point3& point) {
    return dot(point - ray.origin, ray.direction) / squared_norm(ray.direction);
  };
  for (int axis = 0; axis < 3; ++axis) {
    const int p_side = cross_sign(direction, {ray.origin, p}, axis);
    const int q_side = cross_sign(direction, {ray.origin, q}, axis);
    if (p_side == 0 && q_side == 0) continue;
    if (p_side == q_side) return kInfinity<double>;
    if (orient2d(ray.origin, p, q, axis) * (q_side - p_side) < 0) return kInfinity<double>;
    const double p_offset = norm(cross(ray.direction, p - ray.origin));
    const double q_offset = norm(cross(ray.direction, q - ray.origin));
    return max(t_at(p + (q - p) * (p_offset * reciprocal(p_offset + q_offset))), 0);
  }
  // All on one line.
  return max(t_at(p), t_at(q)) < 0 ? kInfinity<double> : max(min(t_at(p), t_at(q)), 0);
}

ABUT_NEVER_INLINE double piercing_time(const Ray<double>& ray, const Triangle3& triangle) {
  const Triangle3 relative = shifted(triangle, -ray.origin);
  const Point3 normal = area_normal(triangle);
  const double speed = dot(normal, ray.direction);
  const double t = dot(normal, relative.a) / speed;
  // A grazing ray or a needle makes that quotient noise, but the hit is surely on the triangle.
  const double length2 = squared_norm(ray.direction);
  const Point3 t_at = heights(relative, ray.direction) * (1 / length2);
  const double earliest = max(min_component(t_at), 0);
  const double held = t > earliest ? min(t, max(max_component(t_at), earliest)) : earliest;
  const double sides2 =
      squared_norm(triangle.b - triangle.a) * squared_norm(triangle.c - triangle.a);
  return square(speed) > square(kLeastRayCosine) * sides2 * length2
             ? held
             : settled_time(held, ray.direction, relative);
}

double first_hit(const Ray<double>& ray, const Triangle3& triangle) {
  const Point3 zero;
  const Signs sides = edge_sides(ray.origin, {zero, ray.direction}, triangle);
  if (sides.mixed()) return kInfinity<double>;
  if (sides.all_zero()) {
    if (point_on_triangle(ray.origin, triangle)) return 0;
    return min(coplanar_hit(ray, triangle.a, triangle.b), coplanar_hit(ray, triangle.b, triangle.c),
               coplanar_hit(ray, triangle.c, triangle.a));
  }
  const int start_side = plane_side(triangle, ray.origin);
  if (start_side == 0) return 0;
  if (start_side * sides.sum() > 0) return kInfinity<double>;  // it is behind
  return piercing_time(ray, triangle);
}

}  // namespace abut::detail
