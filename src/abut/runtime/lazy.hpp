#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace abut::detail {

/// A value that is made when first asked for, once, from any number of threads.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(const Make& make) const {
    if (peek() == nullptr) {
      const std::scoped_lock lock(making_);
      if (!value_) ready_.store(&value_.emplace(make()), std::memory_order_release);
    }
    return *peek();
  }

  /// Null until it is made.
  const T* peek() const { return ready_.load(std::memory_order_acquire); }

 private:
  mutable std::atomic<const T*> ready_ = nullptr;
  mutable std::mutex making_;
  mutable std::optional<T> value_;
};

}  // namespace abut::detail
