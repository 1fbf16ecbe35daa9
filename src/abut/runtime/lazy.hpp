#pragma once

#include <abut/runtime/function_ref.hpp>

#include <array>
#include <atomic>
#include <memory>

namespace abut::detail {

/// Runs `work` while no other thread does so with the same `owner`, which starts as 0. Unlike a
/// mutex, it is not left locked in a child process that was forked meanwhile. Nothing interrupts
/// `work`: a poll may wait for a thread that waits for `owner`, or run code that wants it too.
void run_alone(std::atomic<int>& owner, FunctionRef<void()> work);

/// As `run_alone`, for long work that may be interrupted. The threads that have an interrupter take
/// turns apart from those that have none, so two may run `work` at once.
void run_in_turn(std::array<std::atomic<int>, 2>& owners, FunctionRef<void()> work);

/// A value that is made when first asked for, from any number of threads. All get the same one.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete peek(); }

  template <class Make>
  const T& get(const Make& make) const {
    if (peek() == nullptr) {
      run_in_turn(makers_, [&] {
        if (peek() != nullptr) return;
        const T* const made = new T(make());
        if (const T* none = nullptr; !value_.compare_exchange_strong(none, made)) delete made;
      });
    }
    return *peek();
  }

  /// Null until it is made.
  const T* peek() const { return value_.load(std::memory_order_acquire); }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
  mutable std::array<std::atomic<int>, 2> makers_ = {};
};

}  // namespace abut::detail
