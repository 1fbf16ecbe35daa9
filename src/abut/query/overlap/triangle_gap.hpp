// The gap from a triangle to a convex core in closed form, where the features that have it can be
// guessed. Each guess is proved by the support functions, so a wrong one only costs time.
#pragma once

#include <abut/query/overlap/piece.hpp>

namespace abut::detail {

/// The gap to `core` after `move`, convex radius and all. `hint` is about its normal, or zero. None
/// if no guess holds.
std::optional<PieceGap> guess_triangle_gap(const Triangle<double>& triangle,
                                           const AnyProxy<double>& core, const Vec3<double>& move,
                                           const Vec3<double>& hint);

}  // namespace abut::detail
