// The vertex–face and edge–edge pairs within one deformable or between two.
#pragma once

#include <abut/deform/feature_trees.hpp>
#include <abut/deform/scene.hpp>

namespace abut::detail {

/// For each vertex of each actor, the greatest `resting_depth` of the pairs that it is in. An actor
/// has none until it is searched.
using RestingDepths = std::vector<std::vector<double>>;

void find_resting_depths(const FeatureTrees<MovingBox>& a, const FeatureTrees<MovingBox>& b,
                         IndexPair actors, const SceneRequest& request, RestingDepths& depths);

/// `a` and `b` are the same object for a body against itself. `actors` are their indices.
void find_feature_impacts(const FeatureTrees<MovingBox>& a, const FeatureTrees<MovingBox>& b,
                          IndexPair actors, const SceneRequest& request,
                          const RestingDepths& depths, FeatureCollector& out);
void find_feature_proximities(const FeatureTrees<Aabb>& a, const FeatureTrees<Aabb>& b,
                              IndexPair actors, const SceneRequest& request, double margin,
                              FeatureCollector& out);

}  // namespace abut::detail
