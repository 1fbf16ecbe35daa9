#pragma once

#include <abut/robot/search/collider_pair.hpp>

namespace abut::detail {

struct ColliderDistance : Distance<double> {
  /// Whether it is a depth that a search has found, which may rest on several contacts.
  bool is_searched = false;
};

/// As `pair_distance` of the two shapes, but it may name no triangle. With no `depth`, an overlap
/// has no points and no normal.
ColliderDistance collider_distance(const ColliderPair& pair, double max_distance, bool depth);

}  // namespace abut::detail
