// When two moving rigid shapes first touch.
#pragma once

#include <abut/narrow/ccd/convex_cast.hpp>
#include <abut/query/shape.hpp>

namespace abut {
namespace detail {

template <class S>
struct PoseRealOf {
  using Type = float;
};
template <class S, class Real>
struct PoseRealOf<Placed<S, Real>> {
  using Type = Real;
};
template <class S>
struct PoseRealOf<PlacedRef<S>> {
  using Type = double;
};

/// Sees any argument as a shape, placed or not, and the two poses that move it.
template <class S>
struct AsMoving {
  using Inner = Bare<S>;
  using Real = typename PoseRealOf<S>::Type;

  static ABUT_INLINE const Inner& shape(const S& s) { return Unwrap<S>::shape(s); }
  template <class To>
  static ABUT_INLINE Pose<To> start(const S& s) {
    return pose_of<To>(s);
  }
  template <class To>
  static ABUT_INLINE Pose<To> end(const S& s) {
    return pose_of<To>(s);
  }
};

template <class S, class PoseReal>
struct AsMovingShape {
  using Inner = S;
  using Real = PoseReal;

  static ABUT_INLINE const S& shape(const auto& m) { return m.shape; }
  template <class To>
  static ABUT_INLINE Pose<To> start(const auto& m) {
    return cast<To>(m.start);
  }
  template <class To>
  static ABUT_INLINE Pose<To> end(const auto& m) {
    return cast<To>(m.end);
  }
};

template <class S, class Real>
struct AsMoving<Moving<S, Real>> : AsMovingShape<S, Real> {};
template <class S, class Real>
struct AsMoving<MovingRef<S, Real>> : AsMovingShape<S, Real> {};

template <class S>
using MovedShape = typename AsMoving<S>::Inner;

template <class S>
concept MovesConvex = Typed<MovedShape<S>> && !Unbounded<Bare<MovedShape<S>>>;

template <class A, class B>
using ImpactReal = std::common_type_t<RealFor<MovedShape<A>, MovedShape<B>>,
                                      typename AsMoving<A>::Real, typename AsMoving<B>::Real>;

/// `shape` has its own pose, which `start` and `end` are applied to.
struct MovingShapeRef {
  ShapeRef shape;
  Pose<double> start;
  Pose<double> end;
};

class Rests;

struct ImpactRequest {
  double margin = 0;
  bool skip_separating = false;
  /// A later contact may be given as a miss. The time of an earlier one does not depend on it.
  double max_time = 1;
  /// For `skip_separating` among many shapes that stay still, of which the second is one: where the
  /// first rests on any of them. Without it, only the pair's own contacts are seen.
  const Rests* rests = nullptr;
};

/// Checks the poses and the margin.
Impact<double> any_time_of_impact(const MovingShapeRef& a, const MovingShapeRef& b,
                                  const ImpactRequest& request);
/// Checks nothing.
Impact<double> pair_time_of_impact(const MovingShapeRef& a, const MovingShapeRef& b,
                                   const ImpactRequest& request);

template <class S, class Use>
auto with_moving_ref(const S& s, const Use& use) {
  using As = AsMoving<S>;
  return with_ref(As::shape(s), [&](const ShapeRef& ref) {
    return use(MovingShapeRef{ref, As::template start<double>(s), As::template end<double>(s)});
  });
}

}  // namespace detail

/// The first contact of two shapes, either or both of which are `moving`, from time 0 to time 1. It
/// is never late, and shapes that start in contact give the time 0, unless `skip_separating` is
/// set. This overload, for typed bounded convex shapes, assumes `is_valid` and runs in device code
/// too.
template <detail::MovesConvex A, detail::MovesConvex B>
ABUT_HOST_DEVICE Impact<detail::ImpactReal<A, B>> time_of_impact(
    const A& a, const B& b,
    const ImpactOptions& options = ABUT_CHECKED_DEFAULT(ImpactOptions, A, B)) {
  using namespace detail;
  using Real = ImpactReal<A, B>;
  using First = AsMoving<A>;
  using Second = AsMoving<B>;
  const auto proxy_a = transformed(proxy_of<Real>(First::shape(a)), pose_of<Real>(First::shape(a)));
  const auto proxy_b =
      transformed(proxy_of<Real>(Second::shape(b)), pose_of<Real>(Second::shape(b)));
  const Vec3<Real> origin = First::template start<Real>(a).position;
  const Motion<Real> motion_a(First::template start<Real>(a), First::template end<Real>(a), origin);
  const Motion<Real> motion_b(Second::template start<Real>(b), Second::template end<Real>(b),
                              origin);
  Cache cache;
  const auto measure = [&](const Pose<Real>& pose_a, const Pose<Real>& pose_b) {
    return convex_distance(posed(proxy_a, pose_a, proxy_b, pose_b), kInfinity<Real>, &cache);
  };
  const CastInterval<Real> whole = {0, 1, static_cast<Real>(options.margin)};
  FirstContact<Real> first = {0, {}, false};
  if (motion_a.is_straight() && motion_b.is_straight()) {
    first = straight_contact(posed(proxy_a, motion_a.start, proxy_b, motion_b.start),
                             motion_a.travel, motion_b.travel, whole);
    if (first.converged && !options.skip_separating) return to_impact(first, origin);
  }
  const Mover mover_a(proxy_a, motion_a);
  const Mover mover_b(proxy_b, motion_b);
  if (!first.converged) first = conservative_advancement(mover_a, mover_b, whole, measure);
  if (first.hit() && options.skip_separating) {
    const Real size = min(bounding_radius(proxy_a), bounding_radius(proxy_b));
    first = unless_separating(mover_a, mover_b, first, whole.margin, size, measure);
  }
  return to_impact(first, origin);
}

/// The first contact of two shapes, either or both of which are `moving`, where one is a `Shape`,
/// unbounded, or not convex. It is never late, works in `double`, and throws `Error` for bad input.
template <class A, class B>
  requires detail::ShapeLike<detail::MovedShape<A>> && detail::ShapeLike<detail::MovedShape<B>> &&
           (!(detail::MovesConvex<A> && detail::MovesConvex<B>))
Impact<double> time_of_impact(const A& a, const B& b, const ImpactOptions& options = {}) {
  return detail::with_moving_ref(a, [&](const auto& first) {
    return detail::with_moving_ref(b, [&](const auto& second) {
      return any_time_of_impact(first, second, {options.margin, options.skip_separating});
    });
  });
}

}  // namespace abut
