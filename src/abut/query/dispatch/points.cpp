// Points, and the spans of lines, against any one shape.
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

void require_point(const ShapeRef& shape, const Vec3<double>& point) {
  require_rigid(shape.pose, "the pose");
  require_coordinates(point, "the point");
}

/// Calls `on_proxy` for a convex shape, and `on_composite` for any other.
template <class OnProxy, class OnComposite>
auto visit_shape(const ShapeRef& shape, const OnProxy& on_proxy, const OnComposite& on_composite) {
  return shape.visit([&](const HeldConvex auto& held) { return visit_proxy(held, on_proxy); },
                     on_composite);
}

}  // namespace

SurfacePoint<double> shape_closest_point(const ShapeRef& shape, const Vec3<double>& point) {
  return visit_shape(
      shape, [&](const auto& proxy) { return proxy_closest_point(proxy, shape.pose, point); },
      [&](const Composite& composite) { return composite.closest_point(shape.pose, point); });
}

double shape_signed_distance(const ShapeRef& shape, const Vec3<double>& point) {
  return visit_shape(
      shape, [&](const auto& proxy) { return proxy_signed_distance(proxy, shape.pose, point); },
      [&](const Composite& composite) { return composite.signed_distance(shape.pose, point); });
}

bool shape_contains(const ShapeRef& shape, const Vec3<double>& point) {
  return shape.visit(
      [&](const HeldConvex auto& /*convex*/) {
        return table_intersects({AnyProxy<double>(Sphere<double>{point}), {}}, shape, 0, nullptr);
      },
      [&](const Composite& composite) { return composite.contains(shape.pose, point); });
}

SurfacePoint<double> any_closest_point(const ShapeRef& shape, const Vec3<double>& point) {
  require_point(shape, point);
  return shape_closest_point(shape, point);
}

double any_signed_distance(const ShapeRef& shape, const Vec3<double>& point) {
  require_point(shape, point);
  return shape_signed_distance(shape, point);
}

bool any_contains(const ShapeRef& shape, const Vec3<double>& point) {
  require_point(shape, point);
  return shape_contains(shape, point);
}

Span<double> any_span_inside(const Stretch<double>& stretch, const ShapeRef& shape) {
  require_point(shape, stretch.origin);
  return visit_shape(
      shape, [&](const auto& proxy) { return span_in(stretch, proxy, shape.pose); },
      [](const Composite& /*composite*/) -> Span<double> {
        throw Error("span_inside takes a convex shape");
      });
}

}  // namespace abut::detail
