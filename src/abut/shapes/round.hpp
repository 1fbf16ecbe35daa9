// Solids with curved surfaces.
#pragma once

#include <abut/math/mat3.hpp>

namespace abut {

/// A solid ball.
template <class Real>
struct Sphere {
  Vec3<Real> center = {};
  Real radius = 0;
};

/// A solid capsule: the points within `radius` of the segment from `start` to `end`.
template <class Real>
struct Capsule {
  Vec3<Real> start = {};
  Vec3<Real> end = {};
  Real radius = 0;

  /// A capsule about the origin, with its segment from `-half_height` to `half_height` along z.
  static ABUT_INLINE constexpr Capsule along_z(Real radius, Real half_height) {
    return {{0, 0, -half_height}, {0, 0, half_height}, radius};
  }
};

/// A solid cylinder along the z of `axes`, with each cap `half_height` from `center`.
template <class Real>
struct Cylinder {
  Vec3<Real> center = {};
  Real radius = 0;
  Real half_height = 0;
  /// The cylinder's own axes, as columns that must form a rotation.
  Mat3<Real> axes = {};
};

/// A solid cone. The apex is `half_height` from `center` along the z of `axes`, and the base as far
/// the other way.
template <class Real>
struct Cone {
  Vec3<Real> center = {};
  /// The radius of the base.
  Real radius = 0;
  Real half_height = 0;
  /// The cone's own axes, as columns that must form a rotation.
  Mat3<Real> axes = {};
};

/// A solid ellipsoid.
template <class Real>
struct Ellipsoid {
  Vec3<Real> center = {};
  /// The radius along each of the ellipsoid's own axes.
  Vec3<Real> radii = {};
  /// The ellipsoid's own axes, as columns that must form a rotation.
  Mat3<Real> axes = {};
};

}  // namespace abut
