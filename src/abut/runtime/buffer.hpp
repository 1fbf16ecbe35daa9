#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

namespace abut::detail {

/// Leaves new elements unwritten, so that their pages are first touched by whichever thread fills
/// them.
template <class T>
struct UnfilledAllocator : std::allocator<T> {
  static_assert(std::is_trivially_copyable_v<T>);

  void construct(T* /*place*/) {}
};

/// A vector of plain data whose `resize` leaves the new elements undefined.
template <class T>
using Buffer = std::vector<T, UnfilledAllocator<T>>;

/// An array of plain data that starts unwritten, although its items have default values.
template <class T, std::size_t N>
union Unfilled {
  Unfilled() {}  // NOLINT(modernize-use-equals-default)
  T& operator[](std::size_t index) { return items[index]; }
  const T& operator[](std::size_t index) const { return items[index]; }

  T items[N];
};

template <class Vector>
std::size_t bytes_of(const Vector& vector) {
  return vector.capacity() * sizeof(typename Vector::value_type);
}

/// Starts loading all of `object` into the cache.
template <class T>
inline __attribute__((always_inline)) void prefetch(const T& object) {
  constexpr std::size_t kCacheLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < sizeof(T); offset += kCacheLine) {
    __builtin_prefetch(bytes + offset);
  }
  if (alignof(T) < kCacheLine && alignof(T) < sizeof(T)) __builtin_prefetch(bytes + sizeof(T) - 1);
}

}  // namespace abut::detail
