// Slab tests in double, against boxes that may be infinite.
#pragma once

#include <abut/math/tolerances.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/linear.hpp>

#include <utility>

namespace abut::detail {

/// Some values of a ray's parameter.
struct TimeSpan {
  double enter = 0;
  double exit = kInfinity<double>;

  explicit operator bool() const { return enter <= exit; }
};

/// A box along the axes, whose centre goes along a ray.
class BoxPath {
 public:
  /// It is padded for the rounding of places that are within `size` of the origin.
  BoxPath(const Ray<double>& ray, const Vec3<double>& half_extents, double size)
      : ray_(ray),
        reach_(half_extents +
               uniform(kDoubleSlack * (sum_norm(ray.origin) + size + sum_norm(half_extents)) +
                       kLeastPadding)) {
    const double least_speed = max(kStillRay * max_norm(ray.direction), kLeastRayLength);
    for (int k = 0; k < 3; ++k)
      pace_[k] = copy_sign(1 / max(abs(ray.direction[k]), least_speed), ray.direction[k]);
  }

  const Vec3<double>& direction() const { return ray_.direction; }
  const Vec3<double>& reach() const { return reach_; }
  Vec3<double> at(double t) const { return ray_.origin + ray_.direction * t; }

  /// When it enters a slab and when it leaves, for one slab or for lanes.
  template <class Real>
  ABUT_INLINE std::pair<Real, Real> crossings(int axis, Real low, Real high) const {
    const Real first = (low - (ray_.origin[axis] + reach_[axis])) * pace_[axis];
    const Real second = (high - (ray_.origin[axis] - reach_[axis])) * pace_[axis];
    return {min(first, second), max(first, second)};
  }

  /// The part of `span` in which it meets a slab, and a box.
  ABUT_INLINE TimeSpan clip(const TimeSpan& span, int axis, double low, double high) const {
    const auto [enter, exit] = crossings(axis, low, high);
    return {max(span.enter, enter), min(span.exit, exit)};
  }
  ABUT_INLINE TimeSpan clip(TimeSpan span, const Aabb<double>& box) const {
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) span = clip(span, k, box.min[k], box.max[k]);
    return span;
  }

  /// All that it covers in a finite span.
  ABUT_INLINE Aabb<double> bounds(const TimeSpan& span) const {
    return {min(at(span.enter), at(span.exit)) - reach_,
            max(at(span.enter), at(span.exit)) + reach_};
  }

 private:
  Ray<double> ray_;
  Vec3<double> reach_;
  Vec3<double> pace_;
};

}  // namespace abut::detail
