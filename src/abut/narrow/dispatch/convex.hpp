// The verbs on any two convex proxies. The reversed order of every pair is handled here, once.
#pragma once

#include <abut/narrow/analytic/unbounded.hpp>

namespace abut::detail {
inline namespace ABUT_BACKEND {

/// Pairs are worked out with the proxy of lower rank first.
template <class Proxy>
inline constexpr int kRank = OneOf<Proxy, HalfSpace>     ? 0
                             : OneOf<Proxy, Plane>       ? 1
                             : Linear<Proxy>             ? 2
                             : OneOf<Proxy, Sphere>      ? 3
                             : OneOf<Proxy, Capsule>     ? 4
                             : OneOf<Proxy, Box>         ? 5
                             : OneOf<Proxy, Triangle>    ? 6
                             : OneOf<Proxy, Tetrahedron> ? 7
                                                         : 8;

/// Whether two proxies have a manifold: both bounded, or one bounded and one a plane or half-space.
template <class A, class B>
inline constexpr bool kHasManifold = !Linear<A> && !Linear<B> && !(Flat<A> && Flat<B>);
inline constexpr const char* kNoManifold =
    "a line or a ray has no contact manifold, and neither do two unbounded shapes";

template <class A, class B>
ABUT_INLINE PosedProxies<B, A> reversed(const PosedProxies<A, B>& proxies) {
  return {proxies.b, proxies.pose_b, proxies.a, proxies.pose_a};
}

template <class Real>
ABUT_INLINE Distance<Real> mirrored(const Distance<Real>& d) {
  return {d.distance,   d.point_b, d.point_a, Vec3<Real>{} - d.normal, d.error_bound, d.triangle_b,
          d.triangle_a, d.child_b, d.child_a};
}

template <class Real>
ABUT_INLINE void mirror(Manifold<Real>& manifold) {
  for (int i = 0; i < manifold.count; ++i) {
    Contact<Real>& contact = manifold.contacts[i];
    contact.position -= manifold.normal * contact.penetration;
    contact.id = contact.id << 32 | contact.id >> 32;
  }
  manifold.normal = Vec3<Real>{} - manifold.normal;
  exchange(manifold.triangle_a, manifold.triangle_b);
  exchange(manifold.child_a, manifold.child_b);
}

/// `gap`, stopped at 0.
template <class Real>
ABUT_INLINE Distance<Real> without_depth(Distance<Real> gap) {
  if (gap.distance < 0) {
    gap.distance = 0;
    gap.point_a = gap.point_b = (gap.point_a + gap.point_b) / Real(2);
  }
  return gap;
}

/// Without `depth`, a negative distance need not be the true one.
template <class A, class B, class Real, class Workspace = DefaultWorkspace>
ABUT_INLINE Distance<Real> convex_distance(const PosedProxies<A, B>& proxies, Real max_distance,
                                           Cache* cache, bool depth = true,
                                           [[maybe_unused]] Workspace workspace = {}) {
  if constexpr (kRank<A> > kRank<B>) {
    return mirrored(convex_distance(reversed(proxies), max_distance, cache, depth, workspace));
  } else if constexpr (Unbounded<A>) {
    const Vec3<Real> origin = proxies.pose_b * anchor(proxies.b);
    const A a = transformed(proxies.a,
                            Pose<Real>{proxies.pose_a.position - origin, proxies.pose_a.rotation});
    const B b = transformed(proxies.b,
                            Pose<Real>{proxies.pose_b.position - origin, proxies.pose_b.rotation});
    Distance<Real> found;
    if constexpr (Linear<A> && !Unbounded<B>) {
      const Pose<Real> same;
      const Capsule<Real> part = part_beside(a, anchor(b), bounding_radius(b));
      found = convex_distance(PosedProxies<Capsule<Real>, B>{part, same, b, same}, max_distance,
                              cache, true, workspace);
      if constexpr (Workspace::kFindsDepth) {
        if (found.distance < 0) found = as_common_point(a, b, found);
      }
    } else {
      found = unbounded_distance(a, b);
    }
    if (!(found.distance <= max_distance + found.error_bound && found.distance < kInfinity<Real>))
      return {};
    found.point_a += origin;
    found.point_b += origin;
    return found;
  } else {
    return bounded_distance(proxies, max_distance, cache, depth, workspace);
  }
}

template <class A, class B, class Real>
ABUT_INLINE bool convex_intersects(const PosedProxies<A, B>& proxies, Real margin, Cache* cache) {
  if constexpr (kRank<A> > kRank<B>) {
    return convex_intersects(reversed(proxies), margin, cache);
  } else if constexpr (Unbounded<A>) {
    return convex_distance(proxies, margin, cache, true, DepthlessWorkspace{}).distance <
           kInfinity<Real>;
  } else {
    return bounded_intersects(proxies, margin, cache);
  }
}

/// `out` must be empty.
template <class A, class B, class Real, class Workspace = DefaultWorkspace>
  requires kHasManifold<A, B>
ABUT_INLINE void convex_contact(const PosedProxies<A, B>& proxies,
                                const ContactRequest<Real>& request, Manifold<Real>& out,
                                Workspace workspace = {}) {
  if constexpr (kRank<A> > kRank<B>) {
    convex_contact(reversed(proxies), request, out, workspace);
    mirror(out);
  } else if constexpr (Flat<A>) {
    const A flat = transformed(proxies.a, proxies.pose_a);
    const B proxy = transformed(
        proxies.b, Pose<Real>{proxies.pose_b.position - flat.point, proxies.pose_b.rotation});
    half_space_contact(HalfSpace<Real>{flat.point, facing(A{{}, flat.normal}, proxy).normal}, proxy,
                       request, out, workspace);
  } else {
    bounded_contact(proxies, request, out, workspace);
  }
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
