#include <abut/runtime/error.hpp>
#include <abut/runtime/executor.hpp>

#include <string>

#if ABUT_HAS_TBB
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#else
#include <abut/runtime/worker_threads.hpp>
#endif

namespace abut {

#if ABUT_HAS_TBB

struct ThreadPool::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;

  static int cores() { return tbb::info::default_concurrency(); }

  static void spread(Arena* arena, std::size_t count, FunctionRef<void(std::size_t)> task) {
    // Isolation keeps a waiting thread from taking up a caller's task that needs a lock it holds.
    const auto isolated = [&] {
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
    };
    arena != nullptr ? arena->execute(isolated) : isolated();
  }
};

#else

struct ThreadPool::Arena {
  int threads;

  explicit Arena(int most) : threads(most) {}

  static int cores() {
    static const auto kCores = static_cast<int>(std::thread::hardware_concurrency());
    return kCores;
  }

  static void spread(Arena* arena, std::size_t count, FunctionRef<void(std::size_t)> task) {
    // Never destroyed: other threads may use it during the exit, and a forked child cannot join.
    static auto* const kWorkers = new detail::WorkerThreads(cores() - 1);
    kWorkers->run(count, (arena != nullptr ? arena->threads : cores()) - 1, task);
  }
};

#endif

ThreadPool::ThreadPool(int threads) : serial_(threads == 1) {
  if (threads < 0) throw Error("threads is negative: " + std::to_string(threads));
  if (threads > 1 && threads < Arena::cores()) arena_ = std::make_unique<Arena>(threads);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, FunctionRef<void(std::size_t)> task) {
  if (!serial_) return Arena::spread(arena_.get(), count, task);
  for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace abut
