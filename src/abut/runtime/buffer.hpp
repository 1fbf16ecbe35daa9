#pragma once

#include <abut/math/config.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#if !defined(ABUT_GNU_EXTENSIONS) && defined(_M_X64)
#include <xmmintrin.h>
#endif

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

/// Starts loading one cache line. It is only a hint, and any address will do.
template <bool kToWrite = false>
ABUT_ALWAYS_INLINE inline void prefetch_line([[maybe_unused]] const void* address) {
#if defined(ABUT_GNU_EXTENSIONS)
  __builtin_prefetch(address, kToWrite);
#elif defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// Starts loading all of `object` into the cache.
template <class T>
ABUT_ALWAYS_INLINE inline void prefetch(const T& object) {
  constexpr std::size_t kCacheLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < sizeof(T); offset += kCacheLine) {
    prefetch_line(bytes + offset);
  }
  if (alignof(T) < kCacheLine && alignof(T) < sizeof(T)) prefetch_line(bytes + sizeof(T) - 1);
}

}  // namespace abut::detail
