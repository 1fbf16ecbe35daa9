// The steps of a world's update, each of which costs in proportion to what has changed.
#pragma once

#include <abut/world/contact_lists.hpp>
#include <abut/world/static_seams.hpp>

namespace abut::detail {

class ContactTable {
 public:
  void update(BodyStore& store, const WorldOptions& options, Executor* executor);

  std::span<const BodyContact> contacts() const { return lists_.contacts(records_); }
  std::span<const BodyPair> began() const { return lists_.began(); }
  std::span<const BodyPair> persisted() const { return lists_.persisted(records_); }
  std::span<const BodyPair> ended() const { return lists_.ended(); }

  std::span<const PairRecord> records() const { return records_.all(); }
  /// The pairs that were in contact in the last good update, in order.
  std::vector<BodyPair> reported() const;
  /// Starts an empty table as if `pairs` had been, with `records`, which are in order, to reuse.
  void restore(std::span<const BodyPair> pairs, std::vector<PairRecord> records);

 private:
  void run_steps(BodyStore& store, const WorldOptions& options, Executor* executor);
  /// Sets `fresh_` to the sorted pairs that have a changed box. It may hold others too.
  void find_candidates(BodyStore& store, Executor* executor);

  PairRecords records_;
  StaticSeams seams_;
  ContactLists lists_;
  /// Pairs that were in contact and have lost their record.
  std::vector<BodyPair> parted_;
  /// False after an update that threw, which may have changed any record.
  bool is_reported_ = true;

  // Memory for one update.
  Buffer<IndexPair> found_;
  Buffer<IndexPair> fresh_;
  std::vector<std::uint32_t> starts_;
  /// The places of the records that may have changed.
  Buffer<std::uint32_t> due_;
};

}  // namespace abut::detail
