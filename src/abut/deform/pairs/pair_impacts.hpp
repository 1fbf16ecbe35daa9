// The impacts of vertex–face and edge–edge pairs.
#pragma once

#include <abut/deform/pairs/feature_pairing.hpp>
#include <abut/deform/request.hpp>

namespace abut::detail {

/// For each vertex of each actor, the greatest `resting_depth` of the pairs that it is in.
class RestingDepths {
 public:
  explicit RestingDepths(std::span<const Actor> actors) : depths_(actors.size()) {}

  /// Any thread may call it.
  void add(const FeaturePairing& pairing, FeatureBatch& batch);
  /// The greatest at the four vertices of a pair.
  double around(const FeaturePairing& pairing, const FeatureVertices& vertices) const;

 private:
  std::mutex writing_;
  /// Empty for an actor that rests on nothing.
  std::vector<std::vector<double>> depths_;
};

void find_pair_impacts(const FeaturePairing& pairing, FeatureBatch& batch, Initial initial,
                       const RestingDepths& depths, FeatureCollector& out);

}  // namespace abut::detail
