// The verbs on any two convex forms. The reversed order of every pair is handled here, once.
#pragma once

#include <abut/narrow/unbounded.hpp>

namespace abut::detail {

/// Pairs are worked out with the form of lower rank first.
template <class Form>
inline constexpr int kRank = OneOf<Form, HalfSpace>     ? 0
                             : OneOf<Form, Plane>       ? 1
                             : Linear<Form>             ? 2
                             : OneOf<Form, Sphere>      ? 3
                             : OneOf<Form, Capsule>     ? 4
                             : OneOf<Form, Box>         ? 5
                             : OneOf<Form, Triangle>    ? 6
                             : OneOf<Form, Tetrahedron> ? 7
                                                        : 8;

/// Whether two forms have a manifold: both bounded, or one bounded and one a plane or half-space.
template <class A, class B>
inline constexpr bool kHasManifold = !Linear<A> && !Linear<B> && !(Flat<A> && Flat<B>);
inline constexpr const char* kNoManifold =
    "a line or a ray has no contact manifold, and neither do two unbounded shapes";

template <class A, class B>
ABUT_INLINE PosedForms<B, A> reversed(const PosedForms<A, B>& forms) {
  return {forms.b, forms.pose_b, forms.a, forms.pose_a};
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

template <class A, class B, class Real>
ABUT_INLINE Distance<Real> convex_distance(const PosedForms<A, B>& forms, Real max_distance,
                                           Cache* cache) {
  if constexpr (kRank<A> > kRank<B>) {
    return mirrored(convex_distance(reversed(forms), max_distance, cache));
  } else if constexpr (Unbounded<A>) {
    const Vec3<Real> origin = forms.pose_b * anchor(forms.b);
    const A a =
        transformed(forms.a, Pose<Real>{forms.pose_a.position - origin, forms.pose_a.rotation});
    const B b =
        transformed(forms.b, Pose<Real>{forms.pose_b.position - origin, forms.pose_b.rotation});
    Distance<Real> found;
    if constexpr (Linear<A> && !Unbounded<B>) {
      const Pose<Real> same;
      const Capsule<Real> part = part_beside(a, anchor(b), reach(b));
      found =
          convex_distance(PosedForms<Capsule<Real>, B>{part, same, b, same}, max_distance, cache);
      if (found.distance < 0) found = as_common_point(a, b, found);
    } else {
      found = unbounded_distance(a, b);
    }
    if (!(found.distance <= max_distance + found.error_bound && found.distance < kInfinity<Real>))
      return {};
    found.point_a += origin;
    found.point_b += origin;
    return found;
  } else {
    return bounded_distance(forms, max_distance, cache);
  }
}

template <class A, class B, class Real>
ABUT_INLINE bool convex_intersects(const PosedForms<A, B>& forms, Real margin, Cache* cache) {
  if constexpr (kRank<A> > kRank<B>) {
    return convex_intersects(reversed(forms), margin, cache);
  } else if constexpr (Unbounded<A>) {
    return convex_distance(forms, margin, cache).distance < kInfinity<Real>;
  } else {
    return bounded_intersects(forms, margin, cache);
  }
}

/// `out` must be empty.
template <class A, class B, class Real>
  requires kHasManifold<A, B>
ABUT_INLINE void convex_contact(const PosedForms<A, B>& forms, const ContactRequest<Real>& request,
                                Manifold<Real>& out) {
  if constexpr (kRank<A> > kRank<B>) {
    convex_contact(reversed(forms), request, out);
    mirror(out);
  } else if constexpr (Flat<A>) {
    const A flat = transformed(forms.a, forms.pose_a);
    const B form =
        transformed(forms.b, Pose<Real>{forms.pose_b.position - flat.point, forms.pose_b.rotation});
    half_space_contact(HalfSpace<Real>{flat.point, facing(A{{}, flat.normal}, form).normal}, form,
                       request, out);
  } else {
    bounded_contact(forms, request, out);
  }
}

}  // namespace abut::detail
