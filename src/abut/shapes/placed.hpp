#pragma once

#include <abut/math/pose.hpp>

namespace abut {

/// A shape together with a pose that is applied to it. Make one with `at`.
template <class S, class Real = double>
struct Placed {
  S shape;
  Pose<Real> pose;
};

namespace detail {

/// Device code can copy such a shape. Hulls, meshes and the like count references on the host.
template <class S>
concept PlainData = std::is_trivially_copyable_v<S>;

}  // namespace detail

/// The shape, moved by `pose`. The result holds a copy; copies of meshes and hulls share their
/// data.
template <class S, class Real = double>
Placed<S, Real> at(const S& shape, const Pose<Real>& pose) {
  return {shape, pose};
}

/// A placed shape, moved on by `pose`, which is applied after its own.
template <class S, class Real>
Placed<S, Real> at(const Placed<S, Real>& placed, const Pose<Real>& pose) {
  return {placed.shape, pose * placed.pose};
}

/// A trivially copyable shape, moved by `pose`. Device code can call this overload too.
template <detail::PlainData S, class Real = double>
ABUT_INLINE Placed<S, Real> at(const S& shape, const Pose<Real>& pose) {
  return {shape, pose};
}

/// A trivially copyable placed shape, moved on by `pose`. Device code can call this overload too.
template <detail::PlainData S, class Real>
ABUT_INLINE Placed<S, Real> at(const Placed<S, Real>& placed, const Pose<Real>& pose) {
  return {placed.shape, pose * placed.pose};
}

/// A shape that goes from one pose to another as time goes from 0 to 1. The pose's origin moves in
/// a straight line, and the shape turns about it at a constant rate, by the shorter arc.
template <class S, class Real = double>
struct Moving {
  S shape;
  Pose<Real> start;  ///< the pose at time 0
  Pose<Real> end;    ///< the pose at time 1
};

/// The shape going from the pose `start` at time 0 to `end` at time 1, for `time_of_impact` and
/// `World::cast`. The result holds a copy of the shape.
template <class S, class Real = double>
Moving<S, Real> moving(const S& shape, const Pose<Real>& start, const Pose<Real>& end) {
  return {shape, start, end};
}

/// A trivially copyable shape going from `start` to `end`. Device code can call this overload too.
template <detail::PlainData S, class Real = double>
ABUT_INLINE Moving<S, Real> moving(const S& shape, const Pose<Real>& start, const Pose<Real>& end) {
  return {shape, start, end};
}

namespace detail {

/// A `Moving` that borrows its shape and poses.
template <class S, class Real = double>
struct MovingRef {
  const S& shape;
  const Pose<Real>& start;
  const Pose<Real>& end;
};

/// A `Placed` that borrows its shape and pose, so that batches do not touch reference counts.
template <class S>
struct PlacedRef {
  const S& shape;
  const Pose<double>& pose;
};

}  // namespace detail
}  // namespace abut
