#include <abut/narrow/dispatch/point_ray.hpp>

namespace abut::detail {

template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Pose<double>& pose,
                                const Ray<double>& ray, double max_t) {
  return clipped_raycast(proxy, pose, ray, max_t);
}

template <class Proxy>
RayHit<double> compiled_raycast(const Proxy& proxy, const Ray<double>& ray, double max_t) {
  return compiled_raycast(proxy, {}, ray, max_t);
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
