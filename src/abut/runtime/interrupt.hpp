// Lets a caller stop a long call, as Python does on Ctrl-C. Loops that may run long poll, and a
// poll may throw. So they must leave whatever outlives the call fit for use.
#pragma once

#include <abut/math/config.hpp>

#include <cstdint>

namespace abut::detail {

/// Decides whether a call goes on.
class Interrupter {
 public:
  /// Throws to stop the call, and then again at each later poll. Any of the call's threads may ask.
  /// What it throws is no `std::exception`, so that no handler of errors takes it for one.
  virtual void poll() = 0;

 protected:
  ~Interrupter() = default;
};

/// Puts this thread's work under `interrupter` while it lives. Null means that nothing stops it.
/// `parallel_for` passes the interrupter on to its tasks.
class InterruptScope {
 public:
  explicit InterruptScope(Interrupter* interrupter);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  Interrupter* outer_;
};

Interrupter* thread_interrupter();

/// Costs a few nanoseconds, so it suits a step that takes a microsecond or more.
void poll_interrupt();

/// For shorter steps: polls at one `step` in every 256.
ABUT_ALWAYS_INLINE inline void poll_interrupt_at(std::uint64_t step) {
  if (step % 256 == 255) [[unlikely]]
    poll_interrupt();
}

}  // namespace abut::detail
