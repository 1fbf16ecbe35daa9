#pragma once

#include <functional>

namespace abut::test {

/// Runs `work` on a thread with 512 KB of stack, as a job system's has, and any thread of macOS.
void on_a_small_stack(std::function<void()> work);

}  // namespace abut::test
