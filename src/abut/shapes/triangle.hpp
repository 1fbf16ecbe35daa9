#pragma once

#include <abut/math/tolerances.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/linear.hpp>

#include <array>
#include <cstdint>

namespace abut {

/// A triangle, as three indices into a list of vertices.
using Corners = std::array<std::int32_t, 3>;

/// A filled triangle. Its corners may be collinear or equal.
template <class Real>
struct Triangle {
  Vec3<Real> a = {};
  Vec3<Real> b = {};
  Vec3<Real> c = {};

  ABUT_INLINE constexpr Vec3<Real>& operator[](int corner) {
    return corner == 0 ? a : corner == 1 ? b : c;
  }
  ABUT_INLINE constexpr const Vec3<Real>& operator[](int corner) const {
    return corner == 0 ? a : corner == 1 ? b : c;
  }
};

/// The smallest axis-aligned box around a triangle.
template <class Real>
ABUT_INLINE constexpr Aabb<Real> bounds(const Triangle<Real>& t) {
  return {detail::min(t.a, t.b, t.c), detail::max(t.a, t.b, t.c)};
}

namespace detail {

ABUT_INLINE constexpr int next_corner(int corner) { return corner == 2 ? 0 : corner + 1; }

/// The edge that starts at `corner`.
template <class Real>
ABUT_INLINE constexpr Segment<Real> edge(const Triangle<Real>& t, int corner) {
  return {t[corner], t[next_corner(corner)]};
}

/// The right-handed normal, as long as twice the area.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> area_normal(const Triangle<Real>& t) {
  return cross(t.b - t.a, t.c - t.a);
}

/// `e × f`, but perpendicular to both to within rounding even if they are nearly parallel. Zero if
/// they are parallel to within rounding.
template <class Real>
ABUT_INLINE Vec3<Real> stable_cross(const Vec3<Real>& e, const Vec3<Real>& f) {
  const Vec3<Real> rise = f - e * (dot(e, f) * reciprocal(dot(e, e)));
  const auto is_noise = dot(rise, rise) <= dot(f, f) * Real(square(kParallelSine<Real>));
  return select(is_noise, Vec3<Real>{}, cross(e, rise));
}

/// The triangle whose corners are `map` of those of `t`.
template <class Real, class Map>
ABUT_INLINE constexpr auto map_corners(const Triangle<Real>& t, const Map& map) {
  return Triangle<decltype(map(t.a).x)>{map(t.a), map(t.b), map(t.c)};
}

template <class Real>
ABUT_INLINE constexpr Triangle<Real> shifted(const Triangle<Real>& t, const Vec3<Real>& offset) {
  return {t.a + offset, t.b + offset, t.c + offset};
}

}  // namespace detail
}  // namespace abut
