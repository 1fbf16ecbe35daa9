#pragma once

#include <abut/deform/actor.hpp>
#include <abut/deform/request.hpp>

namespace abut::detail {

/// The impacts of `pairs` of rigid actors, which have no vertices.
void find_impacts_of_rigid_pairs(std::span<const Actor> actors, std::span<const IndexPair> pairs,
                                 const SceneRequest& request, FeatureCollector& out);

}  // namespace abut::detail
