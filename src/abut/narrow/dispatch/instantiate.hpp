// Defines `Compiled`. The pairs are spread over several files, so that they build in parallel.
#pragma once

#include <abut/narrow/dispatch/kernels.hpp>
#include <abut/narrow/gjk/float_prepass.hpp>

namespace abut::detail {

template <class A, class B>
bool Compiled<A, B>::intersects(const PosedProxies<A, B>& proxies, Real margin, Cache* cache) {
  return Kernels<Lanes, A, B>::intersects(proxies, margin, cache);
}

template <class A, class B>
Distance<RealOf<A>> Compiled<A, B>::distance(const PosedProxies<A, B>& proxies, Real max_distance,
                                             Cache* cache, bool depth) {
  return Kernels<Lanes, A, B>{}.distance(proxies, max_distance, cache, depth);
}

template <class A, class B>
void Compiled<A, B>::contact(const PosedProxies<A, B>& proxies, const ContactRequest<Real>& request,
                             Manifold<Real>& out) {
  Kernels<Lanes, A, B>{}.contact(proxies, request, out);
}

}  // namespace abut::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define ABUT_INSTANTIATE(A, B)                  \
  template struct Compiled<A<float>, B<float>>; \
  template struct Compiled<A<double>, B<double>>;
// NOLINTEND(bugprone-macro-parentheses)
