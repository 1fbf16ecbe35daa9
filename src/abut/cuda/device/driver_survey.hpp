// Whether there is a GPU to use, found without starting CUDA, which a later `fork` would not
// survive.
#pragma once

#include <optional>
#include <span>

namespace abut::detail::gpu {

struct DeviceCode {
  /// Compute capabilities in rising order, as 750 for 7.5. The first comes with PTX too.
  std::span<const int> architectures;
  /// Of the toolkit, as 13000 for 13.0.
  int version;
};

/// Asks NVML, the driver's management library. There is no answer without that, or where the thread
/// has a context already: CUDA itself is then the one to ask.
std::optional<bool> survey_driver(const DeviceCode& code);

}  // namespace abut::detail::gpu
