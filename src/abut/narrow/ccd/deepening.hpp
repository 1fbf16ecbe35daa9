// When two movers that are in contact first go deeper, which is what `skip_separating` asks.
//
// The search is conservative advancement on the signed distance, towards a level a little below
// the one that the pair starts at.
#pragma once

#include <abut/narrow/ccd/conservative_advancement.hpp>

namespace abut::detail {

/// The signed distances that matter to a pair in contact.
template <class Real>
struct RestLevels {
  Real margin;
  /// The pair rests if it starts no farther than this beyond the margin.
  Real slack;
  /// A contact's time is that at which the pair falls below this.
  Real base;
  /// The contact counts if the pair goes on below this. Each call may leave the pair this deep, so
  /// it is measured from the margin, and what is added to the start's depth is little more than
  /// rounding.
  Real deepest;

  /// `size` is that of the smaller shape, and `floor` is the pair's `rounding_floor`.
  ABUT_INLINE RestLevels(Real distance, Real contact, Real size, Real floor)
      : margin(contact),
        slack(kRestingSlack<Real> * (size + margin) + 32 * floor),
        base(min(distance, margin)),
        deepest(min(margin - slack, base - Real(kRestingCreep) * (size + margin) - 32 * floor)) {}

  /// Between two steps of the search, the pair may dip to this, which keeps the steps long.
  ABUT_INLINE Real dip() const { return deepest - slack; }
};

inline namespace ABUT_BACKEND {

/// Whether the movers touch and have no thickness along `normal`, as a point on a triangle has
/// none. They may then be on either side of each other, and no motion makes them overlap.
template <class A, class B, class Real>
ABUT_INLINE bool has_no_sides(const Instant<A, B, Real>& pair, const Vec3<Real>& normal, Real gap,
                              Real slack) {
  return gap <= 2 * slack && gap + pair.gap_along(-normal) >= -4 * slack;
}

/// The contact at which a pair falls below `base`, as it has by the time `after`.
ABUT_CALLS_HOST
template <class A, class B, class Real, class Measure>
ABUT_HOST_DEVICE FirstContact<Real> last_contact_above(const A& a, const B& b,
                                                       FirstContact<Real> above, Real after,
                                                       Real base, const Measure& measure) {
  // Without a turn the distance is convex in time, so it has been falling all along.
  if (!a.turns() && !b.turns()) return above;
  // Bisection, which first tries the common case of a pair that goes deeper at once.
  for (Real time = above.time + kTimeAccuracy<Real> / 2; after - above.time > kTimeAccuracy<Real>;
       time = (above.time + after) / 2) {
    const Distance<Real> gap = measure(a.at(time), b.at(time));
    if (gap.distance >= base) {
      above = {time, gap};
    } else {
      after = time;
    }
  }
  return above;
}

/// The first time from `start` to 1 at which a pair that rests at `start` goes deeper. `axis` is a
/// unit vector from A to B, along which the gap at `start` is within the levels.
ABUT_CALLS_HOST
template <class A, class B, class Real, class Measure>
ABUT_HOST_DEVICE FirstContact<Real> deepening_contact(const A& a, const B& b,
                                                      const FirstContact<Real>& start,
                                                      Vec3<Real> axis,
                                                      const RestLevels<Real>& levels,
                                                      const Measure& measure) {
  const Real floor = rounding_floor(a, b, abs(levels.base));
  FirstContact<Real> now = {start.time, start.gap};
  for (int step = 0; step < kMaxAdvances; ++step) {
    // Keep the better of the last axis and the new normal, and stop if neither is high enough.
    const Instant<A, B, Real> pair(a, b, now.time);
    Real gap = pair.gap_along(axis);
    bool is_deeper = !(gap > levels.dip() + 3 * floor);
    if (step > 0) {
      now.gap = measure(pair.state_a, pair.state_b);
      const Real newer = pair.gap_along(now.gap.normal);
      if (newer > gap) axis = now.gap.normal;
      gap = max(gap, newer);
      is_deeper = !(gap > levels.deepest) || has_no_sides(pair, axis, gap, levels.slack);
    }
    if (is_deeper)
      return last_contact_above(a, b, {start.time, start.gap}, now.time, levels.base - 4 * floor,
                                measure);
    if (now.time >= 1) return {};

    // Advance for as long as that axis keeps the pair above the dip.
    const Real left = 1 - now.time;
    const auto bound = pair.bound(axis, levels.dip());
    Real safe = bound.safe_time(gap - levels.dip(), floor, left);
    if (safe >= left && bound.least_at(left).at(left) > levels.slack) return {};
    if (safe < left)
      safe = max(safe, pair.safe_time_turning(axis, levels.dip(), gap - levels.dip(), floor, left));
    if (step + 1 < kMaxAdvances) now.time = safe >= left ? 1 : now.time + safe;
  }
  now.converged = false;
  return now;
}

/// Whether a pair rests at the start, given its first contact.
ABUT_CALLS_HOST
template <class A, class B, class Real, class Measure>
ABUT_INLINE bool starts_at_rest(const A& a, const B& b, const FirstContact<Real>& first, Real reach,
                                const Measure& measure) {
  return (first.time == 0 ? first.gap : measure(a.at(0), b.at(0))).distance <= reach;
}

/// What is left of a pair's `first` contact, which is a hit, with `skip_separating`.
ABUT_CALLS_HOST
template <class A, class B, class Real, class Measure>
ABUT_HOST_DEVICE FirstContact<Real> unless_separating(const A& a, const B& b,
                                                      const FirstContact<Real>& first, Real margin,
                                                      Real size, const Measure& measure) {
  const RestLevels<Real> levels(first.gap.distance, margin, size, rounding_floor(a, b, margin));
  if (!starts_at_rest(a, b, first, margin + levels.slack, measure)) return first;
  const Vec3<Real>& normal = first.gap.normal;
  if (has_no_sides(Instant<A, B, Real>(a, b, first.time), normal, first.gap.distance, levels.slack))
    return first;
  return deepening_contact(a, b, first, normal, levels, measure);
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
