#include "cuda/verbs.hpp"

#include "cuda/matcher.hpp"
#include "module.hpp"

#include <nanobind/stl/vector.h>

namespace abut::python {
namespace {

/// It bounds the memory in use beside the results, and Ctrl-C is noticed between chunks.
constexpr std::size_t kResidentPairsInAChunk = 1 << 19;

const PyPlaced* placed_on_gpu(nb::handle value) {
  if (!nb::isinstance<PyPlaced>(value)) return nullptr;
  const auto& placed = contents<PyPlaced>(value);
  return placed.on_gpu.is_valid() ? &placed : nullptr;
}

/// The shape, and its matrices wherever they are, or None.
nb::tuple shape_and_matrices(nb::handle value, const char* name) {
  if (const PyPlaced* const placed = placed_on_gpu(value))
    return nb::make_tuple(PyShape{at(placed->shape, placed->poses[0])}, placed->on_gpu);
  const Operand operand(value, name);
  const bool is_placed = nb::isinstance<PyPlaced>(value);
  return nb::make_tuple(PyShape{operand.bare()},
                        is_placed ? operand.poses().matrices() : nb::none());
}

void solve_resident(const GpuRequest& request, bool is_float, const PyShape& a,
                    const gpu::ArrayView& poses_a, const PyShape& b, const gpu::ArrayView& poses_b,
                    std::size_t total, const ColumnHandles& columns, std::uintptr_t stream) {
  const BorrowedMatcher matcher;
  without_gil(1, [&](Executor* /*executor*/) {
    matcher->begin(a.shape, b.shape, stream);
    gpu::Queue& queue = matcher->stage.queue;
    for (std::size_t first = 0; first < total; first += kResidentPairsInAChunk) {
      detail::poll_interrupt();
      const auto write = [&](auto results) {
        gpu::write_columns(queue, results, column_starts(columns), first);
      };
      in_precision(is_float, [&]<class Real>(Real) {
        matcher->solve<Real>(request, {poses_a, first}, {poses_b, first},
                             std::min(total - first, kResidentPairsInAChunk), write);
      });
    }
    queue.wait();
  });
}

}  // namespace

nb::object on_gpu(const GpuRequest& request, nb::handle a, nb::handle b, Threads threads,
                  nb::handle stream) {
  gpu::require_device();
  if (placed_on_gpu(a) != nullptr || placed_on_gpu(b) != nullptr) {
    return nb::module_::import_("abut._gpu.verbs")
        .attr("on_resident_poses")(request, shape_and_matrices(a, "a"), shape_and_matrices(b, "b"),
                                   stream);
  }
  const nb::object handle = nb::module_::import_("abut._gpu.streams").attr("stream_handle")(stream);
  return on_gpu_from_host(request, {a, "a"}, {b, "b"}, threads, nb::cast<std::uintptr_t>(handle));
}

void bind_gpu_verbs(nb::module_& module) {
  nb::enum_<GpuVerb>(module, "Verb")
      .value("intersects", GpuVerb::kIntersects)
      .value("distance", GpuVerb::kDistance)
      .value("contact", GpuVerb::kContact);
  nb::class_<GpuRequest>(module, "Request")
      .def(nb::init<GpuVerb, double, bool, int>())
      .def_ro("verb", &GpuRequest::verb);
  module.def("solve_resident", solve_resident);
  module.def("release_matchers", BorrowedMatcher::release_idle);
}

}  // namespace abut::python
