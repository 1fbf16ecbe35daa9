// The steps:
// 1. GJK in `float` proves a gap beyond the margin, proves an overlap, or comes near to the answer.
// 2. For an overlap, EPA in `float` comes near to the answer.
// 3. Newton's method finds the axis in `double`. Across a gap, that is the only stationary one.
// 4. For an overlap there may be others. The stiffness of this one rules them out within some angle
//    of it, and EPA goes on until it has ruled out the rest.
#include <abut/narrow/curved/curved_pair.hpp>
#include <abut/narrow/curved/newton.hpp>
#include <abut/narrow/gjk/epa_f32.hpp>
#include <abut/narrow/gjk/gjk_f32.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;
using Found = std::optional<Separation<double>>;

/// The cosines of angles a little within those of `kBasinSines`.
constexpr float kBasinCosines[] = {0.05F, 0.97F};

/// The axis of a disk of `round`, if the other core's support point is over that disk. The support
/// function has a kink there, at which Newton's method fails. `toward` is about the way to `other`.
template <class Other>
ABUT_INLINE std::optional<StationaryAxis> over_disk(const RoundCore& round, const Other& other,
                                                    const Vec3<double>& toward, double noise) {
  const double cosine = dot(round.disk_axis, toward);
  if (square(cosine) <= (1 - kNearDiskAxis) * squared_norm(toward)) return {};
  // The axes of a pose may be a little skewed, so the disk's own normal is taken.
  const Vec3<double> area = cross(round.arms.x, round.arms.y);
  const Vec3<double> normal = normalized(area, {}) * copy_sign(1.0, dot(area, toward));
  const CornerPiece cap = corner_piece(round, int{dot(round.half, normal) > 0});
  const Vec3<double> point = support_of(other, -normal);
  const double gap = dot(point - cap.point, normal);
  const Vec3<double> foot = point - normal * gap;
  const double room = round.longest_arm * cap.share * (1 - kSkewSlack) - norm(foot - cap.point);
  if (!(room > 0) || normal == Vec3<double>{}) return {};
  return StationaryAxis{{gap, normal, noise, true, foot},
                        {room / kBasinSines[0], room / kBasinSines[1]}};
}

template <class A>
class CurvedPair {
 public:
  ABUT_INLINE CurvedPair(const PosedProxies<A, RoundCore>& proxies, const CurvedRequest& request)
      : pair_(proxies.a, proxies.pose_a, proxies.b, proxies.pose_b),
        in_float_(pair_),
        request_(request),
        cutoff_(request.margin + pair_.radii + pair_.noise() + kTiny<double>) {}

  ABUT_INLINE Found run() const {
    GjkF32 gjk;
    const GjkF32::End end = gjk.run<true>(in_float_, in_float_.between(), in_float_.scaled(cutoff_),
                                          0, request_.cache, request_.wants_gap ? kRoughStart : 0);
    if (request_.cache != nullptr) gjk.remember(end, *request_.cache);
    if (end == GjkF32::End::kBeyond) return Separation<double>{};
    if (end == GjkF32::End::kOther) return find_gap(gjk);
    EpaF32 polytope(gjk.vertex(0), gjk.vertex(1), gjk.vertex(2), gjk.vertex(3));
    if (request_.wants_depth) return find_depth(polytope);
    if (cutoff_ >= 0 && polytope.surely_encloses()) return Separation<double>{-kInfinity<double>};
    return {};
  }

 private:
  /// The stationary axis near `guess`, at which the gap is about `gap` times the pair's size.
  ABUT_OUTLINE std::optional<StationaryAxis> polish(
      const V& guess, double gap, const std::array<const SupportPointF32*, 3>& vertices) const {
    if constexpr (std::is_same_v<A, RoundCore>) {
      if (const auto found = over_disk(pair_.a, pair_.b, guess, pair_.noise())) return found;
    }
    if (auto found = over_disk(pair_.b, pair_.a, -guess, pair_.noise())) {
      Separation<double>& seen = found->separation;
      seen.on_a += seen.normal * seen.distance;
      seen.normal = V{} - seen.normal;
      return found;
    }
    AxisNewton<A> newton(pair_, guess, gap);
    for (const SupportPointF32* vertex : vertices) newton.start_with(vertex->on_a, vertex->on_b);
    return newton.run();
  }

  ABUT_INLINE Found find_gap(const GjkF32& gjk) const {
    const V guess = cast<double>(gjk.last_direction());
    const auto found = polish(guess, norm(guess), {&gjk.vertex(2), &gjk.vertex(1), &gjk.vertex(0)});
    if (!found || !(found->separation.distance > found->separation.error)) return {};
    // The distance is a gap along an axis, and so no contact is missed for its error.
    return found->separation.distance <= cutoff_ ? found->separation : Separation<double>{};
  }

  ABUT_OUTLINE Found find_depth(EpaF32& polytope) const {
    constexpr int kMostTries = 3;
    std::optional<EpaF32::Face> face = polytope.approach(in_float_, kRoughStart);
    for (int tries = 0; face && tries < kMostTries; ++tries) {
      const auto found = polish(cast<double>(-face->normal), -face->offset, face->vertices);
      const double depth = found ? -found->separation.distance : 0;
      const auto basin = found ? basin_cosine(*found, depth) : std::nullopt;
      if (!basin) {
        face = polytope.approach(in_float_, kRoughStart / (tries == 0 ? 8 : 64));
        continue;
      }
      const EpaF32::Basin known = {cast<float>(-found->separation.normal), *basin,
                                   in_float_.scaled(depth)};
      if (polytope.clear_all_but(in_float_, known)) return found->separation;
      face = polytope.approach(in_float_, kRoughStart / 8);
    }
    return {};
  }

  /// The cosine of an angle within which no axis has a smaller depth.
  static std::optional<float> basin_cosine(const StationaryAxis& axis, double depth) {
    for (int k = 0; k < 2; ++k) {
      if (depth > axis.separation.error && axis.stiffness[k] * (1 + kBasinCosines[k] / 2) >= depth)
        return kBasinCosines[k];
    }
    return {};
  }

  ConvexPair<Lanes, A, RoundCore> pair_;
  MinkowskiF32<A, RoundCore> in_float_;
  const CurvedRequest& request_;
  double cutoff_;
};

template <class Proxy>
concept Round = OneOf<Proxy, Cylinder, Cone, Ellipsoid>;

bool is_round(const AnyProxy<double>& any) {
  return any.visit([]<class Proxy>(const Proxy& /*proxy*/) { return Round<Proxy>; });
}

/// `round` must be so.
ABUT_INLINE RoundCore as_round(const AnyProxy<double>& round) {
  if (round.holds<Cylinder<double>>()) return round_core(round.get<Cylinder<double>>());
  if (round.holds<Cone<double>>()) return round_core(round.get<Cone<double>>());
  return round_core(round.get<Ellipsoid<double>>());
}

using AnyPair = PosedProxies<AnyProxy<double>, AnyProxy<double>>;

template <class A>
ABUT_OUTLINE Found separate_as(const AnyPair& proxies, const CurvedRequest& request) {
  const auto& [a, pose_a, b, pose_b] = proxies;
  const auto first = [&, &any = a]() ABUT_LAMBDA -> decltype(auto) {
    if constexpr (std::is_same_v<A, RoundCore>) {
      return as_round(any);
    } else {
      return any.get<A>();
    }
  };
  return CurvedPair<A>({first(), pose_a, as_round(b), pose_b}, request).run();
}

/// The second proxy is round.
Found separate_in_order(const AnyPair& proxies, const CurvedRequest& request) {
  return proxies.a.visit([&]<class A>(const A& /*proxy*/) -> Found {
    if constexpr (Round<A>) {
      return separate_as<RoundCore>(proxies, request);
    } else if constexpr (Cornered<A> && !OneOf<A, Sphere>) {
      return separate_as<A>(proxies, request);
    } else {
      return {};
    }
  });
}

void reverse(Cache* cache) {
  for (int k = 0; cache != nullptr && k < cache->count; ++k)
    cache->directions[k] = -cache->directions[k];
}

}  // namespace

Found CurvedPrepass<ConvexPair<Lanes, AnyProxy<double>, AnyProxy<double>>>::settle(
    const AnyPair& proxies, const CurvedRequest& request) {
  const auto& [a, pose_a, b, pose_b] = proxies;
  if (is_round(b)) return separate_in_order(proxies, request);
  if (!is_round(a)) return {};
  reverse(request.cache);
  Found found = separate_in_order({b, pose_b, a, pose_a}, request);
  reverse(request.cache);
  if (found && found->has_witness) {
    const V between = pose_b * anchor(b) - pose_a * anchor(a);
    found->on_a += between + found->normal * found->distance;
    found->normal = V{} - found->normal;
  }
  return found;
}

}  // namespace abut::detail
