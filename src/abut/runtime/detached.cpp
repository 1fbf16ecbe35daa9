#include <abut/runtime/detached.hpp>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace abut::detail {
namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(10);

/// Stops work that nobody waits for any more.
class Abandonment final : public Interrupter {
 public:
  std::atomic<bool> is_abandoned = false;

  void poll() override {
    if (is_abandoned) throw Abandoned();  // NOLINT(hicpp-exception-baseclass)
  }

 private:
  struct Abandoned {};
};

}  // namespace

void run_on_own_thread(std::function<void()> work) {
  const auto abandonment = std::make_shared<Abandonment>();
  std::packaged_task<void()> task([abandonment, own = std::move(work)] {
    const InterruptScope scope(abandonment.get());
    own();
  });
  std::future<void> ended = task.get_future();
  std::thread thread(std::move(task));
  try {
    do poll_interrupt();
    while (ended.wait_for(kPollInterval) != std::future_status::ready);
  } catch (...) {
    abandonment->is_abandoned = true;
    thread.detach();
    throw;
  }
  thread.join();
  ended.get();
}

}  // namespace abut::detail
