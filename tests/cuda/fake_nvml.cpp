#include "fake_nvml.hpp"

FakeNvml& fake_nvml() {
  static FakeNvml state;
  return state;
}

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
#pragma GCC visibility push(default)
extern "C" {

int nvmlInit_v2() {
  fake_nvml().users += fake_nvml().starts ? 1 : 0;
  return fake_nvml().starts ? 0 : 9;
}

int nvmlShutdown() {
  --fake_nvml().users;
  return 0;
}

int nvmlSystemGetCudaDriverVersion_v2(int* version) {
  *version = fake_nvml().driver_version;
  return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = static_cast<unsigned>(fake_nvml().capabilities.size());
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** gpu) {
  *gpu = &fake_nvml().capabilities.at(index);
  return 0;
}

int nvmlDeviceGetCudaComputeCapability(void* gpu, int* major, int* minor) {
  *major = *static_cast<int*>(gpu) / 10;
  *minor = *static_cast<int*>(gpu) % 10;
  return 0;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
