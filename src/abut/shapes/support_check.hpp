// Makes nvcc refuse device code that reaches a `support` which cannot run on the device.
//
// nvcc checks each `__host__ __device__` template for the device, whoever calls it. Host code may
// use a host-only `support`, so the templates that call one have that check turned off. nvcc then
// compiles such a call to one through a null pointer. Two checks take the place of its own:
//
// - `probe_support` fails in ptxas, in any optimised device code that reaches such a call.
// - `SupportCheck` fails sooner and names the function, but only sees a call that is made directly.
#pragma once

#include <abut/shapes/placed.hpp>

#ifdef __CUDA_ARCH__
/// The default for a verb's `Options`, which checks the shapes.
#define ABUT_CHECKED_DEFAULT(Options, ...) \
  ((void)::abut::detail::SupportChecks<__VA_ARGS__>{}, Options{})

namespace abut {

template <class A, class B>
struct MinkowskiSum;

namespace detail {

/// It keeps the branches of `support` out of the probe, where they could duplicate its label.
ABUT_CALLS_HOST
template <class S, class Real>
ABUT_OUTLINE Vec3<Real> call_support(const S& shape, const Vec3<Real>& direction) {
  asm volatile("" ::: "memory");  // so that the call of this function is never dropped
  return support(shape, direction);
}

/// It is compiled and never run. A call through a null pointer cannot return, so the optimiser
/// drops the label after it, and ptxas names that as missing.
template <class S, class Real>
__device__ ABUT_NEVER_INLINE void probe_support(const S& shape, Vec3<Real>& direction) {
  asm volatile("bra support_of_this_shape_must_be_a_device_function;" ::: "memory");
  direction = call_support(shape, direction);
  asm volatile("support_of_this_shape_must_be_a_device_function:" ::: "memory");
}

/// Has the probe compiled wherever this is. It takes no instruction.
template <class S, class Real>
ABUT_INLINE void require_device_support() {
#ifndef __CUDACC_DEBUG__
  asm volatile("" ::"l"(&probe_support<S, Real>));
#endif
}

ABUT_INLINE bool never() { return false; }

template <class T>
ABUT_INLINE const T& unreached() {
  ABUT_UNREACHABLE();
}

template <class S, class Real>
concept HasSupport = requires { support(unreached<S>(), Vec3<Real>{}); };

/// These are aggregates. nvcc checks a default argument, and the initialisers of an aggregate's
/// members within it, in the function that makes the call.
template <class S, bool = HasSupport<S, double> || HasSupport<S, float>>
struct OwnSupportCheck {};

// A `__host__ __device__` caller may be used by the host alone, so it is left to the probe.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20011, 20013, 20014, 20015
template <class S>
struct OwnSupportCheck<S, true> {
  using Direction = Vec3<std::conditional_t<HasSupport<S, double>, double, float>>;
  bool is_called = never() && (support(unreached<S>(), Direction{}), true);
};
#pragma nv_diagnostic pop

template <class S>
struct SupportCheck {
  OwnSupportCheck<S> own = {};
};

template <class A, class B = int>
struct SupportChecks {
  SupportCheck<A> a = {};
  SupportCheck<B> b = {};
};

template <class S, class Real>
struct SupportCheck<Placed<S, Real>> {
  SupportCheck<S> inner = {};
};
template <class S, class Real>
struct SupportCheck<Moving<S, Real>> {
  SupportCheck<S> inner = {};
};
template <class A, class B>
struct SupportCheck<MinkowskiSum<A, B>> {
  SupportChecks<A, B> inner = {};
};

}  // namespace detail
}  // namespace abut
#else
#define ABUT_CHECKED_DEFAULT(Options, ...) \
  {                                        \
  }
#endif
