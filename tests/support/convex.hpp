// Random convex shapes, and what must hold of any answer about them.
#pragma once

#include "support/files.hpp"

namespace abut::test {

/// The kinds of `random_shape`. Those below `kBoundedKinds` are bounded and convex.
inline constexpr int kBoundedKinds = 16;
inline constexpr int kConvexKinds = 20;

/// About 1 across and near the origin, times `scale`.
Shape random_shape(Random& random, int kind, double scale = 1);
bool is_curved_kind(int kind);

/// How far `b` starts beyond the end of `a` along the unit `normal`, from their support functions.
double gap_along(const Shape& a, const Shape& b, const V& normal);

/// Checks one line of the hard convex cases, in both orders.
void expect_case(const nlohmann::json& line);

}  // namespace abut::test
