// backend.hpp on a GPU. on_host.cpp takes its place in a host build.
#include <abut/cuda/device/driver_survey.hpp>
#include <abut/cuda/device/launch.hpp>

#include <string>

namespace abut {
namespace detail::gpu {
namespace {

__global__ void do_nothing() {}

/// It starts the driver, and makes a context.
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
  const char* const cause =
      status == cudaErrorInsufficientDriver ? "the NVIDIA driver is missing or too old"
      : status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion
          ? "abut was built for other GPUs: set CMAKE_CUDA_ARCHITECTURES"
          : cudaGetErrorString(status);
  throw cuda::DeviceError(std::string("no CUDA device is available: ") + cause);
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "name the current device");
  return device;
}

const char* take_earlier_error() {
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

bool is_reachable(const void* address) {
  cudaPointerAttributes attributes;
  check(cudaPointerGetAttributes(&attributes, address), "look up a pointer");
  if (attributes.type != cudaMemoryTypeUnregistered) return attributes.devicePointer != nullptr;
  // Some systems let a GPU read all of the host's memory.
  int reads_host = 0;
  check(cudaDeviceGetAttribute(&reads_host, cudaDevAttrPageableMemoryAccess, current_device()),
        "describe the device");
  return reads_host != 0 && address != nullptr;
}

void* allocate_bytes(std::size_t bytes) {
  require_device();
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate memory");
  return memory;
}

// A destructor cannot throw. A fault that lasts is reported by the next call.
void free_bytes(void* memory) noexcept {
  if (cudaFree(memory) != cudaSuccess) cudaGetLastError();
}

void ReleasePinned::operator()(char* memory) const noexcept {
  if (cudaFreeHost(memory) != cudaSuccess) cudaGetLastError();
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocate pinned memory");
  return PinnedMemory(static_cast<char*>(memory));
}

void copy_later(void* to, const void* from, std::size_t bytes, Stream stream) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
}

void fill(void* to, unsigned char byte, std::size_t bytes, Stream stream) {
  if (bytes > 0) check(cudaMemsetAsync(to, byte, bytes, stream), "fill memory");
}

void synchronize_device() { check(cudaDeviceSynchronize(), "finish the work on the device"); }

}  // namespace detail::gpu

bool cuda::available() {
  using namespace detail::gpu;
  constexpr int kArchitectures[] = {__CUDA_ARCH_LIST__};
  if (const auto has_gpu = survey_driver({kArchitectures, CUDART_VERSION})) return *has_gpu;
  return device_status() == cudaSuccess;
}

void cuda::synchronize(Stream stream) {
  detail::gpu::check(cudaStreamSynchronize(stream),
                     "finish the work on a stream, be it abut's or its caller's");
}

}  // namespace abut
