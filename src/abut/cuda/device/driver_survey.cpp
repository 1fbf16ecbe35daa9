#include <abut/cuda/device/driver_survey.hpp>

#ifdef _WIN32
// Windows has no `fork` to protect.
std::optional<bool> abut::detail::gpu::survey_driver(const DeviceCode& /*code*/) { return {}; }
#else
#include <dlfcn.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

namespace abut::detail::gpu {
namespace {

/// Calls a function of a library of the driver, and says whether it succeeded.
template <class... Arguments>
bool call_driver(void* library, const char* name, Arguments... arguments) {
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

bool has_context() {
  void* context = nullptr;
  return call_driver(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), "cuCtxGetCurrent",
                     &context) &&
         context != nullptr;
}

/// CUDA reads `CUDA_VISIBLE_DEVICES` up to its first entry that names no GPU.
bool is_any_visible(unsigned count) {
  const char* const setting = std::getenv("CUDA_VISIBLE_DEVICES");
  if (setting == nullptr) return true;
  std::string_view list = setting;
  list.remove_prefix(std::min(list.find_first_not_of(' '), list.size()));
  unsigned first = count;
  std::from_chars(list.data(), list.data() + list.size(), first);
  return first < count || list.starts_with("GPU-") || list.starts_with("MIG-");
}

/// Machine code runs on the later GPUs of its own generation. PTX runs on any later one, if the
/// driver that must compile it is no older than the toolkit.
bool runs_on(const DeviceCode& code, int capability, int driver_version) {
  const auto fits = [&](int own) { return own <= capability && own / 100 == capability / 100; };
  return (driver_version / 1000 >= code.version / 1000 &&
          std::ranges::any_of(code.architectures, fits)) ||
         (driver_version >= code.version && code.architectures.front() <= capability);
}

std::optional<bool> survey_gpus(void* nvml, const DeviceCode& code) {
  int version = 0;
  unsigned count = 0;
  if (!call_driver(nvml, "nvmlSystemGetCudaDriverVersion_v2", &version) ||
      !call_driver(nvml, "nvmlDeviceGetCount_v2", &count))
    return {};
  if (!is_any_visible(count)) return false;
  for (unsigned index = 0; index < count; ++index) {
    void* gpu = nullptr;
    int major = 0;
    int minor = 0;
    if (call_driver(nvml, "nvmlDeviceGetHandleByIndex_v2", index, &gpu) &&
        call_driver(nvml, "nvmlDeviceGetCudaComputeCapability", gpu, &major, &minor) &&
        runs_on(code, 100 * major + 10 * minor, version))
      return true;
  }
  return false;
}

}  // namespace

std::optional<bool> survey_driver(const DeviceCode& code) {
  if (has_context()) return {};
  static void* const kNvml = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  if (!call_driver(kNvml, "nvmlInit_v2")) return {};
  const std::optional<bool> has_gpu = survey_gpus(kNvml, code);
  call_driver(kNvml, "nvmlShutdown");
  return has_gpu;
}

}  // namespace abut::detail::gpu
#endif
