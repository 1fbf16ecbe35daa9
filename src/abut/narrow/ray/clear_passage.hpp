// Rays on a sphere, an ellipsoid and a cone, in closed form. Lanes clip the ray against the shape
// as it is, grown a little and shrunk a little. A ray that misses the grown shape or passes through
// the shrunk one has a clear answer. The few others graze the shape or start on it, and are left to
// the plain path.
#pragma once

#include <abut/narrow/proxy/convex_proxy.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

/// What a ray kernel found, in the frame of the proxy.
struct RayVerdict {
  enum Kind : std::uint8_t { kMiss, kHit, kUnclear } kind;
  double t = 0;
  /// Faces the ray, and has any length.
  Vec3<double> normal = {};
};

/// Whether squares and products of a ray's lengths stay far from underflow and overflow.
ABUT_INLINE bool is_ordinary(double size, double speed) {
  return both(min(size, speed) > kLeastRayLength, max(size, speed) < 1 / kLeastRayLength);
}

/// An interval of `t` in each lane. It is empty where `enter > exit`.
struct Intervals {
  Doubles enter;
  Doubles exit;

  ABUT_INLINE Intervals emptied_where(Doubles::Mask is_empty) const {
    return {select(is_empty, Doubles(kInfinity<double>), enter),
            select(is_empty, Doubles(-kInfinity<double>), exit)};
  }
  friend ABUT_INLINE Intervals intersection(const Intervals& a, const Intervals& b) {
    return {max(a.enter, b.enter), min(a.exit, b.exit)};
  }
};

/// A ray from the centre of a proxy and along its axes.
class GrowingClip {
 public:
  enum Lane : std::uint8_t { kExact, kGrown, kShrunk };

  Vec3<double> origin;
  Vec3<double> direction;
  double size;
  double speed;

  template <class Proxy>
  ABUT_INLINE GrowingClip(const Proxy& proxy, const Ray<double>& ray)
      : origin(to_axes(proxy, ray.origin - anchor(proxy))),
        direction(to_axes(proxy, ray.direction)),
        size(sum_norm(origin) + bounding_radius(proxy)),
        speed(sum_norm(direction)) {}

  ABUT_INLINE Doubles growth() const {
    return Doubles::of(0, kClearPassage, -kClearPassage, 0) * size;
  }

  /// Where `height + t * rate` is within `half_width` of 0.
  ABUT_INLINE Intervals slab(double height, double rate, Doubles half_width) const {
    const double pace = 1 / (abs(rate) + (kStillRay * speed + kLeastDivisor<double>));
    const Doubles middle = height * copy_sign(pace, -rate);
    return {middle - half_width * pace, middle + half_width * pace};
  }

  /// Where `start + t * rate` is at most `radius` long. The discriminant comes from the line's
  /// moment, which keeps precision for a ray from far away.
  ABUT_INLINE Intervals ball(const Vec3<double>& start, Vec3<double> rate, Doubles radius) const {
    rate.x += copy_sign(kStillRay * speed, rate.x);
    const double rate2 = squared_norm(rate);
    const double pace2 = 1 / rate2;
    const Doubles discriminant = radius * abs(radius) * rate2 - squared_norm(cross(start, rate));
    const Doubles middle = -dot(start, rate) * pace2;
    const Doubles half =
        select(discriminant < Doubles(0), Doubles(-kInfinity<double>), sqrt(abs(discriminant)));
    return {middle - half * pace2, middle + half * pace2};
  }

 private:
  template <class Proxy>
  static ABUT_INLINE Vec3<double> to_axes(const Proxy& proxy, const Vec3<double>& v) {
    if constexpr (OneOf<Proxy, Sphere>) {
      return v;
    } else {
      return along(proxy.axes, v);
    }
  }
};

// For each primitive: the ray's intervals in it, and its outward normal at a point of its surface.

ABUT_INLINE Intervals intervals_in(const Sphere<double>& sphere, const GrowingClip& ray) {
  return ray.ball(ray.origin, ray.direction, ray.growth() + sphere.radius);
}

ABUT_INLINE Vec3<double> outward_at(const Sphere<double>& /*sphere*/, const Vec3<double>& point) {
  return point;
}

/// Squeezed along two axes, it is a ball of its least radius.
ABUT_INLINE Intervals intervals_in(const Ellipsoid<double>& ellipsoid, const GrowingClip& ray) {
  const Vec3<double>& r = ellipsoid.radii;
  const double least = min_component(r);
  const Vec3<double> squeeze = {least / r.x, least / r.y, least / r.z};
  return ray.ball(times(squeeze, ray.origin), times(squeeze, ray.direction), ray.growth() + least);
}

ABUT_INLINE Vec3<double> outward_at(const Ellipsoid<double>& ellipsoid, const Vec3<double>& point) {
  const Vec3<double> r2 = times(ellipsoid.radii, ellipsoid.radii);
  return ellipsoid.axes * Vec3<double>{point.x / r2.x, point.y / r2.y, point.z / r2.z};
}

/// With `w` the cone's radius at a height, the side is x² + y² = w².
ABUT_INLINE Intervals intervals_in(const Cone<double>& cone, const GrowingClip& ray) {
  const double slope = cone.radius / (2 * cone.half_height);
  const Vec3<double> rate = {ray.direction.x, ray.direction.y, -slope * ray.direction.z};
  const Vec3<double> start = {ray.origin.x, ray.origin.y,
                              slope * (cone.half_height - ray.origin.z)};
  const double rate2 = squared_norm(rate);
  const double middle = -dot(start, rate) / rate2;
  const auto [x, y, exact_w] = start + rate * middle;
  const Doubles w = ray.growth() * (1 + slope) + exact_w;

  // The roots of a t² + 2 b t + c, with the discriminant in a form that does not cancel.
  const double steepness = square(rate.x) + square(rate.y) - square(rate.z);
  const double a = copy_sign(abs(steepness) + kStillRay * rate2, steepness);
  const Doubles b = Doubles(x * rate.x + y * rate.y) - w * rate.z;
  const Doubles c = Doubles(x * x + y * y) - w * w;
  const Doubles discriminant = square(w * rate.x - x * rate.z) + square(w * rate.y - y * rate.z) -
                               square(x * rate.y - y * rate.x);
  const Doubles least_root = (abs(w) + (abs(x) + abs(y))) * (DBL_EPSILON * sum_norm(rate));
  const Doubles q = copy_sign(
      abs(b) + sqrt(max(discriminant, Doubles(0))) + least_root + kLeastDivisor<double>, -b);
  const Doubles first = min(q / a, c / q) + middle;
  const Doubles second = max(q / a, c / q) + middle;

  // A ray that is steeper than the side stays inside below one root. Any other may pass by, or
  // through the mirror image above the apex.
  const auto passes_by = either(discriminant < Doubles(0), w * a < b * rate.z);
  const Intervals side = a > 0        ? Intervals{first, second}.emptied_where(passes_by)
                         : rate.z > 0 ? Intervals{second, kInfinity<double>}
                                      : Intervals{-kInfinity<double>, first};
  return intersection(side,
                      ray.slab(ray.origin.z, ray.direction.z, ray.growth() + cone.half_height));
}

ABUT_INLINE Vec3<double> outward_at(const Cone<double>& cone, const Vec3<double>& point) {
  const double slope = cone.radius / (2 * cone.half_height);
  const double across = sqrt(square(point.x) + square(point.y));
  const double beyond_side = across - slope * (cone.half_height - point.z);
  if (-(cone.half_height + point.z) * (1 + slope) > beyond_side) return -cone.axes.z;
  return across > 0 ? cone.axes * Vec3<double>{point.x, point.y, slope * across} : cone.axes.z;
}

template <OneOf<Sphere, Cone, Ellipsoid> Proxy>
ABUT_INLINE RayVerdict clear_verdict(const Proxy& proxy, const Ray<double>& given, double max_t) {
  using enum GrowingClip::Lane;
  const GrowingClip ray(proxy, given);
  double least_length = ray.size;
  if constexpr (OneOf<Proxy, Cone>) least_length = min(proxy.radius, proxy.half_height);
  if constexpr (OneOf<Proxy, Ellipsoid>) least_length = min_component(proxy.radii);
  if (!is_ordinary(ray.size, ray.speed) || least_length <= kClearPassage * ray.size)
    return {RayVerdict::kUnclear};

  const auto [enter, exit] = intervals_in(proxy, ray);
  if ((bits(max(enter, Doubles(0)) > min(exit, Doubles(max_t))) >> kGrown & 1) != 0)
    return {RayVerdict::kMiss};
  const auto hit_at = [&](double t, double side) ABUT_LAMBDA {
    return RayVerdict{t <= max_t ? RayVerdict::kHit : RayVerdict::kMiss, t,
                      outward_at(proxy, ray.origin + ray.direction * t) * side};
  };
  if (enter[kGrown] > 0 && enter[kShrunk] < exit[kShrunk]) return hit_at(enter[kExact], 1);
  if (enter[kShrunk] < 0 && exit[kShrunk] > 0) return hit_at(exit[kExact], -1);
  return {RayVerdict::kUnclear};
}

}  // namespace abut::detail
