#include <abut/runtime/worker_threads.hpp>

#include <algorithm>
#include <chrono>
#include <exception>
#include <system_error>

namespace abut::detail {
namespace {

/// The parallel steps of one query follow each other more quickly than a thread wakes. So a thread
/// yields for this long before it sleeps.
constexpr auto kWakefulTime = std::chrono::microseconds(200);

template <class IsReady>
void yield_until(const IsReady& is_ready) {
  if (is_ready()) return;
  const auto end = std::chrono::steady_clock::now() + kWakefulTime;
  while (!is_ready() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

}  // namespace

struct WorkerThreads::Job {
  FunctionRef<void(std::size_t)> task;
  std::size_t count;
  /// For further helpers. It is read and written under the lock.
  std::size_t room;
  std::atomic<std::size_t> next = 0;
  /// The helpers that are at work on it. It is written under the lock.
  std::atomic<int> helpers = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure = {};

  void work() {
    try {
      for (std::size_t index = 0; (index = next++) < count;) task(index);
    } catch (...) {
      next = count;
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  }
};

WorkerThreads::WorkerThreads(int helpers) {
  threads_.reserve(std::max(helpers, 0));
  try {
    while (std::ssize(threads_) < helpers) threads_.emplace_back([this] { help(); });
  } catch (const std::system_error&) {
    threads_.shrink_to_fit();
  }
}

WorkerThreads::~WorkerThreads() {
  {
    const std::scoped_lock held(lock_);
    is_closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerThreads::run(std::size_t count, int helpers, FunctionRef<void(std::size_t)> task) {
  if (count == 0) return;
  const std::size_t room =
      std::min({count - 1, threads_.size(), static_cast<std::size_t>(std::max(helpers, 0))});
  Job job = {task, count, room};
  std::unique_lock held(lock_);
  if (room > 0) open_.push_back(&job);
  open_count_ = open_.size();
  held.unlock();
  for (std::size_t woken = 0; woken < room; ++woken) posted_.notify_one();

  job.work();

  const auto is_alone = [&] { return job.helpers == 0; };
  yield_until(is_alone);
  held.lock();
  std::erase(open_, &job);
  open_count_ = open_.size();
  left_.wait(held, is_alone);
  if (job.failure) std::rethrow_exception(job.failure);
}

void WorkerThreads::help() {
  while (true) {
    yield_until([&] { return open_count_ > 0; });
    std::unique_lock held(lock_);
    posted_.wait(held, [&] { return is_closing_ || !open_.empty(); });
    if (is_closing_) return;
    Job& job = *open_.back();
    const bool has_tasks = job.next < job.count;
    if (!has_tasks || --job.room == 0) open_.pop_back();
    open_count_ = open_.size();
    if (!has_tasks) continue;

    ++job.helpers;
    held.unlock();
    job.work();
    held.lock();
    if (--job.helpers == 0) left_.notify_all();
  }
}

}  // namespace abut::detail
