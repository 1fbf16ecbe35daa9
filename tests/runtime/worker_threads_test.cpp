// The plain thread pool. It is tested in every build, also where oneTBB does its work.
#include "support/common.hpp"

#include <abut/runtime/worker_threads.hpp>

#include <set>

namespace abut::test {
namespace {

/// Returns once all that are `awaited` have come here.
void meet(std::atomic<std::size_t>& awaited) {
  for (--awaited; awaited > 0;) std::this_thread::yield();
}

TEST(WorkerThreads, EachTaskRunsOnceForManyCallersAndForTasksThatCall) {
  detail::WorkerThreads workers(3);
  const auto call = [&](int seed) {
    Random random(seed);
    for (int round = 0; round < 200; ++round) {
      const std::size_t inner = random.integer(0, 5);
      const std::size_t outer = random.integer(0, 9);
      std::vector<int> runs(outer * inner);
      workers.run(outer, random.integer(0, 4), [&](std::size_t i) {
        workers.run(inner, 3, [&](std::size_t j) { ++runs[i * inner + j]; });
      });
      ASSERT_EQ(runs, std::vector<int>(outer * inner, 1));
    }
  };
  std::thread others[] = {std::thread(call, 1), std::thread(call, 2)};
  call(3);
  for (std::thread& other : others) other.join();
}

TEST(WorkerThreads, AsManyHelpAsAreAskedFor) {
  detail::WorkerThreads workers(4);
  for (const std::size_t threads : {1, 3, 5, 2}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(threads == 5 ? 20 : 0));  // all sleep
    std::atomic<std::size_t> all_at_once = threads;
    std::vector<std::thread::id> ran_on(500);
    workers.run(ran_on.size(), static_cast<int>(threads) - 1, [&](std::size_t index) {
      if (index < threads) meet(all_at_once);
      std::this_thread::yield();
      ran_on[index] = std::this_thread::get_id();
    });
    EXPECT_EQ(std::set(ran_on.begin(), ran_on.end()).size(), threads);
  }
}

TEST(WorkerThreads, WhatAHelperThrowsReachesTheCaller) {
  detail::WorkerThreads workers(1);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> both = 2;
  const auto fail = [&](std::size_t /*index*/) {
    meet(both);
    if (std::this_thread::get_id() != caller) throw Error("from the helper");
  };
  EXPECT_REFUSED(workers.run(2, 1, fail), "from the helper");
  std::atomic<int> runs = 0;
  workers.run(10, 1, [&](std::size_t /*index*/) { ++runs; });
  EXPECT_EQ(runs, 10);
}

}  // namespace
}  // namespace abut::test
