// The nearest point of a stencil (narrow/stencil.hpp), with one pair of features in each lane.
#pragma once

#include <abut/narrow/stencil.hpp>

namespace abut::detail {

/// As `StencilPoint`. A vertex that is not part of the nearest features gets no weight at all.
template <class Real>
struct StencilFoot {
  Vec3<Real> point;
  Real u;
  Real v;
};

template <FeatureKind kKind, class Real>
struct StencilLanes {
  static constexpr bool kHasFace = kKind == FeatureKind::kVertexFace;
  static constexpr int kCorners = kHasFace ? 3 : 4;

  /// As in `Stencil`.
  Vec3<Real> corners[4];

  static ABUT_INLINE StencilLanes of(const Vec3<Real> (&x)[4]) {
    if constexpr (kHasFace) return {{x[1] - x[0], x[2] - x[0], x[3] - x[0], x[3] - x[0]}};
    return {{x[2] - x[0], x[2] - x[1], x[3] - x[0], x[3] - x[1]}};
  }

  /// The least height of a corner along `axis`, times the length of that.
  ABUT_INLINE Real least_along(const Vec3<Real>& axis) const {
    Real height = dot(axis, corners[0]);
    ABUT_UNROLL
    for (int k = 1; k < kCorners; ++k) height = min(height, dot(axis, corners[k]));
    return height;
  }

  ABUT_INLINE StencilFoot<Real> nearest() const {
    const Real zero = 0;
    const Real one = 1;
    const Edge<Real> base(corners[0], corners[1]);
    const Edge<Real> rising(corners[0], corners[2]);
    StencilFoot<Real> best;
    best.u = base.nearest_t(-base.start);
    best.v = zero;
    best.point = select(best.u == one, corners[1], base.at(best.u));
    Real best2 = squared_norm(best.point);
    const auto offer = [&](auto is_valid, const StencilFoot<Real>& foot) ABUT_LAMBDA {
      const Real distance2 = squared_norm(foot.point);
      const auto is_nearer = both(is_valid, distance2 < best2);
      best2 = select(is_nearer, distance2, best2);
      best = {select(is_nearer, foot.point, best.point), select(is_nearer, foot.u, best.u),
              select(is_nearer, foot.v, best.v)};
    };
    // The sides. `place(t)` gives the (u, v) of the point that is `t` along one.
    const auto try_side = [&](const Edge<Real>& side, int end, const auto& place) ABUT_LAMBDA {
      const Real t = side.nearest_t(-side.start);
      const auto [u, v] = place(t);
      offer(t >= zero, {select(t == one, corners[end], side.at(t)), u, v});
    };
    try_side(rising, 2, [&](Real t) ABUT_LAMBDA { return std::pair(zero, t); });
    if constexpr (kHasFace) {
      try_side({corners[1], corners[2]}, 2,
               [&](Real t) ABUT_LAMBDA { return std::pair(one - t, one - (one - t)); });
    } else {
      try_side({corners[1], corners[3]}, 3, [&](Real t) ABUT_LAMBDA { return std::pair(one, t); });
      try_side({corners[2], corners[3]}, 3, [&](Real t) ABUT_LAMBDA { return std::pair(t, one); });
    }

    // The inside.
    const Vec3<Real> rise = base.across(rising.along);
    const Real v = -dot(base.across(base.start), rise) * reciprocal(squared_norm(rise));
    const Real u = base.share(-base.start - rising.along * v);
    const Real farthest = kHasFace ? u + v : max(u, v);
    offer(both(u > zero, v > zero, farthest < one), {base.at(u) + rising.along * v, u, v});
    return best;
  }
};

}  // namespace abut::detail
