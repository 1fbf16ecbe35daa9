// The verbs on two shapes with `device="cuda"`. absent.cpp stands in where CUDA is not built.
#pragma once

#include "runtime/threads.hpp"

#include <abut/shapes/results.hpp>

namespace abut::python {

enum class GpuVerb : std::uint8_t { kIntersects, kDistance, kContact };

struct GpuRequest {
  GpuVerb verb;
  /// The margin, or the cut-off of a distance.
  double limit;
  bool depth = true;
  int max_contacts = kMaxContacts;
};

/// The results lie on the GPU if either shape's poses do.
nanobind::object on_gpu(const GpuRequest& request, nanobind::handle a, nanobind::handle b,
                        Threads threads, nanobind::handle stream);

inline constexpr const char* kCudaAvailableDoc =
    "Whether `device=\"cuda\"` and `abut.cuda` can be used. They need a build of abut with CUDA, "
    "and a GPU.";

}  // namespace abut::python
