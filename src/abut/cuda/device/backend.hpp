// What the pipeline asks of a device, beyond cuda/device.hpp. on_device.cu answers for a GPU, and
// on_host.cpp simulates one.
#pragma once

#include <abut/cuda/device.hpp>

namespace abut::detail::gpu {

using cuda::DeviceArray;
using cuda::DeviceSpan;
using cuda::Stream;

/// The index of the calling thread's device.
int current_device();

/// Why the last CUDA call that failed on this thread did, or null. Asking clears it.
const char* take_earlier_error();

/// Whether a kernel on the current device may read the byte at `address`.
bool is_reachable(const void* address);

void* allocate_bytes(std::size_t bytes);
void free_bytes(void* memory) noexcept;

/// Host memory that a GPU copies at the full speed of its bus.
struct ReleasePinned {
  void operator()(char* memory) const noexcept;
};
using PinnedMemory = std::unique_ptr<char, ReleasePinned>;
PinnedMemory allocate_pinned(std::size_t bytes);

/// Queues a copy between any two kinds of memory.
void copy_later(void* to, const void* from, std::size_t bytes, Stream stream);

/// Waits for all streams.
void synchronize_device();

}  // namespace abut::detail::gpu
