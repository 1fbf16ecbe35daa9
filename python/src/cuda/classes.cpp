// The classes of abut::cuda, which python/abut/cuda.py wraps.
#include "cuda/stage.hpp"
#include "module.hpp"
#include "runtime/guarded.hpp"

#include <abut/cuda/scene.hpp>

#include <nanobind/stl/vector.h>

namespace abut::python {
namespace {

using View = gpu::ArrayView;
using OptionalView = std::optional<View>;

template <class Served>
struct Staged {
  Served served;
  Stage stage = {};
  cuda::DeviceArray<Aabb<float>> float_boxes = {};
  cuda::DeviceArray<Aabb<double>> double_boxes = {};
};
template <class Served>
using PyStaged = Guarded<Staged<Served>>;

template <class Served>
void make_with_shapes(PyStaged<Served>* self, const nb::list& given) {
  std::vector<Shape> shapes;
  for (const nb::handle shape : given)
    shapes.push_back(Operand(shape, "each of shapes").single("each of shapes"));
  new (self) PyStaged<Served>({Served(shapes)});
}

template <class Real>
BodiesIn<Real> read_bodies(Stage& stage, const View& matrices, const OptionalView& shapes) {
  detail::require_count(matrices.count(), limits::kBodies, "bodies");
  if (shapes) detail::require_same_size(matrices.count(), "poses", shapes->count(), "shapes");
  const auto poses = room_in<Pose<Real>>(stage.poses, matrices.count());
  gpu::read_poses(stage.queue, matrices, 0, poses.size, poses.data);
  if (!shapes) return {poses};
  return {poses, gpu::read_items(stage.queue, *shapes, stage.shapes)};
}

void solve_pairs(PyStaged<cuda::NarrowPhase>& self, const GpuRequest& request, bool is_float,
                 const View& poses, const OptionalView& shapes, const View& pairs,
                 const ColumnHandles& columns, std::uintptr_t stream) {
  const auto own = self.change();
  const nb::gil_scoped_release released;
  Stage& stage = own->stage;
  stage.begin(own->served, stream);
  in_precision(is_float, [&]<class Real>(Real) {
    stage.solve<Real>(own->served, request, read_bodies<Real>(stage, poses, shapes),
                      gpu::read_items(stage.queue, pairs, stage.pairs), [&](auto results) {
                        gpu::write_columns(stage.queue, results, column_starts(columns));
                      });
  });
  stage.queue.wait();
}

/// Asks `allocate` for room for `pairs`, and queues their copy to the last of its columns.
ColumnHandles write_pairs(Stage& stage, cuda::DeviceSpan<const IndexPair> pairs,
                          nb::handle allocate) {
  const nb::gil_scoped_acquire acquired;
  const auto columns = nb::cast<ColumnHandles>(allocate(pairs.size));
  gpu::copy_later(from_handle<void*>(columns.at(columns.size() - 1)), pairs.data,
                  pairs.size * sizeof(IndexPair), stage.queue.stream);
  return columns;
}

void find_contacts(PyStaged<cuda::Scene>& self, bool is_float, const View& poses,
                   const OptionalView& shapes, double margin, int max_contacts, bool refit,
                   nb::handle allocate, std::uintptr_t stream) {
  const auto own = self.change();
  const nb::gil_scoped_release released;
  Stage& stage = own->stage;
  stage.begin(own->served, stream);
  in_precision(is_float, [&]<class Real>(Real) {
    const auto found = own->served.contacts(read_bodies<Real>(stage, poses, shapes),
                                            {margin, max_contacts, refit});
    gpu::write_columns(stage.queue, found.manifolds,
                       column_starts(write_pairs(stage, found.pairs, allocate)));
  });
  stage.queue.wait();
}

void find_box_pairs(PyStaged<cuda::BroadPhase>& self, bool is_float, const View& boxes, bool refit,
                    nb::handle allocate, std::uintptr_t stream) {
  detail::require_count(boxes.count(), limits::kBodies, "boxes");
  const auto own = self.change();
  const nb::gil_scoped_release released;
  Stage& stage = own->stage;
  stage.begin(own->served, stream);
  const auto find = [&](auto& room) {
    return own->served.find_pairs(gpu::read_items(stage.queue, boxes, room), {refit});
  };
  write_pairs(stage, is_float ? find(own->float_boxes) : find(own->double_boxes), allocate);
  stage.queue.wait();
}

}  // namespace

void bind_cuda(nb::module_& module) {
  module.def("cuda_available", cuda::available, kCudaAvailableDoc);
  nb::module_ own = module.def_submodule("_cuda_back_end");
  module.def("_cuda", [back_end = nb::handle(own)] { return back_end; });
  bind_gpu_arrays(own);
  bind_gpu_verbs(own);
  own.attr("MOST_PAIRS") = limits::kPairs;
  own.attr("MOST_AXES") = limits::kDeviceAxes;
  nb::class_<PyStaged<cuda::NarrowPhase>>(own, "NarrowPhase")
      .def("__init__", make_with_shapes<cuda::NarrowPhase>)
      .def("solve", solve_pairs);
  nb::class_<PyStaged<cuda::Scene>>(own, "Scene")
      .def("__init__", make_with_shapes<cuda::Scene>)
      .def("contacts", find_contacts);
  nb::class_<PyStaged<cuda::BroadPhase>>(own, "BroadPhase")
      .def("__init__",
           [](PyStaged<cuda::BroadPhase>* self) {
             new (self) PyStaged<cuda::BroadPhase>({cuda::BroadPhase()});
           })
      .def("find_pairs", find_box_pairs);
}

}  // namespace abut::python
