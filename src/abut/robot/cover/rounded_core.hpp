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

  /// From the core to a point, or to one in each lane. It is 0 inside.
  template <class Value>
  ABUT_INLINE Value squared_distance(const Vec3<Value>& point) const {
    const Vec3<Value> beyond =
        max(abs(point) - in_all_lanes<Value>(half_extents), uniform(Value(0)));
    if (disc == 0) return squared_norm(beyond);
    const Value across = sqrt(square(beyond.x) + square(beyond.y));
    return square(max(across - disc, Value(0))) + square(beyond.z);
  }

  /// The corners of a core with no disc are numbered by the signs of their coordinates.
  static ABUT_INLINE std::int32_t corner_along(const Vec3<Real>& direction) {
    return int{std::signbit(direction.x)} | int{std::signbit(direction.y)} << 1 |
           int{std::signbit(direction.z)} << 2;
  }
  ABUT_INLINE Vec3<Real> corner(std::int32_t number) const {
    const auto side = [&](int bit)
                          ABUT_LAMBDA { return static_cast<Real>(1 - 2 * (number >> bit & 1)); };
    return times(half_extents, {side(0), side(1), side(2)});
  }
};

inline RoundedCore<float> in_float(const RoundedCore<double>& core) {
  return {cast<float>(core.half_extents), static_cast<float>(core.disc),
          static_cast<float>(core.radius)};
}

}  // namespace abut::detail
