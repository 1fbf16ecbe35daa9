// The signed distance between two cores, by the quickest method that their proxies allow.
#pragma once

#include <abut/narrow/analytic/segment_box.hpp>
#include <abut/narrow/dispatch/kept_axis.hpp>
#include <abut/narrow/dispatch/workspace.hpp>
#include <abut/narrow/gjk/epa.hpp>
#include <abut/narrow/sat/sat.hpp>

namespace abut::detail {

/// What the caller needs to know of a separation that is within its cut-off.
enum class Want : std::uint8_t { kVerdict, kAll };

/// Stands for any distance that is within the cut-off.
template <class Real>
ABUT_INLINE Separation<Real> within() {
  return {-kInfinity<Real>};
}

/// Pairs with corners take the float pre-pass if their lanes are SIMD registers.
template <class Pair>
inline constexpr bool kHasFloatPrepass =
    Cornered<decltype(Pair::a)> && Cornered<decltype(Pair::b)> &&
    !kIsPlain<typename Pair::template Four<float>>;

/// The definition needs Highway, and is in narrow/gjk/float_prepass.hpp. There is no default, so a
/// file that compiles such a pair without that header gets an error.
template <class Pair>
struct FloatPrepass;

/// The pairs with a cylinder, a cone or an ellipsoid have a quick way under the same condition. Its
/// definition is in narrow/curved/curved_pair.hpp.
template <class Pair>
inline constexpr bool kHasCurvedPrepass = std::is_same_v<decltype(Pair::a), AnyProxy<double>> &&
                                          !kIsPlain<typename Pair::template Four<float>>;
template <class Pair>
struct CurvedPrepass;

/// The limits between which the quick form of SAT, on shapes as they were given, decides nothing.
template <class Real>
struct SatBand {
  Real noise;
  Real overlap;  // a gap up to this is the signed distance
  Real apart;    // and one above this puts the shapes beyond the margin

  template <class A, class B>
  ABUT_INLINE SatBand(const PosedProxies<A, B>& proxies, Real margin) {
    const auto extent = [](const auto& s) ABUT_LAMBDA {
      if constexpr (OneOf<std::remove_cvref_t<decltype(s)>, Box>) {
        return sum_norm(s.center) + bounding_radius(s);
      } else {
        return sum_norm(s.a) + bounding_radius(s);
      }
    };
    const Real own = bounding_radius(proxies.a) + bounding_radius(proxies.b);
    noise = kTiny<Real> + kNoise<Real> * 2 * (extent(proxies.a) + extent(proxies.b));
    // The axes of two boxes are exact, and complete even if the boxes are flat.
    overlap =
        OneOf<A, Box> && OneOf<B, Box> ? kNoise<Real> * own : -kNearContact<Real> * own - noise;
    apart = margin * (1 + kNoise<Real>)+noise;
  }

  /// Whether the lack of a separating axis proves an overlap. SAT tries only face normals and cross
  /// products of edges, and two simplices that are both lines or points may have neither.
  template <class A, class B>
  ABUT_INLINE bool has_complete_axes(const PosedProxies<A, B>& proxies) const {
    const Real blur =
        noise + kNoise<Real> * sum_norm(proxies.pose_b.position - proxies.pose_a.position);
    return has_breadth(proxies.a, blur) || has_breadth(proxies.b, blur);
  }
};

/// The separation of cores `a` and `b` where quick SAT could not give it. GJK starts along `axis`
/// and finds any gap. If there is none, the careful form of SAT finds the depth.
template <Want kWant, class Pair, class A, class B, class Real>
ABUT_OUTLINE Separation<Real> confirm_axis(const Pair& pair, const A& a, const B& b,
                                           AxisGap<Real> axis, Real cutoff, Cache* cache) {
  const bool is_clear = axis.gap > kNearContact<Real> * pair.size;
  Gjk<Real> gjk;
  if constexpr (kHasFloatPrepass<Pair> && Polyhedral<decltype(pair.a)> && kWant == Want::kAll) {
    Separation<Real> answer;
    if (is_clear && FloatPrepass<Pair>::template settle<kWant>(pair, axis.direction, cutoff, cache,
                                                               gjk.simplex, answer))
      return answer;
  }
  const Real enough = kWant == Want::kVerdict ? cutoff : 0;
  run_gjk(gjk, pair, axis.direction, cutoff, enough, is_clear ? cache : nullptr);
  if (has_stalled(gjk, pair)) restart_gjk(gjk, pair, cutoff, enough);
  if (gjk.end == GjkEnd::kBeyond) return {};
  if (gjk.end == GjkEnd::kApart) return gjk.separation(pair, cutoff);
  if (kWant == Want::kVerdict) return within<Real>();
  const Pose<Real> same;
  axis = separating_axis<typename Pair::template Four<Real>, true>(
      a, same, b, same, kInfinity<Real>, kInfinity<Real>);
  if (axis.gap > -kInfinity<Real>) return {axis.gap, axis.direction, pair.touching()};
  // All edges are parallel, so any direction across them parts the cores at once.
  const Vec3<Real> slant = {1, Real(0.7071), Real(0.3183)};
  return {0,
          perpendicular(
              normalized(pair.support_against(slant).point - pair.support_against(-slant).point)),
          pair.touching()};
}

/// The general method: GJK for a gap, then EPA if a `depth` is wanted.
template <Want kWant, class Pair, class Real, class Workspace>
ABUT_INLINE Separation<Real> separation_by_support(const Pair& pair, Real cutoff, Cache* cache,
                                                   bool depth,
                                                   [[maybe_unused]] Workspace workspace) {
  Gjk<Real> gjk;
  if constexpr (kHasFloatPrepass<Pair>) {
    Separation<Real> answer;
    if (FloatPrepass<Pair>::template settle<kWant>(pair, pair.between, cutoff, cache, gjk.simplex,
                                                   answer, depth))
      return answer;
  }
  const Real enough = kWant == Want::kVerdict ? cutoff : 0;
  run_gjk(gjk, pair, pair.between, cutoff, enough, cache);
  if (has_stalled(gjk, pair)) restart_gjk(gjk, pair, cutoff, enough);
  if (gjk.end == GjkEnd::kBeyond) return {};
  if (gjk.end == GjkEnd::kApart) return gjk.separation(pair, cutoff);
  if constexpr (kWant == Want::kVerdict || !Workspace::kFindsDepth) {
    return within<Real>();
  } else {
    return depth ? workspace.find_depth(pair, gjk) : within<Real>();
  }
}

/// The separation of a capsule's segment from another's or from a box, in closed form.
template <Want kWant, template <class, int> class L, class B, class Real>
ABUT_INLINE Separation<Real> separation_of_segment(const ConvexPair<L, Capsule<Real>, B>& pair,
                                                   Real cutoff) {
  const Capsule<Real>& a = pair.a;
  const B& b = pair.b;
  Bridge<Real> bridge;
  if constexpr (OneOf<B, Box>) {
    bridge = bridge_to_box(
        a, b, [](const auto&... line) ABUT_LAMBDA { return nearest_to_box<L<Real, 4>>(line...); });
  } else {
    bridge = shortest_bridge(Edge<Real>(a.start, a.end), Edge<Real>(b.start, b.end));
  }
  const Real length = norm(bridge.step);
  if (length > kNearContact<Real> * pair.size)
    return {length, bridge.step * (1 / length), pair.noise(), true, bridge.start};

  // The bridge is too short to give a sound normal. To SAT, a segment is a flat triangle.
  const Triangle<Real> segment = {a.start, a.end, a.end};
  if constexpr (OneOf<B, Box>) {
    // The axes of a box are exact, so they prove a clear overlap by themselves.
    const Pose<Real> same;
    const AxisGap<Real> axis = separating_axis<L<Real, 4>, false>(segment, same, b, same,
                                                                  kInfinity<Real>, kInfinity<Real>);
    if (axis.gap < -kNearContact<Real> * pair.size)
      return {axis.gap, axis.direction, pair.touching()};
    return confirm_axis<kWant>(pair, segment, b, AxisGap<Real>{pair.between, 0}, cutoff, nullptr);
  } else {
    return confirm_axis<kWant>(pair, segment, Triangle<Real>{b.start, b.end, b.end},
                               AxisGap<Real>{pair.between, 0}, cutoff, nullptr);
  }
}

/// Turns a margin between surfaces into a cut-off between cores, which covers rounding.
template <class Pair, class Real>
ABUT_INLINE Real core_cutoff(const Pair& pair, Real margin) {
  return margin + pair.radii + pair.noise() + kTiny<Real>;
}

/// If the surfaces are within `margin`, calls `use(pair, separation)` and returns true. Without
/// `depth`, cores that overlap may be given as `within()`.
template <Want kWant, template <class, int> class L, class A, class B, class Real, class Workspace,
          class Use>
ABUT_INLINE bool with_separation(const PosedProxies<A, B>& proxies, Real margin, Cache* cache,
                                 [[maybe_unused]] Workspace workspace, const Use& use,
                                 bool depth = true) {
  constexpr bool kBySat = Polyhedral<A> && Polyhedral<B>;
  if constexpr (OneOf<B, HullProxy>) {
    if (cache != nullptr && cache->count == 1 && cache->points.count == 0 &&
        is_apart_along<L>(proxies, margin, cast<Real>(cache->directions[0])))
      return false;
  }
  AxisGap<Real> axis = {};
  bool is_known = false;
  if constexpr (kBySat) {
    const SatBand<Real> band(proxies, margin);
    // Any gap will do to start GJK from, since SAT cannot give the distance across it.
    axis = separating_axis<L<Real, 4>, false>(proxies.a, proxies.pose_a, proxies.b, proxies.pose_b,
                                              band.noise, band.apart);
    if (axis.gap > band.apart) return false;
    is_known =
        axis.gap <= band.overlap && axis.gap > -kInfinity<Real> && band.has_complete_axes(proxies);
  }

  Separation<Real> found;
  if constexpr (kHasCurvedPrepass<ConvexPair<L, A, B>>) {
    constexpr bool kWantsAll = kWant == Want::kAll;
    if (const auto settled = CurvedPrepass<ConvexPair<L, A, B>>::settle(
            proxies, {margin, cache, kWantsAll, kWantsAll && depth})) {
      if (!kWantsAll || settled->distance == kInfinity<Real>)
        return settled->distance < kInfinity<Real>;
      found = *settled;
      is_known = true;
    }
  }

  const ConvexPair<L, A, B> pair(proxies.a, proxies.pose_a, proxies.b, proxies.pose_b);
  const Real cutoff = core_cutoff(pair, margin);
  if constexpr (kBySat) {
    found = is_known ? Separation<Real>{axis.gap, axis.direction, pair.noise()}
                     : confirm_axis<kWant>(pair, pair.a, pair.b, axis, cutoff, cache);
  } else if constexpr (OneOf<A, Capsule> && OneOf<B, Capsule, Box>) {
    found = separation_of_segment<kWant>(pair, cutoff);
  } else if (!is_known) {
    found = separation_by_support<kWant>(pair, cutoff, cache, depth, workspace);
  }
  if (!(found.distance <= cutoff)) return false;
  use(pair, found);
  return true;
}

}  // namespace abut::detail
