// Bytes that a file holds as Base64 or compressed.
#pragma once

#include <string>
#include <string_view>

namespace abut::detail {

inline constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Padded runs may follow each other. White space is passed over.
std::string decode_base64(std::string_view text);

/// The most bytes that so many may unpack to.
std::size_t most_unpacked(std::size_t packed_bytes);

/// Counts the bytes that a reader makes of a file, before it allocates them.
class UnpackingBudget {
 public:
  explicit UnpackingBudget(std::size_t file_bytes) : packed_(file_bytes) {}

  /// For each further file that is read.
  void add_file(std::size_t bytes) { packed_ += bytes; }

  /// Throws if `count` more items of `size` bytes are beyond the limit.
  void spend(std::size_t count, std::size_t size);

 private:
  std::size_t packed_;
  std::size_t spent_ = 0;
};

}  // namespace abut::detail
