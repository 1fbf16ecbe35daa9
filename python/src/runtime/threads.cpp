#include "runtime/threads.hpp"

#include "runtime/signals.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace abut::python {
namespace {

/// A caller that is out of tasks yields this often before it sleeps, since most end soon.
constexpr int kYields = 64;

std::atomic<bool> threads_started = false;
std::atomic<bool> threads_lost = false;

int usable(Threads threads) {
  return threads.value_or(0) >= 0 && threads_lost ? 1 : threads.value_or(0);
}

/// Only the caller's thread can look for signals. So once no task is left to take, it waits for the
/// others here, and not in the pool.
class WatchfulPool final : public Executor {
 public:
  WatchfulPool(int threads, SignalWatch& watch)
      : pool_(threads), serial_(threads == 1), watch_(watch) {}

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    if (!serial_) threads_started = true;
    if (serial_ || detail::thread_interrupter() != &watch_) return pool_.run(count, task);

    static const std::size_t kCores = std::max(std::thread::hardware_concurrency(), 1U);
    std::atomic<std::size_t> taken = 0;
    std::atomic<std::size_t> left = count;
    std::mutex lock;
    std::condition_variable finished;
    pool_.run(std::min(count, kCores), [&](std::size_t /*lane*/) {
      std::size_t done = 0;
      for (std::size_t index = 0; (index = taken++) < count; ++done) task(index);
      if (done > 0 && left.fetch_sub(done) == done) {
        const std::scoped_lock held(lock);
        finished.notify_one();
      }
      if (!watch_.is_caller()) return;
      for (int turn = 0; turn < kYields && left > 0; ++turn) std::this_thread::yield();
      for (; left > 0; watch_.look()) {
        std::unique_lock held(lock);
        finished.wait_for(held, kSignalInterval, [&] { return left == 0; });
      }
    });
  }

 private:
  ThreadPool pool_;
  bool serial_;
  SignalWatch& watch_;
};

}  // namespace

void watch_threads() {
  note_main_thread();
  after_fork([] { threads_lost = threads_started.load(); });
}

void run_watched(Gil gil, Threads threads, FunctionRef<void(Executor*)> work) {
  SignalWatch watch;
  WatchfulPool executor(usable(threads), watch);
  watch.run(gil, [&] { work(&executor); });
}

void run_whole(Threads threads, FunctionRef<void(Executor*)> work) {
  ThreadPool pool(usable(threads));
  if (usable(threads) != 1) threads_started = true;
  work(&pool);
}

}  // namespace abut::python
