// The supporting face of each primitive along the unit direction `toward`. It may be degenerate.
#pragma once

#include <abut/narrow/manifold/supporting_face.hpp>

namespace abut::detail {

template <class Real, class Out>
ABUT_INLINE void primitive_face(const Sphere<Real>& sphere, const Vec3<Real>& toward, Out& out) {
  out.add(sphere.center + toward * sphere.radius, 0);
}

template <class Real, class Out>
ABUT_INLINE void primitive_face(const Capsule<Real>& capsule, const Vec3<Real>& toward, Out& out) {
  const Vec3<Real> axis = capsule.end - capsule.start;
  const Vec3<Real> across = toward - axis * (dot(toward, axis) * reciprocal(dot(axis, axis)));
  if (squared_norm(across) < Real(kCapsuleEndOn)) {
    out.add(support(capsule, toward), dot(axis, toward) > 0 ? 1 : 0);
    return;
  }
  const Vec3<Real> lift = across * (capsule.radius / norm(across));
  out.add_edge(capsule.start + lift, 0, capsule.end + lift, 1);
}

template <class Real, class Out>
ABUT_INLINE void primitive_face(const Box<Real>& box, const Vec3<Real>& toward, Out& out) {
  // The face is picked by indexing arrays, since a branch on it could not be predicted.
  const Vec3<Real> local = along(box.axes, toward);
  const Vec3<Real> size = abs(local);
  const int k =
      int{both(size.y > size.x, size.y >= size.z)} + 2 * int{size.z > max(size.x, size.y)};
  const Vec3<Real> axes[] = {box.axes.x, box.axes.y, box.axes.z};
  const Real halves[] = {box.half_extents.x, box.half_extents.y, box.half_extents.z};
  const Real leans[] = {local.x, local.y, local.z};
  const int back = int{leans[k] < 0};
  // The face spans axes i and j, in the order that makes it anticlockwise from outside.
  const int ahead = k + 1 + back;
  const int i = ahead < 3 ? ahead : ahead - 3;
  const int j = 3 - k - i;
  out.normal = axes[k] * copy_sign(Real(1), leans[k]);
  out.face_id = 2 * k + back;

  const Vec3<Real> middle = box.center + out.normal * halves[k];
  const Vec3<Real> u = axes[i] * halves[i];
  const Vec3<Real> v = axes[j] * halves[j];
  const int id = (1 - back) << k;  // a bit for each axis on whose positive side a corner is
  out.add(middle - u - v, id);
  out.add(middle + u - v, id | 1 << i);
  out.add(middle + u + v, id | 1 << i | 1 << j);
  out.add(middle - u + v, id | 1 << j);
}

/// Takes the edge between the two highest corners, and of its faces the one that best faces
/// `toward`.
template <Simplicial Shape, class Real, class Out>
ABUT_INLINE void primitive_face(const Shape& shape, const Vec3<Real>& toward, Out& out) {
  constexpr int kCorners = OneOf<Shape, Triangle> ? 3 : 4;
  Vec3<Real> corners[kCorners];
  Real heights[kCorners];
  ABUT_UNROLL
  for (int i = 0; i < kCorners; ++i) {
    corners[i] = shape[i];
    heights[i] = dot(shape[i], toward);
  }
  int order[kCorners] = {};  // highest first
  ABUT_UNROLL
  for (int i = 0; i < kCorners; ++i) {
    int rank = 0;
    ABUT_UNROLL
    for (int j = 0; j < kCorners; ++j)
      rank += j < i ? int{heights[j] >= heights[i]} : int{heights[j] > heights[i]};
    order[rank] = i;
  }
  const Vec3<Real> top = corners[order[0]];
  const Vec3<Real> ridge = corners[order[1]] - top;

  int third = order[2];
  Vec3<Real> normal = cross(ridge, corners[third] - top);
  if constexpr (kCorners == 4) {
    const Vec3<Real> other = cross(ridge, corners[order[3]] - top);
    const bool better = square(dot(other, toward)) * dot(normal, normal) >
                        square(dot(normal, toward)) * dot(other, other);
    normal = select(better, other, normal);
    third = order[2 + int{better}];
  }
  const Real facing = dot(normal, toward);
  // Heights tie whenever an edge or a face touches, so the polygon starts at its lowest id.
  const int others[] = {order[1], third, order[1]};
  const int second = others[int{facing <= 0}];
  const int last = others[int{facing <= 0} + 1];
  const int ring[] = {order[0], second, last, order[0], second};
  const int start = int{second < min(order[0], last)} + 2 * int{last < min(order[0], second)};
  ABUT_UNROLL
  for (int k = 0; k < 3; ++k) out.add(corners[ring[start + k]], ring[start + k]);
  out.normal = normal * copy_sign(reciprocal(norm(normal)), facing);
  out.face_id = order[0] + order[1] + third;
}

/// A polygon of 16 corners in the rim at height `z`, facing `up` (1 or -1) along the z of `axes`.
template <class Round, class Real, class Out>
ABUT_HOST_DEVICE void add_cap(const Round& shape, Real z, Real up, Out& out) {
  constexpr int kCorners = 16;
  constexpr Real kCosine = Real(0.92387953251128674);
  constexpr Real kSine = Real(0.38268343236508977);
  if (!Out::fits(kCorners)) return;
  out.normal = shape.axes.z * up;
  out.face_id = up > 0 ? 1 : 0;
  Vec3<Real> corner = {shape.radius, 0, z};
  for (int k = 0; k < kCorners; ++k) {
    out.add(shape.center + shape.axes * corner, 2 + k + (up > 0 ? kCorners : 0));
    corner = {corner.x * kCosine - corner.y * kSine * up,
              corner.y * kCosine + corner.x * kSine * up, z};
  }
}

template <class Real, class Out>
ABUT_HOST_DEVICE void primitive_face(const Cylinder<Real>& cylinder, const Vec3<Real>& toward,
                                     Out& out) {
  const Vec3<Real> local = along(cylinder.axes, toward);
  if (square(local.z) > Real(0.5)) {
    const Real up = copy_sign(Real(1), local.z);
    add_cap(cylinder, cylinder.half_height * up, up, out);
    return;
  }
  const Vec3<Real> middle =
      cylinder.center + cylinder.axes * on_rim(cylinder.radius, Real(0), local);
  const Vec3<Real> rise = cylinder.axes.z * cylinder.half_height;
  out.add_edge(middle - rise, 0, middle + rise, 1);
}

template <class Real, class Out>
ABUT_HOST_DEVICE void primitive_face(const Cone<Real>& cone, const Vec3<Real>& toward, Out& out) {
  const Vec3<Real> local = along(cone.axes, toward);
  const Vec3<Real> side_normal = normalized(on_rim(2 * cone.half_height, cone.radius, local));
  if (-local.z > max(dot(local, side_normal), Real(kEdgeOn))) {
    add_cap(cone, -cone.half_height, Real(-1), out);
  } else if (cone.half_height <= kTouching<Real> * cone.radius && local.z > Real(kEdgeOn)) {
    // A cone with no height is a disk, so its side is a second cap.
    add_cap(cone, Real(0), Real(1), out);
  } else {
    out.add_edge(cone.center + cone.axes * on_rim(cone.radius, -cone.half_height, local), 0,
                 cone.center + cone.axes.z * cone.half_height, 1);
  }
}

template <class Real, class Out>
ABUT_INLINE void primitive_face(const Ellipsoid<Real>& ellipsoid, const Vec3<Real>& toward,
                                Out& out) {
  out.add(support(ellipsoid, toward), 0);
}

}  // namespace abut::detail
