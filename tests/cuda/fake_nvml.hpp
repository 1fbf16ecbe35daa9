#pragma once

#include <vector>

/// What the stand-in for the driver's management library reports.
struct FakeNvml {
  int driver_version = 99000;
  /// As 75 for 7.5.
  std::vector<int> capabilities = {75};
  bool starts = true;
  int users = 0;
};

__attribute__((visibility("default"))) FakeNvml& fake_nvml();
