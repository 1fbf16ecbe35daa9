// Length, area, volume and centroid. The area of a solid is that of its surface.
#pragma once

#include <abut/shapes/support.hpp>

namespace abut {

/// The distance between a segment's ends.
template <class Real>
ABUT_INLINE Real length(const Segment<Real>& segment) {
  return norm(segment.end - segment.start);
}

/// The area of a flat primitive, counting one side, or of the surface of a solid one.
template <class Real>
ABUT_INLINE Real area(const Triangle<Real>& t) {
  return norm(detail::area_normal(t)) / 2;
}

template <class Real>
ABUT_INLINE Real area(const Rectangle<Real>& rectangle) {
  return 4 * rectangle.half_extents[0] * rectangle.half_extents[1];
}

template <class Real>
ABUT_INLINE Real area(const Disk<Real>& disk) {
  return detail::kPi<Real> * disk.radius * disk.radius;
}

/// The area of a sphere's surface.
template <class Real>
ABUT_INLINE Real area(const Sphere<Real>& sphere) {
  return 4 * detail::kPi<Real> * sphere.radius * sphere.radius;
}

template <class Real>
ABUT_INLINE Real area(const Capsule<Real>& c) {
  return 2 * detail::kPi<Real> * c.radius * (2 * c.radius + norm(c.end - c.start));
}

template <class Real>
ABUT_INLINE Real area(const Tetrahedron<Real>& t) {
  Real sum = 0;
  for (int corner = 0; corner < 4; ++corner) sum += area(detail::face_opposite(t, corner));
  return sum;
}

template <class Real>
ABUT_INLINE Real area(const Aabb<Real>& box) {
  return 2 * detail::half_area(box.max - box.min);
}

template <class Real>
ABUT_INLINE Real area(const Box<Real>& box) {
  return 8 * detail::half_area(box.half_extents);
}

/// The surface area of a cylinder, with both caps.
template <class Real>
ABUT_INLINE Real area(const Cylinder<Real>& c) {
  return 2 * detail::kPi<Real> * c.radius * (c.radius + 2 * c.half_height);
}

/// The surface area of a cone, with its base.
template <class Real>
ABUT_INLINE Real area(const Cone<Real>& c) {
  return detail::kPi<Real> * c.radius *
         (c.radius + norm(Vec3<Real>{c.radius, 0, 2 * c.half_height}));
}

/// The surface area of an ellipsoid, by numerical integration.
///
/// The area is 4π times Carlson's integral R_G of the squared products of the radii, which is
/// `∫ t (Σ x / (t + x)) / √Π(t + x) dt / 4`. Over the logarithm of `t`, the trapezoid rule
/// converges exponentially.
template <class Real>
ABUT_HOST_DEVICE Real area(const Ellipsoid<Real>& ellipsoid) {
  constexpr double kStep = 0.4;
  const Vec3<double> r = cast<double>(ellipsoid.radii);
  const Vec3<double> products = {r.x * r.y, r.y * r.z, r.z * r.x};
  const double largest = detail::max_component(products);
  if (largest == 0) return 0;
  const Vec3<double> x = detail::times(products / largest, products / largest);
  double sum = 0;
  for (int k = -100; k <= 200; ++k) {
    const double t = std::exp(k * kStep);
    const Vec3<double> s = x + detail::uniform(t);
    sum += t * t * (x.x / s.x + x.y / s.y + x.z / s.z) / detail::sqrt(s.x * s.y * s.z);
  }
  return static_cast<Real>(detail::kPi<double> * largest * sum * kStep);
}

/// The volume that a solid primitive encloses.
template <class Real>
ABUT_INLINE Real volume(const Sphere<Real>& sphere) {
  return area(sphere) * sphere.radius / 3;
}

template <class Real>
ABUT_INLINE Real volume(const Capsule<Real>& c) {
  return detail::kPi<Real> * c.radius * c.radius * (4 * c.radius / 3 + norm(c.end - c.start));
}

/// The volume of a tetrahedron, which is never negative, whatever the order of its corners.
template <class Real>
ABUT_INLINE Real volume(const Tetrahedron<Real>& t) {
  return detail::abs(signed_volume(t));
}

template <class Real>
ABUT_INLINE Real volume(const Aabb<Real>& box) {
  return side(box, 0) * side(box, 1) * side(box, 2);
}

template <class Real>
ABUT_INLINE Real volume(const Box<Real>& box) {
  return 8 * box.half_extents.x * box.half_extents.y * box.half_extents.z;
}

template <class Real>
ABUT_INLINE Real volume(const Cylinder<Real>& c) {
  return 2 * detail::kPi<Real> * c.radius * c.radius * c.half_height;
}

template <class Real>
ABUT_INLINE Real volume(const Cone<Real>& c) {
  return 2 * detail::kPi<Real> * c.radius * c.radius * c.half_height / 3;
}

template <class Real>
ABUT_INLINE Real volume(const Ellipsoid<Real>& e) {
  return 4 * detail::kPi<Real> * e.radii.x * e.radii.y * e.radii.z / 3;
}

/// The centre of mass of a bounded primitive of even density.
template <class Real>
ABUT_INLINE Vec3<Real> centroid(const Point<Real>& point) {
  return point.position;
}

template <class Real>
ABUT_INLINE Vec3<Real> centroid(const Segment<Real>& segment) {
  return (segment.start + segment.end) * Real(0.5);
}

template <class Real>
ABUT_INLINE Vec3<Real> centroid(const Capsule<Real>& capsule) {
  return (capsule.start + capsule.end) * Real(0.5);
}

template <class Real>
ABUT_INLINE Vec3<Real> centroid(const Triangle<Real>& t) {
  return (t.a + t.b + t.c) * (Real(1) / 3);
}

/// The centre of mass of a cone, which is a quarter of its height above the base, and not its
/// `center`.
template <class Real>
ABUT_INLINE Vec3<Real> centroid(const Cone<Real>& cone) {
  return cone.center - cone.axes.z * (cone.half_height / 2);
}

template <detail::OneOf<Rectangle, Disk, Sphere, Box, Cylinder, Ellipsoid> S>
ABUT_INLINE auto centroid(const S& shape) {
  return shape.center;
}

/// The axis-aligned box around a ray, which is infinite wherever the ray has no end.
template <class Real>
ABUT_HOST_DEVICE Aabb<Real> bounds(const Ray<Real>& ray) {
  Aabb<Real> box = {ray.origin, ray.origin};
  for (int k = 0; k < 3; ++k) {
    if (ray.direction[k] < 0) box.min[k] = -detail::kInfinity<Real>;
    if (ray.direction[k] > 0) box.max[k] = detail::kInfinity<Real>;
  }
  return box;
}

/// The axis-aligned box around a line, which is infinite along each axis that the line moves along.
template <class Real>
ABUT_HOST_DEVICE Aabb<Real> bounds(const Line<Real>& line) {
  return merge(bounds(Ray<Real>{line.origin, line.direction}),
               bounds(Ray<Real>{line.origin, -line.direction}));
}

/// The axis-aligned box around a half-space. It has one finite side if the normal lies along an
/// axis, and otherwise none.
template <class Real>
ABUT_HOST_DEVICE Aabb<Real> bounds(const HalfSpace<Real>& solid) {
  Aabb<Real> box = {Aabb<Real>::empty().max, Aabb<Real>::empty().min};
  for (int k = 0; k < 3; ++k) {
    if (solid.normal[(k + 1) % 3] != 0 || solid.normal[(k + 2) % 3] != 0) continue;
    (solid.normal[k] > 0 ? box.max : box.min)[k] = solid.point[k];
  }
  return box;
}

/// The axis-aligned box around a plane. It is flat if the normal lies along an axis, and otherwise
/// all of space.
template <class Real>
ABUT_HOST_DEVICE Aabb<Real> bounds(const Plane<Real>& plane) {
  return intersection(bounds(HalfSpace<Real>{plane.point, plane.normal}),
                      bounds(HalfSpace<Real>{plane.point, -plane.normal}));
}

}  // namespace abut
