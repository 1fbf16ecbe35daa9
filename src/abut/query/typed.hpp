// The verbs on convex shapes whose types are known at compile time. They assume `is_valid`, never
// throw or allocate, and run in CUDA device code too. They work in double if either side does.
#pragma once

#include <abut/narrow/dispatch/point_ray.hpp>
#include <abut/query/options.hpp>

namespace abut {

class Shape;

namespace detail {

/// Splits a shape as it was passed into the shape itself and its pose.
template <class S>
struct Unwrap {
  using Type = S;
  static ABUT_INLINE const S& shape(const S& s) { return s; }
  template <class Real>
  static ABUT_INLINE Pose<Real> pose(const S& /*s*/) {
    return {};
  }
};

template <class S, class Wrapper>
struct UnwrapPlaced {
  using Type = S;
  static ABUT_INLINE const S& shape(const Wrapper& placed) { return placed.shape; }
  template <class Real>
  static ABUT_INLINE decltype(auto) pose(const Wrapper& placed) {
    if constexpr (std::is_same_v<std::remove_cvref_t<decltype(placed.pose)>, Pose<Real>>) {
      return (placed.pose);
    } else {
      return cast<Real>(placed.pose);
    }
  }
};

template <class S, class Real>
struct Unwrap<Placed<S, Real>> : UnwrapPlaced<S, Placed<S, Real>> {};
template <class S>
struct Unwrap<PlacedRef<S>> : UnwrapPlaced<S, PlacedRef<S>> {};

template <class S>
using Bare = typename Unwrap<S>::Type;

template <class S>
concept Typed = !std::is_same_v<Bare<S>, Shape> && (Unbounded<Bare<S>> || Convex<Bare<S>>);

template <class S>
struct Precision {
  using Type = RealOf<S>;
};
template <class S, class Real>
struct Precision<Placed<S, Real>> {
  using Type = std::common_type_t<RealOf<S>, Real>;
};
template <class S>
struct Precision<PlacedRef<S>> {
  using Type = double;
};

template <class... S>
using RealFor = std::common_type_t<typename Precision<S>::Type...>;

template <class Real, class S>
ABUT_INLINE decltype(auto) proxy_of(const S& s) {
  using Proxy = decltype(to_proxy<Real>(Unwrap<S>::shape(s)));
  if constexpr (std::is_same_v<Proxy, Bare<S>> && !Flat<Proxy>) {
    return Unwrap<S>::shape(s);
  } else {
    return to_proxy<Real>(Unwrap<S>::shape(s));
  }
}

template <class S>
using ProxyFor = decltype(to_proxy<double>(std::declval<const Bare<S>&>()));

template <class Real, class S>
ABUT_INLINE decltype(auto) pose_of(const S& s) {
  return Unwrap<S>::template pose<Real>(s);
}

template <class A, class B>
ABUT_INLINE PosedProxies<A, B> posed(const A& a, const Pose<RealOf<A>>& pose_a, const B& b,
                                     const Pose<RealOf<A>>& pose_b) {
  return {a, pose_a, b, pose_b};
}

/// The parameter's range and the vectors of a line, a ray or a segment.
template <class Real>
struct Stretch {
  Vec3<Real> origin;
  Vec3<Real> direction;
  Real low;
  Real high;
};

template <class Real, class S>
ABUT_INLINE Stretch<Real> stretch_of(const S& s) {
  if constexpr (OneOf<S, Segment>) {
    return {cast<Real>(s.start), cast<Real>(s.end) - cast<Real>(s.start), 0, 1};
  } else {
    return {cast<Real>(s.origin), cast<Real>(s.direction), OneOf<S, Ray> ? 0 : -kInfinity<Real>,
            kInfinity<Real>};
  }
}

template <class Real, class Proxy>
ABUT_HOST_DEVICE Span<Real> span_in(const Stretch<Real>& stretch, const Proxy& proxy,
                                    const Pose<Real>& pose) {
  const Passage<Real> line = proxy_passage(proxy, pose, stretch.origin, stretch.direction);
  if (!(max(line.enter, stretch.low) <= min(line.exit, stretch.high) + line.noise)) return {};
  return {true, clamp(line.enter, stretch.low, stretch.high),
          clamp(line.exit, stretch.low, stretch.high)};
}

template <class Real>
ABUT_HOST_DEVICE Crossing<Real> crossing_in(const Stretch<Real>& stretch, const Span<Real>& span) {
  if (!span.hit) return {};
  const Real t = clamp(Real(0), span.enter, span.exit);
  return {true, t, stretch.origin + stretch.direction * t};
}

}  // namespace detail

/// Whether two convex shapes touch, overlap or are within the margin.
///
/// Like every verb on convex shapes whose types are known at compile time, it assumes `is_valid`,
/// never throws or allocates, and runs in CUDA device code too. It works in `double` if either side
/// does.
template <detail::Typed A, detail::Typed B>
ABUT_INLINE bool intersects(const A& a, const B& b,
                            const IntersectOptions& options = ABUT_CHECKED_DEFAULT(IntersectOptions,
                                                                                   A, B)) {
  using namespace detail;
  using Real = RealFor<A, B>;
  return convex_intersects(
      posed(proxy_of<Real>(a), pose_of<Real>(a), proxy_of<Real>(b), pose_of<Real>(b)),
      static_cast<Real>(options.margin), options.cache);
}

/// The signed distance between two typed convex shapes, with the witness points and the normal from
/// `a` to `b`. Where two bounded shapes overlap, it is minus the penetration depth.
template <detail::Typed A, detail::Typed B>
ABUT_INLINE Distance<detail::RealFor<A, B>> distance(
    const A& a, const B& b,
    const DistanceOptions& options = ABUT_CHECKED_DEFAULT(DistanceOptions, A, B)) {
  using namespace detail;
  using Real = RealFor<A, B>;
  Distance<Real> gap = convex_distance(
      posed(proxy_of<Real>(a), pose_of<Real>(a), proxy_of<Real>(b), pose_of<Real>(b)),
      static_cast<Real>(options.max_distance), options.cache, options.depth);
  if (!options.depth) gap = without_depth(gap);
  return gap;  // the one result is made in place: a copy would wait for each of its stores
}

/// The contact manifold of two typed bounded convex shapes, or of one with a plane or a half-space.
/// Its normal points from `a` to `b`, and it is empty if they are more than the margin apart.
template <detail::Typed A, detail::Typed B>
  requires detail::kHasManifold<detail::ProxyFor<A>, detail::ProxyFor<B>>
ABUT_INLINE Manifold<detail::RealFor<A, B>> contact(
    const A& a, const B& b,
    const ContactOptions& options = ABUT_CHECKED_DEFAULT(ContactOptions, A, B)) {
  using namespace detail;
  using Real = RealFor<A, B>;
  Manifold<Real> manifold;
  const ContactRequest<Real> request = {static_cast<Real>(options.margin),
                                        clamp(options.max_contacts, 1, kMaxContacts),
                                        options.cache};
  convex_contact(posed(proxy_of<Real>(a), pose_of<Real>(a), proxy_of<Real>(b), pose_of<Real>(b)),
                 request, manifold);
  return manifold;
}

/// Where `ray` first meets the surface of a typed convex shape, from outside or inside.
template <detail::Typed S, class Real = detail::RealFor<S>>
ABUT_INLINE RayHit<Real> raycast(
    const S& shape, const Ray<detail::Like<Real>>& ray,
    const RaycastOptions& options = ABUT_CHECKED_DEFAULT(RaycastOptions, S)) {
  using namespace detail;
  const auto max_t = static_cast<Real>(options.max_t);
  if constexpr (std::is_same_v<S, Bare<S>>) {
    return proxy_raycast(proxy_of<Real>(shape), ray, max_t);
  } else {
    return proxy_raycast(proxy_of<Real>(shape), pose_of<Real>(shape), ray, max_t);
  }
}

/// The point on the surface of a typed convex shape that is nearest to `point`, also from inside.
template <detail::Typed S, class Real = detail::RealFor<S>>
ABUT_INLINE SurfacePoint<Real> closest_point(
    const S& shape, const Vec3<detail::Like<Real>>& point,
    const PointOptions& /*options*/ = ABUT_CHECKED_DEFAULT(PointOptions, S)) {
  return detail::proxy_closest_point(detail::proxy_of<Real>(shape), detail::pose_of<Real>(shape),
                                     point);
}

/// The distance from `point` to the surface of a typed convex shape: negative inside a solid, and
/// behind a `Plane`.
template <detail::Typed S, class Real = detail::RealFor<S>>
ABUT_INLINE Real
signed_distance(const S& shape, const Vec3<detail::Like<Real>>& point,
                const PointOptions& /*options*/ = ABUT_CHECKED_DEFAULT(PointOptions, S)) {
  return detail::proxy_signed_distance(detail::proxy_of<Real>(shape), detail::pose_of<Real>(shape),
                                       point);
}

/// Whether `point` is in a typed convex shape or on its surface.
template <detail::Typed S, class Real = detail::RealFor<S>>
ABUT_INLINE bool contains(const S& shape, const Vec3<detail::Like<Real>>& point,
                          const PointOptions& /*options*/ = ABUT_CHECKED_DEFAULT(PointOptions, S)) {
  return detail::proxy_contains(detail::proxy_of<Real>(shape), detail::pose_of<Real>(shape), point);
}

/// The part of a line, ray or segment that lies in a convex shape.
template <detail::OneOf<Line, Ray, Segment> Straight, detail::Typed S>
ABUT_HOST_DEVICE Span<detail::RealFor<Straight, S>> span_inside(const Straight& straight,
                                                                const S& shape) {
  using namespace detail;
  using Real = RealFor<Straight, S>;
  return span_in(stretch_of<Real>(straight), proxy_of<Real>(shape), pose_of<Real>(shape));
}

/// Where a line, ray or segment passes through a flat shape. If it lies within the shape's plane,
/// this is their common point whose `t` is nearest to 0.
template <detail::OneOf<Line, Ray, Segment> Straight, detail::Typed S>
  requires detail::OneOf<detail::Bare<S>, Plane, Triangle, Rectangle, Disk>
ABUT_HOST_DEVICE Crossing<detail::RealFor<Straight, S>> crossing(const Straight& straight,
                                                                 const S& shape) {
  using Real = detail::RealFor<Straight, S>;
  return detail::crossing_in(detail::stretch_of<Real>(straight), span_inside(straight, shape));
}

/// The axis-aligned box around a placed line, ray, plane or half-space. It is infinite wherever the
/// shape has no end.
template <detail::Unbounded S, class Real>
ABUT_HOST_DEVICE auto bounds(const Placed<S, Real>& placed) {
  using Common = detail::RealFor<Placed<S, Real>>;
  return bounds(
      detail::transformed(detail::proxy_of<Common>(placed), detail::pose_of<Common>(placed)));
}

}  // namespace abut
