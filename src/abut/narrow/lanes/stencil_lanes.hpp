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
    const Edge<Real> base(corners[0], corners[1]);
    const Edge<Real> rising(corners[0], corners[2]);
    // The origin's projection on the stencil's plane is at this `v`, unless there is no plane.
    const Vec3<Real> rise = base.across(rising.along);
    const Real rise2 = squared_norm(rise);
    const auto has_plane = rise2 * rising.inverse_length2 > Real(square(kParallelSine<Real>));
    const Real v =
        select(has_plane, -dot(base.across(base.start), rise) * reciprocal(rise2), Real(0));
    if constexpr (kHasFace) {
      return nearest_in_triangle(base, rising, v);
    } else {
      return nearest_in_parallelogram(base, rising, v);
    }
  }

 private:
  /// Clamps `v`, takes the best `u` for it, and if that is clamped too, the best `v` for that.
  static ABUT_INLINE StencilFoot<Real> nearest_in_parallelogram(const Edge<Real>& base,
                                                                const Edge<Real>& rising, Real v) {
    v = clamp(v, 0, 1);
    const Real unclamped = base.share(-rising.at(v));
    const Real u = clamp(unclamped, 0, 1);
    const Vec3<Real> on_base = base.at(u);
    v = select(both(unclamped > Real(0), unclamped < Real(1)), v, rising.nearest_t(-on_base));
    return {on_base + rising.along * v, u, v};
  }

  ABUT_INLINE StencilFoot<Real> nearest_in_triangle(const Edge<Real>& base,
                                                    const Edge<Real>& rising, Real v) const {
    const Real zero = 0;
    const Real one = 1;
    Real best_u = base.nearest_t(-base.start);
    Real best_v = zero;
    Real best2 = squared_norm(base.at(best_u));
    const auto offer = [&](const Vec3<Real>& point, Real at_u, Real at_v, auto... is_valid)
                           ABUT_LAMBDA {
                             const Real distance2 = squared_norm(point);
                             auto is_nearer = distance2 < best2;
                             ((is_nearer = both(is_nearer, is_valid)), ...);
                             best2 = select(is_nearer, distance2, best2);
                             best_u = select(is_nearer, at_u, best_u);
                             best_v = select(is_nearer, at_v, best_v);
                           };
    const Real up = rising.nearest_t(-rising.start);
    offer(rising.at(up), zero, up);
    const Edge<Real> far_side(corners[1], corners[2]);
    const Real over = far_side.nearest_t(-far_side.start);
    offer(far_side.at(over), one - over, one - (one - over));
    const Real u = base.share(-rising.at(v));
    offer(base.at(u) + rising.along * v, u, v, u > zero, v > zero, u + v < one);
    return {corners[0] * (one - best_u - best_v) + corners[1] * best_u + corners[2] * best_v,
            best_u, best_v};
  }
};

}  // namespace abut::detail
