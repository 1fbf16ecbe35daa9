// One formula for boxes, cylinders, capsules and spheres.
#pragma once

#include <abut/runtime/lanes.hpp>

namespace abut::detail {

/// A box about the origin, swept by a disc in its xy plane. That core is then grown by `radius`.
template <class Real>
struct RoundedCore {
  Vec3<Real> half_extents;
  Real disc = 0;
  Real radius = 0;

  /// No point of it is farther from the origin.
  Real size() const { return norm(half_extents + Vec3<Real>{disc, 0, 0}) + radius; }

  /// The core's farthest point along `direction`.
  ABUT_INLINE Vec3<Real> support(const Vec3<Real>& direction) const {
    const Vec3<Real> corner = copy_sign(half_extents, direction);
    if (disc == 0) return corner;
    const Vec3<Real> across = {direction.x, direction.y, 0};
    return corner + across * (disc / sqrt(squared_norm(across) + kTiny<Real>));
  }

  /// From the core to each point, and 0 inside it.
  ABUT_INLINE Floats squared_distance(const Vec3<Floats>& point) const {
    const Vec3<Floats> beyond =
        max(abs(point) - in_all_lanes<Floats>(half_extents), uniform(Floats(0)));
    if (disc == 0) return squared_norm(beyond);
    const Floats across = sqrt(square(beyond.x) + square(beyond.y));
    return square(max(across - disc, Floats(0))) + square(beyond.z);
  }
};

inline RoundedCore<float> in_float(const RoundedCore<double>& core) {
  return {cast<float>(core.half_extents), static_cast<float>(core.disc),
          static_cast<float>(core.radius)};
}

}  // namespace abut::detail
