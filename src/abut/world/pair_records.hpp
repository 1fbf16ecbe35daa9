// The records of all pairs of bodies whose boxes overlap.
//
// When many boxes have changed, the records are merged with the new pairs into one sorted array.
// When few have, that would cost too much. Then new records go to the array's end, old ones are
// only marked as dropped, and a linked list for each body leads to its own.
#pragma once

#include <abut/world/pair_record.hpp>

namespace abut::detail {

class PairRecords {
 public:
  /// A record's place is its index in here.
  std::span<PairRecord> all() { return records_; }
  std::span<const PairRecord> all() const { return records_; }
  /// The records before this place are in order of their indices.
  std::size_t sorted_count() const { return sorted_count_; }

  /// Gives the bodies whose boxes have changed a record for each of their pairs in `fresh`, which
  /// is sorted, and drops their others. Dropped pairs that were touching are added to `parted`.
  /// Returns whether every record has kept its place.
  bool renew(const BodyStore& store, std::span<const IndexPair> fresh,
             std::vector<BodyPair>& parted);

  /// Sets `places` to those of the records that have one of `bodies`, each once.
  void find(const BodyStore& store, const IdSet& bodies, Buffer<std::uint32_t>& places);

  /// Starts with these records, which are in order.
  void restore(std::vector<PairRecord> records);

 private:
  static constexpr std::uint32_t kNoPlace = UINT32_MAX;

  /// The next record in the list of each of a record's bodies.
  struct Links {
    std::uint32_t of_a;
    std::uint32_t of_b;
  };

  void merge(const BodyStore& store, std::span<const IndexPair> fresh,
             std::vector<BodyPair>& parted);
  void amend(const BodyStore& store, std::span<const IndexPair> fresh,
             std::vector<BodyPair>& parted);
  /// Erases the dropped records, and sorts the rest.
  void compact();
  /// Adds to the lists all records that are not yet in them.
  void link(std::size_t body_count);
  void unlink_all();

  std::vector<PairRecord> records_;
  std::size_t sorted_count_ = 0;
  std::size_t dropped_count_ = 0;
  /// The first record of each body, and the links of the first so many records.
  std::vector<std::uint32_t> heads_;
  Buffer<Links> links_;

  // Memory for one update.
  std::vector<PairRecord> merged_;
  Buffer<std::uint32_t> old_places_;
};

}  // namespace abut::detail
