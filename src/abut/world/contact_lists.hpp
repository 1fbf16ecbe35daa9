// The arrays of contacts and events that a world shows, each in order of `listing_key`.
//
// Two of them are as long as the world is large. An update only notes what has changed in those,
// and the first call that asks for one brings it up to date.
#pragma once

#include <abut/world/pair_records.hpp>

#include <atomic>

namespace abut::detail {

class ContactLists {
 public:
  /// Any number of threads may ask for these.
  std::span<const BodyContact> contacts(const PairRecords& records) const;
  std::span<const BodyPair> persisted(const PairRecords& records) const;
  std::span<const BodyPair> began() const { return began_; }
  std::span<const BodyPair> ended() const { return ended_; }

  /// Finds the events of an update, in which only the records at `places` have changed and the
  /// pairs `parted` have lost theirs. It then empties `parted`. If it throws, it changes neither.
  void report(PairRecords& records, std::span<const std::uint32_t> places,
              std::vector<BodyPair>& parted);
  /// Call it when records have changed their places, before the next `report`.
  void forget_places() { must_rebuild_ = true; }
  /// Empties all arrays until the next `report`.
  void clear();

 private:
  /// A pair that has come, gone or changed. `place` is that of its record, if it is in contact.
  struct Edit {
    BodyPair bodies;
    std::optional<std::uint32_t> place;
  };

  void rebuild_contacts(const PairRecords& records) const;
  void edit_contacts(const PairRecords& records) const;

  std::vector<BodyPair> began_;
  std::vector<BodyPair> ended_;

  mutable std::vector<BodyContact> contacts_;
  mutable std::vector<BodyContact> spare_;
  mutable std::vector<BodyPair> persisted_;
  /// What `contacts_` lacks, oldest first.
  mutable std::vector<Edit> edits_;
  mutable bool must_rebuild_ = false;
  mutable std::atomic<bool> contacts_are_current_ = true;
  mutable std::atomic<bool> persisted_are_current_ = true;
  mutable std::atomic<int> owner_ = 0;
};

}  // namespace abut::detail
