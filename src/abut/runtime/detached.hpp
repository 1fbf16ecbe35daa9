// For long work in other libraries, such as Qhull and Assimp, which cannot poll for an interrupt.
#pragma once

#include <abut/runtime/interrupt.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace abut::detail {

/// Runs `work` on a new thread, and polls until it has ended. After an interrupt, the thread goes
/// on unseen until its own next poll.
void run_on_own_thread(std::function<void()> work);

/// Returns `work()`, at once if nothing can interrupt this thread or the work is short. `work` may
/// outlive this call, so it must own all that it uses.
template <class Work>
auto run_detachable(bool is_long, Work work) {
  if (!is_long || thread_interrupter() == nullptr) return work();
  const auto result = std::make_shared<std::optional<decltype(work())>>();
  run_on_own_thread([result, own = std::move(work)] { result->emplace(own()); });
  return *std::move(*result);  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace abut::detail
