// Defines `Compiled`. The pairs are spread over several files, so that they build in parallel.
#pragma once

#include <abut/narrow/kernels.hpp>
#include <abut/narrow/shortcut.hpp>

namespace abut::detail {

template <class A, class B>
bool Compiled<A, B>::intersects(const PosedForms<A, B>& forms, Real margin, Cache* cache) {
  return Kernels<Lanes, A, B>::intersects(forms, margin, cache);
}

template <class A, class B>
Distance<RealOf<A>> Compiled<A, B>::distance(const PosedForms<A, B>& forms, Real max_distance,
                                             Cache* cache) {
  return Kernels<Lanes, A, B>::distance(forms, max_distance, cache);
}

template <class A, class B>
void Compiled<A, B>::contact(const PosedForms<A, B>& forms, const ContactRequest<Real>& request,
                             Manifold<Real>& out) {
  Kernels<Lanes, A, B>::contact(forms, request, out);
}

}  // namespace abut::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define ABUT_INSTANTIATE(A, B)                  \
  template struct Compiled<A<float>, B<float>>; \
  template struct Compiled<A<double>, B<double>>;
// NOLINTEND(bugprone-macro-parentheses)
