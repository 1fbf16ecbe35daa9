#include "runtime/device.hpp"

#include "convert/broadcast.hpp"
#include "convert/records.hpp"
#include "module.hpp"

#include <abut/cuda/narrow_phase.hpp>

namespace abut::python {
namespace {

/// Without the back end, nothing below refers to it.
constexpr bool kHasCuda = ABUT_HAS_CUDA;
/// It bounds the memory in use, and Ctrl-C is noticed between chunks.
constexpr std::size_t kPairsInAChunk = 1 << 19;

/// `run(narrow_phase, bodies, pairs, out)` fills device memory with `Stored`.
template <class Result, class Stored = Result, class Run>
nb::object map_on_gpu([[maybe_unused]] const Operand& a, [[maybe_unused]] const Operand& b,
                      [[maybe_unused]] const Run& run) {
  if constexpr (kHasCuda) {
    if (!a.bare().ref().is_convex() || !b.bare().ref().is_convex())
      throw Error("device=\"cuda\" takes only primitives and hulls");
    const Broadcast batch(a.poses(), b.poses());
    const Columns<Result> columns(batch.dims.empty() ? Dims{1} : batch.dims);
    cuda::NarrowPhase narrow_phase(std::array{a.bare(), b.bare()});
    std::vector<std::int32_t> shapes;
    std::vector<IndexPair> pairs;
    for (std::int32_t i = 0; std::cmp_less(i, std::min(batch.size(), kPairsInAChunk)); ++i) {
      shapes.insert(shapes.end(), {0, 1});
      pairs.push_back({2 * i, 2 * i + 1});
    }
    const cuda::DeviceArray device_shapes(shapes);
    const cuda::DeviceArray device_pairs(pairs);
    cuda::DeviceArray<Pose<double>> poses;
    cuda::DeviceArray<Stored> out;
    for (std::size_t first = 0; first < batch.size(); first += kPairsInAChunk) {
      const std::size_t count = std::min(batch.size() - first, kPairsInAChunk);
      const std::vector<Stored> results = without_gil(1, [&](Executor* /*executor*/) {
        std::vector<Pose<double>> both;
        for (std::size_t i = 0; i < count; ++i)
          batch.apply(first + i, [&](const auto&... pose) { (both.push_back(pose), ...); });
        poses.upload(both);
        out.reset(count);
        run(narrow_phase, cuda::Bodies{poses, {device_shapes.data(), 2 * count}},
            cuda::DeviceSpan<const IndexPair>{device_pairs.data(), count}, out.span());
        return out.download();
      });
      if (batch.dims.empty()) return to_python(static_cast<Result>(results[0]));
      for (std::size_t i = 0; i < count; ++i)
        columns.write(first + i, static_cast<Result>(results[i]));
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
    return columns.finish();
  }
  return nb::none();
}

}  // namespace

bool wants_gpu(std::string_view device) {
  if (device == "cpu") return false;
  if (device != "cuda")
    throw Error("device must be \"cpu\" or \"cuda\", not \"" + std::string(device) + "\"");
  if constexpr (kHasCuda) {
    detail::gpu::require_device();
    return true;
  }
  throw cuda::DeviceError(
      "abut was built without CUDA: install it with pip's option -C cmake.define.ABUT_CUDA=ON");
}

nb::object gpu_intersects(const Operand& a, const Operand& b, double margin) {
  return map_on_gpu<bool, std::uint8_t>(a, b, [&](auto& narrow_phase, auto... arrays) {
    narrow_phase.intersects(arrays..., {.margin = margin});
  });
}

nb::object gpu_distance(const Operand& a, const Operand& b, double max_distance, bool depth) {
  return map_on_gpu<Distance<double>>(a, b, [&](auto& narrow_phase, auto... arrays) {
    narrow_phase.distance(arrays..., {.max_distance = max_distance, .depth = depth});
  });
}

nb::object gpu_contact(const Operand& a, const Operand& b, double margin, int max_contacts) {
  return map_on_gpu<Manifold<double>>(a, b, [&](auto& narrow_phase, auto... arrays) {
    narrow_phase.contact(arrays..., {margin, max_contacts});
  });
}

void bind_device(nb::module_& module) {
  module.def(
      "cuda_available",
      [] {
        if constexpr (kHasCuda) return cuda::available();
        return false;
      },
      "Whether `device=\"cuda\"` can be used: abut was built with CUDA, and there is a GPU.");
}

}  // namespace abut::python
