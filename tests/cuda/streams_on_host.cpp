#include "streams.hpp"

#include <abut/cuda/device/simulator.hpp>

#include <deque>

namespace abut::test {

cuda::Stream non_blocking_stream() {
  static std::deque<char> handles;
  return reinterpret_cast<cuda::Stream>(&handles.emplace_back());
}

void copy_late(void* to, const void* from, std::size_t bytes, cuda::Stream stream) {
  detail::gpu::copy_later(to, from, bytes, stream);
}

bool is_idle(cuda::Stream stream) { return detail::gpu::simulator::ledger(stream).pending == 0; }

std::size_t device_bytes_taken() { return cuda::memory_in_use(); }

}  // namespace abut::test
