#include <abut/bvh/tally.hpp>

#include <atomic>

namespace abut::detail {

QueryStats& thread_tally() {
  thread_local QueryStats tally;
  return tally;
}

void Tallying::hand_over() {
  std::atomic_ref(stats_->volume_tests) += thread_tally().volume_tests - before_.volume_tests;
  std::atomic_ref(stats_->triangle_tests) += thread_tally().triangle_tests - before_.triangle_tests;
  thread_tally() = before_;
}

void add_to_tally(const QueryStats& stats) {
  thread_tally().volume_tests += stats.volume_tests;
  thread_tally().triangle_tests += stats.triangle_tests;
}

}  // namespace abut::detail
