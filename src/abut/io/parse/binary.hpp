#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace abut::detail {

/// The value whose bytes start at `bytes`, at any alignment.
template <class T>
T read_binary(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

/// A type of binary number that is only known at run time.
struct BinaryType {
  std::size_t bytes = 0;
  double (*read)(const char*, std::endian) = nullptr;
};

template <class T>
inline constexpr BinaryType kBinaryType = {
    sizeof(T), [](const char* bytes, std::endian order) {
      return static_cast<double>(read_binary<T>(bytes, order));
    }};

}  // namespace abut::detail
