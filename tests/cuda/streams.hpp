// What the tests need of a caller's side of CUDA. It is defined once for a GPU, and once for the
// simulator.
#pragma once

#include <abut/cuda/device.hpp>

namespace abut::test {

/// A stream that does not wait for the default one, nor that for it. It lasts as long as the
/// process.
cuda::Stream non_blocking_stream();

/// Queues a copy within the device behind a delay, as a simulator's step would write its poses.
void copy_late(void* to, const void* from, std::size_t bytes, cuda::Stream stream);

bool is_idle(cuda::Stream stream);

/// The bytes of the device that are not free, the driver's share included.
std::size_t device_bytes_taken();

}  // namespace abut::test
