// Shapes of one dimension.
#pragma once

#include <abut/math/vec3.hpp>

namespace abut {

/// The points `origin + t * direction` for `t >= 0`. With a zero direction it is a point.
template <class Real>
struct Ray {
  Vec3<Real> origin = {};
  Vec3<Real> direction = {0, 0, 1};
};

template <class Real>
struct Segment {
  Vec3<Real> start = {};
  Vec3<Real> end = {};
};

}  // namespace abut
