#pragma once

#include <abut/robot/search/collider_pair.hpp>

namespace abut::detail {

/// The moment about the origin of a unit force along a depth's normal, which tells how the depth
/// changes as a shape turns. The force acts at the witness point, unless the move that parts the
/// shapes ends wedged between two or three contacts. These then share it.
Vec3<double> wedge_moment(const ColliderPair& pair, const Distance<double>& depth);

}  // namespace abut::detail
