// The time of impact of two moving bounded proxies, by conservative advancement (Mirtich,
// "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996).
//
// Each step takes the normal between the witness points as a separating axis, and advances for as
// long as the proxies are sure to stay apart along it. An inexact normal costs steps, but
// cannot make the result late.
#pragma once

#include <abut/narrow/ccd/gap_bound.hpp>

namespace abut::detail {

/// An `Impact` that still has the witness points of both shapes, so that it can be mirrored.
template <class Real>
struct FirstContact {
  Real time = kInfinity<Real>;
  Distance<Real> gap = {};
  bool converged = true;

  ABUT_INLINE bool hit() const { return time <= 1; }
};

template <class Real>
ABUT_INLINE Impact<Real> to_impact(const FirstContact<Real>& first, const Vec3<Real>& origin) {
  if (!first.hit()) return {};
  const Distance<Real>& gap = first.gap;
  return {true,           first.time,     gap.point_b + origin, gap.normal, first.converged,
          gap.triangle_a, gap.triangle_b, gap.child_a,          gap.child_b};
}

/// A part of the motion, and the distance that counts as contact.
template <class Real>
struct CastInterval {
  Real from;
  Real to;
  Real margin;
  /// A later contact may be given as a miss. The time of an earlier one does not depend on this.
  Real limit = 1;
};

inline constexpr int kMaxAdvances = 400;
/// Most searches end within this many steps. The others also try axes that turn.
inline constexpr int kPlainAdvances = 6;

inline namespace ABUT_BACKEND {

/// A gap of a few times this is contact.
template <class A, class B, class Real>
ABUT_INLINE Real rounding_floor(const A& a, const B& b, Real margin) {
  return a.noise + b.noise + kNoise<Real> * margin + kTiny<Real>;
}

/// The first contact within an interval. `measure` gives the `Distance` of the movers in two of
/// their states.
ABUT_CALLS_HOST
template <class A, class B, class Real, class Measure>
ABUT_HOST_DEVICE FirstContact<Real> conservative_advancement(const A& a, const B& b,
                                                             const CastInterval<Real>& interval,
                                                             const Measure& measure) {
  const Real margin = interval.margin;
  const Real floor = rounding_floor(a, b, margin);
  FirstContact<Real> now = {interval.from};
  Vec3<Real> last_normal;
  for (int step = 0; now.time <= interval.limit; ++step) {
    // Measure the gap, and stop if it has closed.
    const Instant<A, B, Real> pair(a, b, now.time);
    now.gap = measure(pair.state_a, pair.state_b);
    const Real excess = now.gap.distance - margin;
    if (excess <= 4 * floor) return now;

    // Choose the separating axis, and stop if none shows a gap.
    Vec3<Real> normal = now.gap.normal;
    Real gap = pair.gap_along(normal) - margin;
    if (gap < excess / 2 && step > 0) {  // across a tiny gap, the new normal is noisy
      const Real older = pair.gap_along(last_normal) - margin;
      if (older > gap) {
        gap = older;
        normal = last_normal;
      }
    }
    if (!(gap > 3 * floor) || step == kMaxAdvances) {
      const Real soon = now.time + kTimeAccuracy<Real>;
      now.converged = measure(a.at(soon), b.at(soon)).distance <= margin;
      return now;
    }
    // Advance for as long as that axis surely separates.
    const Real left = interval.to - now.time;
    Real safe = pair.bound(normal, margin).safe_time(gap, floor, left);
    if (safe < left && step >= kPlainAdvances)
      safe = max(safe, pair.safe_time_turning(normal, margin, gap, floor, left));
    if (safe >= left) break;
    now.time += safe;
    last_normal = normal;
  }
  return {};
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
