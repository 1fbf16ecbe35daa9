// Work that runs without the GIL, across threads, and that Ctrl-C can stop.
#pragma once

#include <abut/runtime/executor.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>

#include <optional>

namespace abut::python {

/// The `threads=` argument. None and 0 mean all cores.
using Threads = std::optional<int>;

enum class OnSignal : std::uint8_t {
  kStop,    ///< give up between tasks, and raise what the signal's handler raised
  kFinish,  ///< for work that changes an object, which must be left whole
};

/// Makes a child process run on one thread if its parent's threads had started, since it inherits
/// their locks and not them.
void watch_forks();

void run_without_gil(Threads threads, OnSignal on_signal, FunctionRef<void(Executor*)> work);

/// Returns `work(executor)`, which must not touch Python objects.
template <class Work>
auto without_gil(Threads threads, const Work& work, OnSignal on_signal = OnSignal::kStop) {
  using Result = decltype(work(static_cast<Executor*>(nullptr)));
  if constexpr (std::is_void_v<Result>) {
    run_without_gil(threads, on_signal, work);
  } else {
    std::optional<Result> result;
    run_without_gil(threads, on_signal,
                    [&](Executor* executor) { result.emplace(work(executor)); });
    return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access)
  }
}

}  // namespace abut::python
