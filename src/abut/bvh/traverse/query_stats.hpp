// Counts the tests that queries make, for those callers who ask.
#pragma once

#include <abut/bvh/tally.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {

/// All that this thread has counted so far. Only differences mean anything.
QueryStats& thread_stats();

/// Counts on its own, and adds to the thread's counts at the end.
template <std::uint64_t QueryStats::* kField>
class Counter {
 public:
  Counter() = default;
  Counter(const Counter& /*other*/) {}
  Counter& operator=(const Counter&) = delete;
  ~Counter() { thread_stats().*kField += 8 * rounds_; }

  /// One more test in 8 lanes. A long search polls for an interrupt here.
  void operator++() const { poll_interrupt_at(rounds_++); }

 private:
  mutable std::uint64_t rounds_ = 0;
};

using VolumeCounter = Counter<&QueryStats::volume_tests>;
using TriangleCounter = Counter<&QueryStats::triangle_tests>;

/// Adds what this thread counts during its life to `stats`, unless that is null. Several threads
/// may do so at once. Those tests are taken off the thread's counts, so that none is counted twice.
class StatsScope {
 public:
  explicit StatsScope(QueryStats* stats)
      : stats_(stats), before_(stats != nullptr ? thread_stats() : QueryStats{}) {}
  StatsScope(const StatsScope&) = delete;
  StatsScope& operator=(const StatsScope&) = delete;
  ~StatsScope() {
    if (stats_ != nullptr) add_to_stats();
  }

 private:
  void add_to_stats();

  QueryStats* stats_;
  QueryStats before_;
};

void add_to_thread_stats(const QueryStats& stats);

}  // namespace abut::detail
