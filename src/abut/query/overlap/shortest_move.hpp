#pragma once

#include <abut/query/overlap/piece.hpp>

#include <span>

namespace abut::detail {

/// The shortest move that is in all the clearings, to within `tolerance`, if they have any in
/// common.
std::optional<Vec3<double>> shortest_move(std::span<const Clearing> clearings, double tolerance);

}  // namespace abut::detail
