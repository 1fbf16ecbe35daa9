// Device memory and DLPack, for python/abut/_gpu.
#include "cuda/stage.hpp"
#include "module.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

namespace abut::python {
namespace {

using Sizes = std::vector<std::int64_t>;

/// Another library's array, which this keeps alive.
struct Imported {
  nb::ndarray<nb::ro> array;
};

gpu::ArrayView make_view(std::uintptr_t address, int number, const Sizes& sizes,
                         const Sizes& strides, const Sizes& offsets) {
  gpu::ArrayView view = {.data = from_handle<const char*>(address),
                         .number = static_cast<gpu::Number>(number),
                         .rank = static_cast<int>(sizes.size()),
                         .item_size = static_cast<int>(offsets.size())};
  detail::require_count(sizes.size(), limits::kDeviceAxes, "axes of a batch on a GPU");
  detail::require_count(offsets.size(), std::size(view.offsets), "numbers in an item");
  detail::require_same_size(sizes.size(), "sizes", strides.size(), "strides");
  std::ranges::copy(sizes, view.sizes);
  std::ranges::copy(strides, view.strides);
  std::ranges::copy(offsets, view.offsets);
  return view;
}

/// An object with `__dlpack__`, over memory that `owner` keeps alive.
nb::ndarray<nb::array_api> export_array(std::uintptr_t address,
                                        const std::vector<std::size_t>& shape, std::uint8_t code,
                                        std::uint8_t bits, int device, nb::handle owner) {
  return {from_handle<void*>(address), shape.size(), shape.data(), owner, nullptr, {code, bits, 1},
          nb::device::cuda::value,     device};
}

}  // namespace

void bind_gpu_arrays(nb::module_& module) {
  using Block = cuda::DeviceArray<char>;
  const auto released = nb::call_guard<nb::gil_scoped_release>();
  nb::class_<Block>(module, "Block")
      .def(nb::init<std::size_t>())
      .def_prop_ro("size", &Block::size)
      .def_prop_ro("address",
                   [](const Block& self) { return reinterpret_cast<std::uintptr_t>(self.data()); });

  nb::class_<Imported>(module, "Imported")
      .def(nb::init<nb::ndarray<nb::ro>>())
      .def_prop_ro(
          "address",
          [](const Imported& self) { return reinterpret_cast<std::uintptr_t>(self.array.data()); })
      .def_prop_ro("shape",
                   [](const Imported& self) {
                     return Sizes(self.array.shape_ptr(),
                                  self.array.shape_ptr() + self.array.ndim());
                   })
      .def_prop_ro("strides",
                   [](const Imported& self) {
                     return Sizes(self.array.stride_ptr(),
                                  self.array.stride_ptr() + self.array.ndim());
                   })
      .def_prop_ro("code", [](const Imported& self) { return self.array.dtype().code; })
      .def_prop_ro("bits", [](const Imported& self) { return self.array.dtype().bits; });

  nb::class_<gpu::ArrayView>(module, "ArrayView").def(nb::init<>());
  module.def("view", make_view);
  module.def("export", export_array, nb::rv_policy::reference);
  module.def(
      "copy",
      [](std::uintptr_t to, std::uintptr_t from, std::size_t bytes, std::uintptr_t stream) {
        gpu::copy(from_handle<void*>(to), from_handle<void*>(from), bytes,
                  from_handle<cuda::Stream>(stream));
      },
      released);
  module.def("fill",
             [](std::uintptr_t to, unsigned char byte, std::size_t bytes, std::uintptr_t stream) {
               gpu::fill(from_handle<void*>(to), byte, bytes, from_handle<cuda::Stream>(stream));
             });
  module.def("synchronize_device", gpu::synchronize_device, released);
  module.def("current_device", [] {
    gpu::require_device();
    return gpu::current_device();
  });
  module.def("memory_in_use", cuda::memory_in_use);
  module.def("require_poses",
             [](nb::handle matrices, const char* name) { Poses(matrices, name).all(); });
}

}  // namespace abut::python
