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

/// `shape`, moved by `pose`. It holds a copy; copies of meshes and hulls share their data.
template <class S, class Real = double>
Placed<S, Real> at(const S& shape, const Pose<Real>& pose) {
  return {shape, pose};
}

template <class S, class Real>
Placed<S, Real> at(const Placed<S, Real>& placed, const Pose<Real>& pose) {
  return {placed.shape, pose * placed.pose};
}

template <detail::PlainData S, class Real = double>
ABUT_INLINE Placed<S, Real> at(const S& shape, const Pose<Real>& pose) {
  return {shape, pose};
}

template <detail::PlainData S, class Real>
ABUT_INLINE Placed<S, Real> at(const Placed<S, Real>& placed, const Pose<Real>& pose) {
  return {placed.shape, pose * placed.pose};
}

/// A shape that goes from one pose to another as time goes from 0 to 1. The pose's origin moves in
/// a straight line, and the shape turns about it at a constant rate, by the shorter arc.
template <class S, class Real = double>
struct Moving {
  S shape;
  Pose<Real> start;
  Pose<Real> end;
};

template <class S, class Real = double>
Moving<S, Real> moving(const S& shape, const Pose<Real>& start, const Pose<Real>& end) {
  return {shape, start, end};
}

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
