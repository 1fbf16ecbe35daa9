#pragma once

#include <abut/runtime/executor.hpp>

#include <atomic>
#include <thread>
#include <vector>

namespace abut::test {

/// Runs tasks on new threads, last one first. Unlike oneTBB, ThreadSanitizer can follow it.
class PlainThreads final : public Executor {
 public:
  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    std::atomic<std::size_t> taken = 0;
    const auto work = [&] {
      for (std::size_t index = 0; (index = taken++) < count;) task(count - 1 - index);
    };
    std::thread helper(work);
    work();
    helper.join();
  }
};

}  // namespace abut::test
