#pragma once

#include <abut/shapes/triangle.hpp>

namespace abut {

/// A solid tetrahedron, with its corners in any order. They may be coplanar.
template <class Real>
struct Tetrahedron {
  Vec3<Real> a = {};
  Vec3<Real> b = {};
  Vec3<Real> c = {};
  Vec3<Real> d = {};

  ABUT_INLINE constexpr Vec3<Real>& operator[](int corner) {
    return corner == 0 ? a : corner == 1 ? b : corner == 2 ? c : d;
  }
  ABUT_INLINE constexpr const Vec3<Real>& operator[](int corner) const {
    return corner == 0 ? a : corner == 1 ? b : corner == 2 ? c : d;
  }
};

/// The volume of a tetrahedron with a sign: positive if `a`, `b`, `c` turn anticlockwise seen from
/// `d`.
template <class Real>
ABUT_INLINE constexpr Real signed_volume(const Tetrahedron<Real>& t) {
  return dot(cross(t.b - t.a, t.c - t.a), t.d - t.a) / 6;
}

/// The centre of mass of a tetrahedron: the mean of its corners.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> centroid(const Tetrahedron<Real>& t) {
  return (t.a + t.b + t.c + t.d) / Real(4);
}

/// The centre of the sphere through a tetrahedron's corners. It is not finite if they are coplanar.
template <class Real>
ABUT_HOST_DEVICE constexpr Vec3<Real> circumcenter(const Tetrahedron<Real>& t) {
  const Vec3<Real> u = t.b - t.a;
  const Vec3<Real> v = t.c - t.a;
  const Vec3<Real> w = t.d - t.a;
  return t.a + (cross(v, w) * dot(u, u) + cross(w, u) * dot(v, v) + cross(u, v) * dot(w, w)) /
                   (12 * signed_volume(t));
}

/// The barycentric coordinates of a point in a tetrahedron.
template <class Real>
struct Barycentric {
  /// The weights of the corners `a` to `d`. They add up to 1, and none is negative inside.
  Real weights[4] = {};
};

/// The barycentric coordinates of `point`. They are not finite if the corners are coplanar.
template <class Real>
ABUT_HOST_DEVICE constexpr Barycentric<Real> barycentric(const Tetrahedron<Real>& t,
                                                         const Vec3<Real>& point) {
  Barycentric<Real> result;
  for (int corner = 0; corner < 4; ++corner) {
    Tetrahedron<Real> part = t;
    part[corner] = point;
    result.weights[corner] = signed_volume(part) / signed_volume(t);
  }
  return result;
}

namespace detail {

/// The face opposite `corner`. It turns anticlockwise from outside if the signed volume is
/// positive.
template <class Real>
ABUT_INLINE constexpr Triangle<Real> face_opposite(const Tetrahedron<Real>& t, int corner) {
  return {t[corner ^ 1], t[corner ^ 2], t[corner ^ 3]};
}

}  // namespace detail
}  // namespace abut
