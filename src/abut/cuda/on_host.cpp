// device.hpp and launch.hpp with the host as the device, on Thrust's TBB or serial system.
#include <abut/cuda/launch.hpp>

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstdlib>
#include <cstring>

namespace abut {
namespace detail::gpu {

void require_device() {}

void Release::operator()(void* memory) const noexcept { std::free(memory); }

Memory allocate(std::size_t count, std::size_t item_bytes) {
  Memory memory(count > SIZE_MAX / item_bytes ? nullptr : std::malloc(count * item_bytes));
  if (!memory) throw cuda::DeviceError("could not allocate memory");
  // A GPU does not clear its memory, so nothing may come to rely on that here.
  std::memset(memory.get(), 0xA5, count * item_bytes);
  return memory;
}

void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) {
  if (bytes > 0) std::memmove(to, from, bytes);
}

void fill(void* to, unsigned char byte, std::size_t bytes, Stream /*stream*/) {
  if (bytes > 0) std::memset(to, byte, bytes);
}

void launch_blocks(std::size_t count, FunctionRef<void(std::size_t)> block) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), count,
                     [&](std::size_t index) { block(index); });
}

}  // namespace detail::gpu

bool cuda::available() { return true; }

void cuda::synchronize(Stream /*stream*/) {}

}  // namespace abut
