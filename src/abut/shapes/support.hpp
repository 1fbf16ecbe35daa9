// `support(shape, direction)`: a point of a bounded convex shape that is farthest along a
// direction of any length.
#pragma once

#include <abut/shapes/box.hpp>
#include <abut/shapes/convex_hull.hpp>
#include <abut/shapes/placed.hpp>
#include <abut/shapes/planar.hpp>
#include <abut/shapes/round.hpp>
#include <abut/shapes/support_check.hpp>
#include <abut/shapes/tetrahedron.hpp>

#include <concepts>

namespace abut {
namespace detail {

template <class Real>
ABUT_INLINE Vec3<Real> farther(const Vec3<Real>& p, const Vec3<Real>& q,
                               const Vec3<Real>& direction) {
  // Weights of 0 and 1 pick one exactly, without a branch that could not be predicted.
  const Real weight = Real(0.5) + copy_sign(Real(0.5), dot(p - q, direction));
  return p * weight + q * (1 - weight);
}

/// The point of a circle about z that is farthest along `direction`.
template <class Real>
ABUT_INLINE Vec3<Real> on_rim(Real radius, Real z, const Vec3<Real>& direction) {
  const Vec3<Real> outward = normalized(Vec3<Real>{direction.x, direction.y, 0}, {1, 0, 0});
  return {outward.x * radius, outward.y * radius, z};
}

}  // namespace detail

/// The support function: a point of a bounded convex shape that is farthest along `direction`,
/// which may have any length. Every bounded primitive has an overload.
template <class Real>
ABUT_INLINE Vec3<Real> support(const Point<Real>& point, const Vec3<Real>& /*direction*/) {
  return point.position;
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Segment<Real>& segment, const Vec3<Real>& direction) {
  return detail::farther(segment.start, segment.end, direction);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Triangle<Real>& t, const Vec3<Real>& direction) {
  return detail::farther(detail::farther(t.a, t.b, direction), t.c, direction);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Tetrahedron<Real>& t, const Vec3<Real>& direction) {
  using detail::farther;
  return farther(farther(t.a, t.b, direction), farther(t.c, t.d, direction), direction);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Sphere<Real>& sphere, const Vec3<Real>& direction) {
  return sphere.center + normalized(direction) * sphere.radius;
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Capsule<Real>& capsule, const Vec3<Real>& direction) {
  return detail::farther(capsule.start, capsule.end, direction) +
         normalized(direction) * capsule.radius;
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Aabb<Real>& box, const Vec3<Real>& direction) {
  return {direction.x < 0 ? box.min.x : box.max.x, direction.y < 0 ? box.min.y : box.max.y,
          direction.z < 0 ? box.min.z : box.max.z};
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Box<Real>& box, const Vec3<Real>& direction) {
  return box.center +
         box.axes * detail::copy_sign(box.half_extents, detail::along(box.axes, direction));
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Rectangle<Real>& r, const Vec3<Real>& direction) {
  return support(Box<Real>{r.center, {r.half_extents[0], r.half_extents[1], 0}, r.axes}, direction);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Cylinder<Real>& cylinder, const Vec3<Real>& direction) {
  const Vec3<Real> local = detail::along(cylinder.axes, direction);
  const Real z = detail::copy_sign(cylinder.half_height, local.z);
  return cylinder.center + cylinder.axes * detail::on_rim(cylinder.radius, z, local);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Disk<Real>& disk, const Vec3<Real>& direction) {
  return support(Cylinder<Real>{disk.center, disk.radius, 0, disk.axes}, direction);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Cone<Real>& cone, const Vec3<Real>& direction) {
  const Vec3<Real> local = detail::along(cone.axes, direction);
  const Vec3<Real> rim = detail::on_rim(cone.radius, -cone.half_height, local);
  return cone.center + cone.axes * detail::farther({0, 0, cone.half_height}, rim, local);
}

template <class Real>
ABUT_INLINE Vec3<Real> support(const Ellipsoid<Real>& e, const Vec3<Real>& direction) {
  using detail::times;
  const Vec3<Real> on_sphere = normalized(times(e.radii, detail::along(e.axes, direction)), {});
  return e.center + e.axes * times(e.radii, on_sphere);
}

namespace detail {

template <class S, class Real>
concept SupportsIn = requires(const S& shape, const Vec3<Real>& direction) {
  { support(shape, direction) } -> std::same_as<Vec3<Real>>;
};

/// The precision in which a convex shape works.
template <class S>
using SupportReal = std::conditional_t<SupportsIn<S, double>, double, float>;

}  // namespace detail

/// A bounded convex shape, which is any type with a support function. To make your own type one,
/// declare this beside it, or the same in `float`:
/// `abut::Vec3<double> support(const YourShape&, const abut::Vec3<double>& direction)`.
template <class S>
concept Convex = detail::SupportsIn<S, double> || detail::SupportsIn<S, float>;

namespace detail {

template <class S, template <class> class Shape>
inline constexpr bool kIsShape = false;
template <template <class> class Shape, class Real>
inline constexpr bool kIsShape<Shape<Real>, Shape> = true;

/// Whether `S` is one of the templates `Shapes`, of plain numbers or of lanes.
template <class S, template <class> class... Shapes>
concept OneOf = (kIsShape<S, Shapes> || ...);

template <class S>
concept BuiltInSupport = OneOf<S, Point, Segment, Triangle, Tetrahedron, Sphere, Capsule, Aabb, Box,
                               Rectangle, Cylinder, Disk, Cone, Ellipsoid>;

/// `support` in any precision.
ABUT_CALLS_HOST
template <Convex S, class Real>
ABUT_INLINE Vec3<Real> support_in(const S& shape, const Vec3<Real>& direction) {
#ifdef __CUDA_ARCH__
  if constexpr (!BuiltInSupport<S>) require_device_support<S, SupportReal<S>>();
#endif
  if constexpr (std::is_same_v<SupportReal<S>, Real>) {
    return support(shape, direction);
  } else {
    return cast<Real>(support(shape, cast<SupportReal<S>>(normalized(direction))));
  }
}

}  // namespace detail

/// The point of a placed convex shape that is farthest along `direction`, both in the world's
/// frame.
template <Convex S, class Real>
ABUT_INLINE Vec3<Real> support(const Placed<S, Real>& placed, const Vec3<Real>& direction) {
  return placed.pose *
         detail::support_in(placed.shape, detail::along(placed.pose.rotation, direction));
}

namespace detail {

template <Convex S>
ABUT_HOST_DEVICE auto support_bounds(const S& shape) {
  const Mat3<SupportReal<S>> axes;
  Aabb<SupportReal<S>> box;
  ABUT_UNROLL
  for (int k = 0; k < 3; ++k) {
    box.min[k] = support_in(shape, -axes[k])[k];
    box.max[k] = support_in(shape, axes[k])[k];
  }
  return box;
}

}  // namespace detail

#ifndef __CUDA_ARCH__
/// The smallest axis-aligned box around a bounded convex shape.
template <Convex S>
ABUT_INLINE auto bounds(const S& shape) {
  return detail::support_bounds(shape);
}
#else
/// The smallest axis-aligned box around a bounded convex shape, in device code.
template <Convex S>
ABUT_INLINE auto bounds(const S& shape, detail::SupportCheck<S> /*check*/ = {}) {
  return detail::support_bounds(shape);
}

/// An overload of `bounds` for pointers to the function. Every call prefers the one with a check.
template <Convex S>
  requires std::is_const_v<S>
ABUT_INLINE auto bounds(S& shape) {
  return detail::support_bounds(shape);
}
#endif

}  // namespace abut
