// Cylinders, cones and ellipsoids as one kind of proxy: a segment whose ends carry an ellipsoid,
// which is a disk for the first two. Its support function is the greater of two smooth pieces.
#pragma once

#include <abut/narrow/gjk/support_f32.hpp>

namespace abut::detail {

struct RoundCore {
  Vec3<double> center;
  /// Corner 0 is this far before the centre, and corner 1 as far beyond it.
  Vec3<double> half;
  /// The ellipsoid is the image of the unit ball under this.
  Mat3<double> arms;
  /// The share of the ellipsoid that corner 1 carries: none for a cone's apex.
  double tip_share = 1;
  double longest_arm = 0;
  double size = 0;
  /// The unit axis of a disk, and otherwise zero.
  Vec3<double> disk_axis = {};

  double share_at(int corner) const { return corner == 0 ? 1 : tip_share; }
};

template <>
struct RealOfShape<RoundCore> {
  using Type = double;
};

template <OneOf<Cylinder, Cone> Proxy>
ABUT_INLINE RoundCore round_core(const Proxy& proxy) {
  const auto& [x, y, z] = proxy.axes;
  return {proxy.center,
          z * proxy.half_height,
          {x * proxy.radius, y * proxy.radius, {}},
          OneOf<Proxy, Cone> ? 0 : 1,
          proxy.radius,
          bounding_radius(proxy),
          z};
}

ABUT_INLINE RoundCore round_core(const Ellipsoid<double>& proxy) {
  const auto& [x, y, z] = proxy.axes;
  const Vec3<double>& radii = proxy.radii;
  return {
      proxy.center,          {}, {x * radii.x, y * radii.y, z * radii.z}, 1, max_component(radii),
      bounding_radius(proxy)};
}

// What `ConvexPair` and `MinkowskiF32` ask of a proxy.

ABUT_INLINE RoundCore transformed(const RoundCore& core, const Pose<double>& pose) {
  const Mat3<double>& turn = pose.rotation;
  return {pose * core.center, turn * core.half, turn * core.arms,     core.tip_share,
          core.longest_arm,   core.size,        turn * core.disk_axis};
}
ABUT_INLINE Vec3<double> anchor(const RoundCore& core) { return core.center; }
ABUT_INLINE double bounding_radius(const RoundCore& core) { return core.size; }

template <>
class SupportMapF32<RoundCore> {
 public:
  ABUT_INLINE SupportMapF32(const RoundCore& core, const Vec3<double>& /*anchor*/, double scale)
      : tip_share_(static_cast<float>(core.tip_share)) {
    const auto scaled = [&](const Vec3<double>& v) ABUT_LAMBDA { return cast<float>(v * scale); };
    arms_ = {scaled(core.arms.x), scaled(core.arms.y), scaled(core.arms.z)};
    half_ = scaled(core.half);
  }

  ABUT_INLINE CornerF32 support(const Vec3<float>& direction) const {
    const Vec3<float> reaches = along(arms_, direction);
    const float bulge = sqrt(squared_norm(reaches) + kTiny<float>);
    const float rise = dot(half_, direction);
    const float at_base = bulge - rise;
    const float at_tip = bulge * tip_share_ + rise;
    const float side = copy_sign(1.F, at_tip - at_base);
    const float share = 1 + (tip_share_ - 1) * (0.5F + 0.5F * side);
    return {half_ * side + arms_ * reaches * (share * (1 / bulge)), max(at_base, at_tip),
            int{side > 0}};
  }

 private:
  Mat3<float> arms_;
  Vec3<float> half_;
  float tip_share_;
};

}  // namespace abut::detail
