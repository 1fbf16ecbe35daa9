// The first contact of two bounded proxies in rigid motion, by the quickest method that applies.
#pragma once

#include <abut/narrow/ccd/deepening.hpp>

#ifdef ABUT_PLAIN_KERNELS
#include <abut/narrow/ccd/linear_cast.hpp>
#endif

namespace abut::detail {

/// `linear_cast` as the library compiled it.
template <class Real>
FirstContact<Real> compiled_linear_cast(const PosedProxies<AnyProxy<Real>, AnyProxy<Real>>& proxies,
                                        const Vec3<Real>& travel, Real margin, Real limit);

inline namespace ABUT_BACKEND {

/// The first contact of two proxies that do not turn, whose poses are those at `interval.from`. If
/// it is not `converged`, it says nothing, and is left to conservative advancement.
template <class A, class B, class Real>
ABUT_INLINE FirstContact<Real> straight_contact(const PosedProxies<A, B>& proxies,
                                                const Vec3<Real>& travel_a,
                                                const Vec3<Real>& travel_b,
                                                const CastInterval<Real>& interval) {
  const Vec3<Real> travel = travel_a - travel_b;
  const Real limit = min(interval.to, interval.limit) - interval.from;
#ifdef ABUT_PLAIN_KERNELS
  FirstContact<Real> first = linear_cast<PlainLanes>(proxies, travel, interval.margin, limit);
#else
  using Any = AnyProxy<Real>;
  FirstContact<Real> first =
      compiled_linear_cast<Real>({Any(proxies.a), proxies.pose_a, Any(proxies.b), proxies.pose_b},
                                 travel, interval.margin, limit);
#endif
  if (!first.hit()) return first;
  first.gap.point_a += travel_b * first.time;
  first.gap.point_b += travel_b * first.time;
  first.time = min(first.time + interval.from, interval.to);
  return first;
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
