#include "threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace abut::python {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kSignalInterval = std::chrono::milliseconds(50);

std::atomic<bool> threads_started = false;
std::atomic<bool> threads_lost = false;

/// A handler has raised an exception, which is waiting in the interpreter.
struct Interrupted {};

/// Once the interpreter is shutting down, it ends a daemon thread here by unwinding its stack,
/// which would run destructors without the GIL. Such a thread waits for the exit instead.
void take_gil(PyThreadState* state) {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    while (true) pause();
  }
}

/// Holds no GIL while it lives.
class Released final : public Executor {
 public:
  Released(int threads, OnSignal on_signal)
      : pool_(threads), serial_(threads == 1), on_signal_(on_signal), state_(PyEval_SaveThread()) {}
  ~Released() override { take_gil(state_); }

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    if (!serial_) threads_started = true;
    if (on_signal_ == OnSignal::kFinish) return pool_.run(count, task);
    pool_.run(count, [&](std::size_t index) {
      if (std::this_thread::get_id() == caller_) look_for_signals();
      if (!interrupted_.load(std::memory_order_relaxed)) task(index);
    });
    if (interrupted_) throw Interrupted();
  }

 private:
  void look_for_signals() {
    if (interrupted_ || Clock::now() < next_look_) return;
    take_gil(state_);
    interrupted_ = PyErr_CheckSignals() != 0;
    PyEval_SaveThread();
    next_look_ = Clock::now() + kSignalInterval;
  }

  ThreadPool pool_;
  bool serial_;
  OnSignal on_signal_;
  PyThreadState* state_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point next_look_ = Clock::now() + kSignalInterval;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace

void watch_forks() {
  pthread_atfork(nullptr, nullptr, [] { threads_lost = threads_started.load(); });
}

void run_without_gil(Threads threads, OnSignal on_signal, FunctionRef<void(Executor*)> work) {
  const int wanted = threads.value_or(0);
  try {
    Released executor(wanted >= 0 && threads_lost ? 1 : wanted, on_signal);
    work(&executor);
  } catch (const Interrupted&) {
    throw nanobind::python_error();
  }
}

}  // namespace abut::python
