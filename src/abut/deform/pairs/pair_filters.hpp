// Filters on pairs of features, eight at a time in `float`. Each also drops the pairs that never
// count: those that are in contact at rest, and those that other pairs stand for.
#pragma once

#include <abut/deform/pairs/feature_pairing.hpp>

namespace abut::detail {

/// Keeps exactly the pairs that start within `margin` of their thickness.
void keep_near(const FeaturePairing& pairing, FeatureBatch& batch, double margin);

/// Keeps exactly the pairs that start in contact, to within `kRestingSlack`.
void keep_resting(const FeaturePairing& pairing, FeatureBatch& batch);

/// Keeps at least the pairs that come within `margin` of their thickness at some time of the step.
/// `with_cores` also keeps those that are in contact at rest, if they come that near to their
/// `core_thickness`.
void keep_passing(const FeaturePairing& pairing, FeatureBatch& batch, double margin,
                  bool with_cores);

/// If a pair is in contact at rest, the thickness that is left to keep it from crossing. That is 0
/// if it has no gap at rest.
std::optional<double> core_thickness(const FeaturePairing& pairing, IndexPair pair);

}  // namespace abut::detail
