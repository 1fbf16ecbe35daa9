// The kernels of narrow/dispatch/kernels.hpp as the library compiled them, with SIMD lanes.
#pragma once

#include <abut/narrow/cache.hpp>
#include <abut/narrow/proxy/any_proxy.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

template <class A, class B>
struct PosedProxies {
  const A& a;
  const Pose<RealOf<A>>& pose_a;
  const B& b;
  const Pose<RealOf<A>>& pose_b;
};

template <class Real>
struct ContactRequest {
  Real margin = 0;
  int most = kMaxContacts;
  Cache* cache = nullptr;
};

template <class A, class B>
struct Compiled {
  using Real = RealOf<A>;

  static bool intersects(const PosedProxies<A, B>& proxies, Real margin, Cache* cache);
  static Distance<Real> distance(const PosedProxies<A, B>& proxies, Real max_distance, Cache* cache,
                                 bool depth = true);
  static void contact(const PosedProxies<A, B>& proxies, const ContactRequest<Real>& request,
                      Manifold<Real>& out);
};

template <class Real>
void compiled_flat_contact(const HalfSpace<Real>& flat, const AnyProxy<Real>& proxy,
                           const ContactRequest<Real>& request, Manifold<Real>& out);

template <class Real>
Vec3<Real> compiled_farthest(const AnyProxy<Real>& proxy, const Vec3<Real>& direction);

/// The pairs that have a kernel of their own, as `Case(A, B)`. Others run as `AnyProxy`.
#define ABUT_CAPSULE_PAIRS(Case) Case(Capsule, Capsule) Case(Capsule, Box)
#define ABUT_BOX_PAIRS(Case) Case(Box, Box) Case(Box, Triangle) Case(Box, Tetrahedron)
#define ABUT_SIMPLEX_PAIRS(Case) \
  Case(Triangle, Triangle) Case(Triangle, Tetrahedron) Case(Tetrahedron, Tetrahedron)

/// These only in double, as hulls are.
#define ABUT_HULL_PAIRS(Case) Case(Sphere) Case(Capsule) Case(Box) Case(HullProxy)

template <class A, class B>
inline constexpr bool kHasKernel = false;
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define ABUT_CASE(A, B) \
  template <class Real> \
  inline constexpr bool kHasKernel<A<Real>, B<Real>> = true;
ABUT_CAPSULE_PAIRS(ABUT_CASE)
ABUT_BOX_PAIRS(ABUT_CASE)
ABUT_SIMPLEX_PAIRS(ABUT_CASE)
#undef ABUT_CASE
#define ABUT_CASE(A) \
  template <>        \
  inline constexpr bool kHasKernel<A<double>, HullProxy<double>> = true;
ABUT_HULL_PAIRS(ABUT_CASE)
#undef ABUT_CASE
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace abut::detail
