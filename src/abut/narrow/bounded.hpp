// The verbs on two bounded forms, in the order of `kRank`.
#pragma once

#include <abut/narrow/backend.hpp>
#include <abut/narrow/point_form.hpp>

namespace abut::detail {

/// A sphere against a form, worked out in that form's own frame.
template <class Real>
struct SphereGap {
  Real distance;
  Real noise;
  Vec3<Real> local_normal;  // out of the form

  template <class Form>
  ABUT_INLINE explicit SphereGap(const PosedForms<Sphere<Real>, Form>& forms) {
    const Vec3<Real> center = seen_from_b(forms);
    const Offset<Real> offset = offset_from(forms.b, center);
    noise = kNoise<Real> * (forms.a.radius + reach(forms.b) + abs(offset.distance));
    distance = offset.distance - forms.a.radius;
    distance = abs(distance) <= noise ? 0 : distance;
    local_normal = offset.normal;
  }

  template <class Form>
  static ABUT_INLINE Vec3<Real> seen_from_b(const PosedForms<Sphere<Real>, Form>& forms) {
    const Vec3<Real> between = forms.pose_a.position - forms.pose_b.position;
    return along(forms.pose_b.rotation, between + forms.pose_a.rotation * forms.a.center);
  }
};

template <class A, class B>
concept SphereInClosedForm = OneOf<A, Sphere> && HasOffset<B>;

template <class A, class B, class Real>
ABUT_INLINE bool bounded_intersects(const PosedForms<A, B>& forms, Real margin, Cache* cache) {
  if constexpr (OneOf<A, Sphere> && OneOf<B, Box>) {
    const Vec3<Real> local = along(forms.b.axes, SphereGap<Real>::seen_from_b(forms) - forms.b.center);
    const Vec3<Real> excess = abs(local) - forms.b.half_extents;
    const Real limit = forms.a.radius + margin;
    return squared_norm(excess + abs(excess)) <= 4 * square(limit + kNoise<Real> * (limit + reach(forms.b)));
  } else if constexpr (SphereInClosedForm<A, B>) {
    const SphereGap<Real> gap(forms);
    return gap.distance <= margin + gap.noise;
  } else {
    return with_backend(forms, [&](auto backend, const auto& pair) ABUT_LAMBDA { return backend.intersects(pair, margin, cache); });
  }
}

template <class A, class B, class Real>
ABUT_INLINE Distance<Real> bounded_distance(const PosedForms<A, B>& forms, Real max_distance, Cache* cache) {
  if constexpr (SphereInClosedForm<A, B>) {
    const SphereGap<Real> gap(forms);
    if (gap.distance > max_distance + gap.noise) return {};
    const Vec3<Real> normal = -(forms.pose_b.rotation * gap.local_normal);
    const Vec3<Real> on_a = forms.pose_a * forms.a.center + normal * forms.a.radius;
    return {gap.distance, on_a, on_a + normal * gap.distance, normal, 16 * gap.noise};
  } else {
    return with_backend(forms, [&](auto backend, const auto& pair) ABUT_LAMBDA { return backend.distance(pair, max_distance, cache); });
  }
}

template <class A, class B, class Real>
ABUT_INLINE void bounded_contact(const PosedForms<A, B>& forms, const ContactRequest<Real>& request, Manifold<Real>& out) {
  if constexpr (SphereInClosedForm<A, B>) {
    // One point that rolls over the surface, so it keeps one id.
    const Distance<Real> gap = bounded_distance(forms, request.margin, nullptr);
    if (gap.distance == kInfinity<Real>) return;
    out.normal = gap.normal;
    out.count = 1;
    out.contacts[0] = {gap.point_b, gap.distance, 0};
  } else {
    with_backend(forms, [&](auto backend, const auto& pair) ABUT_LAMBDA { backend.contact(pair, request, out); });
  }
}

}  // namespace abut::detail
