// The host as a device. A stream runs its work only when something waits for that stream, and none
// waits for another. So a missing wait, or work on the wrong stream, gives wrong answers.
#pragma once

#include <abut/cuda/device/backend.hpp>

#include <functional>

namespace abut::detail::gpu::simulator {

void enqueue(Stream stream, std::function<void()> work);

/// What has been asked of a stream so far.
struct Ledger {
  std::size_t launches = 0;
  std::size_t waits = 0;
  std::size_t copied_bytes = 0;
  /// Those to or from host memory that is not pinned.
  std::size_t pageable_bytes = 0;
  /// Work that has not run yet.
  std::size_t pending = 0;
};
Ledger ledger(Stream stream);

/// Of device and pinned memory, so far.
std::size_t allocation_count();

/// As if a CUDA call of the caller's had failed.
void leave_error(const char* error);

void set_device(int device);

}  // namespace abut::detail::gpu::simulator
