#pragma once

#include <abut/runtime/function_ref.hpp>

#include <cstddef>
#include <memory>

namespace abut {

/// The interface that runs abut's parallel work. Derive from it to use your own job system.
/// Wherever an option takes one, null means all cores. Results never depend on the executor.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  /// Calls `task` once for each index below `count`, in any order and on any threads, and returns
  /// when all calls have. A task does not throw and does not call `run` on this executor.
  virtual void run(std::size_t count, FunctionRef<void(std::size_t)> task) = 0;
};

/// An executor with a limit on the number of threads.
class ThreadPool final : public Executor {
 public:
  /// A pool that uses at most `threads` threads, the caller's included. 0 means all cores.
  explicit ThreadPool(int threads = 0);
  ~ThreadPool() override;

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override;

 private:
  struct Arena;
  bool serial_;
  std::unique_ptr<Arena> arena_;  // null for all cores
};

}  // namespace abut
