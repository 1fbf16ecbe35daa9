// The verbs on two bounded forms, in the order of `kRank`.
#pragma once

#include <abut/narrow/backend.hpp>
#include <abut/narrow/point_form.hpp>

namespace abut::detail {

/// The centre of the sphere in the frame of the other form's pose.
template <class Form, class Real>
ABUT_INLINE Vec3<Real> center_seen_from_b(const PosedForms<Sphere<Real>, Form>& forms) {
  const Vec3<Real> between = forms.pose_a.position - forms.pose_b.position;
  return along(forms.pose_b.rotation, between + forms.pose_a.rotation * forms.a.center);
}

/// The same, as an offset from that form with its normal in the world's frame.
template <class Form, class Real>
ABUT_INLINE Offset<Real> center_offset(const PosedForms<Sphere<Real>, Form>& forms) {
  const Vec3<Real> center = center_seen_from_b(forms);
  if constexpr (OneOf<Form, Box>) {
    // The time goes in one long chain of steps, so the root, the division and the turn back to
    // the world run side by side.
    const Vec3<Real> local = along(forms.b.axes, center - forms.b.center);
    const Vec3<Real> excess = abs(local) - forms.b.half_extents;
    const Vec3<Real> twice = excess + abs(excess);
    const Real length2 = squared_norm(twice);
    if (length2 > kTiny<Real>) {
      const Vec3<Real> away = forms.pose_b.rotation * (forms.b.axes * copy_sign(twice, local));
      const Real length = sqrt(length2);
      return {length / 2, away * (length * (1 / length2))};
    }
  }
  const Offset<Real> offset = offset_from(forms.b, center);
  return {offset.distance, forms.pose_b.rotation * offset.normal};
}

template <class Real>
struct SphereGap {
  Real distance;
  Real noise;
  Vec3<Real> normal;

  template <class Form>
  ABUT_INLINE explicit SphereGap(const PosedForms<Sphere<Real>, Form>& forms) {
    const Offset<Real> offset = center_offset(forms);
    noise = kNoise<Real> * (2 * forms.a.radius + reach(forms.b));
    distance = offset.distance - forms.a.radius;
    if (__builtin_expect(abs(distance) <= noise, 0)) distance = 0;
    normal = -offset.normal;
  }
};

template <class A, class B>
concept SphereInClosedForm = OneOf<A, Sphere> && HasOffset<B>;

template <class A, class B, class Real>
ABUT_INLINE bool bounded_intersects(const PosedForms<A, B>& forms, Real margin, Cache* cache) {
  if constexpr (OneOf<A, Sphere> && OneOf<B, Box>) {
    const Vec3<Real> local = along(forms.b.axes, center_seen_from_b(forms) - forms.b.center);
    const Vec3<Real> excess = abs(local) - forms.b.half_extents;
    const Real limit = forms.a.radius + margin;
    return squared_norm(excess + abs(excess)) <=
           4 * square(limit + kNoise<Real> * (2 * limit + reach(forms.b)));
  } else if constexpr (SphereInClosedForm<A, B>) {
    const SphereGap<Real> gap(forms);
    return gap.distance <= margin * (1 + kNoise<Real>)+gap.noise;
  } else {
    return with_backend(forms, [&](auto backend, const auto& pair)
                                   ABUT_LAMBDA { return backend.intersects(pair, margin, cache); });
  }
}

template <class A, class B, class Real>
ABUT_INLINE Distance<Real> bounded_distance(const PosedForms<A, B>& forms, Real max_distance,
                                            Cache* cache) {
  if constexpr (SphereInClosedForm<A, B>) {
    const SphereGap<Real> gap(forms);
    if (gap.distance > max_distance * (1 + kNoise<Real>)+gap.noise) return {};
    const Vec3<Real> center = forms.pose_a * forms.a.center;
    const Real across = forms.a.radius + gap.distance;
    return {gap.distance, center + gap.normal * forms.a.radius, center + gap.normal * across,
            gap.normal, 16 * (gap.noise + kNoise<Real> * abs(across))};
  } else {
    return with_backend(forms, [&](auto backend, const auto& pair) ABUT_LAMBDA {
      return backend.distance(pair, max_distance, cache);
    });
  }
}

template <class A, class B, class Real>
ABUT_INLINE void bounded_contact(const PosedForms<A, B>& forms, const ContactRequest<Real>& request,
                                 Manifold<Real>& out) {
  if constexpr (SphereInClosedForm<A, B>) {
    if constexpr (OneOf<B, Box>) {
      if (!bounded_intersects(forms, request.margin, nullptr)) return;  // decided before any root
    }
    // One point that rolls over the surface, so it keeps one id.
    const Distance<Real> gap = bounded_distance(forms, request.margin, nullptr);
    if (gap.distance == kInfinity<Real>) return;
    out.normal = gap.normal;
    out.count = 1;
    out.contacts[0] = {gap.point_b, gap.distance, 0};
  } else {
    with_backend(forms, [&](auto backend, const auto& pair)
                            ABUT_LAMBDA { backend.contact(pair, request, out); });
  }
}

}  // namespace abut::detail
