#include "runtime/signals.hpp"

#include <ctime>
#include <memory>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace abut::python {
namespace {

namespace nb = nanobind;

struct Interrupted {};

// These are read and written with the GIL.
std::uint64_t main_thread = 0;
/// A call that a handler makes is not watched. It could else wait for the one that it interrupts.
bool is_in_handler = false;

/// Good to a few milliseconds, and several times quicker to read than the steady clock.
std::chrono::nanoseconds coarse_time() {
#ifdef CLOCK_MONOTONIC_COARSE
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
#else
  return std::chrono::steady_clock::now().time_since_epoch();
#endif
}

/// Once the interpreter is shutting down, it ends a daemon thread here by unwinding its stack,
/// which would run destructors without the GIL. Such a thread waits for the exit instead.
void take_gil(PyThreadState* state) {
  try {
    if (state != nullptr) PyEval_RestoreThread(state);
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace

void after_fork([[maybe_unused]] void (*call)()) {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, call);
#endif
}

void note_main_thread() {
  main_thread = nb::cast<std::uint64_t>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  after_fork([] { main_thread = PyThread_get_thread_ident(); });
}

void SignalWatch::run(Gil gil, FunctionRef<void()> work) {
  const bool is_watched = !is_in_handler && PyThread_get_thread_ident() == main_thread;
  try {
    if (gil == Gil::kReleased) state_ = PyEval_SaveThread();
    const std::unique_ptr<PyThreadState, decltype(&take_gil)> released(state_, take_gil);
    const detail::InterruptScope scope(is_watched ? this : nullptr);
    work();
  } catch (...) {
    if (!raised_) throw;
  }
  // What a handler raised must not be lost, even if the work has ended or failed since.
  if (raised_) std::rethrow_exception(raised_);
}

void SignalWatch::poll() {
  if (is_caller()) look();
  if (has_raised_) throw Interrupted();  // NOLINT(hicpp-exception-baseclass)
}

void SignalWatch::look() {
  const std::chrono::nanoseconds now = coarse_time();
  if (next_look_.count() == 0) next_look_ = now + kSignalInterval;
  if (now < next_look_ || has_raised_) return;
  const detail::InterruptScope unwatched(nullptr);
  take_gil(state_);
  is_in_handler = true;
  if (PyErr_CheckSignals() != 0) {
    raised_ = std::make_exception_ptr(nb::python_error());
    has_raised_ = true;
  }
  is_in_handler = false;
  if (state_ != nullptr) PyEval_SaveThread();
  next_look_ = coarse_time() + kSignalInterval;
}

}  // namespace abut::python
