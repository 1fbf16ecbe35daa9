// The verbs on two bounded proxies, in the order of `kRank`.
#pragma once

#include <abut/narrow/analytic/point_distance.hpp>
#include <abut/narrow/dispatch/backend.hpp>

namespace abut::detail {
inline namespace ABUT_BACKEND {

/// The centre of the sphere in the frame of the other proxy's pose.
template <class Proxy, class Real>
ABUT_INLINE Vec3<Real> center_seen_from_b(const PosedProxies<Sphere<Real>, Proxy>& proxies) {
  const Vec3<Real> between = proxies.pose_a.position - proxies.pose_b.position;
  return along(proxies.pose_b.rotation, between + proxies.pose_a.rotation * proxies.a.center);
}

/// The centre's offset from the other proxy, with its normal in the world's frame.
template <class Proxy, class Real>
ABUT_INLINE Offset<Real> center_offset(const PosedProxies<Sphere<Real>, Proxy>& proxies) {
  const Vec3<Real> center = center_seen_from_b(proxies);
  if constexpr (OneOf<Proxy, Box>) {
    // The time goes in one long chain of steps, so the root, the division and the turn back to
    // the world run side by side.
    const Vec3<Real> local = along(proxies.b.axes, center - proxies.b.center);
    const Vec3<Real> excess = abs(local) - proxies.b.half_extents;
    const Vec3<Real> twice = excess + abs(excess);
    const Real length2 = squared_norm(twice);
    if (length2 > kTiny<Real>) {
      const Vec3<Real> away = proxies.pose_b.rotation * (proxies.b.axes * copy_sign(twice, local));
      const Real length = sqrt(length2);
      return {length / 2, away * (length * (1 / length2))};
    }
  }
  const Offset<Real> offset = offset_from(proxies.b, center);
  return {offset.distance, proxies.pose_b.rotation * offset.normal};
}

/// The signed distance and normal from a sphere to another proxy, in closed form.
template <class Real>
struct SphereGap {
  Real distance;
  Real noise;
  Vec3<Real> normal;

  template <class Proxy>
  ABUT_INLINE explicit SphereGap(const PosedProxies<Sphere<Real>, Proxy>& proxies) {
    const Offset<Real> offset = center_offset(proxies);
    noise = kNoise<Real> * (2 * proxies.a.radius + bounding_radius(proxies.b));
    distance = offset.distance - proxies.a.radius;
    if (ABUT_RARELY(abs(distance) <= noise)) distance = 0;
    normal = -offset.normal;
  }

  /// The greatest distance that counts as within `margin`.
  ABUT_INLINE Real limit(Real margin) const { return margin * (1 + kNoise<Real>)+noise; }
};

template <class A, class B>
concept SphereInClosedForm = OneOf<A, Sphere> && HasOffset<B>;

template <class A, class B, class Real>
ABUT_INLINE bool bounded_intersects(const PosedProxies<A, B>& proxies, Real margin, Cache* cache) {
  if constexpr (OneOf<A, Sphere> && OneOf<B, Box>) {
    const Vec3<Real> local = along(proxies.b.axes, center_seen_from_b(proxies) - proxies.b.center);
    const Vec3<Real> excess = abs(local) - proxies.b.half_extents;
    const Real limit = proxies.a.radius + margin;
    return squared_norm(excess + abs(excess)) <=
           4 * square(limit + kNoise<Real> * (2 * limit + bounding_radius(proxies.b)));
  } else if constexpr (SphereInClosedForm<A, B>) {
    const SphereGap<Real> gap(proxies);
    return gap.distance <= gap.limit(margin);
  } else {
    return with_backend(proxies, DepthlessWorkspace{},
                        [&](auto backend, const auto& pair)
                            ABUT_LAMBDA { return backend.intersects(pair, margin, cache); });
  }
}

template <class A, class B, class Real, class Workspace = DefaultWorkspace>
ABUT_INLINE Distance<Real> bounded_distance(const PosedProxies<A, B>& proxies, Real max_distance,
                                            Cache* cache, bool depth = true,
                                            [[maybe_unused]] Workspace workspace = {}) {
  if constexpr (SphereInClosedForm<A, B>) {
    const SphereGap<Real> gap(proxies);
    if (gap.distance > gap.limit(max_distance)) return {};
    const Vec3<Real> center = proxies.pose_a * proxies.a.center;
    const Real across = proxies.a.radius + gap.distance;
    return {gap.distance, center + gap.normal * proxies.a.radius, center + gap.normal * across,
            gap.normal, 16 * (gap.noise + kNoise<Real> * abs(across))};
  } else {
    return with_backend(proxies, workspace, [&](auto backend, const auto& pair) ABUT_LAMBDA {
      return backend.distance(pair, max_distance, cache, depth);
    });
  }
}

template <class A, class B, class Real, class Workspace = DefaultWorkspace>
ABUT_INLINE void bounded_contact(const PosedProxies<A, B>& proxies,
                                 const ContactRequest<Real>& request, Manifold<Real>& out,
                                 [[maybe_unused]] Workspace workspace = {}) {
  if constexpr (SphereInClosedForm<A, B>) {
    if constexpr (OneOf<B, Box>) {
      if (!bounded_intersects(proxies, request.margin, nullptr)) return;  // decided before any root
    }
    // One point that rolls over the surface, so it keeps one id.
    const SphereGap<Real> gap(proxies);
    if (gap.distance > gap.limit(request.margin)) return;
    const Vec3<Real> center = proxies.pose_a * proxies.a.center;
    out.normal = gap.normal;
    out.count = 1;
    out.contacts[0] = {center + gap.normal * (proxies.a.radius + gap.distance), gap.distance, 0};
  } else {
    with_backend(proxies, workspace, [&](auto backend, const auto& pair) ABUT_LAMBDA {
      backend.contact(pair, request, out);
    });
  }
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
