// Lower bounds on the gap between two moving proxies along an axis. They come from the support
// functions alone, so an inexact axis makes them loose, but never wrong.
#pragma once

#include <abut/math/motion.hpp>
#include <abut/narrow/dispatch/convex.hpp>

namespace abut::detail {

/// A bound on a gap over the time `t` from now: the parabola `gap + rate * t - bend * t²`.
template <class Real>
struct Approach {
  Real gap;
  Real rate;
  Real bend;

  ABUT_INLINE Real at(Real t) const { return gap + t * (rate - bend * t); }

  /// The time at which the parabola falls to `level`, which it starts above.
  ABUT_INLINE Real falls_to(Real level) const {
    const Real height = gap - level;
    const Real root = sqrt(rate * rate + 4 * bend * height);
    return rate <= 0 ? 2 * height / (root - rate) : (rate + root) / (2 * bend);
  }
};

/// No point of the core is farther from the line through the origin along `axis`, a unit vector.
template <class Proxy, class Real>
ABUT_INLINE Real core_arm(const Proxy& proxy, const Vec3<Real>& axis) {
  const auto arm2 = [&](const Vec3<Real>& point)
                        ABUT_LAMBDA { return squared_norm(cross(axis, point)); };
  Real around = bounding_radius(proxy) - convex_radius(proxy);
  if constexpr (OneOf<Proxy, Capsule>) {
    return sqrt(max(arm2(proxy.start), arm2(proxy.end))) * Real(1 + kSkewSlack);
  } else if constexpr (OneOf<Proxy, Box>) {
    around = norm(proxy.half_extents);
  } else if constexpr (OneOf<Proxy, Cylinder, Cone>) {
    around = norm(Vec3<Real>{proxy.radius, proxy.half_height, 0});
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    around = static_cast<Real>(proxy.hull->radius);
  }
  return (sqrt(arm2(anchor(proxy))) + around) * Real(1 + kSkewSlack);
}

template <class Real>
ABUT_OUTLINE Real core_arm(const AnyProxy<Real>& any, const Vec3<Real>& axis) {
  return any.visit([&](const auto& proxy) { return core_arm(proxy, axis); });
}

inline namespace ABUT_BACKEND {

/// A bounded proxy in the frame of a motion's pose. Any other mover has at least its `noise`,
/// whether it `turns`, its state `at` a time, and its `leading_side` in such a state.
template <class Proxy, class Real = RealOf<Proxy>>
class Mover {
 public:
  /// Bounds the error in the place of any point.
  Real noise;

  ABUT_HOST_DEVICE Mover(const Proxy& proxy, const Motion<Real>& motion)
      : proxy_(proxy), motion_(motion) {
    const Vec3<Real> middle = motion.start.rotation * anchor(proxy);
    const Real radius = bounding_radius(proxy);
    const Real extent = sum_norm(middle) + radius;
    reach_ = extent - convex_radius(proxy);
    arm_ = turns() ? core_arm(proxy, inverse(motion.start.rotation) * motion.axis) : 0;
    noise = motion.skew * extent +
            kNoise<Real> * (extent + sum_norm(motion.travel) + sum_norm(motion.start.position));
  }

  ABUT_INLINE const Motion<Real>& motion() const { return motion_; }
  ABUT_INLINE bool turns() const { return motion_.angle > 0; }
  ABUT_INLINE Pose<Real> at(Real time) const { return motion_.at(time); }

  /// The side of the proxy that faces along `normal`. A point at `p` from the pose's origin gains
  /// height at `dot(p, lever)` by turning, and `origin` bounds the height of that origin itself.
  struct LeadingSide {
    const Proxy& proxy;
    Mat3<Real> rotation;
    Vec3<Real> normal;
    Vec3<Real> lever;
    Approach<Real> origin;

    /// The height and speed of the point that would be foremost after `time` if all went straight
    /// on, and how much any point's path can bend from that.
    ABUT_HOST_DEVICE Approach<Real> leading_at(Real time) const {
      const Vec3<Real> point = rotation * core_point(proxy, along(rotation, normal + lever * time));
      return {origin.gap + dot(point, normal), origin.rate + dot(point, lever), origin.bend};
    }
  };

  ABUT_INLINE LeadingSide leading_side(const Pose<Real>& pose, const Vec3<Real>& normal) const {
    const Vec3<Real> lever = cross(normal, motion_.spin());
    return {proxy_,
            pose.rotation,
            normal,
            lever,
            {dot(pose.position, normal) + convex_radius(proxy_), dot(motion_.travel, normal),
             motion_.angle * norm(lever) * arm_ / 2}};
  }

  /// The side along a normal that turns with `frame`, whose origin is now at `pivot`.
  ABUT_INLINE LeadingSide leading_side_from(const Motion<Real>& frame, const Vec3<Real>& pivot,
                                            const Pose<Real>& pose,
                                            const Vec3<Real>& normal) const {
    const Vec3<Real> spin = motion_.spin() - frame.spin();
    const Vec3<Real> travel = motion_.travel - frame.travel;
    const Vec3<Real> normal_rate = cross(frame.spin(), normal);
    // The centrifugal and Coriolis parts of the origin's acceleration, and that of the turn about
    // it.
    const Real drift = norm(cross(frame.axis, travel));
    const Real orbit = norm(cross(frame.axis, pose.position - pivot)) + drift;
    const Real acceleration =
        norm(normal_rate) * (frame.angle * orbit + 2 * drift) +
        (squared_norm(spin) + norm(cross(motion_.spin(), frame.spin()))) * reach_;
    return {proxy_,
            pose.rotation,
            normal,
            cross(normal, spin),
            {dot(pose.position, normal) + convex_radius(proxy_),
             dot(travel, normal) + dot(pose.position - pivot, normal_rate),
             acceleration * Real(1 + kSkewSlack) / 2}};
  }

  /// The side along a normal that turns with the proxy itself.
  ABUT_INLINE LeadingSide resting_side(const Pose<Real>& pose, const Vec3<Real>& normal) const {
    return {proxy_,
            pose.rotation,
            normal,
            {},
            {dot(pose.position, normal) + convex_radius(proxy_), 0, 0}};
  }

 private:
  const Proxy& proxy_;
  const Motion<Real>& motion_;
  /// No point of the core is farther from the axis of the turn, and from the pose's origin.
  Real arm_;
  Real reach_;
};

/// A lower bound on the gap between two leading sides that face each other, over the time from now.
/// Each pair of their points gives a parabola, and the bound is the least of those, so it is
/// concave: where it is positive now and at some later time, it is positive in between.
template <class A, class B, class Real>
struct GapBound {
  A a;
  B b;
  Real margin;

  /// The parabola that is least at `t`.
  ABUT_INLINE Approach<Real> least_at(Real t) const {
    const Approach<Real> first = a.leading_at(t);
    const Approach<Real> second = b.leading_at(t);
    return {-(first.gap + second.gap) - margin, -(first.rate + second.rate),
            first.bend + second.bend};
  }

  /// A time up to `most` until which the bound stays above `floor`. The bound starts at `gap`,
  /// which is more than twice that.
  ABUT_HOST_DEVICE Real safe_time(Real gap, Real floor, Real most) const {
    constexpr int kTries = 7;
    Real time = most;
    Real retreat = 0;
    for (int tries = 1;; ++tries) {
      const Approach<Real> least = least_at(time);
      if (least.at(time) >= floor) return time;
      // The chord of a concave function lies below it.
      if (tries == kTries) return time * (gap - floor) / (gap - least.at(time));
      // The roots close in from beyond the true one, so on a curved proxy they must be shortened.
      time = min(time, least.falls_to(2 * floor)) * (1 - retreat);
      retreat = tries == 1 ? Real(kFirstRetreat) : 8 * retreat;
    }
  }
};

/// Two movers at one time.
template <class A, class B, class Real>
struct Instant {
  using Bound = GapBound<typename A::LeadingSide, typename B::LeadingSide, Real>;

  const A& a;
  const B& b;
  decltype(a.at(Real(0))) state_a;
  decltype(b.at(Real(0))) state_b;

  ABUT_INLINE Instant(const A& first, const B& second, Real time)
      : a(first), b(second), state_a(a.at(time)), state_b(b.at(time)) {}

  /// The gap, less `level`, along a unit axis from A to B that stays as it is.
  ABUT_INLINE Bound bound(const Vec3<Real>& axis, Real level) const {
    return {a.leading_side(state_a, axis), b.leading_side(state_b, -axis), level};
  }

  ABUT_INLINE Real gap_along(const Vec3<Real>& axis) const {
    return bound(axis, 0).least_at(0).gap;
  }

  /// As `GapBound::safe_time`, for an axis that turns with either mover. Only their relative motion
  /// counts then, which is far less than their own if they move as one.
  ABUT_OUTLINE Real safe_time_turning(const Vec3<Real>& axis, Real level, Real gap, Real floor,
                                      Real most) const {
    Real safe = 0;
    if constexpr (requires { a.motion(), b.motion(); }) {
      if (b.turns()) {
        const Bound with_b = {a.leading_side_from(b.motion(), state_b.position, state_a, axis),
                              b.resting_side(state_b, -axis), level};
        safe = with_b.safe_time(gap, floor, most);
      }
      if (a.turns() && safe < most) {
        const Bound with_a = {a.resting_side(state_a, axis),
                              b.leading_side_from(a.motion(), state_a.position, state_b, -axis),
                              level};
        safe = max(safe, with_a.safe_time(gap, floor, most));
      }
    }
    return safe;
  }
};

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
