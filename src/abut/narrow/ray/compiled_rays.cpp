#include <abut/narrow/dispatch/point_ray.hpp>
#include <abut/narrow/ray/hull_ray.hpp>

namespace abut::detail {
namespace {

template <class Proxy>
ABUT_OUTLINE RayHit<double> plain_raycast(const Proxy& proxy, const Pose<double>& pose,
                                          const Ray<double>& ray, double max_t) {
  return clipped_raycast(proxy, pose, ray, max_t);
}

template <class Proxy>
ABUT_INLINE RayVerdict clear_verdict_if_any(const Proxy& proxy, const Ray<double>& ray,
                                            double max_t) {
  if constexpr (requires { clear_verdict(proxy, ray, max_t); }) {
    return clear_verdict(proxy, ray, max_t);
  } else {
    return {RayVerdict::kUnclear};
  }
}

/// Adding zero turns -0 into 0.
ABUT_INLINE RayHit<double> hit_with(double t, const Vec3<double>& normal) {
  return {true, t, Vec3<double>{} + normalized(normal)};
}

}  // namespace

template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Pose<double>& pose,
                                const Ray<double>& ray, double max_t) {
  const RayVerdict verdict = clear_verdict_if_any(
      proxy, {to_local(pose, ray.origin), along(pose.rotation, ray.direction)}, max_t);
  if (verdict.kind == RayVerdict::kMiss) return {};
  if (verdict.kind == RayVerdict::kUnclear) return plain_raycast(proxy, pose, ray, max_t);
  return hit_with(verdict.t, pose.rotation * verdict.normal);
}

template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Ray<double>& ray, double max_t) {
  static constexpr Pose<double> kUnmoved;
  const RayVerdict verdict = clear_verdict_if_any(proxy, ray, max_t);
  if (verdict.kind == RayVerdict::kMiss) return {};
  if (verdict.kind == RayVerdict::kUnclear) return plain_raycast(proxy, kUnmoved, ray, max_t);
  return hit_with(verdict.t, verdict.normal);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template.
#define ABUT_CASE(name, Proxy)                                                        \
  template RayHit<double> compiled_raycast(const Proxy<double>&, const Pose<double>&, \
                                           const Ray<double>&, double);               \
  template RayHit<double> compiled_raycast(const Proxy<double>&, const Ray<double>&, double);
ABUT_BOUNDED_PROXIES(ABUT_CASE)
#undef ABUT_CASE
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace abut::detail
