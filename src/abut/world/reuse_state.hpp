// What a world keeps for its `reuse_distance`, as 64-bit words for a snapshot. With them, a
// restored world carries the same manifolds along as the original, and tests each pair at the same
// time.
#pragma once

#include <abut/world/pair_record.hpp>

namespace abut::detail {

/// Each body's box, and then each record that may be reused.
std::vector<std::uint64_t> pack_reuse_state(const BodyStore& store,
                                            std::span<const PairRecord> records);

/// Gives the restored bodies of `store` their boxes, and returns the records in order. Throws
/// `Error` if the words do not fit those bodies.
std::vector<PairRecord> unpack_reuse_state(std::span<const std::uint64_t> words,
                                           const WorldOptions& options, BodyStore& store);

}  // namespace abut::detail
