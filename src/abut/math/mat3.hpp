#pragma once

#include <abut/math/vec3.hpp>

namespace abut {

/// A 3×3 matrix, held as its columns: where it takes each axis. The default is the identity.
template <class Real>
struct Mat3 {
  Vec3<Real> x = {1, 0, 0};  ///< the first column
  Vec3<Real> y = {0, 1, 0};  ///< the second column
  Vec3<Real> z = {0, 0, 1};  ///< the third column

  /// Some rotation that takes the z axis to `direction`.
  static ABUT_HOST_DEVICE Mat3 from_z(const Vec3<Real>& direction) {
    const Vec3<Real> third = normalized(direction);
    const Vec3<Real> first = detail::perpendicular(third);
    return {first, cross(third, first), third};
  }

  /// The column with the index 0, 1 or 2.
  ABUT_INLINE constexpr Vec3<Real>& operator[](int column) {
    return column == 0 ? x : column == 1 ? y : z;
  }
  ABUT_INLINE constexpr const Vec3<Real>& operator[](int column) const {
    return column == 0 ? x : column == 1 ? y : z;
  }

  friend ABUT_INLINE constexpr Vec3<Real> operator*(const Mat3& m, const Vec3<Real>& v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
  }
  friend ABUT_INLINE constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
    return {a * b.x, a * b.y, a * b.z};
  }
  friend ABUT_INLINE constexpr bool operator==(const Mat3& a, const Mat3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

/// The transpose, which for a rotation is its inverse.
template <class Real>
ABUT_INLINE constexpr Mat3<Real> transposed(const Mat3<Real>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// The determinant: 1 for a rotation, and negative for a matrix that mirrors.
template <class Real>
ABUT_INLINE constexpr Real determinant(const Mat3<Real>& m) {
  return dot(cross(m.x, m.y), m.z);
}

/// The inverse of any regular matrix. That of a singular one is not finite.
template <class Real>
ABUT_INLINE constexpr Mat3<Real> inverse(const Mat3<Real>& m) {
  const Real factor = 1 / determinant(m);
  return transposed(
      Mat3<Real>{cross(m.y, m.z) * factor, cross(m.z, m.x) * factor, cross(m.x, m.y) * factor});
}

/// The matrix in another precision, as in `cast<float>(m)`.
template <class To, class From>
ABUT_INLINE constexpr Mat3<To> cast(const Mat3<From>& m) {
  return {cast<To>(m.x), cast<To>(m.y), cast<To>(m.z)};
}

namespace detail {

/// `transposed(axes) * v`: the coordinates of `v` along each of `axes`.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> along(const Mat3<Real>& axes, const Vec3<Real>& v) {
  return {dot(axes.x, v), dot(axes.y, v), dot(axes.z, v)};
}

template <class Real>
ABUT_INLINE constexpr Mat3<Real> along(const Mat3<Real>& axes, const Mat3<Real>& m) {
  return {along(axes, m.x), along(axes, m.y), along(axes, m.z)};
}

template <class Real>
ABUT_INLINE Mat3<Real> abs(const Mat3<Real>& m) {
  return {abs(m.x), abs(m.y), abs(m.z)};
}

/// A frame whose z is the unit `normal`.
template <class Real>
ABUT_INLINE Mat3<Real> frame_about(const Vec3<Real>& normal) {
  const Vec3<Real> x = perpendicular(normal);
  return {x, cross(normal, x), normal};
}

}  // namespace detail
}  // namespace abut
