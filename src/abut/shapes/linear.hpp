// Points, and shapes of one dimension.
#pragma once

#include <abut/math/vec3.hpp>

namespace abut {

/// A single point, as a shape. Queries at a point take a plain `Vec3`.
template <class Real>
struct Point {
  Vec3<Real> position = {};
};

/// The points `origin + t * direction` for any `t`. With a zero direction it is a point.
template <class Real>
struct Line {
  Vec3<Real> origin = {};
  Vec3<Real> direction = {0, 0, 1};
};

/// The points `origin + t * direction` for `t >= 0`. With a zero direction it is a point.
template <class Real>
struct Ray {
  Vec3<Real> origin = {};
  Vec3<Real> direction = {0, 0, 1};
};

/// The points `start + t * (end - start)` for `t` from 0 to 1.
template <class Real>
struct Segment {
  Vec3<Real> start = {};
  Vec3<Real> end = {};
};

}  // namespace abut
