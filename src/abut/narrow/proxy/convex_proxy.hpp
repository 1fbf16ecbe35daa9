// Every shape enters the narrow phase as one of a few proxies. A bounded proxy is a convex core,
// known by its support function, with a `convex_radius` around it: a capsule's core is a segment.
// The proxy lies within `bounding_radius` of its `anchor`.
#pragma once

#include <abut/math/plain_lanes.hpp>
#include <abut/shapes/measures.hpp>
#include <abut/shapes/minkowski_sum.hpp>

namespace abut::detail {

template <class Real>
struct HullProxy {
  const HullView* hull;
  Pose<Real> pose;
};

/// A shape known only by its support function. The proxy borrows the shape.
template <class Real>
struct CustomProxy {
  const void* shape;
  Vec3<Real> (*core)(const void* shape, const Vec3<Real>& direction);
  Real radius;
  Aabb<Real> box;  // around the core, before the pose
  Pose<Real> pose;
};

template <class S>
struct RealOfShape {
  using Type = SupportReal<S>;
};
template <template <class> class Shape, Scalar Real>
  requires OneOf<Shape<Real>, Line, Ray, Plane, HalfSpace, HullProxy, CustomProxy>
struct RealOfShape<Shape<Real>> {
  using Type = Real;
};
template <class S>
using RealOf = typename RealOfShape<S>::Type;

template <class S>
concept Linear = OneOf<S, Line, Ray>;
template <class S>
concept Flat = OneOf<S, Plane, HalfSpace>;
template <class S>
concept Unbounded = Linear<S> || Flat<S>;
template <class S>
concept Curved = OneOf<S, Cylinder, Cone, Ellipsoid, CustomProxy>;
template <class S>
concept Simplicial = OneOf<S, Triangle, Tetrahedron>;
/// The proxies that SAT takes.
template <class S>
concept Polyhedral = Simplicial<S> || OneOf<S, Box>;
/// The proxies whose core has a finite number of corners.
template <class S>
concept Cornered = Polyhedral<S> || OneOf<S, Sphere, Capsule, HullProxy>;

template <class Real, class S>
ABUT_HOST_DEVICE Vec3<Real> custom_core(const void* shape, const Vec3<Real>& direction) {
  return Rounded<S>::core(*static_cast<const S*>(shape), normalized(direction));
}

template <class Real, class S>
ABUT_HOST_DEVICE CustomProxy<Real> custom_proxy(const S& shape) {
  CustomProxy<Real> proxy = {
      &shape, custom_core<Real, S>, static_cast<Real>(Rounded<S>::radius(shape)), {}, {}};
  for (int k = 0; k < 3; ++k) {
    proxy.box.min[k] = custom_core<Real, S>(&shape, -proxy.pose.rotation[k])[k];
    proxy.box.max[k] = custom_core<Real, S>(&shape, proxy.pose.rotation[k])[k];
  }
  return proxy;
}

/// The proxy of `s`, in the precision `Real`.
ABUT_CALLS_HOST
template <class Real, class S>
ABUT_INLINE auto to_proxy(const S& s) {
  const auto v = [](const auto& value) ABUT_LAMBDA { return cast<Real>(value); };
  [[maybe_unused]] const auto r = [](auto length) ABUT_LAMBDA { return static_cast<Real>(length); };
  if constexpr (OneOf<S, Point>) {
    return Sphere<Real>{v(s.position), 0};
  } else if constexpr (OneOf<S, Sphere>) {
    return Sphere<Real>{v(s.center), r(s.radius)};
  } else if constexpr (OneOf<S, Segment>) {
    return Capsule<Real>{v(s.start), v(s.end), 0};
  } else if constexpr (OneOf<S, Capsule>) {
    return Capsule<Real>{v(s.start), v(s.end), r(s.radius)};
  } else if constexpr (OneOf<S, Aabb>) {
    const Aabb<Real> box = {v(s.min), v(s.max)};
    return Box<Real>{centroid(box), half_extents(box)};
  } else if constexpr (OneOf<S, Rectangle>) {
    return Box<Real>{v(s.center), {s.half_extents[0], s.half_extents[1], 0}, v(s.axes)};
  } else if constexpr (OneOf<S, Box>) {
    return Box<Real>{v(s.center), v(s.half_extents), v(s.axes)};
  } else if constexpr (OneOf<S, Triangle>) {
    return Triangle<Real>{v(s.a), v(s.b), v(s.c)};
  } else if constexpr (OneOf<S, Tetrahedron>) {
    return Tetrahedron<Real>{v(s.a), v(s.b), v(s.c), v(s.d)};
  } else if constexpr (OneOf<S, Disk>) {
    return Cylinder<Real>{v(s.center), r(s.radius), 0, v(s.axes)};
  } else if constexpr (OneOf<S, Cylinder>) {
    return Cylinder<Real>{v(s.center), r(s.radius), r(s.half_height), v(s.axes)};
  } else if constexpr (OneOf<S, Cone>) {
    return Cone<Real>{v(s.center), r(s.radius), r(s.half_height), v(s.axes)};
  } else if constexpr (OneOf<S, Ellipsoid>) {
    return Ellipsoid<Real>{v(s.center), v(s.radii), v(s.axes)};
  } else if constexpr (OneOf<S, Line>) {
    return Line<Real>{v(s.origin), v(s.direction)};
  } else if constexpr (OneOf<S, Ray>) {
    return Ray<Real>{v(s.origin), v(s.direction)};
  } else if constexpr (OneOf<S, Plane>) {
    return Plane<Real>{v(s.point), normalized(v(s.normal))};
  } else if constexpr (OneOf<S, HalfSpace>) {
    return HalfSpace<Real>{v(s.point), normalized(v(s.normal))};
  } else if constexpr (OneOf<S, HullProxy>) {
    return HullProxy<Real>{s.hull, v(s.pose)};
  } else if constexpr (OneOf<S, CustomProxy>) {
    return s;
  } else if constexpr (std::is_same_v<S, ConvexHull>) {
    return HullProxy<Real>{&s.view(), {}};
  } else {
    return custom_proxy<Real>(s);
  }
}

/// `proxy`, moved by `pose`.
template <class Proxy, class Real>
ABUT_INLINE Proxy transformed(const Proxy& proxy, const Pose<Real>& pose) {
  if constexpr (OneOf<Proxy, HullProxy>) {
    return {proxy.hull, pose * proxy.pose};
  } else if constexpr (OneOf<Proxy, Box>) {
    return {pose * proxy.center, proxy.half_extents, pose.rotation * proxy.axes};
  } else if constexpr (OneOf<Proxy, Capsule>) {
    return {pose * proxy.start, pose * proxy.end, proxy.radius};
  } else if constexpr (OneOf<Proxy, Triangle>) {
    return {pose * proxy.a, pose * proxy.b, pose * proxy.c};
  } else if constexpr (OneOf<Proxy, Tetrahedron>) {
    return {pose * proxy.a, pose * proxy.b, pose * proxy.c, pose * proxy.d};
  } else if constexpr (Linear<Proxy>) {
    return {pose * proxy.origin, pose.rotation * proxy.direction};
  } else if constexpr (Flat<Proxy>) {
    return {pose * proxy.point, normalized(pose.rotation * proxy.normal)};
  } else {
    Proxy moved = proxy;
    if constexpr (OneOf<Proxy, CustomProxy>) {
      moved.pose = pose * proxy.pose;
    } else {
      moved.center = pose * proxy.center;
      if constexpr (!OneOf<Proxy, Sphere>) moved.axes = pose.rotation * proxy.axes;
    }
    return moved;
  }
}

/// A point of the proxy, in the middle of it if it is bounded.
template <class Proxy>
ABUT_INLINE auto anchor(const Proxy& proxy) {
  if constexpr (OneOf<Proxy, HullProxy>) {
    return proxy.pose * cast<RealOf<Proxy>>(proxy.hull->center);
  } else if constexpr (OneOf<Proxy, CustomProxy>) {
    return proxy.pose * centroid(proxy.box);
  } else if constexpr (Linear<Proxy>) {
    return proxy.origin;
  } else if constexpr (Flat<Proxy>) {
    return proxy.point;
  } else if constexpr (OneOf<Proxy, Cone>) {
    return proxy.center;
  } else {
    return centroid(proxy);
  }
}

template <class Proxy>
ABUT_INLINE RealOf<Proxy> convex_radius(const Proxy& proxy) {
  if constexpr (OneOf<Proxy, Sphere, Capsule, CustomProxy>) {
    return proxy.radius;
  } else {
    return 0;
  }
}

/// An upper bound, found with no root, on the distance from the anchor to any point of the proxy.
template <class Proxy>
ABUT_INLINE RealOf<Proxy> bounding_radius(const Proxy& proxy) {
  if constexpr (OneOf<Proxy, Sphere>) {
    return proxy.radius;
  } else if constexpr (OneOf<Proxy, Capsule>) {
    return sum_norm(proxy.end - proxy.start) / 2 + proxy.radius;
  } else if constexpr (OneOf<Proxy, Box>) {
    return sum_norm(proxy.half_extents);
  } else if constexpr (OneOf<Proxy, Triangle>) {
    return sum_norm(half_extents(bounds(proxy))) * 2;
  } else if constexpr (OneOf<Proxy, Tetrahedron>) {
    return sum_norm(max(max(proxy.a, proxy.b), max(proxy.c, proxy.d)) -
                    min(min(proxy.a, proxy.b), min(proxy.c, proxy.d)));
  } else if constexpr (OneOf<Proxy, Cylinder, Cone>) {
    return proxy.radius + proxy.half_height;
  } else if constexpr (OneOf<Proxy, Ellipsoid>) {
    return max_component(proxy.radii);
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    return static_cast<RealOf<Proxy>>(sum_norm(proxy.hull->reach));
  } else {
    return sum_norm(half_extents(proxy.box)) + proxy.radius;
  }
}

/// The core's support point: its farthest along `direction`. `L` is the template of lanes.
template <template <class, int> class L, class Proxy, class Real>
ABUT_INLINE Vec3<Real> core_support(const Proxy& proxy, const Vec3<Real>& direction) {
  if constexpr (OneOf<Proxy, HullProxy>) {
    // Only a GPU has a hull's blocks in `float`.
    using Own = std::conditional_t<kIsPlain<L<Real, 4>>, Real, double>;
    const Vec3<Own> local = cast<Own>(along(proxy.pose.rotation, direction));
    return proxy.pose * cast<Real>(farthest_vertex<L<Own, 4>>(*proxy.hull, local).point);
  } else if constexpr (OneOf<Proxy, CustomProxy>) {
    return proxy.pose * proxy.core(proxy.shape, along(proxy.pose.rotation, direction));
  } else {
    return Rounded<Proxy>::core(proxy, direction);
  }
}

}  // namespace abut::detail
