// Counts the tests that queries make, for those callers who ask.
#pragma once

#include <cstdint>

namespace abut {

/// Queries add to it. A test of one volume or triangle against 8 at once counts as 8.
struct QueryStats {
  std::uint64_t volume_tests = 0;
  std::uint64_t triangle_tests = 0;
};

namespace detail {

/// All that this thread has counted so far. Only differences mean anything.
QueryStats& thread_tally();

/// Counts on its own, and adds to the thread's tally at the end.
template <std::uint64_t QueryStats::* kField>
class Counter {
 public:
  Counter() = default;
  Counter(const Counter& /*other*/) {}
  Counter& operator=(const Counter&) = delete;
  ~Counter() { thread_tally().*kField += 8 * rounds_; }

  /// One more test in 8 lanes.
  void operator++() const { ++rounds_; }

 private:
  mutable std::uint64_t rounds_ = 0;
};

using VolumeCounter = Counter<&QueryStats::volume_tests>;
using TriangleCounter = Counter<&QueryStats::triangle_tests>;

/// Adds what this thread counts during its life to `stats`, unless that is null. Several threads
/// may do so at once. Those tests are taken off the thread's tally, so that none is counted twice.
class Tallying {
 public:
  explicit Tallying(QueryStats* stats)
      : stats_(stats), before_(stats != nullptr ? thread_tally() : QueryStats{}) {}
  Tallying(const Tallying&) = delete;
  Tallying& operator=(const Tallying&) = delete;
  ~Tallying() {
    if (stats_ != nullptr) hand_over();
  }

 private:
  void hand_over();

  QueryStats* stats_;
  QueryStats before_;
};

void add_to_tally(const QueryStats& stats);

}  // namespace detail
}  // namespace abut
