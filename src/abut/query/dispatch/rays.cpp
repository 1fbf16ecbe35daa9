// The first hit of a ray on any one shape.
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/verbs.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

void require_ray(const Pose<double>& pose, const Ray<double>& ray, double max_t) {
  require_rigid(pose, "the pose");
  require_coordinates(ray.origin, "the ray's origin");
  require_coordinates(ray.direction, "the ray's direction");
  require_cutoff(max_t, "max_t");
}

}  // namespace

RayHit<double> shape_raycast(const ShapeRef& shape, const Ray<double>& ray, double max_t) {
  return shape.visit(
      [&](const HeldConvex auto& held) {
        return visit_proxy(
            held, [&](const auto& proxy) { return proxy_raycast(proxy, shape.pose, ray, max_t); });
      },
      [&](const Composite& composite) { return composite.raycast(shape.pose, ray, max_t); });
}

RayHit<double> any_raycast(const ShapeRef& shape, const Ray<double>& ray, double max_t) {
  require_ray(shape.pose, ray, max_t);
  return shape_raycast(shape, ray, max_t);
}

RayHit<double> checked_raycast(const Shape& shape, const Ray<double>& ray, double max_t) {
  return any_raycast(shape.ref(), ray, max_t);
}

std::vector<RayHit<double>> any_raycast_all(const ShapeRef& shape, const Ray<double>& ray,
                                            double max_t) {
  require_ray(shape.pose, ray, max_t);
  return shape_raycast_all(shape, ray, max_t);
}

}  // namespace abut::detail
