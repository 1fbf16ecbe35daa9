#include <abut/io/parse/packed.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/limits.hpp>

extern "C" {
#include <b64/cdecode.h>
}

#include <algorithm>

namespace abut::detail {

std::string decode_base64(std::string_view text) {
  constexpr std::size_t kBlock = 1 << 20;
  std::string bytes(text.size() + 1, '\0');
  std::size_t size = 0;
  base64_decodestate state = {};
  while (!text.empty()) {
    const std::size_t padding = text.substr(0, kBlock).find('=');
    const std::string_view block = text.substr(0, std::min(padding, kBlock - 1) + 1);
    size += base64_decode_block(block.data(), static_cast<int>(block.size()), &bytes[size], &state);
    if (padding != std::string_view::npos) base64_init_decodestate(&state);
    text.remove_prefix(block.size());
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
