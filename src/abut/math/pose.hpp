#pragma once

#include <abut/math/quat.hpp>
#include <abut/math/tolerances.hpp>

namespace abut {

/// A rigid map from a shape's own frame to the world: a rotation, then a translation.
template <class Real>
struct Pose {
  /// The place of the shape's origin in the world.
  Vec3<Real> position = {};
  /// The rotation, whose columns are the shape's axes in the world. It must be rigid to within
  /// 1e-6.
  Mat3<Real> rotation = {};

  /// The pose that turns by `q`, which may have any length but zero, and then moves to `position`.
  static ABUT_HOST_DEVICE Pose from_quaternion(const Vec3<Real>& position, const Quat<Real>& q) {
    return {position, rotation_matrix(q)};
  }

  /// The pose of a 3×4 matrix `[R | t]`, given as 12 numbers in row order. A row-major 4×4 matrix
  /// begins with those too.
  static ABUT_INLINE constexpr Pose from_rows(const Real* m) {
    return {{m[3], m[7], m[11]}, {{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}};
  }

  /// The point, mapped from the shape's frame to the world.
  friend ABUT_INLINE constexpr Vec3<Real> operator*(const Pose& pose, const Vec3<Real>& point) {
    const Mat3<Real>& r = pose.rotation;
    return pose.position + r.x * point.x + r.y * point.y + r.z * point.z;
  }
  /// The composition that applies `b` first, and then `a`.
  friend ABUT_INLINE constexpr Pose operator*(const Pose& a, const Pose& b) {
    return {a * b.position, a.rotation * b.rotation};
  }
  friend ABUT_INLINE constexpr bool operator==(const Pose& a, const Pose& b) {
    return a.position == b.position && a.rotation == b.rotation;
  }
};

/// `pose * point` with every operation rounded, in a fixed order, so that it is the same on every
/// machine. Exact answers about placed meshes hold for their vertices as this maps them.
template <detail::Scalar Real>
ABUT_INLINE Vec3<Real> to_world(const Pose<Real>& pose, const Vec3<Real>& point) {
  using detail::rounded_product;
  const Mat3<Real>& r = pose.rotation;
  Vec3<Real> mapped;
  ABUT_UNROLL
  for (int k = 0; k < 3; ++k) {
    mapped[k] = rounded_product(r.x[k], point.x) + rounded_product(r.y[k], point.y) +
                rounded_product(r.z[k], point.z) + pose.position[k];
  }
  return mapped;
}

/// The inverse map. It undoes `pose` even where that is only nearly rigid.
template <class Real>
ABUT_INLINE constexpr Pose<Real> inverse(const Pose<Real>& pose) {
  const Mat3<Real> back = inverse(pose.rotation);
  return {-(back * pose.position), back};
}

/// Whether `rotation` neither scales, shears nor mirrors, to within 1e-6.
template <detail::Scalar Real>
ABUT_INLINE bool is_valid(const Mat3<Real>& rotation) {
  using detail::max_norm;
  const auto& [x, y, z] = rotation;
  const Vec3<Real> stretch = {dot(x, x) - 1, dot(y, y) - 1, dot(z, z) - 1};
  const Vec3<Real> shear = {dot(x, y), dot(y, z), dot(z, x)};
  const Real handedness = determinant(rotation);  // NaN if any entry is
  return detail::max(max_norm(stretch), max_norm(shear)) <= Real(2 * detail::kRigidTolerance) &&
         handedness > 0;
}

/// Whether the rotation is rigid to within 1e-6, and the position is finite.
template <detail::Scalar Real>
ABUT_INLINE bool is_valid(const Pose<Real>& pose) {
  return is_valid(pose.rotation) && detail::is_finite(pose.position);
}

/// The pose in another precision, as in `cast<float>(pose)`.
template <class To, class From>
ABUT_INLINE constexpr Pose<To> cast(const Pose<From>& pose) {
  return {cast<To>(pose.position), cast<To>(pose.rotation)};
}

}  // namespace abut
