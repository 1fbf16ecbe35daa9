#pragma once

#include <abut/math/pose.hpp>

namespace abut {

/// An oriented box.
template <class Real>
struct Box {
  Vec3<Real> center = {};
  Vec3<Real> half_extents = {};
  /// The columns are the box's own axes, which must form a rotation.
  Mat3<Real> axes = {};
};

}  // namespace abut
