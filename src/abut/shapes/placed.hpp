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

namespace detail {

/// A `Placed` that borrows its shape and pose, so that batches do not touch reference counts.
template <class S>
struct PlacedRef {
  const S& shape;
  const Pose<double>& pose;
};

}  // namespace detail
}  // namespace abut
