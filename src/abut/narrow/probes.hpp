// Points, rays and lines against one convex form and its pose.
#pragma once

#include <abut/narrow/convex.hpp>

namespace abut::detail {

template <class Real>
ABUT_INLINE Vec3<Real> to_local(const Pose<Real>& pose, const Vec3<Real>& point) {
  return along(pose.rotation, point - pose.position);
}

template <class Form, class Real>
ABUT_INLINE Real form_signed_distance(const Form& form, const Pose<Real>& pose,
                                      const Vec3<Real>& point) {
  if constexpr (OneOf<Form, Plane>) {
    return dot(to_local(pose, point) - form.point, form.normal);
  } else {
    return point_offset(form, to_local(pose, point)).distance;
  }
}

template <class Form, class Real>
ABUT_INLINE SurfacePoint<Real> form_closest_point(const Form& form, const Pose<Real>& pose,
                                                  const Vec3<Real>& point) {
  const Offset<Real> offset = point_offset(form, to_local(pose, point));
  const Vec3<Real> outward = pose.rotation * offset.normal;
  return {point - outward * offset.distance, abs(offset.distance),
          offset.distance < 0 ? -outward : outward};
}

template <class Form, class Real>
ABUT_INLINE bool form_contains(const Form& form, const Pose<Real>& pose, const Vec3<Real>& point) {
  return convex_intersects(PosedForms<Sphere<Real>, Form>{{point, 0}, {}, form, pose}, Real(0),
                           nullptr);
}

/// The passage of the whole line. One with no direction is inside for every `t`, or for none.
template <class Form, class Real>
ABUT_HOST_DEVICE Passage<Real> form_passage(const Form& form, const Pose<Real>& pose,
                                            const Vec3<Real>& origin, const Vec3<Real>& direction) {
  Passage<Real> line = {origin, direction, 0};
  if (direction == Vec3<Real>{}) {
    if (!form_contains(form, pose, origin)) line.miss();
    return line;
  }
  const Vec3<Real> start = to_local(pose, origin);
  const Vec3<Real> way = along(pose.rotation, direction);
  if constexpr (Linear<Form>) {
    // Only the part around the nearest point can be hit.
    const Vec3<Real> nearest = unbounded_distance(Line<Real>{start, way}, form).point_b;
    line = passage(start, way,
                   part_beside(form, nearest,
                               2 * (sum_norm(start - nearest) + sum_norm(start - form.origin))));
  } else {
    line = passage(start, way, form);
  }
  return {origin,
          direction,
          line.noise,
          line.enter,
          line.exit,
          pose.rotation * line.enter_normal,
          pose.rotation * line.exit_normal};
}

template <class Form, class Real>
ABUT_HOST_DEVICE RayHit<Real> form_raycast(const Form& form, const Pose<Real>& pose,
                                           const Ray<Real>& ray, Real max_t) {
  const Passage<Real> line = form_passage(form, pose, ray.origin, ray.direction);
  if (!line.hit() || line.exit < -line.noise) return {};
  const Vec3<Real> back = -normalized(ray.direction);
  const bool from_inside = line.enter < -line.noise;
  if (from_inside) {
    // A ray that starts on the surface hits it there, even if it runs along it.
    const SurfacePoint<Real> start = form_closest_point(form, pose, ray.origin);
    if (start.distance <= line.noise * norm(ray.direction)) {
      return {true, 0, start.normal * copy_sign(Real(1), dot(start.normal, back))};
    }
  }
  const Real t = max(from_inside ? line.exit : line.enter, 0);
  if (t > max_t || t == kInfinity<Real>) return {};
  return {true, t, normalized(from_inside ? -line.exit_normal : line.enter_normal, back)};
}

}  // namespace abut::detail
