#pragma once

#include <abut/cuda/device.hpp>

#include <functional>
#include <string>
#include <vector>

namespace abut::gpu_check {

struct Job {
  std::string name;
  /// How far each number of the answer may be from the host's.
  double tolerance;
  std::function<void()> upload;
  std::function<void()> run;
  std::function<void()> download;
  /// From what was downloaded.
  std::function<std::vector<double>()> answer;
};

/// Calls `use` with each job. The largest have `size` items. Each does its work on `stream`, and
/// downloads on the default stream, as the manual does.
void for_each_job(int size, unsigned seed, cuda::Stream stream,
                  const std::function<void(const Job&)>& use);

}  // namespace abut::gpu_check
