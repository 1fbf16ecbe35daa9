#pragma once

#include <abut/deform/pairs/feature_pairing.hpp>

namespace abut::detail {

/// Measures `pairs` at the start, into the rows of `out` from `first_row` on.
void measure_pairs(const FeaturePairing& pairing, std::span<const IndexPair> pairs,
                   Proximities& out, std::size_t first_row, Executor* executor);

}  // namespace abut::detail
