// Lets the Python tests see and steer the simulated device, through ctypes. Only a build with tests
// has these.
#include <abut/cuda/device/simulator.hpp>

#define ABUT_TEST_EXPORT extern "C" __attribute__((visibility("default")))

namespace simulated = abut::detail::gpu::simulator;

/// The fields of a `Ledger`, and then the count of allocations.
ABUT_TEST_EXPORT void abut_simulated_ledger(abut::cuda::Stream stream, std::size_t* numbers) {
  const simulated::Ledger own = simulated::ledger(stream);
  for (const std::size_t number : {own.launches, own.waits, own.copied_bytes, own.pageable_bytes,
                                   own.pending, simulated::allocation_count()})
    *numbers++ = number;
}

ABUT_TEST_EXPORT void abut_simulated_copy(void* to, const void* from, std::size_t bytes,
                                          abut::cuda::Stream stream) {
  abut::detail::gpu::copy_later(to, from, bytes, stream);
}

ABUT_TEST_EXPORT void abut_simulated_set_device(int device) { simulated::set_device(device); }
