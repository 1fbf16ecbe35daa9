#pragma once

#include <abut/math/mat3.hpp>

namespace abut {

/// A rotation as a quaternion `w, x, y, z`, of any length but zero. The default is no rotation.
template <class Real>
struct Quat {
  Real w = 1;
  Real x = 0;
  Real y = 0;
  Real z = 0;

  /// The right-handed turn by `angle` radians about `axis`, which need not have unit length.
  static ABUT_HOST_DEVICE Quat from_axis_angle(const Vec3<Real>& axis, Real angle) {
    const Vec3<Real> v = normalized(axis) * std::sin(angle / 2);
    return {std::cos(angle / 2), v.x, v.y, v.z};
  }

  /// The rotation that applies `b` first, and then `a`.
  friend ABUT_INLINE constexpr Quat operator*(const Quat& a, const Quat& b) {
    return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
  }
};

/// The matrix of the normalised quaternion. Quarter turns about the axes come out exact.
template <class Real>
ABUT_HOST_DEVICE Mat3<Real> rotation_matrix(const Quat<Real>& q) {
  using detail::abs;
  const Real largest = detail::max(abs(q.w), detail::max_norm(Vec3<Real>{q.x, q.y, q.z}));
  const Real w = q.w / largest;
  const Real x = q.x / largest;
  const Real y = q.y / largest;
  const Real z = q.z / largest;
  const Real s = 2 / (w * w + x * x + y * y + z * z);
  return {{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
          {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
          {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}};
}

}  // namespace abut
