// The depth of an overlap, by the expanding polytope algorithm (van den Bergen, "Proximity Queries
// and Penetration Depth Computation on 3D Game Objects", 2001).
//
// The answer is always the gap along a direction that was tried, so moving B by it surely parts the
// cores. The polytope's nearest face bounds how much better another direction could be.
#pragma once

#include <abut/narrow/gjk/gjk.hpp>
#include <abut/narrow/gjk/polytope.hpp>
#include <abut/narrow/gjk/refine_depth.hpp>

namespace abut::detail {

template <class Pair, int kMaxPoints>
class Epa {
 public:
  using Real = typename Pair::Real;

  ABUT_INLINE Epa(const Pair& pair, const Gjk<Real>& gjk)
      : pair_(pair),
        gjk_(&gjk),
        polytope_(pair.size),
        tolerance_(max(pair.tolerance(), 2 * pair.touching())),
        best_{normalized(gjk.direction), gjk.gap} {
    for (int k = 0; k < 3; ++k) add(gjk.simplex[k], best_);
    if (gjk.end == GjkEnd::kEnclosed) add(gjk.simplex.entries[gjk.simplex.free].vertex, best_);
  }

  /// Adds the support point beyond the nearest face until the bounds on the depth meet. Returns
  /// false if the polytope is full before that.
  ABUT_HOST_DEVICE bool expand() {
    if (polytope_.face_count() == 0 && !make_triangle()) return true;
    while (true) {
      face_ = polytope_.nearest_face();
      const Real min_depth = static_cast<Real>(-polytope_.offset(face_));
      if (min_depth - best_.gap <= tolerance_) return true;
      if (polytope_.point_count() == kMaxPoints) return false;
      const SupportSample found = sample(cast<Real>(-polytope_.normal(face_)));
      if (min_depth - best_.gap <= tolerance_) return true;
      if (!add(found.vertex, found.axis)) return true;
    }
  }

  /// Improves the best axis by direct search, after `expand` has failed.
  ABUT_HOST_DEVICE void refine() {
    // A flat face may be the best by a hair, and yet never have been the nearest.
    for (int face = 0; face < polytope_.face_count(); ++face) {
      if (polytope_.offset(face) < -best_.gap) sample(cast<Real>(-polytope_.normal(face)));
    }
    const auto axis_of = [this](int point) { return sample_of(point).axis; };
    const AxisGap<Real> found = refine_depth(pair_, axis_of, polytope_.point_count(), is_spent_);
    best_ = found.gap > best_.gap ? found : best_;
  }

  ABUT_HOST_DEVICE Separation<Real> separation() const {
    if (face_ < 0) return {best_.gap, best_.direction, tolerance_, true, gjk_->point_on_a()};
    const Real min_depth = static_cast<Real>(-polytope_.offset(face_));
    Separation<Real> result = {best_.gap, best_.direction,
                               max(min_depth - best_.gap, 0) + pair_.touching()};
    // The witness point may be in any face that lies in the same plane.
    const Vec3<Real> target = best_.direction * best_.gap;
    const auto try_face = [&](int face) {
      const SupportPoint<Real> witness =
          nearest_on_triangle(vertex(face, 0), vertex(face, 1), vertex(face, 2), target);
      result.on_a = witness.on_a;
      result.has_witness = squared_norm(witness.point - target) <= square(4 * tolerance_);
    };
    try_face(face_);
    for (int face = 0; face < polytope_.face_count() && !result.has_witness; ++face) {
      if (face != face_ && polytope_.offset(face) <= tolerance_ - min_depth) try_face(face);
    }
    return result;
  }

 private:
  using Polytope = EpaPolytope<typename Pair::template Four<double>, kMaxPoints>;

  /// A compact polytope keeps the samples of its first tetrahedron only. For each later point it
  /// keeps the corners of the face whose normal found it, and takes the sample again if need be.
  static constexpr int kKeptSamples = Polytope::kIsCompact ? 4 : kMaxPoints;

  struct SupportSample {
    SupportPoint<Real> vertex;
    AxisGap<Real> axis;
  };

  ABUT_INLINE SupportSample support_along(const Vec3<Real>& direction) const {
    const SupportPoint<Real> found = pair_.support_against(direction);
    return {found, {direction, dot(found.point, direction)}};
  }

  /// A support point, which may also improve the best axis.
  ABUT_INLINE SupportSample sample(const Vec3<Real>& direction) {
    const SupportSample found = support_along(direction);
    const Real gap = found.axis.gap;
    best_ = {select(gap > best_.gap, direction, best_.direction), max(gap, best_.gap)};
    return found;
  }

  ABUT_INLINE bool add(const SupportPoint<Real>& found, const AxisGap<Real>& axis) {
    const int point = polytope_.point_count();
    const int source = max(face_, 0);
    if (!Polytope::kIsCompact || point < kKeptSamples) {
      samples_[point] = {found, axis};
    } else {
      for (int k = 0; k < 3; ++k)
        sources_[point][k] = static_cast<typename Polytope::Index>(polytope_.corner(source, k));
    }
    return polytope_.add(cast<double>(found.point), source);
  }

  ABUT_INLINE_ON_HOST SupportSample sample_of(int point) const {
    if (!Polytope::kIsCompact || point < kKeptSamples) return samples_[point];
    return support_along(cast<Real>(-polytope_.unit_normal(sources_[point])));
  }

  ABUT_INLINE SupportPoint<Real> vertex(int face, int k) const {
    return sample_of(polytope_.corner(face, k)).vertex;
  }

  /// Grows a simplex that is a vertex or an edge at the origin into a triangle. Returns false if a
  /// direction across it shows no depth, as one must where the Minkowski difference is itself a
  /// point or a line.
  ABUT_OUTLINE bool make_triangle() {
    for (int attempt = 0; attempt < 4 && polytope_.face_count() == 0; ++attempt) {
      const Point3 edge = polytope_.point(polytope_.point_count() - 1) - polytope_.point(0);
      const Vec3<Real> across = cast<Real>(perpendicular(normalized(edge)));
      const SupportSample found = sample(attempt < 2 ? across : -across);
      if (best_.gap >= -tolerance_) return false;
      add(found.vertex, found.axis);
    }
    return polytope_.face_count() > 0;
  }

  const Pair& pair_;
  const Gjk<Real>* gjk_;
  Polytope polytope_;
  Real tolerance_;
  AxisGap<Real> best_;  // the axis of least depth so far
  int face_ = -1;       // the nearest, once there is one
  Scratch<SupportSample, kKeptSamples> samples_;
  typename Polytope::Index sources_[Polytope::kIsCompact ? kMaxPoints : 1][3];
  bool is_spent_[kMaxPoints];
};

/// The points of a polytope, after which a curved pair is left to `refine`.
inline constexpr int kEpaPoints = 128;
/// Large hulls deep in each other have an exact answer, which is worth this many.
inline constexpr int kLargeEpaPoints = 1024;

/// The depth, normal and witness point, from a `gjk` that ended touching or enclosed.
template <int kMaxPoints = kEpaPoints, class Pair, class Real>
ABUT_OUTLINE Separation<Real> penetration(const Pair& pair, const Gjk<Real>& gjk) {
  Epa<Pair, kMaxPoints> epa(pair, gjk);
  if (epa.expand()) return epa.separation();
  if constexpr (kMaxPoints == kEpaPoints && !kIsPlain<typename Pair::template Four<Real>>) {
    if (!pair.curved()) return penetration<kLargeEpaPoints>(pair, gjk);
  }
  epa.refine();
  return epa.separation();
}

}  // namespace abut::detail
