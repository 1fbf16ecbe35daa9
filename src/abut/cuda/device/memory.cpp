#include <abut/cuda/device/backend.hpp>

#include <atomic>

namespace abut {
namespace detail::gpu {
namespace {

std::atomic<std::size_t> bytes_in_use = 0;

}  // namespace

void Release::operator()(void* memory) const noexcept {
  free_bytes(memory);
  bytes_in_use -= bytes;
}

Memory allocate(std::size_t count, std::size_t item_bytes) {
  const std::size_t bytes = count > SIZE_MAX / item_bytes ? SIZE_MAX : count * item_bytes;
  Memory memory(allocate_bytes(bytes), Release{bytes});
  bytes_in_use += bytes;
  return memory;
}

void copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  if (bytes == 0) return;
  copy_later(to, from, bytes, stream);
  cuda::synchronize(stream);
}

}  // namespace detail::gpu

std::size_t cuda::memory_in_use() { return detail::gpu::bytes_in_use; }

}  // namespace abut
