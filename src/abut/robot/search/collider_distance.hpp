#pragma once

#include <abut/robot/search/collider_pair.hpp>

namespace abut::detail {

/// As `pair_distance` of the two shapes, but it names no triangle. With no `depth`, an overlap has
/// no points and no normal.
Distance<double> collider_distance(const ColliderPair& pair, double max_distance, bool depth);

}  // namespace abut::detail
