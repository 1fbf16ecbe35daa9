#include <abut/io/parse/packed.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/limits.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace abut::detail {

std::string decode_base64(std::string_view text) {
  static constexpr auto kValues = [] {
    std::array<std::int8_t, 256> values = {};
    values.fill(-1);
    for (std::int8_t value = 0; const char digit : kBase64Digits) values[digit] = value++;
    return values;
  }();
  std::string bytes(text.size() / 4 * 3 + 2, '\0');
  std::size_t size = 0;
  std::uint32_t pending = 0;
  int bits = 0;
  for (const unsigned char letter : text) {
    if (letter == '=') bits = 0;
    if (kValues[letter] < 0) continue;
    pending = pending << 6 | kValues[letter];
    bits += 6;
    if (bits >= 8) bytes[size++] = static_cast<char>(pending >> (bits -= 8));
  }
  bytes.resize(size);
  return bytes;
}

std::size_t most_unpacked(std::size_t packed_bytes) {
  return std::clamp(limits::kExpansion * packed_bytes, std::size_t{256} << 20, limits::kFileBytes);
}

void UnpackingBudget::spend(std::size_t count, std::size_t size) {
  const std::size_t most = most_unpacked(packed_);
  if (size > 0 && count > (most - spent_) / size) {
    throw Error("it unpacks to more than the limit of " + std::to_string(most) +
                " bytes, or it is malformed or cut off");
  }
  spent_ += count * size;
}

}  // namespace abut::detail
