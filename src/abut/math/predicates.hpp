// Exact orientation tests. Each tries plain doubles against an error bound (after Shewchuk,
// "Adaptive Precision Floating-Point Arithmetic", 1997), then falls back to an exact sum.
// The signs hold for coordinates from the smallest subnormal up to 1e90.
#pragma once

#include <abut/math/exact_sum.hpp>
#include <abut/math/tolerances.hpp>
#include <abut/math/vec3.hpp>

namespace abut::detail {

using Point3 = Vec3<double>;

/// The vector `head - tail`, not yet rounded.
struct Arrow {
  const Point3& tail;
  const Point3& head;

  ABUT_INLINE Point3 rounded() const { return head - tail; }

  /// What `rounded` lost (Knuth's two-sum).
  ABUT_INLINE Point3 remainder() const {
    const Point3 sum = rounded();
    const Point3 tail_part = head - sum;
    return (head - (sum + tail_part)) + (tail_part - tail);
  }
};

/// Adds `weight` times component `axis` of `u × v`.
template <class Sum>
ABUT_HOST_DEVICE void add_cross(Sum& sum, double weight, const Arrow& u, const Arrow& v, int axis) {
  if (weight == 0) return;
  const int i = (axis + 1) % 3;
  const int j = (axis + 2) % 3;
  const Point3 u_parts[] = {u.rounded(), u.remainder()};
  const Point3 v_parts[] = {v.rounded(), v.remainder()};
  for (const Point3& p : u_parts) {
    for (const Point3& q : v_parts) {
      sum.add_product(weight, p[i], q[j]);
      sum.add_product(-weight, p[j], q[i]);
    }
  }
}

ABUT_OUTLINE inline int exact_cross_sign(const Arrow& u, const Arrow& v, int axis) {
  ExactSum sum;
  add_cross(sum, 1, u, v, axis);
  return sum.sign();
}

template <class Sum>
ABUT_OUTLINE int exact_volume_sign(const Arrow& u, const Arrow& v, const Arrow& w) {
  Sum sum;
  const Point3 w_parts[] = {w.rounded(), w.remainder()};
  for (const Point3& part : w_parts) {
    for (int axis = 0; axis < 3; ++axis) add_cross(sum, part[axis], u, v, axis);
  }
  return sum.sign();
}

/// The sign of component `axis` of `u × v`.
ABUT_INLINE int cross_sign(const Arrow& u, const Arrow& v, int axis) {
  const int i = axis == 2 ? 0 : axis + 1;
  const int j = axis == 0 ? 2 : axis - 1;
  const double left = (u.head[i] - u.tail[i]) * (v.head[j] - v.tail[j]);
  const double right = (u.head[j] - u.tail[j]) * (v.head[i] - v.tail[i]);
  const double bound = kOrient2dError * (abs(left) + abs(right)) + kUnderflowBound;
  if (abs(left - right) > bound) return left > right ? 1 : -1;
  return exact_cross_sign(u, v, axis);
}

/// The sign of `(u × v) · w`.
template <class Sum = ExactSum>
ABUT_INLINE int volume_sign(const Arrow& u, const Arrow& v, const Arrow& w) {
  const double volume = dot(cross(u.rounded(), v.rounded()), w.rounded());
  const Point3 p = abs(u.rounded());
  const Point3 q = abs(v.rounded());
  const Point3 spread = {p.y * q.z + p.z * q.y, p.z * q.x + p.x * q.z, p.x * q.y + p.y * q.x};
  const double bound = kOrient3dError * dot(spread, abs(w.rounded())) + kUnderflowBound;
  if (abs(volume) > bound) return volume > 0 ? 1 : -1;
  return exact_volume_sign<Sum>(u, v, w);
}

/// 1 if `a`, `b`, `c` turn anticlockwise seen from the positive end of `axis`, -1 if clockwise,
/// and 0 if they look collinear from there.
ABUT_HOST_DEVICE inline int orient2d(const Point3& a, const Point3& b, const Point3& c, int axis) {
  return cross_sign({a, b}, {a, c}, axis);
}

/// 1 if `d` is on the side from which `a`, `b`, `c` turn anticlockwise, -1 if it is on the other,
/// and 0 if the four are coplanar.
ABUT_HOST_DEVICE inline int orient3d(const Point3& a, const Point3& b, const Point3& c,
                                     const Point3& d) {
  return volume_sign({a, b}, {a, c}, {a, d});
}

}  // namespace abut::detail
