// The first hit of a ray on any one shape.
#include <abut/narrow/ray/ray_arguments.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {

RayHit<double> shape_raycast(const ShapeRef& shape, const Ray<double>& ray, double max_t) {
  return shape.visit(
      [&](const HeldConvex auto& held) {
        return visit_proxy(
            held, [&](const auto& proxy) { return proxy_raycast(proxy, shape.pose, ray, max_t); });
      },
      [&](const Composite& composite) { return composite.raycast(shape.pose, ray, max_t); });
}

RayHit<double> any_raycast(const ShapeRef& shape, const Ray<double>& ray, double max_t) {
  require_rigid(shape.pose, "the pose");
  require_ray(ray, max_t);
  return shape_raycast(shape, ray, max_t);
}

std::vector<RayHit<double>> any_raycast_all(const ShapeRef& shape, const Ray<double>& ray,
                                            double max_t) {
  require_rigid(shape.pose, "the pose");
  require_ray(ray, max_t);
  return shape_raycast_all(shape, ray, max_t);
}

}  // namespace abut::detail
