// The plain thread pool, which a build without oneTBB runs on.
#pragma once

#include <abut/runtime/function_ref.hpp>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace abut::detail {

/// Threads that help whoever calls `run`. Any number of threads may call it at once, and so may a
/// task: a caller works on its own tasks only, so it never waits for a helper to become free.
class WorkerThreads {
 public:
  /// It makes do with fewer if the system refuses a thread.
  explicit WorkerThreads(int helpers);
  WorkerThreads(const WorkerThreads&) = delete;
  WorkerThreads& operator=(const WorkerThreads&) = delete;
  ~WorkerThreads();

  /// Calls `task` for each index below `count`, on this thread and at most `helpers` others. If a
  /// task throws, those that have not begun are dropped, and this throws the same.
  void run(std::size_t count, int helpers, FunctionRef<void(std::size_t)> task);

 private:
  struct Job;

  void help();

  std::mutex lock_;
  std::condition_variable posted_;
  std::condition_variable left_;
  /// The jobs that may have tasks to give, and room for a helper.
  std::vector<Job*> open_;
  /// The size of `open_`, for a helper to watch before it sleeps.
  std::atomic<std::size_t> open_count_ = 0;
  bool is_closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace abut::detail
