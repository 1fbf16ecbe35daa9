#pragma once

#include <abut/runtime/function_ref.hpp>

#include <atomic>
#include <memory>

namespace abut::detail {

/// Runs `work` while no other thread does so with the same `owner`, which starts as 0. Unlike a
/// mutex, it is not left locked in a child process that was forked meanwhile.
void run_alone(std::atomic<int>& owner, FunctionRef<void()> work);

/// A value that is made when first asked for, once, from any number of threads.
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
      run_alone(maker_, [&] {
        if (peek() == nullptr) value_.store(new T(make()), std::memory_order_release);
      });
    }
    return *peek();
  }

  /// Null until it is made.
  const T* peek() const { return value_.load(std::memory_order_acquire); }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
  mutable std::atomic<int> maker_ = 0;
};

}  // namespace abut::detail
