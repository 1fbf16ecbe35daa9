#include <abut/runtime/error.hpp>
#include <abut/runtime/executor.hpp>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <string>

namespace abut {

struct ThreadPool::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

ThreadPool::ThreadPool(int threads) : serial_(threads == 1) {
  if (threads < 0) throw Error("threads is negative: " + std::to_string(threads));
  if (threads > 1 && threads < tbb::info::default_concurrency()) {
    arena_ = std::make_unique<Arena>(threads);
  }
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, FunctionRef<void(std::size_t)> task) {
  if (serial_) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  // Isolation keeps a waiting thread from taking up a caller's task that needs a lock it holds.
  const auto spread = [&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
  };
  arena_ ? arena_->execute(spread) : spread();
}

}  // namespace abut
