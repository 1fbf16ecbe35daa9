#pragma once

#include <abut/shapes/support.hpp>

namespace abut {

/// The convex shape that holds every sum of a point of `a` and a point of `b`. Make one with
/// `minkowski_sum`.
template <class A, class B>
struct MinkowskiSum {
  A a;
  B b;
};

/// The Minkowski sum of two bounded convex shapes, which holds copies of them. Adding a sphere
/// rounds the other's edges.
template <Convex A, Convex B>
MinkowskiSum<A, B> minkowski_sum(const A& a, const B& b) {
  return {a, b};
}

/// The Minkowski sum of two trivially copyable shapes, which device code can make too.
template <Convex A, Convex B>
  requires detail::PlainData<A> && detail::PlainData<B>
ABUT_INLINE MinkowskiSum<A, B> minkowski_sum(const A& a, const B& b) {
  return {a, b};
}

namespace detail {

template <class A, class B>
using SumReal = std::common_type_t<SupportReal<A>, SupportReal<B>>;

/// Sees a convex shape as a core and a radius around it, which spares its queries a curved surface.
template <class S>
struct Rounded {
  static ABUT_INLINE double radius(const S& /*shape*/) { return 0; }
  template <class Real>
  static ABUT_INLINE Vec3<Real> core(const S& shape, const Vec3<Real>& direction) {
    return support_in(shape, direction);
  }
};

template <class Own>
struct Rounded<Sphere<Own>> {
  static ABUT_INLINE double radius(const Sphere<Own>& sphere) { return sphere.radius; }
  template <class Real>
  static ABUT_INLINE Vec3<Real> core(const Sphere<Own>& sphere, const Vec3<Real>& /*direction*/) {
    return cast<Real>(sphere.center);
  }
};

template <class Own>
struct Rounded<Capsule<Own>> {
  static ABUT_INLINE double radius(const Capsule<Own>& capsule) { return capsule.radius; }
  template <class Real>
  static ABUT_INLINE Vec3<Real> core(const Capsule<Own>& capsule, const Vec3<Real>& direction) {
    return farther(cast<Real>(capsule.start), cast<Real>(capsule.end), direction);
  }
};

template <class S, class Own>
struct Rounded<Placed<S, Own>> {
  static ABUT_INLINE double radius(const Placed<S, Own>& placed) {
    return Rounded<S>::radius(placed.shape);
  }
  template <class Real>
  static ABUT_INLINE Vec3<Real> core(const Placed<S, Own>& placed, const Vec3<Real>& direction) {
    const Pose<Real> pose = cast<Real>(placed.pose);
    return pose * Rounded<S>::core(placed.shape, along(pose.rotation, direction));
  }
};

template <class A, class B>
struct Rounded<MinkowskiSum<A, B>> {
  static ABUT_INLINE double radius(const MinkowskiSum<A, B>& sum) {
    return Rounded<A>::radius(sum.a) + Rounded<B>::radius(sum.b);
  }
  template <class Real>
  static ABUT_INLINE Vec3<Real> core(const MinkowskiSum<A, B>& sum, const Vec3<Real>& direction) {
    return Rounded<A>::core(sum.a, direction) + Rounded<B>::core(sum.b, direction);
  }
};

}  // namespace detail

/// The point of a Minkowski sum that is farthest along `direction`.
template <Convex A, Convex B>
ABUT_INLINE Vec3<detail::SumReal<A, B>> support(const MinkowskiSum<A, B>& sum,
                                                const Vec3<detail::SumReal<A, B>>& direction) {
  return detail::support_in(sum.a, direction) + detail::support_in(sum.b, direction);
}

}  // namespace abut
