// The penetration depth by direct search: nested golden-section searches over directions.
//
// The search takes over from EPA where a whole ring or sphere of directions is nearly as good as
// the best, as for a shape on a cylinder's axis, which no polytope of bounded size can resolve.
#pragma once

#include <abut/narrow/proxy/convex_pair.hpp>

namespace abut::detail {

/// The best `axis_at(x)` for `x` within `±width`, by golden section, which copes with kinks.
template <class Real, class TrialAt>
ABUT_HOST_DEVICE AxisGap<Real> golden_section(Real width, int steps, const TrialAt& axis_at) {
  constexpr Real kGolden = Real(0.6180339887498949);
  Real near_end = -width;
  Real far_end = width;
  Real best_x = near_end + (far_end - near_end) * (1 - kGolden);
  AxisGap<Real> best = axis_at(best_x);
  for (int step = 0; step < steps; ++step) {
    const Real x = best_x + (far_end - best_x) * (1 - kGolden);
    const AxisGap<Real> axis = axis_at(x);
    if (axis.gap > best.gap) {
      near_end = best_x;
      best_x = x;
      best = axis;
    } else {
      far_end = near_end;
      near_end = x;
    }
  }
  return best;
}

/// The best direction within about `width` radians of `seed`. One search nested in another follows
/// a ridge whichever way it runs. The window moves on while the best is at its border.
template <class Pair, class Real>
ABUT_OUTLINE AxisGap<Real> hill_climb(const Pair& pair, AxisGap<Real> seed, Real width, int steps) {
  for (int move = 0; move < 24; ++move) {
    const Mat3<Real> frame = Mat3<Real>::from_z(seed.direction);
    const AxisGap<Real> found = golden_section(width, steps, [&](Real x) {
      return golden_section(width, steps, [&](Real y) {
        const Vec3<Real> direction = normalized(frame * Vec3<Real>{x, y, 1});
        return AxisGap<Real>{direction, dot(pair.support_against(direction).point, direction)};
      });
    });
    if (!(found.gap > seed.gap + pair.noise())) break;
    seed = found;
    if (norm(found.direction - frame.z) < Real(kRefineBorder) * width) break;
  }
  return seed;
}

/// Climbs from the best few of `count` axes that are well apart. `is_spent` is room for as many
/// flags.
template <class Pair, class AxisOf, class Real = typename Pair::Real>
ABUT_OUTLINE AxisGap<Real> refine_depth(const Pair& pair, const AxisOf& axis_of, int count,
                                        bool* is_spent) {
  constexpr int kSeeds = 6;
  constexpr Real kWindow = Real(kRefineWideWindow);
  AxisGap<Real> best = {{0, 0, 1}, -kInfinity<Real>};
  for (int i = 0; i < count; ++i) is_spent[i] = false;
  for (int round = 0; round < kSeeds; ++round) {
    AxisGap<Real> seed = {{}, -kInfinity<Real>};
    for (int i = 0; i < count; ++i) {
      if (is_spent[i]) continue;
      const AxisGap<Real> axis = axis_of(i);
      seed = axis.gap > seed.gap ? axis : seed;
    }
    if (!(seed.gap > best.gap - kWindow / 2 * pair.size)) break;
    AxisGap<Real> found = hill_climb(pair, seed, kWindow, 13);
    if (found.gap > best.gap - Real(kRefineContender) * pair.size) {
      // A fine search follows, since a ridge may rise by less than the coarse one can see.
      found = hill_climb(pair, found, kWindow, 36);
    }
    best = found.gap > best.gap ? found : best;
    for (int i = 0; i < count; ++i) {
      const Vec3<Real> tried = axis_of(i).direction;
      is_spent[i] |= min(norm(tried - seed.direction), norm(tried - found.direction)) < kWindow;
    }
  }
  // A wide window may hold a second ridge that leads the search astray.
  best = hill_climb(pair, best, Real(kRefineNarrowWindow), 32);
  return hill_climb(pair, best, Real(kRefineLastWindow), 28);
}

}  // namespace abut::detail
