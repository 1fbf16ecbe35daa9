// Runs Python's signal handlers during a long call, and stops the call if one raises.
#pragma once

#include "runtime/threads.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

namespace abut::python {

inline constexpr auto kSignalInterval = std::chrono::milliseconds(50);

/// Has `call` run in each child that is forked from now on. Windows has no such thing.
void after_fork(void (*call)());

/// Python runs handlers only on its main thread, so only calls on that one are watched.
void note_main_thread();

class SignalWatch final : public detail::Interrupter {
 public:
  /// Runs `work` under this watch. The calling thread holds the GIL before and after.
  void run(Gil gil, FunctionRef<void()> work);

  void poll() override;
  /// On the caller's thread, runs the handlers if it is time. The next polls throw if one raised.
  void look();
  bool is_caller() const { return std::this_thread::get_id() == caller_; }

 private:
  std::thread::id caller_ = std::this_thread::get_id();
  /// Null while the caller holds the GIL.
  PyThreadState* state_ = nullptr;
  /// Zero until the first poll, so that a short call never reads the clock.
  std::chrono::nanoseconds next_look_ = {};
  std::exception_ptr raised_;
  std::atomic<bool> has_raised_ = false;
};

}  // namespace abut::python
