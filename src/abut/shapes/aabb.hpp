#pragma once

#include <abut/math/vec3.hpp>

namespace abut {

/// A solid axis-aligned box, between its least and its greatest corner.
template <class Real>
struct Aabb {
  Vec3<Real> min = {};
  Vec3<Real> max = {};

  /// The box around nothing: merging it with another gives the other. It is not `is_valid`.
  static ABUT_INLINE constexpr Aabb empty() {
    const Vec3<Real> beyond = detail::uniform<Real>(detail::kInfinity<Real>);
    return {beyond, -beyond};
  }
};

/// The smallest axis-aligned box around two others.
template <class Real>
ABUT_INLINE constexpr Aabb<Real> merge(const Aabb<Real>& a, const Aabb<Real>& b) {
  return {detail::min(a.min, b.min), detail::max(a.max, b.max)};
}

/// The smallest axis-aligned box around a box and a point.
template <class Real>
ABUT_INLINE constexpr Aabb<Real> merge(const Aabb<Real>& box, const Vec3<Real>& point) {
  return merge(box, Aabb<Real>{point, point});
}

/// The box that two axis-aligned boxes have in common. If they do not meet, it is not `is_valid`.
template <class Real>
ABUT_INLINE constexpr Aabb<Real> intersection(const Aabb<Real>& a, const Aabb<Real>& b) {
  return {detail::max(a.min, b.min), detail::min(a.max, b.max)};
}

/// The full length of a box along `axis`, which is 0, 1 or 2.
template <class Real>
ABUT_INLINE constexpr Real side(const Aabb<Real>& box, int axis) {
  return box.max[axis] - box.min[axis];
}

/// The point midway between a box's corners.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> centroid(const Aabb<Real>& box) {
  return (box.min + box.max) * Real(0.5F);
}

namespace detail {

template <class Real>
ABUT_INLINE constexpr bool is_empty(const Aabb<Real>& box) {
  return box.min.x > box.max.x;
}

template <class Real>
ABUT_INLINE bool is_bounded(const Aabb<Real>& box) {
  return is_finite(box.min) && is_finite(box.max);
}

/// Whether two boxes touch or overlap. They may be infinite.
template <class Real>
ABUT_INLINE auto boxes_meet(const Aabb<Real>& a, const Aabb<Real>& b) {
  return both(both(a.min.x <= b.max.x, a.min.y <= b.max.y, a.min.z <= b.max.z),
              both(b.min.x <= a.max.x, b.min.y <= a.max.y, b.min.z <= a.max.z));
}

template <class Real>
ABUT_INLINE constexpr Vec3<Real> half_extents(const Aabb<Real>& box) {
  return (box.max - box.min) * Real(0.5F);
}

template <class Real>
ABUT_INLINE constexpr Aabb<Real> grown(const Aabb<Real>& box, Like<Real> margin) {
  return {box.min - uniform(margin), box.max + uniform(margin)};
}

template <class Real>
ABUT_INLINE constexpr Aabb<Real> shifted(const Aabb<Real>& box, const Vec3<Real>& offset) {
  return {box.min + offset, box.max + offset};
}

/// How far apart two boxes are along each axis; negative where their spans overlap.
template <class Real>
ABUT_INLINE constexpr Vec3<Real> axis_gaps(const Aabb<Real>& a, const Aabb<Real>& b) {
  return max(a.min - b.max, b.min - a.max);
}

/// Half the surface area of a box with these sides.
template <class Real>
ABUT_INLINE constexpr Real half_area(const Vec3<Real>& sides) {
  return sides.x * (sides.y + sides.z) + sides.y * sides.z;
}

}  // namespace detail
}  // namespace abut
