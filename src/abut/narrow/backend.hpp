// Chooses where the kernels come from. On the host they are the library's. Device code compiles its
// own from the same source, on plain lanes.
#pragma once

#include <abut/narrow/compiled.hpp>

#ifdef ABUT_PLAIN_KERNELS
#include <abut/math/plain_lanes.hpp>
#include <abut/narrow/kernels.hpp>
#endif

namespace abut::detail {

#ifdef ABUT_PLAIN_KERNELS
template <class A, class B>
using Backend = Kernels<PlainLanes, A, B>;
#else
template <class A, class B>
using Backend = Compiled<A, B>;
#endif

/// The point of a bounded form's core that is farthest along a direction.
template <class Form, class Real>
ABUT_INLINE Vec3<Real> core_point(const Form& form, const Vec3<Real>& direction) {
#ifdef ABUT_PLAIN_KERNELS
  return farthest<PlainLanes>(form, direction);
#else
  return compiled_farthest(AnyForm<Real>(form), direction);
#endif
}

/// The same on its surface, for a unit direction.
template <class Form, class Real>
ABUT_INLINE Vec3<Real> extreme_point(const Form& form, const Vec3<Real>& direction) {
  return core_point(form, direction) + direction * rounding(form);
}

template <class Form, class Real>
ABUT_INLINE void half_space_contact(const HalfSpace<Real>& flat, const Form& form,
                                    const ContactRequest<Real>& request, Manifold<Real>& out) {
#ifdef ABUT_PLAIN_KERNELS
  flat_contact<PlainLanes>(flat, AnyForm<Real>(form), request, out);
#else
  compiled_flat_contact(flat, AnyForm<Real>(form), request, out);
#endif
}

/// Calls `run(backend, forms)` with the pair's own kernel, or else the general one.
template <class A, class B, class Run>
ABUT_INLINE auto with_backend(const PosedForms<A, B>& forms, const Run& run) {
  if constexpr (kHasKernel<A, B>) {
    return run(Backend<A, B>{}, forms);
  } else {
    using Any = AnyForm<RealOf<A>>;
    return run(Backend<Any, Any>{},
               PosedForms<Any, Any>{Any(forms.a), forms.pose_a, Any(forms.b), forms.pose_b});
  }
}

}  // namespace abut::detail
