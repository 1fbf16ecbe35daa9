// GJK in `float` between one convex core and eight triangles, one to a lane.
//
// A lower bound is the gap along an axis that was tried, so it holds however poorly the search
// went. An upper bound is only an estimate, and decides no answer.
#pragma once

#include <abut/narrow/lanes/convex_core.hpp>
#include <abut/narrow/triangle/filter.hpp>
#include <abut/shapes/nearest.hpp>

namespace abut::detail {

/// What is known of the distance from a core to each triangle.
struct TriangleGaps {
  /// From the core to the triangle. The gap along it is `lower`.
  Vec3<Floats> axis;
  Floats lower = -kInfinity<float>;
  /// 0 if they seem to overlap.
  Floats upper = kInfinity<float>;

  /// Tries an axis in `lanes`, and returns the support point of the Minkowski difference, triangle
  /// minus core, that is least along it.
  ABUT_INLINE Vec3<Floats> sample(const ConvexCore& core, const Triangle<Floats>& t,
                                  const Vec3<Floats>& direction, unsigned lanes) {
    const Vec3<Floats> height = heights(t, direction);
    const Vec3<Floats> lowest =
        select(height.z < min(height.x, height.y), t.c, select(height.y < height.x, t.b, t.a));
    const Vec3<Floats> point = lowest - core.support(direction, lanes);
    offer(direction, dot(point, direction), lanes);
    return point;
  }

  ABUT_INLINE void offer(const Vec3<Floats>& direction, Floats gap, unsigned lanes) {
    const auto is_wider = both(gap > lower, Floats::from_bits(lanes));
    axis = select(is_wider, direction, axis);
    lower = select(is_wider, gap, lower);
  }
};

/// The unit normal of each triangle, turned away from the origin.
ABUT_INLINE Vec3<Floats> normal_from_origin(const Triangle<Floats>& t) {
  const Vec3<Floats> normal = area_normal(t);
  return normal *
         copy_sign(Floats(1) / sqrt(squared_norm(normal) + kTiny<float>), dot(normal, t.a));
}

/// In each lane, up to three support points and the point between them that is nearest to the
/// origin.
class LaneSimplex {
 public:
  Vec3<Floats> nearest;
  Floats distance2;

  ABUT_INLINE explicit LaneSimplex(const Triangle<Floats>& start)
      : nearest(nearest_to_origin(start)), distance2(squared_norm(nearest)), corners_(start) {}

  /// Keeps the nearest edge or face that includes the new vertex `w`. Returns the lanes in which
  /// that comes nearer. Where the four vertices are around the origin, the distance becomes 0.
  ABUT_INLINE unsigned add(const Vec3<Floats>& w) {
    const Triangle<Floats> old = corners_;
    const Floats before = distance2;
    const auto is_past_origin = dot(w, nearest) < Floats(0);
    Floats lowest = kInfinity<float>;
    Floats highest = -kInfinity<float>;
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Vec3<Floats>& p = old[k];
      const Vec3<Floats>& q = old[next_corner(k)];
      const Vec3<Floats> e = p - w;
      const Vec3<Floats> f = q - w;
      const Vec3<Floats> normal = cross(e, f);
      const Floats normal2 = squared_norm(normal);
      const Floats e2 = squared_norm(e);
      const auto has_area = normal2 > e2 * squared_norm(f) * kFlatSimplexSine2F32;
      const Floats height = select(has_area, dot(normal, w), Floats(0));
      lowest = min(lowest, height);
      highest = max(highest, height);

      // Barycentric coordinates of the origin's projection, scaled by the squared normal.
      const Vec3<Floats> moment = cross(w, normal);
      const Floats of_p = dot(moment, f);
      const Floats of_q = -dot(moment, e);
      const auto in_face = both(has_area, min(of_p, of_q, normal2 - of_p - of_q) > Floats(0));
      const Floats share =
          select(in_face, height, -dot(w, e)) / (select(in_face, normal2, e2) + kTiny<float>);
      const Vec3<Floats> point = select(in_face, normal * share, w + e * clamp(share, 0, 1));
      const Floats point2 = squared_norm(point);
      const auto is_nearer = point2 < distance2;
      nearest = select(is_nearer, point, nearest);
      distance2 = select(is_nearer, point2, distance2);
      corners_.a = select(is_nearer, p, corners_.a);
      corners_.b = select(is_nearer, select(in_face, q, p), corners_.b);
    }
    corners_.c = w;
    const auto surrounds = both(is_past_origin, either(lowest > Floats(0), highest < Floats(0)));
    distance2 = select(surrounds, Floats(0), distance2);
    return bits(distance2 < before);
  }

 private:
  Triangle<Floats> corners_;
};

/// When a lane of GJK may stop. All are distances from the core.
struct GjkLimits {
  /// Once the distance is surely above this,
  float cutoff;
  /// or seems to be below this,
  float enough;
  /// or its bounds are this close.
  float tolerance;
  /// Whether only the nearest triangle matters, so that each lane is a cut-off for the others.
  bool only_nearest = false;
};

/// Narrows the bounds in `lanes`, starting from their axes.
inline void narrow_gaps(const ConvexCore& core, const Triangle<Floats>& t, unsigned lanes,
                        const GjkLimits& limits, TriangleGaps& gaps) {
  constexpr int kMaxSteps = 16;
  // The whole triangle against one support point solves a contact with its face at once.
  LaneSimplex simplex(shifted(t, -core.support(gaps.axis, lanes)));
  Floats cutoff = limits.cutoff;
  const auto still_open = [&]() ABUT_LAMBDA {
    return bits(both(gaps.lower <= cutoff, gaps.upper - gaps.lower > Floats(limits.tolerance),
                     gaps.upper > Floats(limits.enough)));
  };
  for (int step = 0; step < kMaxSteps; ++step) {
    const Floats distance = sqrt(simplex.distance2);
    gaps.upper = select(Floats::from_bits(lanes), min(distance, gaps.upper), gaps.upper);
    if (limits.only_nearest) {
      const Floats nearest = least(gaps.upper);
      if (nearest[0] <= limits.enough) return;
      cutoff = min(cutoff, nearest + limits.tolerance);
    }
    lanes &= still_open();
    if (lanes == 0) return;
    const Vec3<Floats> direction = simplex.nearest * (Floats(1) / (distance + kLeastPadding));
    const Vec3<Floats> found = gaps.sample(core, t, direction, lanes);
    lanes &= still_open();
    if (lanes == 0) return;
    lanes &= simplex.add(found);
  }
}

/// A lower bound on the distance from the core to each point of `lanes`, which is tight up to
/// `cutoff`.
inline Floats point_gaps(const ConvexCore& core, const Vec3<Floats>& points, unsigned lanes,
                         float cutoff) {
  const Triangle<Floats> t = {points, points, points};
  TriangleGaps gaps;
  gaps.sample(core, t, core.heading_to(points), lanes);
  lanes &= bits(gaps.lower <= Floats(cutoff));
  if (lanes != 0) narrow_gaps(core, t, lanes, {cutoff, 0, kSkewSlack}, gaps);
  return gaps.lower;
}

}  // namespace abut::detail
