// Points, rays and lines against one convex proxy and its pose.
#pragma once

#include <abut/narrow/dispatch/convex.hpp>

namespace abut::detail {

/// The library's ray kernels, for each bounded proxy in `double`, with and without a pose.
template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Pose<double>& pose,
                                const Ray<double>& ray, double max_t);
template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Ray<double>& ray, double max_t);

inline namespace ABUT_BACKEND {

template <class Real>
ABUT_INLINE Vec3<Real> to_local(const Pose<Real>& pose, const Vec3<Real>& point) {
  return along(pose.rotation, point - pose.position);
}

template <class Proxy, class Real>
ABUT_INLINE Real proxy_signed_distance(const Proxy& proxy, const Pose<Real>& pose,
                                       const Vec3<Real>& point) {
  if constexpr (OneOf<Proxy, Plane>) {
    return dot(to_local(pose, point) - proxy.point, proxy.normal);
  } else {
    return point_offset(proxy, to_local(pose, point)).distance;
  }
}

template <class Proxy, class Real>
ABUT_INLINE SurfacePoint<Real> proxy_closest_point(const Proxy& proxy, const Pose<Real>& pose,
                                                   const Vec3<Real>& point) {
  const Offset<Real> offset = point_offset(proxy, to_local(pose, point));
  const Vec3<Real> outward = pose.rotation * offset.normal;
  return {point - outward * offset.distance, abs(offset.distance),
          offset.distance < 0 ? -outward : outward};
}

template <class Proxy, class Real>
ABUT_INLINE bool proxy_contains(const Proxy& proxy, const Pose<Real>& pose,
                                const Vec3<Real>& point) {
  return convex_intersects(PosedProxies<Sphere<Real>, Proxy>{{point, 0}, {}, proxy, pose}, Real(0),
                           nullptr);
}

/// The whole line's passage through the proxy. A line with no direction is inside for every `t`, or
/// for none.
template <class Proxy, class Real>
ABUT_HOST_DEVICE Passage<Real> proxy_passage(const Proxy& proxy, const Pose<Real>& pose,
                                             const Vec3<Real>& origin,
                                             const Vec3<Real>& direction) {
  Passage<Real> line = {origin, direction, 0};
  if (direction == Vec3<Real>{}) {
    if (!proxy_contains(proxy, pose, origin)) line.miss();
    return line;
  }
  const Vec3<Real> start = to_local(pose, origin);
  const Vec3<Real> way = along(pose.rotation, direction);
  if constexpr (Linear<Proxy>) {
    // Only the part around the nearest point can be hit.
    const Vec3<Real> nearest = unbounded_distance(Line<Real>{start, way}, proxy).point_b;
    line = passage(start, way,
                   part_beside(proxy, nearest,
                               2 * (sum_norm(start - nearest) + sum_norm(start - proxy.origin))));
  } else {
    line = passage(start, way, proxy);
  }
  return {origin,
          direction,
          line.noise,
          line.enter,
          line.exit,
          pose.rotation * line.enter_normal,
          pose.rotation * line.exit_normal};
}

/// The plain path, which takes every proxy and every ray.
template <class Proxy, class Real>
ABUT_HOST_DEVICE RayHit<Real> clipped_raycast(const Proxy& proxy, const Pose<Real>& pose,
                                              const Ray<Real>& ray, Real max_t) {
  const Passage<Real> line = proxy_passage(proxy, pose, ray.origin, ray.direction);
  if (!line.hit() || line.exit < -line.noise) return {};
  const Vec3<Real> back = -normalized(ray.direction);
  const bool from_inside = line.enter < -line.noise;
  if (from_inside) {
    // A ray that starts on the surface hits it there, even if it runs along it.
    const SurfacePoint<Real> start = proxy_closest_point(proxy, pose, ray.origin);
    if (start.distance <= line.noise * norm(ray.direction)) {
      return {true, 0, start.normal * copy_sign(Real(1), dot(start.normal, back))};
    }
  }
  const Real t = max(from_inside ? line.exit : line.enter, 0);
  if (t > max_t || t == kInfinity<Real>) return {};
  // On the rim of a flat shape, rounding decides the side.
  const Vec3<Real> normal = normalized(from_inside ? -line.exit_normal : line.enter_normal, back);
  return {true, t, dot(normal, back) < 0 ? Vec3<Real>{} - normal : normal};
}

template <class Proxy>
inline constexpr bool kHasRayKernel =
#ifdef ABUT_PLAIN_KERNELS
    false;
#else
    std::is_same_v<RealOf<Proxy>, double> && !Unbounded<Proxy>;
#endif

template <class Proxy, class Real>
ABUT_INLINE RayHit<Real> proxy_raycast(const Proxy& proxy, const Pose<Real>& pose,
                                       const Ray<Real>& ray, Real max_t) {
  if constexpr (kHasRayKernel<Proxy>) {
    return compiled_raycast(proxy, pose, ray, max_t);
  } else {
    return clipped_raycast(proxy, pose, ray, max_t);
  }
}

template <class Proxy, class Real>
ABUT_INLINE RayHit<Real> proxy_raycast(const Proxy& proxy, const Ray<Real>& ray, Real max_t) {
  if constexpr (kHasRayKernel<Proxy>) {
    return compiled_raycast(proxy, ray, max_t);
  } else {
    return clipped_raycast(proxy, Pose<Real>{}, ray, max_t);
  }
}

}  // namespace ABUT_BACKEND
}  // namespace abut::detail
