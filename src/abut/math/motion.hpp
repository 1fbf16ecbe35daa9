#pragma once

#include <abut/math/pose.hpp>

namespace abut::detail {

/// Some multiple of the quaternion of a rotation, with `w` not negative.
template <class Real>
ABUT_HOST_DEVICE Quat<Real> to_quaternion(const Mat3<Real>& m) {
  // Each row of the quaternion's outer product is a multiple of it. The largest is the soundest.
  const Real trace = m.x.x + m.y.y + m.z.z;
  const Vec3<Real> odd = {m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x};
  const int k = largest_axis(Vec3<Real>{m.x.x, m.y.y, m.z.z} + uniform(Real(2)));
  if (trace >= m[k][k]) return {1 + trace, odd.x, odd.y, odd.z};
  Vec3<Real> v = m[k] + transposed(m)[k];
  v[k] += 1 - trace;
  if (odd[k] < 0) v = -v;
  return {abs(odd[k]), v.x, v.y, v.z};
}

/// The way from one pose to another, as `Moving` defines it.
template <class Real>
struct Motion {
  Pose<Real> start;
  Vec3<Real> travel;
  /// A unit vector in the world's frame.
  Vec3<Real> axis = {0, 0, 1};
  Real angle = 0;
  /// How far `at(1)` may put a point at unit distance from where the end pose does. Poses that are
  /// only nearly rigid are not a true rotation apart.
  Real skew = 0;

  /// Seen from `origin`.
  ABUT_HOST_DEVICE Motion(const Pose<Real>& from, const Pose<Real>& to, const Vec3<Real>& origin)
      : start{from.position - origin, from.rotation}, travel(to.position - from.position) {
    if (from.rotation == to.rotation) return;
    const Quat<Real> turn = to_quaternion(to.rotation * inverse(from.rotation));
    const Vec3<Real> sine = {turn.x, turn.y, turn.z};
    axis = normalized(sine);
    angle = 2 * std::atan2(norm(sine), turn.w);
    const Mat3<Real> reached = at(1).rotation;
    for (int k = 0; k < 3; ++k) skew += norm(reached[k] - to.rotation[k]);
  }

  ABUT_INLINE bool is_straight() const { return angle + skew == 0; }
  ABUT_INLINE Vec3<Real> spin() const { return axis * angle; }
  ABUT_INLINE Vec3<Real> position_at(Real time) const { return start.position + travel * time; }

  ABUT_HOST_DEVICE Pose<Real> at(Real time) const {
    if (angle * time == 0) return {position_at(time), start.rotation};
    const Mat3<Real> turned = rotation_matrix(Quat<Real>::from_axis_angle(axis, angle * time));
    return {position_at(time), turned * start.rotation};
  }
};

}  // namespace abut::detail
