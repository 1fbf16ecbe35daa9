// With `reduce`, the static bodies that a body touches act as one shape, so that the seams between
// them give no contacts.
#pragma once

#include <abut/world/pair_records.hpp>

namespace abut::detail {

class StaticSeams {
 public:
  /// Notes the bodies whose static neighbours may have changed, since the records at `places` were
  /// refreshed and the pairs `parted` lost theirs.
  void note(const PairRecords& records, std::span<const std::uint32_t> places,
            std::span<const BodyPair> parted, const BodyStore& store);
  void note_all(const BodyStore& store);

  /// Finds afresh the manifolds of those bodies that are out of date, and appends the places of
  /// their records.
  void join(PairRecords& records, const BodyStore& store, const WorldOptions& options,
            Executor* executor, Buffer<std::uint32_t>& places);

 private:
  IdSet bodies_;

  // Memory for one update.
  Buffer<std::uint32_t> near_;
  /// A body, and the place of its record with a static one.
  Buffer<IndexPair> resting_;
};

}  // namespace abut::detail
