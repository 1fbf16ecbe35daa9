// The three questions about two bounded forms, written once over a template of lanes `L`.
#pragma once

#include <abut/narrow/clip.hpp>
#include <abut/narrow/compiled.hpp>
#include <abut/narrow/epa.hpp>
#include <abut/narrow/hull_feature.hpp>
#include <abut/narrow/sat.hpp>
#include <abut/narrow/segment_box.hpp>

namespace abut::detail {

template <class S>
concept Polyhedral = Simplicial<S> || OneOf<S, Box>;

/// What the caller needs to know of a separation that is within its cut-off.
enum class Want : std::uint8_t { kVerdict, kAll };

/// SAT, with the box first if there is one.
template <class Wide, bool kWantsAxis, bool kCareful, class A, class B, class Real>
ABUT_INLINE Trial<Real> separating_axis(const A& a, const B& b, Real cutoff) {
  if constexpr (OneOf<B, Box> && !OneOf<A, Box>) {
    const Trial<Real> found = widest_axis<Wide, kWantsAxis, kCareful>(b, a, cutoff);
    return {-found.direction, found.gap};
  } else {
    return widest_axis<Wide, kWantsAxis, kCareful>(a, b, cutoff);
  }
}

/// Whether a shape is clearly more than a line. If neither is, every quick axis may be noise.
template <Polyhedral Shape>
ABUT_INLINE bool has_breadth(const Shape& s) {
  if constexpr (OneOf<Shape, Box>) {
    return true;  // its axes are given, whatever its extents
  } else {
    const RealOf<Shape> sides2 = squared_norm(s.b - s.a) * squared_norm(s.c - s.a);
    return squared_norm(cross(s.b - s.a, s.c - s.a)) > kNearContact<RealOf<Shape>> * sides2;
  }
}

/// Stands for any distance that is within the cut-off.
template <class Real>
ABUT_INLINE Separation<Real> within() {
  return {-kInfinity<Real>};
}

/// For cores that SAT could not settle, or that it showed to be apart: it never gives their distance.
template <Want kWant, class Pair, class A, class B, class Real>
ABUT_OUTLINE Separation<Real> confirm_axis(const Pair& pair, const A& a, const B& b, Trial<Real> axis,
                                           Real cutoff, Cache* cache) {
  const Real doubt = kNearContact<Real> * pair.size;
  Gjk<Real> gjk;
  run_gjk(gjk, pair, axis.direction, cutoff, kWant == Want::kVerdict ? cutoff : 0, axis.gap > doubt ? cache : nullptr);
  if (gjk.end == GjkEnd::kBeyond) return {};
  if (gjk.end == GjkEnd::kApart) return gjk.separation(pair, cutoff);
  if (kWant == Want::kVerdict) return within<Real>();
  axis = separating_axis<typename Pair::template Four<Real>, true, true>(a, b, kInfinity<Real>);
  if (axis.gap > -kInfinity<Real>) return {axis.gap, axis.direction, pair.touching()};
  // All edges are parallel, so any direction across them parts the cores at once.
  const Vec3<Real> ends = pair.lowest({1, Real(0.7), Real(0.3)}).point - pair.lowest({-1, Real(-0.7), Real(-0.3)}).point;
  return {0, perpendicular(normalized(ends)), pair.touching()};
}

/// `a` and `b` are the pair's cores, as shapes that SAT takes.
template <Want kWant, class Pair, class A, class B, class Real>
ABUT_INLINE Separation<Real> separation_by_axes(const Pair& pair, const A& a, const B& b, Real cutoff, Cache* cache) {
  using Wide = typename Pair::template Four<Real>;
  const Trial<Real> axis = separating_axis<Wide, kWant == Want::kAll, false>(a, b, cutoff);
  if (axis.gap > cutoff) return {};
  // The axes of two boxes are exact, and complete even if the boxes are flat.
  const Real sure = OneOf<A, Box> && OneOf<B, Box> ? pair.noise() : -kNearContact<Real> * pair.size;
  if (axis.gap <= sure && (has_breadth(a) || has_breadth(b))) return {axis.gap, axis.direction, pair.noise()};
  return confirm_axis<kWant>(pair, a, b, axis, cutoff, cache);
}

template <Want kWant, class Pair, class Real>
ABUT_INLINE Separation<Real> separation_by_support(const Pair& pair, Real cutoff, Cache* cache) {
  Gjk<Real> gjk;
  run_gjk(gjk, pair, pair.between, cutoff, kWant == Want::kVerdict ? cutoff : 0, cache);
  if (gjk.end == GjkEnd::kBeyond) return {};
  if (gjk.end == GjkEnd::kApart) return gjk.separation(pair, cutoff);
  if constexpr (kWant == Want::kVerdict) {
    return within<Real>();
  } else {
    return penetration(pair, gjk);
  }
}

/// The nearest points of two cores, if they are far enough apart to give a sound normal.
template <class Pair, class Real>
ABUT_INLINE bool take_bridge(const Pair& pair, const Bridge<Real>& bridge, Separation<Real>& out) {
  const Real length = norm(bridge.step);
  out = {length, bridge.step * (1 / length), pair.noise(), true, bridge.start};
  return length > kNearContact<Real> * pair.size;
}

/// The signed distance between the cores, by the quickest method that their forms allow. It may be
/// infinity where it is above `cutoff`, which is positive.
template <Want kWant, template <class, int> class L, class A, class B, class Real>
ABUT_INLINE Separation<Real> core_separation(const ConvexPair<L, A, B>& pair, Real cutoff, Cache* cache) {
  const A& a = pair.a;
  const B& b = pair.b;
  Separation<Real> found;
  if constexpr (Polyhedral<A> && Polyhedral<B>) {
    return separation_by_axes<kWant>(pair, a, b, cutoff, cache);
  } else if constexpr (OneOf<A, Capsule> && OneOf<B, Box>) {
    const Vec3<Real> start = along(b.axes, a.start - b.center);
    const Vec3<Real> axis = along(b.axes, a.end - a.start);
    const Real t = nearest_to_box<L<Real, 4>>(start, axis, b.half_extents);
    const Vec3<Real> point = start + axis * t;
    const Vec3<Real> step = min(max(point, -b.half_extents), b.half_extents) - point;
    if (take_bridge(pair, Bridge<Real>{a.start + (a.end - a.start) * t, b.axes * step}, found)) return found;
    return separation_by_axes<kWant>(pair, Triangle<Real>{a.start, a.end, a.end}, b, cutoff, cache);
  } else if constexpr (OneOf<A, Capsule> && OneOf<B, Capsule>) {
    const Bridge<Real> bridge = shortest_bridge(Edge<Real>(a.start, a.end), Edge<Real>(b.start, b.end));
    if (take_bridge(pair, bridge, found)) return found;
    return separation_by_axes<kWant>(pair, Triangle<Real>{a.start, a.end, a.end}, Triangle<Real>{b.start, b.end, b.end}, cutoff, cache);
  } else {
    return separation_by_support<kWant>(pair, cutoff, cache);
  }
}

template <template <class, int> class L, class A, class B>
struct Kernels {
  using Real = RealOf<A>;
  using Pair = ConvexPair<L, A, B>;
  static constexpr int kCapacity = sizeof(FeatureOf<A>) + sizeof(FeatureOf<B>) > 2 * sizeof(Feature<Real, 4>) ? kMaxCorners : 4;
  using Clip = Clipping<L<Real, 4>, kCapacity>;

  struct Features {
    Feature<Real, kCapacity> a;
    Feature<Real, kCapacity> b;

    ABUT_INLINE Features(const Pair& pair, const Vec3<Real>& normal) {
      feature_toward<L>(pair.a, normal, a);
      feature_toward<L>(pair.b, -normal, b);
    }
  };

  /// Turns a margin between surfaces into a cut-off between cores, which covers rounding.
  static ABUT_INLINE Real core_cutoff(const Pair& pair, Real margin) {
    return margin + pair.radii + pair.noise() + kTiny<Real>;
  }

  static ABUT_INLINE Real surface_distance(const Pair& pair, const Separation<Real>& cores) {
    const Real distance = cores.distance - pair.radii;
    return abs(distance) <= pair.noise() + kTiny<Real> ? 0 : distance;
  }

  static ABUT_INLINE Vec3<Real> point_on_a(const Pair& pair, const Separation<Real>& cores) {
    return cores.on_a + cores.normal * rounding(pair.a);
  }

  /// Depths that differ by less than this are the same, as far as a manifold goes.
  static ABUT_INLINE Real depth_slack(const Pair& pair) {
    return pair.curved() ? max(Real(1e-7) * pair.size, pair.tolerance()) : 4 * pair.touching();
  }

  static ABUT_HOST_DEVICE bool intersects(const PosedForms<A, B>& forms, Real margin, Cache* cache) {
    const Pair pair(forms.a, forms.pose_a, forms.b, forms.pose_b);
    const Real cutoff = core_cutoff(pair, margin);
    return core_separation<Want::kVerdict>(pair, cutoff, cache).distance <= cutoff;
  }

  static ABUT_HOST_DEVICE Distance<Real> distance(const PosedForms<A, B>& forms, Real max_distance, Cache* cache) {
    const Pair pair(forms.a, forms.pose_a, forms.b, forms.pose_b);
    const Real cutoff = core_cutoff(pair, max_distance);
    Separation<Real> cores = core_separation<Want::kAll>(pair, cutoff, cache);
    if (!(cores.distance <= cutoff)) return {};
    const Real gap = surface_distance(pair, cores);
    const Vec3<Real> on_a = pair.origin + (cores.has_point ? point_on_a(pair, cores) : deepest_point(pair, cores));
    return {gap, on_a, on_a + cores.normal * gap, cores.normal, cores.error + 2 * pair.noise()};
  }

  /// On A's surface. Clipping is the quicker way to it, where that applies.
  static ABUT_OUTLINE Vec3<Real> deepest_point(const Pair& pair, Separation<Real>& cores) {
    if constexpr (Polyhedral<A> && Polyhedral<B>) {
      const Features features(pair, cores.normal);
      const Clip clip(features.a, features.b, cores.normal, cores.distance + depth_slack(pair), pair.noise());
      if (abs(clip.deepest() - cores.distance) <= depth_slack(pair)) {
        return clip.deepest_on_b() - cores.normal * cores.distance;
      }
    }
    find_point(pair, cores);
    return point_on_a(pair, cores);
  }

  /// `out` must be empty.
  static ABUT_HOST_DEVICE void contact(const PosedForms<A, B>& forms, const ContactRequest<Real>& request, Manifold<Real>& out) {
    const Pair pair(forms.a, forms.pose_a, forms.b, forms.pose_b);
    const Real cutoff = core_cutoff(pair, request.margin);
    Separation<Real> cores = {-kInfinity<Real>};
    if (request.normal != nullptr) {
      cores.normal = *request.normal;
    } else {
      cores = core_separation<Want::kAll>(pair, cutoff, request.cache);
      if (!(cores.distance <= cutoff)) return;
    }
    const Real gap = surface_distance(pair, cores);
    const Features features(pair, cores.normal);
    Clip clip(features.a, features.b, cores.normal, request.margin + 4 * pair.noise(), 4 * pair.noise());
    if (request.normal == nullptr && !(clip.deepest() <= gap + depth_slack(pair))) {
      if (!cores.has_point) find_point(pair, cores);
      clip.insist_on(point_on_a(pair, cores) + cores.normal * gap, gap);
    }
    clip.write(out, pair.origin, gap, request.most, depth_slack(pair));
  }
};

/// The contacts of a half-space with a bounded form, whose pose is seen from the plane's point.
template <template <class, int> class L, class Real>
ABUT_HOST_DEVICE void flat_contact(const HalfSpace<Real>& flat, const AnyForm<Real>& form,
                                   const ContactRequest<Real>& request, Manifold<Real>& out) {
  // As far as this form can tell, the half-space is a box under it.
  const Vec3<Real> middle = anchor(form);
  const Real width = 2 * reach(form) + abs(dot(middle, flat.normal));
  const Box<Real> slab = {middle - flat.normal * (dot(middle, flat.normal) + width), uniform(width), Mat3<Real>::from_z(flat.normal)};
  const Vec3<Real> lowest = farthest<L>(form, -flat.normal) - flat.normal * rounding(form);
  const Real noise = kNoise<Real> * (width + sum_norm(middle));
  const Real gap = abs(dot(lowest, flat.normal)) <= noise ? 0 : dot(lowest, flat.normal);
  if (gap > request.margin + noise) return;

  Feature<Real, kMaxCorners> floor;
  Feature<Real, kMaxCorners> feature;
  find_feature(slab, flat.normal, floor);
  feature_toward<L>(form, -flat.normal, feature);
  Clipping<L<Real, 4>, kMaxCorners> clip(floor, feature, flat.normal, request.margin + 4 * noise, 4 * noise);
  const Real slack = 4 * noise + (is_curved(form) ? Real(1e-7) * width : 0);
  if (!(clip.deepest() <= gap + slack)) clip.insist_on(lowest, gap);
  clip.write(out, flat.point, gap, request.most, slack);
}

}  // namespace abut::detail
