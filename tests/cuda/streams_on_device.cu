#include "streams.hpp"

#include <abut/cuda/device/launch.hpp>

#include <chrono>
#include <thread>

namespace abut::test {

using detail::gpu::check;

cuda::Stream non_blocking_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "make a stream");
  return stream;
}

void copy_late(void* to, const void* from, std::size_t bytes, cuda::Stream stream) {
  const auto delay = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  check(cudaLaunchHostFunc(stream, delay, nullptr), "delay a stream");
  detail::gpu::copy_later(to, from, bytes, stream);
}

bool is_idle(cuda::Stream stream) { return cudaStreamQuery(stream) == cudaSuccess; }

std::size_t device_bytes_taken() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure its memory");
  return total - free;
}

}  // namespace abut::test
