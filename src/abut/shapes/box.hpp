#pragma once

#include <abut/math/pose.hpp>

namespace abut {

/// A solid oriented box.
template <class Real>
struct Box {
  Vec3<Real> center = {};
  /// Half of the box's length along each of its own axes.
  Vec3<Real> half_extents = {};
  /// The box's own axes, as columns that must form a rotation.
  Mat3<Real> axes = {};

  /// A box along three perpendicular directions, of any length and either handedness.
  static ABUT_HOST_DEVICE Box from_axes(const Vec3<Real>& center, const Vec3<Real>& half_extents,
                                        const Vec3<Real>& x, const Vec3<Real>& y,
                                        const Vec3<Real>& z) {
    const Vec3<Real> third = dot(cross(x, y), z) < 0 ? -z : z;
    return {center, half_extents, {normalized(x, {}), normalized(y, {}), normalized(third, {})}};
  }

  /// A box that is turned about its centre by a quaternion of any length but zero.
  static ABUT_HOST_DEVICE Box from_quaternion(const Vec3<Real>& center,
                                              const Vec3<Real>& half_extents,
                                              const Quat<Real>& rotation) {
    return {center, half_extents, rotation_matrix(rotation)};
  }
};

}  // namespace abut
