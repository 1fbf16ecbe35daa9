#include <abut/runtime/interrupt.hpp>

#include <utility>

namespace abut::detail {
namespace {

thread_local Interrupter* current = nullptr;

}  // namespace

InterruptScope::InterruptScope(Interrupter* interrupter)
    : outer_(std::exchange(current, interrupter)) {}

InterruptScope::~InterruptScope() { current = outer_; }

Interrupter* thread_interrupter() { return current; }

void poll_interrupt() {
  if (current != nullptr) current->poll();
}

}  // namespace abut::detail
