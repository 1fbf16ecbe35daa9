// Work that runs across threads, and that Ctrl-C can stop.
#pragma once

#include <abut/runtime/executor.hpp>
#include <abut/runtime/interrupt.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>

#include <optional>

namespace abut::python {

/// The `threads=` argument. None and 0 mean all cores.
using Threads = std::optional<int>;

enum class Gil : std::uint8_t { kReleased, kHeld };

/// Notes the thread that handles signals. It also makes a child process run on one thread if its
/// parent's threads had started, since it inherits their locks and not them.
void watch_threads();

/// Runs signal handlers meanwhile. If one raises, `work` is stopped at its next poll, and this
/// raises the same. Where `work` calls back into Python, it must do so under a null
/// `InterruptScope`.
void run_watched(Gil gil, Threads threads, FunctionRef<void(Executor*)> work);

/// For work that changes an object in place: no other Python thread sees it, and no signal stops
/// it.
void run_whole(Threads threads, FunctionRef<void(Executor*)> work);

template <class Work>
auto watched(Gil gil, Threads threads, const Work& work) {
  using Result = decltype(work(static_cast<Executor*>(nullptr)));
  if constexpr (std::is_void_v<Result>) {
    run_watched(gil, threads, work);
  } else {
    std::optional<Result> result;
    run_watched(gil, threads, [&](Executor* executor) { result.emplace(work(executor)); });
    return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access)
  }
}

/// Returns `work(executor)`, which must not touch Python objects.
template <class Work>
auto without_gil(Threads threads, const Work& work) {
  return watched(Gil::kReleased, threads, work);
}

/// Returns `work()`, for work that Ctrl-C must stop and that needs the GIL or is mostly short.
template <class Work>
auto with_gil(const Work& work) {
  return watched(Gil::kHeld, 1, [&](Executor* /*executor*/) { return work(); });
}

/// For a loop that holds the GIL: runs signal handlers at one `step` in every few thousand.
inline void handle_signals_at(std::size_t step) {
  if (step % 4096 == 4095 && PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

}  // namespace abut::python
