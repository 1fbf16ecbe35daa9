// Flat shapes other than the triangle, and the half-space.
#pragma once

#include <abut/math/mat3.hpp>

namespace abut {

/// An unbounded sheet through `point`, with no thickness. `normal` may have any length but zero.
template <class Real>
struct Plane {
  Vec3<Real> point = {};
  Vec3<Real> normal = {0, 0, 1};
};

/// The solid behind a plane through `point`. `normal` points out of it, and may have any length but
/// zero.
template <class Real>
struct HalfSpace {
  Vec3<Real> point = {};
  Vec3<Real> normal = {0, 0, 1};
};

/// A filled rectangle along the x and y of `axes`.
template <class Real>
struct Rectangle {
  Vec3<Real> center = {};
  /// Half of the rectangle's length along its own x and y.
  Real half_extents[2] = {};
  /// The rectangle's own axes, as columns that must form a rotation.
  Mat3<Real> axes = {};
};

/// A filled circle, whose normal is the z of `axes`.
template <class Real>
struct Disk {
  Vec3<Real> center = {};
  Real radius = 0;
  /// The disk's own axes, as columns that must form a rotation.
  Mat3<Real> axes = {};

  /// A disk that faces along `normal`, which need not have unit length.
  static ABUT_HOST_DEVICE Disk from_normal(const Vec3<Real>& center, const Vec3<Real>& normal,
                                           Real radius) {
    return {center, radius, Mat3<Real>::from_z(normal)};
  }
};

}  // namespace abut
