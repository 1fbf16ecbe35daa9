#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/lazy.hpp>

#include <chrono>
#include <thread>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace abut::detail {
namespace {

/// How long a thread that waits for its turn sleeps between two polls.
constexpr auto kNap = std::chrono::microseconds(100);

/// Returns when `owner` may no longer be `process`.
void wait_for_change([[maybe_unused]] std::atomic<int>& owner, [[maybe_unused]] int process) {
#if defined(__GLIBCXX__) && !defined(__linux__)
  // Without futexes, as under MinGW, libstdc++ 12's `wait` can sleep through its notification.
  std::this_thread::sleep_for(kNap);
#else
  thread_interrupter() != nullptr ? std::this_thread::sleep_for(kNap) : owner.wait(process);
#endif
}

int this_process() {
#ifdef _WIN32
  return 1;  // nothing forks
#else
  return getpid();
#endif
}

void run_as_owner(std::atomic<int>& owner, FunctionRef<void()> work) {
  // The owner is a process. Any other than this one is an ancestor, whose thread is not here.
  const int process = this_process();
  while (owner.exchange(process) == process) {
    poll_interrupt();
    wait_for_change(owner, process);
  }
  const auto release = [](std::atomic<int>* held) {
    *held = 0;
    held->notify_all();
  };
  const std::unique_ptr<std::atomic<int>, decltype(release)> guard(&owner);
  work();
}

}  // namespace

void run_alone(std::atomic<int>& owner, FunctionRef<void()> work) {
  const InterruptScope uninterrupted(nullptr);
  run_as_owner(owner, work);
}

void run_in_turn(std::array<std::atomic<int>, 2>& owners, FunctionRef<void()> work) {
  run_as_owner(owners[thread_interrupter() != nullptr ? 1 : 0], work);
}

}  // namespace abut::detail
