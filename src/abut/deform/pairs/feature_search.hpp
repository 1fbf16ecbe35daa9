// Finds the vertex–face and edge–edge pairs whose boxes meet, within one deformable or between two.
#pragma once

#include <abut/deform/pairs/feature_pairing.hpp>
#include <abut/deform/pairs/feature_tree.hpp>

namespace abut::detail {

/// The ways in which the features of two bodies are paired. A body alone does not use the last.
struct Pairings {
  FeaturePairing edges;
  FeaturePairing vertices_of_a;
  FeaturePairing vertices_of_b;
};

/// `a` and `b` are the same object for a body against itself, whose features are no pair if they
/// share a vertex. Boxes that first meet after the time `limit`, which may fall meanwhile, may be
/// left out.
template <template <class> class Volume>
void search_features(const FeatureTree<Volume>& a, const FeatureTree<Volume>& b,
                     const Pairings& pairings, const std::atomic<double>& limit, Executor* executor,
                     BatchUse use);

}  // namespace abut::detail
