// Chooses where the kernels come from. On the host they are the library's. Device code compiles its
// own from the same source, on plain lanes. Every function that depends on this choice, by calling
// these directly or not, belongs in the inline namespace ABUT_BACKEND (see math/config.hpp).
#pragma once

#include <abut/narrow/dispatch/compiled.hpp>
#include <abut/narrow/dispatch/workspace.hpp>

#ifdef ABUT_PLAIN_KERNELS
#include <abut/math/plain_lanes.hpp>
#include <abut/narrow/dispatch/kernels.hpp>
#endif

namespace abut::detail {
inline namespace ABUT_BACKEND {

/// The kernels of a pair. The library's own have all the room that they need.
template <class A, class B, class Workspace>
ABUT_INLINE auto backend_for([[maybe_unused]] Workspace workspace) {
#ifdef ABUT_PLAIN_KERNELS
  return Kernels<PlainLanes, A, B, Workspace>{workspace};
#else
  return Compiled<A, B>{};
#endif
}

/// The point of a bounded proxy's core that is farthest along a direction.
template <class Proxy, class Real>
ABUT_INLINE Vec3<Real> core_point(const Proxy& proxy, const Vec3<Real>& direction) {
#ifdef ABUT_PLAIN_KERNELS
  return core_support<PlainLanes>(proxy, direction);
#else
  return compiled_farthest(AnyProxy<Real>(proxy), direction);
#endif
}

/// The point of a bounded proxy's surface that is farthest along a unit direction.
template <class Proxy, class Real>
ABUT_INLINE Vec3<Real> extreme_point(const Proxy& proxy, const Vec3<Real>& direction) {
  return core_point(proxy, direction) + direction * convex_radius(proxy);
}

template <class Proxy, class Real, class Workspace>
ABUT_INLINE void half_space_contact(const HalfSpace<Real>& flat, const Proxy& proxy,
                                    const ContactRequest<Real>& request, Manifold<Real>& out,
                                    [[maybe_unused]] Workspace workspace) {
#ifdef ABUT_PLAIN_KERNELS
  flat_contact<PlainLanes>(flat, AnyProxy<Real>(proxy), request, out, workspace);
#else
  compiled_flat_contact(flat, AnyProxy<Real>(proxy), request, out);
#endif
}

/// On a GPU it has a stack frame of its own, which the calls in a user's kernel then share.
template <class A, class B, class Workspace, class Run>
ABUT_INLINE_ON_HOST auto with_general_backend(const PosedProxies<A, B>& proxies,
                                              Workspace workspace, const Run& run) {
  using Any = AnyProxy<RealOf<A>>;
  return run(
      backend_for<Any, Any>(workspace),
      PosedProxies<Any, Any>{Any(proxies.a), proxies.pose_a, Any(proxies.b), proxies.pose_b});
}

/// Calls `run(backend, proxies)` with the pair's own kernel, or else the general one.
template <class A, class B, class Workspace, class Run>
ABUT_INLINE auto with_backend(const PosedProxies<A, B>& proxies, Workspace workspace,
                              const Run& run) {
  if constexpr (kHasKernel<A, B> || (OneOf<A, AnyProxy> && OneOf<B, AnyProxy>)) {
    return run(backend_for<A, B>(workspace), proxies);
  } else {
    return with_general_backend(proxies, workspace, run);
  }
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
