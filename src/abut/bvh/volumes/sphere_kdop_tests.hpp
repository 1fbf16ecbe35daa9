// What the traversals ask of spheres and k-DOPs, as box_tests.hpp has it for boxes.
#pragma once

#include <abut/bvh/volumes/box_tests.hpp>
#include <abut/math/tolerances.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/shapes/kdop.hpp>
#include <abut/shapes/round.hpp>

namespace abut::detail {

/// A k-DOP as a template of one argument, as trees take their volumes.
template <int K>
struct Planes {
  template <class Real>
  struct Of : Kdop<K, Real> {};
};

template <class Real>
struct Dop18 : Kdop<18, Real> {};

template <class A, class B, class Visit>
ABUT_INLINE void zip_fields(Sphere<A>& a, const Sphere<B>& b, const Visit& visit) {
  zip_fields(a.center, b.center, visit);
  visit(a.radius, b.radius);
}

template <class Real>
ABUT_INLINE Box<Real> as_box(const Sphere<Real>& sphere) {
  return {sphere.center, uniform(sphere.radius)};
}

template <int K, class Real>
ABUT_INLINE Box<Real> as_box(const Kdop<K, Real>& dop) {
  return as_box(axis_part(dop));
}

/// Only a sphere keeps its kind when it is turned.
template <class Volume>
ABUT_INLINE Box<Floats> turned(const Volume& volume, const Pose<Floats>& pose) {
  return moved(as_box(volume), pose);
}

ABUT_INLINE Sphere<Floats> turned(const Sphere<Floats>& sphere, const Pose<Floats>& pose) {
  return {pose * sphere.center, sphere.radius};
}

template <int K>
ABUT_INLINE Kdop<K, Floats> kdop_around(const Box<Floats>& box) {
  Kdop<K, Floats> dop;
  ABUT_UNROLL
  for (int k = 0; k < K / 2; ++k) {
    const Floats extent = dot(abs(Vec3<Floats>{dop.height(box.axes.x, k), dop.height(box.axes.y, k),
                                               dop.height(box.axes.z, k)}),
                              box.half_extents);
    dop.min[k] = dop.height(box.center, k) - extent;
    dop.max[k] = dop.height(box.center, k) + extent;
  }
  return dop;
}

/// As `separation`, for any two volumes.
template <class A, class B>
ABUT_INLINE Floats volume_gap(const A& a, const B& b) {
  constexpr bool kIsDop = requires { A::kDirections; };
  if constexpr (std::is_same_v<A, Aabb<Floats>> && std::is_same_v<B, A>) {
    return max_component(axis_gaps(a, b));
  } else if constexpr (std::is_same_v<A, Sphere<Floats>> && std::is_same_v<B, A>) {
    return norm(b.center - a.center) - a.radius - b.radius;
  } else if constexpr (std::is_same_v<A, Sphere<Floats>>) {
    return sqrt(distance2_bound(as_box(b), a.center)) - a.radius;
  } else if constexpr (kIsDop && std::is_same_v<B, A>) {
    return widest_gap(a, b);
  } else if constexpr (kIsDop) {
    return max(widest_gap(a, kdop_around<2 * A::kDirections>(as_box(b))),
               separation(as_box(a), as_box(b)));
  } else {
    return separation(as_box(a), as_box(b));
  }
}

/// As `distance2_bound`, for any volume and a volume or a point.
template <class A, class B>
ABUT_INLINE Floats volume_distance2(const A& a, const B& b) {
  const auto squared = [](Floats gap) ABUT_LAMBDA { return square(max(gap, Floats(0))); };
  constexpr bool kIsPoint = std::is_same_v<B, Vec3<Floats>>;
  if constexpr (std::is_same_v<A, Sphere<Floats>>) {
    if constexpr (kIsPoint)
      return squared(norm(b - a.center) - a.radius);
    else
      return squared(volume_gap(a, b));
  } else if constexpr (requires { A::kDirections; }) {
    constexpr int kPlanes = 2 * A::kDirections;
    if constexpr (kIsPoint)
      return max(distance2_bound(as_box(a), b),
                 squared(widest_gap(a, kdop_around<kPlanes>(b, Floats(0)))));
    else
      return max(distance2_bound(as_box(a), as_box(b)),
                 squared(widest_gap(a, kdop_around<kPlanes>(as_box(b)))));
  } else if constexpr (kIsPoint && std::is_same_v<A, Aabb<Floats>>) {
    return gap_length2(axis_gaps(a, {b, b}));
  } else if constexpr (kIsPoint) {
    return distance2_bound(as_box(a), b);
  } else {
    return distance2_bound(as_box(a), as_box(b));
  }
}

/// No later than the time from 0 to 1 at which a point that goes from `start` by `travel` comes
/// within `padding` of a volume. Infinity if it never does.
template <class Volume>
ABUT_INLINE Floats point_entry(const Volume& volume, const Vec3<Floats>& start,
                               const Vec3<Floats>& travel, Floats padding) {
  const Box<Floats> box = as_box(volume);
  Window<Floats> window;
  window.clip(along(box.axes, start - box.center), along(box.axes, travel),
              box.half_extents + uniform(padding));
  if constexpr (std::is_same_v<Volume, Sphere<Floats>>) {
    const Vec3<Floats> offset = box.center - start;
    const Floats miss =
        norm(offset - travel * (dot(offset, travel) * reciprocal(squared_norm(travel))));
    window.exit = select(miss > volume.radius + padding, Floats(-1), window.exit);
  } else if constexpr (requires { Volume::kDirections; }) {
    for (int k = 3; k < Volume::kDirections; ++k) {
      const Floats from = volume.height(start, k);
      const Floats to = volume.height(start + travel, k);
      window.clip_gap(from - volume.max[k] - 2 * padding, to - volume.max[k] - 2 * padding);
      window.clip_gap(volume.min[k] - from - 2 * padding, volume.min[k] - to - 2 * padding);
    }
  }
  return window.first();
}

/// The least or the greatest of the `used` lanes.
ABUT_INLINE float least_of(Floats values, unsigned used) {
  return least(select(Floats::from_bits(used), values, Floats(kInfinity<float>)))[0];
}
ABUT_INLINE float greatest_of(Floats values, unsigned used) { return -least_of(-values, used); }

/// The volume around those in the `used` lanes.
ABUT_INLINE Aabb<float> merge_lanes(const Aabb<Floats>& boxes, unsigned used) {
  Aabb<float> all;
  ABUT_UNROLL
  for (int k = 0; k < 3; ++k) {
    all.min[k] = least_of(boxes.min[k], used);
    all.max[k] = greatest_of(boxes.max[k], used);
  }
  return all;
}

ABUT_INLINE Sphere<float> merge_lanes(const Sphere<Floats>& spheres, unsigned used) {
  const Vec3<float> center = centroid(
      merge_lanes(grown(Aabb<Floats>{spheres.center, spheres.center}, spheres.radius), used));
  return {center, greatest_of(norm(spheres.center - splat<Floats>(center)) + spheres.radius, used) *
                          (1 + kFloatSlack) +
                      kLeastPadding};
}

template <template <class> class Dop>
  requires requires { Dop<float>::kDirections; }
ABUT_INLINE Dop<float> merge_lanes(const Dop<Floats>& dops, unsigned used) {
  Dop<float> all;
  for (int k = 0; k < all.kDirections; ++k) {
    all.min[k] = least_of(dops.min[k], used);
    all.max[k] = greatest_of(dops.max[k], used);
  }
  return all;
}

/// The volume around 8 triangles with a thickness.
template <template <class> class Volume>
ABUT_INLINE Volume<float> volume_around(const Triangle<Floats>& t, Floats thickness) {
  if constexpr (std::is_same_v<Volume<float>, Sphere<float>>) {
    const Vec3<float> center = centroid(merge_lanes(bounds(t), lanes_below(kWidth)));
    const Triangle<Floats> near = shifted(t, -splat<Floats>(center));
    return {center, greatest(max(norm(near.a), norm(near.b), norm(near.c)) + thickness)[0] *
                            (1 + kFloatSlack) +
                        kLeastPadding};
  } else {
    const auto around = [&](const Vec3<Floats>& corner)
                            ABUT_LAMBDA { return kdop_around<18>(corner, thickness); };
    return merge_lanes(Volume<Floats>{merge(around(t.a), merge(around(t.b), around(t.c)))},
                       lanes_below(kWidth));
  }
}

}  // namespace abut::detail
