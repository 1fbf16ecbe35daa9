// The pairs of bodies whose boxes overlap, and what is known of each from one update to the next.
#pragma once

#include <abut/world/body_store.hpp>

namespace abut::detail {

class ContactTable {
 public:
  std::vector<BodyContact> contacts;
  std::vector<BodyPair> began;
  std::vector<BodyPair> persisted;
  std::vector<BodyPair> ended;

  void update(BodyStore& store, const WorldOptions& options, Executor* executor);

  /// The pairs that were in contact in the last good update, in order.
  std::vector<BodyPair> reported() const;
  /// Starts an empty table as if `pairs` had been.
  void restore(std::span<const BodyPair> pairs);

 private:
  struct Record {
    BodyPair bodies;
    bool was_touching = false;
    bool is_touching = false;
    /// How many static bodies its manifolds were found with, as one shape.
    std::uint32_t joined = 1;
    std::vector<Manifold<double>> manifolds = {};
    std::unique_ptr<Cache> cache = {};

    IndexPair indices() const { return {index_of(bodies.a), index_of(bodies.b)}; }
  };

  /// Sets `fresh_` to the sorted pairs that have a changed body. It may hold others too.
  void find_candidates(BodyStore& store, Executor* executor);
  /// Brings the records in line with `fresh_`, and lists in `due_` those that need a test.
  void merge_candidates(const BodyStore& store);
  static void fetch(const Record& record, const BodyStore& store);
  static void test(Record& record, const BodyStore& store, const WorldOptions& options);
  /// Finds afresh the manifolds of each body that touches several static ones, so that the seams
  /// between those give none.
  void join_static_bodies(const BodyStore& store, const WorldOptions& options, Executor* executor);
  /// Each of `group` is a body and one of its records.
  void test_jointly(std::span<const IndexPair> group, const BodyStore& store,
                    const WorldOptions& options);
  void report();

  /// In order of their indices.
  std::vector<Record> records_;
  /// Pairs that were in contact and have lost their record.
  std::vector<BodyPair> parted_;
  bool is_reported_ = true;

  // Memory for one update.
  Buffer<IndexPair> found_;
  Buffer<IndexPair> fresh_;
  std::vector<std::uint32_t> starts_;
  std::vector<Record> merged_;
  std::vector<std::uint32_t> due_;
};

}  // namespace abut::detail
