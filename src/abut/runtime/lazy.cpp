#include <abut/runtime/lazy.hpp>

#include <unistd.h>

namespace abut::detail {

void run_alone(std::atomic<int>& owner, FunctionRef<void()> work) {
  // The owner is a process. Any other than this one is an ancestor, whose thread is not here.
  const int process = getpid();
  while (owner.exchange(process) == process) owner.wait(process);
  const auto release = [](std::atomic<int>* held) {
    *held = 0;
    held->notify_all();
  };
  const std::unique_ptr<std::atomic<int>, decltype(release)> guard(&owner);
  work();
}

}  // namespace abut::detail
