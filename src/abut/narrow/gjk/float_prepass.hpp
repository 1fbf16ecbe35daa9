// The float pre-pass: GJK and EPA in `float` lanes, ahead of the precise search.
//
// The pre-pass mostly finds the very vertices of the answer, which is then worked out and proved
// in full precision. Where it proves nothing, its simplex is the precise search's warm start.
#pragma once

#include <abut/narrow/dispatch/separation.hpp>
#include <abut/narrow/gjk/epa_f32.hpp>
#include <abut/narrow/gjk/gjk_f32.hpp>

namespace abut::detail {

template <Cornered A, Cornered B>
struct FloatPrepass<ConvexPair<Lanes, A, B>> {
  using Pair = ConvexPair<Lanes, A, B>;
  using Real = RealOf<A>;

  /// Either gives the `answer` and returns true, or leaves a `guess` for `run_gjk`.
  template <Want kWant>
  static ABUT_INLINE bool settle(const Pair& pair, const Vec3<Real>& first, Real cutoff,
                                 Cache* cache, Simplex<Real>& guess, Separation<Real>& answer,
                                 bool depth = true) {
    const MinkowskiF32<A, B> in_float(pair);
    const float limit = in_float.scaled(cutoff);
    const Vec3<float> direction = Polyhedral<B> ? cast<float>(first) : in_float.between();
    GjkF32 gjk;
    const GjkF32::End end = gjk.run<!Polyhedral<B>>(in_float, direction, limit,
                                                    kWant == Want::kVerdict ? limit : 0, cache);
    if (cache != nullptr) gjk.remember(end, *cache);
    if (end == GjkF32::End::kBeyond) return true;
    if constexpr (!Polyhedral<B>) {  // SAT has already dealt with overlaps of the others
      if (end == GjkF32::End::kEnclosed) {
        EpaF32 polytope(gjk.vertex(0), gjk.vertex(1), gjk.vertex(2), gjk.vertex(3));
        if (kWant == Want::kVerdict || !depth) {
          answer = within<Real>();
          if (cutoff >= 0 && polytope.surely_encloses()) return true;
        } else if constexpr (kWant == Want::kAll) {
          if (find_depth(pair, in_float, polytope, answer)) return true;
        }
      }
    }
    gjk.warm_start<Lanes<Real, 4>>(guess, in_float);
    return false;
  }

 private:
  /// Runs float EPA, and proves its answer in full precision: the nearest face bounds the depth
  /// from below, and the support point along its normal from above. Returns whether the two agree.
  static ABUT_OUTLINE bool find_depth(const Pair& pair, const MinkowskiF32<A, B>& in_float,
                                      EpaF32& polytope, Separation<Real>& answer) {
    if (!polytope.expand(in_float)) return false;
    const Real tolerance = 2 * pair.touching();
    Real min_depth = kInfinity<Real>;
    answer.has_witness = false;
    const bool are_placed = polytope.for_each_near_face([&](auto&... corners) ABUT_LAMBDA {
      const SupportPoint<Real> v[] = {in_float.precise(corners)...};
      const Vec3<Real> normal = normalized(cross(v[1].point - v[0].point, v[2].point - v[0].point));
      const Real offset = dot(normal, v[0].point);
      // Of faces in one plane, the one that holds the nearest point is wanted.
      if (offset < min_depth + (answer.has_witness ? -tolerance : tolerance)) {
        const SupportPoint<Real> witness = nearest_on_triangle(v[0], v[1], v[2], normal * offset);
        answer.normal = -normal;
        answer.on_a = witness.on_a;
        answer.has_witness = squared_norm(witness.point - normal * offset) <= square(4 * tolerance);
      }
      min_depth = min(min_depth, offset);
    });
    if (!are_placed || !(min_depth > tolerance)) return false;
    answer.distance = dot(pair.support_against(answer.normal).point, answer.normal);
    answer.error = max(-answer.distance - min_depth, 0) + pair.touching();
    return -answer.distance - min_depth <= tolerance;
  }
};

}  // namespace abut::detail
