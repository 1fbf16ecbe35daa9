// Vertex-face and edge-edge continuous collision detection, as each vertex moves in a straight
// line.
//
// The method is conservative advancement along a separating axis that turns with the stencil's
// plane, or with its nearest side. Such an axis is a polynomial in time, and so is the height of
// each corner along it. While all those heights exceed the thickness and their rounding, there is
// no contact. The plane's axis gives the coplanarity cubic (Provot, "Collision and Self-Collision
// Handling in Cloth Model Dedicated to Design Garments", 1997), and the side's takes over where
// that vanishes.
#pragma once

#include <abut/math/tolerances.hpp>
#include <abut/narrow/ccd/feature_result.hpp>

namespace abut::detail {

/// A polynomial in time, with its coefficients from the constant one up.
struct Quartic {
  double c[5];

  /// A time up to `horizon` before which the polynomial stays positive, as it starts. The time is
  /// the first root of a parabola that lies below it.
  ABUT_INLINE double positive_until(double horizon) const {
    const auto under_parabola = [&](double span) ABUT_LAMBDA {
      const double bend = span * (max(-c[3], 0) + span * max(-c[4], 0)) - c[2];
      const double discriminant = c[1] * c[1] + 4 * bend * c[0];
      if (discriminant < 0 || (c[1] >= 0 && bend <= 0)) return span;
      const double root = sqrt(discriminant);
      return min(span, c[1] < 0 ? 2 * c[0] / (root - c[1]) : (c[1] + root) / (2 * bend));
    };
    const double first = under_parabola(horizon);
    return first < horizon ? max(first, under_parabola(min(4 * first, horizon))) : first;
  }
};

/// The direction `n[0] + s * n[1] + s² * n[2]`, a time `s` from now. At first it has unit length.
struct TurningDirection {
  Point3 n[3];
};

/// A stencil whose corners move in straight lines, at some time of the step.
class MovingStencil {
 public:
  ABUT_INLINE MovingStencil(FeatureKind kind, const Stencil& start, const Stencil& end,
                            double thickness)
      : kind_(kind), start_(start), now_(start), thickness_(thickness) {
    Point3 extent;
    Point3 speed;
    for (int k = 0; k < 4; ++k) {
      velocity_.corners[k] = end.corners[k] - start.corners[k];
      extent = max(extent, abs(start.corners[k]), abs(end.corners[k]));
      speed = max(speed, abs(velocity_.corners[k]));
    }
    noise_ =
        (extent + speed * 2.0 + uniform(thickness)) * kStencilHeightError + uniform(kTiny<double>);
  }

  ABUT_INLINE const Stencil& now() const { return now_; }
  ABUT_INLINE double noise() const { return sum_norm(noise_); }

  ABUT_INLINE void go_to(double time) {
    for (int k = 0; k < 4; ++k) now_.corners[k] = start_.corners[k] + velocity_.corners[k] * time;
  }

  /// The stencil's normal, away from the origin, or zero if it has none.
  ABUT_INLINE TurningDirection plane_direction() const {
    const Point3 u = now_.along_u();
    const Point3 v = now_.along_v();
    const Point3 normal = stable_cross(u, v);
    const double scale = copy_sign(reciprocal(norm(normal)), dot(normal, now_.corners[0]));
    if (normal == Point3{}) return {};
    return {{normal * scale,
             (cross(u, velocity_.along_v()) + cross(velocity_.along_u(), v)) * scale,
             cross(velocity_.along_u(), velocity_.along_v()) * scale}};
  }

  /// The direction towards the nearest side, which stays at right angles to that side.
  ABUT_INLINE TurningDirection side_direction(const StencilPoint& nearest) const {
    const Point3 side = now_.corners[nearest.to] - now_.corners[nearest.from];
    const Point3 hinge = cross(nearest.on_side, side);
    const Point3 outward = cross(side, hinge);
    const double length = norm(outward);
    if (!(length > kUnderflowBound)) return {{normalized(nearest.on_side)}};
    return {
        {outward / length,
         cross(velocity_.corners[nearest.to] - velocity_.corners[nearest.from], hinge) / length}};
  }

  /// How long, up to `horizon`, the stencil surely stays clear along `direction`. With `kFlat` its
  /// corners are about level, so one bound serves them all.
  template <bool kFlat>
  ABUT_INLINE double clear_for(const TurningDirection& direction, double horizon) const {
    const auto& [n0, n1, n2] = direction.n;
    const double rounding = dot(abs(n0), noise_);
    // A length is at most half of one more than its square.
    const double r = thickness_;
    const double needed[] = {r + rounding, r * dot(n0, n1) + dot(abs(n1), noise_),
                             r * (dot(n1, n1) / 2 + dot(n0, n2)) + dot(abs(n2), noise_),
                             r * dot(n1, n2), r * dot(n2, n2) / 2};
    Quartic least;
    for (int k = 0; k < (kind_ == FeatureKind::kVertexFace ? 3 : 4); ++k) {
      const Point3& p = now_.corners[k];
      const Point3& v = velocity_.corners[k];
      const Quartic height = {{dot(n0, p) - needed[0], dot(n0, v) + dot(n1, p) - needed[1],
                               dot(n1, v) + dot(n2, p) - needed[2], dot(n2, v) - needed[3],
                               -needed[4]}};
      if (!(height.c[0] > rounding / 4)) return 0;
      if constexpr (kFlat) {
        for (int j = 0; j < 5; ++j)
          least.c[j] = k == 0 ? height.c[j] : min(least.c[j], height.c[j]);
      } else {
        horizon = height.positive_until(horizon);
      }
    }
    return kFlat ? least.positive_until(horizon) : horizon;
  }

 private:
  FeatureKind kind_;
  Stencil start_;
  Stencil velocity_;
  Stencil now_;
  double thickness_;
  /// Bounds the rounding of a height along each axis.
  Point3 noise_;
};

/// Whether the stencil's plane surely stays more than `thickness` from the origin. That holds if
/// the Bernstein coefficients of the coplanarity cubic do so on one side.
ABUT_INLINE bool plane_stays_clear(const Stencil& start, const Stencil& end, double thickness) {
  const Point3 first = cross(start.along_u(), start.along_v());
  const Point3 middle =
      cross(start.along_u(), end.along_v()) + cross(end.along_u(), start.along_v());
  const Point3 last = cross(end.along_u(), end.along_v());
  const Point3& p = start.corners[0];
  const Point3& q = end.corners[0];
  const double b[] = {3 * dot(first, p), dot(first, q) + dot(middle, p),
                      dot(middle, q) + dot(last, p), 3 * dot(last, q)};
  Point3 extent;
  for (int k = 0; k < 3; ++k) extent = max(extent, abs(start.corners[k]), abs(end.corners[k]));
  const double size = max_component(extent);
  const double longest =
      thickness > 0 ? sqrt(max(squared_norm(first), squared_norm(middle) / 4, squared_norm(last)))
                    : 0;
  const double needed = 3 * thickness * longest +
                        kCoplanarityError * size * size * (size + thickness) + kUnderflowBound;
  return min(min(b[0], b[1]), min(b[2], b[3])) > needed ||
         max(max(b[0], b[1]), max(b[2], b[3])) < -needed;
}

/// Whether the stencil surely stays more than `thickness` away along the way to its middle.
ABUT_INLINE bool middle_stays_clear(const Stencil& start, const Stencil& end, double thickness) {
  Point3 middle;
  double size = thickness;
  for (int k = 0; k < 4; ++k) {
    middle += start.corners[k] + end.corners[k];
    size = max(size, max_norm(start.corners[k]), max_norm(end.corners[k]));
  }
  double least = kInfinity<double>;
  for (int k = 0; k < 4; ++k)
    least = min(least, dot(middle, start.corners[k]), dot(middle, end.corners[k]));
  return least >
         thickness * norm(middle) + kNoise<double> * size * sum_norm(middle) + kUnderflowBound;
}

inline constexpr int kMaxFeatureSteps = 1000;

/// The first contact of two features. The search gives up, with no hit, once the time passes
/// `limit`. The time of a hit does not depend on that.
ABUT_HOST_DEVICE inline FeatureImpact feature_impact(FeatureKind kind, const Point3 (&start)[4],
                                                     const Point3 (&end)[4], double thickness,
                                                     double limit = 1) {
  const Stencil first = Stencil::of(kind, start);
  const Stencil last = Stencil::of(kind, end);
  // Two filters dismiss most pairs.
  if (plane_stays_clear(first, last, thickness) || middle_stays_clear(first, last, thickness))
    return {};
  MovingStencil stencil(kind, first, last, thickness);
  Point3 last_direction;
  double time = 0;
  for (int step = 0; time <= limit; ++step) {
    // Find how long each of the two directions surely separates the features.
    const double left = 1 - time;
    const StencilPoint nearest = nearest_in(kind, stencil.now());
    const TurningDirection side = stencil.side_direction(nearest);
    const double by_side = stencil.clear_for<false>(side, left);
    if (by_side >= left && left > 0) return {};
    const TurningDirection plane = stencil.plane_direction();
    const double by_plane = stencil.clear_for<true>(plane, left);
    if (by_plane >= left && left > 0) return {};

    // Advance by the longer time. Where neither makes progress, the features are in contact.
    const double next = min(time + max(by_side, by_plane), 1);
    if (next == time || step == kMaxFeatureSteps) {
      FeatureImpact impact = {true, time, kind};
      stencil_weights(kind, nearest.u, nearest.v, impact.weights);
      impact.normal = stencil_normal(stencil.now(), nearest.point, last_direction);
      for (int k = kind == FeatureKind::kVertexFace ? 1 : 2; k < 4; ++k)
        impact.point += (start[k] + (end[k] - start[k]) * time) * impact.weights[k];
      impact.converged =
          next == time && norm(nearest.point) <= thickness + kStencilContact * stencil.noise();
      return impact;
    }
    const auto& [n0, n1, n2] = (by_plane >= by_side ? plane : side).n;
    if (norm(nearest.point) > kStencilClearGap * stencil.noise())
      last_direction = normalized(n0 + (n1 + n2 * (next - time)) * (next - time));
    stencil.go_to(time = next);
  }
  return {};
}

/// How far within their thickness two features start, as a share of it. That is positive if they
/// rest on each other, and 0 if they have all but no gap, which is no level for others to go to.
ABUT_HOST_DEVICE inline double resting_depth(FeatureKind kind, const Point3 (&start)[4],
                                             double thickness) {
  const double gap = norm(nearest_in(kind, Stencil::of(kind, start)).point);
  const double slack = thickness * kRestingSlack<double>;
  return gap > slack && gap <= thickness + slack ? max(1 - gap / thickness, kTiny<double>) : 0;
}

/// What is left of the hit `first` with `skip_separating`. `share` is the greatest `resting_depth`
/// of any pair at the four vertices, so that a feature can slide from one neighbour on to the next.
ABUT_OUTLINE inline FeatureImpact unless_separating(const FeatureImpact& first,
                                                    const Point3 (&start)[4],
                                                    const Point3 (&end)[4], double thickness,
                                                    double share) {
  if (share == 0 && first.time > 0) return first;
  const FeatureKind kind = first.kind;
  const double own_gap = norm(nearest_in(kind, Stencil::of(kind, start)).point);
  const double depth = max(share * thickness, thickness - own_gap);
  const MovingStencil stencil(kind, Stencil::of(kind, start), Stencil::of(kind, end), thickness);
  const double base = thickness - depth - kStencilContact * stencil.noise();
  const double deepest =
      min(thickness * (1 - kRestingSlack<double>), base - thickness * kRestingCreep);
  // Features that have no gap between them have no sides either.
  if (!(deepest > 0)) return first;
  const FeatureImpact deeper = feature_impact(kind, start, end, deepest);
  if (!deeper.hit) return {};
  FeatureImpact counted = first.time > 0 ? first : feature_impact(kind, start, end, base);
  if (!counted.hit) return deeper;
  if (first.time == 0 && counted.time <= kTimeAccuracy<double>) counted = first;
  counted.converged = counted.converged && deeper.converged;
  return counted;
}

ABUT_INLINE FeatureImpact packed_impact(FeatureKind kind, const Point3* x, double thickness) {
  FeatureImpact impact =
      feature_impact(kind, {x[0], x[1], x[2], x[3]}, {x[4], x[5], x[6], x[7]}, thickness);
  impact.kind = kind;
  for (int k = 0; k < 4; ++k) impact.vertices[k] = k;
  return impact;
}

}  // namespace abut::detail
