// What lies between Python's arrays and the classes of abut::cuda.
#pragma once

#include "cuda/verbs.hpp"
#include "shapes/shapes.hpp"

#include <abut/cuda/arrays/array_view.hpp>
#include <abut/cuda/arrays/columns.hpp>
#include <abut/cuda/narrow_phase.hpp>

namespace abut::python {

namespace gpu = detail::gpu;

/// Python holds addresses and streams as numbers.
template <class Pointer>
Pointer from_handle(std::uintptr_t handle) {
  return reinterpret_cast<Pointer>(handle);  // NOLINT(performance-no-int-to-ptr)
}

using ColumnHandles = std::vector<std::uintptr_t>;

inline gpu::ColumnStarts column_starts(const ColumnHandles& handles) {
  gpu::ColumnStarts starts = {};
  for (std::size_t k = 0; k < std::min(handles.size(), starts.size()); ++k)
    starts[k] = from_handle<void*>(handles[k]);
  return starts;
}

/// Calls `use` with a zero of the precision.
template <class Use>
auto in_precision(bool is_float, const Use& use) {
  return is_float ? use(0.0F) : use(0.0);
}

template <class Real>
using BodiesIn = std::conditional_t<std::is_same_v<Real, float>, cuda::FloatBodies, cuda::Bodies>;

/// A buffer for whichever type a call needs.
template <class T>
cuda::DeviceSpan<T> room_in(cuda::DeviceArray<char>& bytes, std::size_t count) {
  bytes.reset(count * sizeof(T));
  return {reinterpret_cast<T*>(bytes.data()), count};
}

/// A queue for the conversions, and their buffers. It shares a stream with the object that it
/// serves.
struct Stage {
  gpu::Queue queue = gpu::Queue(nullptr);
  cuda::DeviceArray<char> poses;
  cuda::DeviceArray<std::int32_t> shapes;
  cuda::DeviceArray<IndexPair> pairs;
  cuda::DeviceArray<char> results;

  void begin(auto& served, std::uintptr_t stream) {
    queue.stream = from_handle<cuda::Stream>(stream);
    served.set_stream(queue.stream);
    queue.begin();
  }

  /// Runs the verb, and calls `use` with its results on the device.
  template <class Real, class Use>
  void solve(cuda::NarrowPhase& narrow, const GpuRequest& request, const BodiesIn<Real>& bodies,
             cuda::DeviceSpan<const IndexPair> listed, const Use& use) {
    if (request.verb == GpuVerb::kIntersects) {
      const auto out = room_in<std::uint8_t>(results, listed.size);
      narrow.intersects(bodies, listed, out, {.margin = request.limit});
      use(cuda::DeviceSpan<const std::uint8_t>(out));
    } else if (request.verb == GpuVerb::kDistance) {
      const auto out = room_in<Distance<Real>>(results, listed.size);
      narrow.distance(bodies, listed, out, {.max_distance = request.limit, .depth = request.depth});
      use(cuda::DeviceSpan<const Distance<Real>>(out));
    } else {
      const auto out = room_in<Manifold<Real>>(results, listed.size);
      narrow.contact(bodies, listed, out, {request.limit, request.max_contacts});
      use(cuda::DeviceSpan<const Manifold<Real>>(out));
    }
  }
};

void bind_gpu_arrays(nb::module_& module);
void bind_gpu_verbs(nb::module_& module);

}  // namespace abut::python
