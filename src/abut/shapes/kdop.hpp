#pragma once

#include <abut/shapes/fields.hpp>

namespace abut {

/// The points between `K` planes: a pair of them across each of `K / 2` fixed directions. Those
/// are the axes, then a cube's 4 corners for 14, its 6 edges for 18, and both for 26.
template <int K, class Real = double>
  requires(K == 14 || K == 18 || K == 26)
/// A k-DOP: the bounding volume between `K` planes, a pair of them across each of `K / 2` fixed
/// directions. Those are the axes, then a cube's 4 diagonals for 14, its 6 face diagonals for 18,
/// and both for 26.
struct Kdop {
  /// The number of directions, each of which has two planes.
  static constexpr int kDirections = K / 2;

  /// The least value of `dot(point, direction(k))` in the volume, for each `k`.
  Real min[kDirections] = {};
  /// The greatest value of `dot(point, direction(k))` in the volume, for each `k`.
  Real max[kDirections] = {};

  /// The direction with the index `k`. Its entries are -1, 0 or 1, so it need not have unit length.
  static ABUT_INLINE constexpr Vec3<int> direction(int k) {
    constexpr Vec3<int> kAll[] = {{1, 0, 0},  {0, 1, 0},   {0, 0, 1}, {1, 1, 1},  {1, 1, -1},
                                  {1, -1, 1}, {1, -1, -1}, {1, 1, 0}, {1, -1, 0}, {1, 0, 1},
                                  {1, 0, -1}, {0, 1, 1},   {0, 1, -1}};
    return kAll[K == 18 && k >= 3 ? k + 4 : k];
  }

  /// The product `dot(v, direction(k))`, found with no multiplication.
  static ABUT_INLINE Real height(const Vec3<Real>& v, int k) {
    const Vec3<int> d = direction(k);
    const int first = d.x != 0 ? 0 : d.y != 0 ? 1 : 2;
    Real sum = v[first];
    ABUT_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      if (axis > first && d[axis] != 0) sum = d[axis] > 0 ? sum + v[axis] : sum - v[axis];
    }
    return sum;
  }
};

namespace detail {

template <int K, class A, class B, class Visit>
ABUT_INLINE void zip_fields(Kdop<K, A>& a, const Kdop<K, B>& b, const Visit& visit) {
  ABUT_UNROLL
  for (int k = 0; k < K / 2; ++k) {
    visit(a.min[k], b.min[k]);
    visit(a.max[k], b.max[k]);
  }
}

/// One over the length of a direction, rounded down.
template <int K>
ABUT_INLINE constexpr double kdop_scale(int k) {
  const int ones = squared_norm(Kdop<K>::direction(k));
  return ones == 1 ? 1 : ones == 2 ? 0.707106781186547 : 0.577350269189625;
}

template <int K, class Real>
ABUT_INLINE Aabb<Real> axis_part(const Kdop<K, Real>& dop) {
  return {{dop.min[0], dop.min[1], dop.min[2]}, {dop.max[0], dop.max[1], dop.max[2]}};
}

/// Around a ball.
template <int K, class Real>
ABUT_INLINE Kdop<K, Real> kdop_around(const Vec3<Real>& center, Real radius) {
  Kdop<K, Real> dop;
  ABUT_UNROLL
  for (int k = 0; k < K / 2; ++k) {
    const Real extent = radius * Real(static_cast<ScalarOf<Real>>(1 / kdop_scale<K>(k)));
    dop.min[k] = dop.height(center, k) - extent;
    dop.max[k] = dop.height(center, k) + extent;
  }
  return dop;
}

/// The widest gap across any of the directions, as a length. Negative if there is none.
template <int K, class Real>
ABUT_INLINE Real widest_gap(const Kdop<K, Real>& a, const Kdop<K, Real>& b) {
  Real widest = Real(-kInfinity<Real>);
  ABUT_UNROLL
  for (int k = 0; k < K / 2; ++k) {
    widest = max(widest, max(a.min[k] - b.max[k], b.min[k] - a.max[k]) *
                             Real(static_cast<ScalarOf<Real>>(kdop_scale<K>(k))));
  }
  return widest;
}

}  // namespace detail

/// The smallest k-DOP around two others.
template <int K, class Real>
ABUT_INLINE Kdop<K, Real> merge(const Kdop<K, Real>& a, const Kdop<K, Real>& b) {
  using detail::max;
  using detail::min;
  Kdop<K, Real> both;
  ABUT_UNROLL
  for (int k = 0; k < K / 2; ++k) {
    both.min[k] = min(a.min[k], b.min[k]);
    both.max[k] = max(a.max[k], b.max[k]);
  }
  return both;
}

}  // namespace abut
