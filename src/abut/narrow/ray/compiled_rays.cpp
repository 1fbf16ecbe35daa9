#include <abut/narrow/dispatch/point_ray.hpp>
#include <abut/narrow/ray/branchless_rays.hpp>
#include <abut/narrow/ray/hull_ray.hpp>

#include <functional>

namespace abut::detail {
namespace {

/// `plain()` gives the answer where no kernel has a clear one. A hit's normal is turned by `turn`.
template <class Proxy, class Turn, class Plain>
ABUT_INLINE RayHit<double> clear_raycast(const Proxy& proxy, const Ray<double>& ray, double max_t,
                                         const Turn& turn, const Plain& plain) {
  if constexpr (requires { clear_verdict(proxy, ray, max_t); }) {
    const RayVerdict verdict = clear_verdict(proxy, ray, max_t);
    if (verdict.kind == RayVerdict::kMiss) return {};
    // Adding zero turns -0 into 0.
    if (verdict.kind == RayVerdict::kHit)
      return {true, verdict.t, Vec3<double>{} + normalized(turn(verdict.normal))};
  }
  return plain();
}

template <class Proxy>
ABUT_OUTLINE RayHit<double> plain_raycast(const Proxy& proxy, const Pose<double>& pose,
                                          const Ray<double>& ray, double max_t) {
  return clipped_raycast(proxy, pose, ray, max_t);
}

template <class Proxy, class Turn>
ABUT_INLINE RayHit<double> local_raycast(const Proxy& proxy, const Ray<double>& local, double max_t,
                                         const Turn& turn, const Pose<double>& pose,
                                         const Ray<double>& ray) {
  const auto plain = [&] { return plain_raycast(proxy, pose, ray, max_t); };
  if constexpr (OneOf<Proxy, Box, Cylinder, Capsule>) {
    return branchless_raycast(proxy, local, max_t, turn, plain);
  } else {
    return clear_raycast(proxy, local, max_t, turn, plain);
  }
}

}  // namespace

template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Pose<double>& pose,
                                const Ray<double>& ray, double max_t) {
  const auto turn = [&](const Vec3<double>& normal) ABUT_LAMBDA { return pose.rotation * normal; };
  return local_raycast(proxy, {to_local(pose, ray.origin), along(pose.rotation, ray.direction)},
                       max_t, turn, pose, ray);
}

template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Ray<double>& ray, double max_t) {
  static constexpr Pose<double> kUnmoved;
  return local_raycast(proxy, ray, max_t, std::identity(), kUnmoved, ray);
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
