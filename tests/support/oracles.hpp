// Slow, plain answers that share no code with the library.
#pragma once

#include "support/common.hpp"

namespace abut::test {

using T = Triangle<double>;

/// In rationals, by GMP.
int exact_orient3d(const V& a, const V& b, const V& c, const V& d);
int exact_orient2d(const V& a, const V& b, const V& c, int axis);
bool exactly_meet(const T& s, const T& t);
bool exactly_self_intersect(const T& s, const T& t);

/// In long double.
double point_distance(const V& point, const T& t);
/// For triangles that do not meet.
double triangle_distance(const T& s, const T& t);
/// For a ray in general position. Infinity if it misses.
double ray_distance(const Ray<double>& ray, const T& t);
/// The share of all directions from `point` that `t` covers; negative from its front.
double solid_angle_share(const V& point, const T& t);

}  // namespace abut::test
