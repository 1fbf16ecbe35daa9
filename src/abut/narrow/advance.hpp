// The first contact of two moving bounded forms, by conservative advancement.
//
// Each step takes the normal between the nearest points, and goes on for as long as the forms are
// sure to stay apart along it. That comes from their support functions alone, so an inexact normal
// costs steps, but cannot make the result late.
#pragma once

#include <abut/math/motion.hpp>
#include <abut/narrow/convex.hpp>

namespace abut::detail {

/// An `Impact` that still has the nearest points of both shapes, so that it can be mirrored.
template <class Real>
struct Touch {
  Real time = kInfinity<Real>;
  Distance<Real> gap = {};
  bool converged = true;

  ABUT_INLINE bool hit() const { return time <= 1; }
};

template <class Real>
ABUT_INLINE Impact<Real> to_impact(const Touch<Real>& touch, const Vec3<Real>& origin) {
  if (!touch.hit()) return {};
  const Distance<Real>& gap = touch.gap;
  return {true,           touch.time,     gap.point_b + origin, gap.normal, touch.converged,
          gap.triangle_a, gap.triangle_b, gap.child_a,          gap.child_b};
}

/// A bounded form in the frame of a motion's pose.
template <class Form, class Real = RealOf<Form>>
struct Mover {
  const Form& form;
  const Motion<Real>& motion;
  /// No point of the core is farther from the axis of the turn.
  Real arm;
  /// Bounds the error in the place of any point.
  Real noise;

  ABUT_HOST_DEVICE Mover(const Form& shape, const Motion<Real>& way) : form(shape), motion(way) {
    const Vec3<Real> middle = motion.start.rotation * anchor(form);
    const Real extent = sum_norm(middle) + reach(form);
    arm = norm(cross(motion.axis, middle)) + reach(form) - rounding(form);
    noise = motion.skew * extent +
            kNoise<Real> * (extent + sum_norm(motion.travel) + sum_norm(motion.start.position));
  }
};

/// The parabola `gap + rate * t - bend * t²`.
template <class Real>
struct Approach {
  Real gap;
  Real rate;
  Real bend;

  ABUT_INLINE Real at(Real t) const { return gap + t * (rate - bend * t); }

  /// When it falls to `level`, which it starts above.
  ABUT_INLINE Real falls_to(Real level) const {
    const Real height = gap - level;
    const Real root = sqrt(rate * rate + 4 * bend * height);
    return rate <= 0 ? 2 * height / (root - rate) : (rate + root) / (2 * bend);
  }
};

/// A lower bound on the gap between two movers along a fixed normal, over the time from now. Each
/// pair of their points gives a parabola, and the bound is the least of those, so it is concave:
/// where it is positive now and at some later time, it is positive in between.
template <class A, class B, class Real>
class GapBound {
 public:
  ABUT_INLINE GapBound(const Mover<A>& a, const Pose<Real>& pose_a, const Mover<B>& b,
                       const Pose<Real>& pose_b, const Vec3<Real>& normal, Real margin)
      : a_(a),
        b_(b),
        pose_a_(pose_a),
        pose_b_(pose_b),
        normal_(normal),
        lever_a_(cross(normal, a.motion.spin())),
        lever_b_(cross(normal, b.motion.spin())),
        origins_{
            dot(pose_b.position - pose_a.position, normal) - rounding(a.form) - rounding(b.form) -
                margin,
            dot(b.motion.travel - a.motion.travel, normal),
            (a.motion.angle * norm(lever_a_) * a.arm + b.motion.angle * norm(lever_b_) * b.arm) /
                2} {}

  /// The parabola that is least at `t`.
  ABUT_HOST_DEVICE Approach<Real> least_at(Real t) const {
    const Vec3<Real> on_a =
        pose_a_.rotation * core_point(a_.form, along(pose_a_.rotation, normal_ + lever_a_ * t));
    const Vec3<Real> on_b =
        pose_b_.rotation * core_point(b_.form, along(pose_b_.rotation, -normal_ - lever_b_ * t));
    return {origins_.gap + dot(on_b - on_a, normal_),
            origins_.rate + dot(on_b, lever_b_) - dot(on_a, lever_a_), origins_.bend};
  }

  /// A time up to `most` until which the bound stays above `floor`. It starts at `gap`, which is
  /// more than twice that.
  ABUT_HOST_DEVICE Real safe_time(Real gap, Real floor, Real most) const {
    constexpr int kTries = 7;
    Real time = most;
    Real retreat = 0;
    for (int tries = 1;; ++tries) {
      const Approach<Real> least = least_at(time);
      if (least.at(time) >= floor) return time;
      // The chord of a concave function lies below it.
      if (tries == kTries) return time * (gap - floor) / (gap - least.at(time));
      // The roots close in from beyond the true one, so on a curved form they must retreat past it.
      time = min(time, least.falls_to(2 * floor)) * (1 - retreat);
      retreat = tries == 1 ? Real(1e-4) : 8 * retreat;
    }
  }

 private:
  const Mover<A>& a_;
  const Mover<B>& b_;
  const Pose<Real>& pose_a_;
  const Pose<Real>& pose_b_;
  Vec3<Real> normal_;
  Vec3<Real> lever_a_;
  Vec3<Real> lever_b_;
  Approach<Real> origins_;
};

inline constexpr int kMaxAdvances = 400;

/// A contact is located to within this time, or else it is not `converged`.
template <class Real>
inline constexpr Real kTimeAccuracy = by_precision<Real>(1e-3F, 1e-6);

/// The first contact from the time `from` to `to`. `measure(pose_a, pose_b)` gives the `Distance`
/// of the forms at two poses.
ABUT_CALLS_HOST
template <class A, class B, class Real, class Measure>
ABUT_HOST_DEVICE Touch<Real> advance(const Mover<A>& a, const Mover<B>& b, Real margin, Real from,
                                     Real to, const Measure& measure) {
  const Real floor = a.noise + b.noise + kNoise<Real> * margin + kTiny<Real>;
  Touch<Real> now = {from};
  Vec3<Real> last_normal;
  for (int step = 0;; ++step) {
    const Pose<Real> pose_a = a.motion.at(now.time);
    const Pose<Real> pose_b = b.motion.at(now.time);
    now.gap = measure(pose_a, pose_b);
    const Real excess = now.gap.distance - margin;
    if (excess <= 4 * floor) return now;

    const auto bound_along = [&](const Vec3<Real>& normal) ABUT_LAMBDA {
      return GapBound<A, B, Real>(a, pose_a, b, pose_b, normal, margin);
    };
    Vec3<Real> normal = now.gap.normal;
    Approach<Real> start = bound_along(normal).least_at(0);
    if (start.gap < excess / 2 && step > 0) {  // across a tiny gap, the new normal is noisy
      const Approach<Real> older = bound_along(last_normal).least_at(0);
      if (older.gap > start.gap) {
        start = older;
        normal = last_normal;
      }
    }
    if (!(start.gap > 3 * floor) || step == kMaxAdvances) {
      const Real soon = now.time + kTimeAccuracy<Real>;
      now.converged = measure(a.motion.at(soon), b.motion.at(soon)).distance <= margin;
      return now;
    }
    const Real left = to - now.time;
    const Real safe = bound_along(normal).safe_time(start.gap, floor, left);
    if (safe >= left) return {};
    now.time += safe;
    last_normal = normal;
  }
}

}  // namespace abut::detail
