// What makes a primitive valid, stated once for both `is_valid` and the errors that name a fault.
#pragma once

#include <abut/runtime/limits.hpp>
#include <abut/shapes/minkowski_sum.hpp>

namespace abut {
namespace detail {

// Each `inspect` hands the fields to the matching method of `check`, and returns whether all pass.

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Point<Real>& s, const Check& check) {
  return check.point("position", s.position);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Line<Real>& s, const Check& check) {
  return check.point("origin", s.origin) && check.point("direction", s.direction);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Ray<Real>& s, const Check& check) {
  return inspect(Line<Real>{s.origin, s.direction}, check);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Segment<Real>& s, const Check& check) {
  return check.point("start", s.start) && check.point("end", s.end);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Plane<Real>& s, const Check& check) {
  return check.point("point", s.point) && check.point("normal", s.normal) &&
         check.holds("normal is zero", max_norm(s.normal) > 0);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const HalfSpace<Real>& s, const Check& check) {
  return inspect(Plane<Real>{s.point, s.normal}, check);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Triangle<Real>& s, const Check& check) {
  return check.point("vertex 0", s.a) && check.point("vertex 1", s.b) &&
         check.point("vertex 2", s.c);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Tetrahedron<Real>& s, const Check& check) {
  return inspect(Triangle<Real>{s.a, s.b, s.c}, check) && check.point("vertex 3", s.d);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Sphere<Real>& s, const Check& check) {
  return check.point("center", s.center) && check.length("radius", s.radius);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Capsule<Real>& s, const Check& check) {
  return inspect(Segment<Real>{s.start, s.end}, check) && check.length("radius", s.radius);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Aabb<Real>& s, const Check& check) {
  return check.point("min", s.min) && check.point("max", s.max) &&
         check.holds("min is above max", min_component(s.max - s.min) >= 0);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect_sizes(const Vec3<Real>& center, const char* name, const Vec3<Real>& sizes,
                               const Mat3<Real>& axes, const Check& check) {
  return check.point("center", center) && check.length(name, sizes.x) &&
         check.length(name, sizes.y) && check.length(name, sizes.z) &&
         check.pose(Pose<Real>{{}, axes});
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Box<Real>& s, const Check& check) {
  return inspect_sizes(s.center, "half_extents", s.half_extents, s.axes, check);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Rectangle<Real>& s, const Check& check) {
  return inspect(Box<Real>{s.center, {s.half_extents[0], s.half_extents[1], 0}, s.axes}, check);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Ellipsoid<Real>& s, const Check& check) {
  return inspect_sizes(s.center, "radii", s.radii, s.axes, check);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Disk<Real>& s, const Check& check) {
  return inspect_sizes(s.center, "radius", uniform(s.radius), s.axes, check);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Cylinder<Real>& s, const Check& check) {
  return inspect(Disk<Real>{s.center, s.radius, s.axes}, check) &&
         check.length("half_height", s.half_height);
}

ABUT_CALLS_HOST
template <class Real, class Check>
ABUT_INLINE bool inspect(const Cone<Real>& s, const Check& check) {
  return inspect(Cylinder<Real>{s.center, s.radius, s.half_height, s.axes}, check);
}

/// Of a hull or a user's shape, only the extent can be seen.
ABUT_CALLS_HOST
template <Convex S, class Check>
ABUT_INLINE bool inspect(const S& s, const Check& check) {
  const auto box = support_bounds(s);
  return check.point("support", box.min) && check.point("support", box.max);
}

ABUT_CALLS_HOST
template <class S, class Real, class Check>
ABUT_INLINE bool inspect(const Placed<S, Real>& s, const Check& check);

ABUT_CALLS_HOST
template <class A, class B, class Check>
ABUT_INLINE bool inspect(const MinkowskiSum<A, B>& s, const Check& check) {
  return inspect(s.a, check) && inspect(s.b, check);
}

ABUT_CALLS_HOST
template <class S, class Real, class Check>
ABUT_INLINE bool inspect(const Placed<S, Real>& s, const Check& check) {
  return inspect(s.shape, check) && check.pose(s.pose);
}

struct QuietCheck {
  template <class Real>
  static ABUT_INLINE bool length(const char* /*name*/, Real value) {
    return value >= 0 && value <= Real(limits::kCoordinate);
  }
  template <class Real>
  static ABUT_INLINE bool point(const char* name, const Vec3<Real>& value) {
    return length(name, abs(value.x)) && length(name, abs(value.y)) && length(name, abs(value.z));
  }
  template <class Real>
  static ABUT_INLINE bool pose(const Pose<Real>& value) {
    return is_valid(value.rotation) && point("", value.position);
  }
  static ABUT_INLINE bool holds(const char* /*fault*/, bool condition) { return condition; }
};

}  // namespace detail

/// Whether every number of a typed convex shape, placed or not, is finite and within the limits, no
/// size is negative, and any axes are a rotation. Degenerate shapes are valid. The typed verbs
/// assume this, and do not check it.
template <class S>
  requires requires(const S& shape) { detail::inspect(shape, detail::QuietCheck{}); }
ABUT_HOST_DEVICE bool is_valid(const S& shape) {
  return detail::inspect(shape, detail::QuietCheck{});
}

}  // namespace abut
