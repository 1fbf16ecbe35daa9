#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/robot/cover/collider.hpp>

namespace abut::detail {

Collider::Collider(const ShapeRef& placed, double reach)
    : shape(&placed.shape), shape_pose(placed.pose) {
  const auto [box, radius] = box_around(placed, {}, reach);
  core = {box.half_extents, 0, radius};
  pose = {box.center, box.axes};
  const auto fit_convex = [&]<class Proxy>(const Proxy& proxy) {
    is_curved = Curved<Proxy>;
    if constexpr (OneOf<Proxy, Cylinder>) core = {{0, 0, proxy.half_height}, proxy.radius};
    if constexpr (OneOf<Proxy, Sphere, Capsule, Box, Cylinder> || Flat<Proxy>) return Fit::kCore;
    return Linear<Proxy> ? Fit::kLoose : Fit::kConvex;
  };
  fit = placed.visit([&](const HeldConvex auto& held) { return visit_proxy(held, fit_convex); },
                     [](const Composite& /*composite*/) { return Fit::kLoose; });
  if (fit != Fit::kConvex && max_component(core.half_extents) > reach) crop(reach);
  core_f32 = in_float(core);
  pose_f32 = cast<float>(pose);
  size = static_cast<float>(core.size());
}

/// Rounding in the filters grows with a shape's size, so a vast floor would blunt them.
void Collider::crop(double reach) {
  const Vec3<double> origin = -along(pose.rotation, pose.position);
  const auto nearest = [&](double side) {
    const Vec3<double> wanted = origin + uniform(side * reach * kProxyBoxGrowth);
    return min(max(wanted, -core.half_extents), core.half_extents);
  };
  const Aabb<double> kept = {nearest(-1), nearest(1)};
  pose.position = pose * centroid(kept);
  core.half_extents = half_extents(kept);
}

Vec3<double> Collider::convex_support(const Vec3<double>& direction) const {
  const Vec3<double> own = along(shape_pose.rotation, pose.rotation * direction);
  const Vec3<double> point = core_support<Lanes>(ShapeRef{*shape, {}}.proxy(), normalized(own));
  return inverse(pose.rotation) * (shape_pose * point - pose.position);
}

}  // namespace abut::detail
