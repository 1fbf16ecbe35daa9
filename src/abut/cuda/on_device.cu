// device.hpp and launch.hpp on a GPU. on_host.cpp takes its place in a host build.
#include <abut/cuda/launch.hpp>

#include <string>

namespace abut {
namespace detail::gpu {
namespace {

__global__ void do_nothing() {}

cudaError_t device_status() {
  int count = 0;
  cudaFuncAttributes attributes;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, do_nothing);
  if (status != cudaSuccess) cudaGetLastError();  // so that it does not reach the caller's checks
  return status;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw cuda::DeviceError(std::string("CUDA could not ") + action + ": " +
                          cudaGetErrorString(status));
}

void require_device() {
  const cudaError_t status = device_status();
  if (status == cudaSuccess) return;
  const char* const cause = status == cudaErrorInsufficientDriver
                                ? "the NVIDIA driver is missing or too old"
                            : status == cudaErrorNoKernelImageForDevice
                                ? "abut was built for other GPUs: set CMAKE_CUDA_ARCHITECTURES"
                                : cudaGetErrorString(status);
  throw cuda::DeviceError(std::string("no CUDA device is available: ") + cause);
}

void Release::operator()(void* memory) const noexcept {
  // A destructor cannot throw. A fault that lasts is reported by the next call.
  if (cudaFree(memory) != cudaSuccess) cudaGetLastError();
}

Memory allocate(std::size_t count, std::size_t item_bytes) {
  require_device();
  void* memory = nullptr;
  check(count > SIZE_MAX / item_bytes ? cudaErrorMemoryAllocation
                                      : cudaMalloc(&memory, count * item_bytes),
        "allocate memory");
  return Memory(memory);
}

void copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
  cuda::synchronize(stream);
}

void fill(void* to, unsigned char byte, std::size_t bytes, Stream stream) {
  if (bytes > 0) check(cudaMemsetAsync(to, byte, bytes, stream), "fill memory");
}

}  // namespace detail::gpu

bool cuda::available() { return detail::gpu::device_status() == cudaSuccess; }

void cuda::synchronize(Stream stream) {
  detail::gpu::check(cudaStreamSynchronize(stream), "finish its work");
}

}  // namespace abut
