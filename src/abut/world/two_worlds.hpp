// Queries on the pairs of a body of one world and a body of another. Layers and exclusions, which
// hold within a world, play no part.
#pragma once

#include <abut/world/world.hpp>

namespace abut::detail {

/// The pairs that intersect, in order; or with `any`, at most one.
std::vector<BodyPair> colliding_between(const World& first, const World& second, bool any);

/// The nearest pair. Its distance stops at 0.
BodyPairDistance closest_between(const World& first, const World& second);

}  // namespace abut::detail
