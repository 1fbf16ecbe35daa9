#pragma once

#include <abut/runtime/buffer.hpp>

namespace abut::detail {

/// Asks Linux to back a large array that is still untouched with huge pages, which take far less
/// time to fill. Elsewhere it does nothing.
void prefer_huge_pages(void* start, std::size_t bytes);

/// A `Buffer` of that size, on such pages if it is large.
template <class T>
Buffer<T> large_buffer(std::size_t count) {
  Buffer<T> buffer(count);
  prefer_huge_pages(buffer.data(), bytes_of(buffer));
  return buffer;
}

}  // namespace abut::detail
