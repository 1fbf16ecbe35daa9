#pragma once

#include <abut/runtime/function_ref.hpp>
#include <abut/runtime/interrupt.hpp>

#include <atomic>

namespace abut::test {

/// Runs `work`, and interrupts it at every poll after the first `polls`. Returns whether it did.
inline bool is_interrupted_after(std::int64_t polls, FunctionRef<void()> work) {
  struct Stop {};
  struct Countdown final : detail::Interrupter {
    std::atomic<std::int64_t> left = 0;
    void poll() override {
      if (left-- <= 0) throw Stop();  // NOLINT(hicpp-exception-baseclass)
    }
  } countdown;
  countdown.left = polls;
  const detail::InterruptScope scope(&countdown);
  try {
    work();
  } catch (const Stop&) {
    return true;
  }
  return false;
}

}  // namespace abut::test
