#include "shapes/shapes.hpp"

#include "module.hpp"
#include "shapes/motion.hpp"

#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::python {
namespace {

nb::object as_bare_shape(nb::handle value, const char* name) {
  // A copy shares the data, and is safe from a later update.
  if (nb::isinstance<PyTyped<Deformable>>(value))
    return nb::cast(PyTyped<Deformable>(contents<PyTyped<Deformable>>(value)));
  if (nb::isinstance<PyShape>(value)) return nb::borrow(value);
  if (is_foreign_mesh(value)) return nb::type<PyTyped<Mesh>>()(value);
  throw nb::type_error(
      (std::string(name) + " must be a shape, not " + nb::inst_name(value).c_str()).c_str());
}

bool are_gpu_poses(nb::handle pose) {
  return !is_array(pose) && nb::hasattr(pose, "__dlpack_device__") &&
         nb::cast<bool>(nb::module_::import_("abut._gpu.arrays").attr("are_poses")(pose));
}

nb::object fetched(nb::handle pose) {
  if (!are_gpu_poses(pose)) return nb::borrow(pose);
  return nb::module_::import_("abut._gpu.arrays").attr("to_host")(pose);
}

const Poses& no_pose() {
  static const Poses kIdentity;
  return kIdentity;
}

/// `placed`, moved on by `pose`. Matrices on a GPU stay there, unless two batches must be joined.
PyPlaced moved_on(const PyPlaced& placed, nb::handle pose) {
  if (!placed.on_gpu.is_valid() && placed.poses.dims.empty() && are_gpu_poses(pose))
    return {placed.source, placed.shape, placed.poses, nb::borrow(pose)};
  return {placed.source, placed.shape, Poses(fetched(pose), "pose") * placed.host_poses()};
}

PyPlaced placed_at(const nb::object& source, const Shape& shape, nb::handle pose) {
  if (are_gpu_poses(pose)) return {source, shape, {}, nb::borrow(pose)};
  return {source, shape, Poses(pose, "pose")};
}

nb::object place(nb::handle shape, nb::handle pose) {
  if (is_lazy(pose)) return nb::module_::import_("abut._dask").attr("LazyPlaced")(shape, pose);
  if (nb::isinstance<PyPlaced>(shape)) return nb::cast(moved_on(contents<PyPlaced>(shape), pose));
  const Operand operand(shape, "shape");
  return nb::cast(placed_at(operand.object(), operand.bare(), pose));
}

/// An object that keeps `placed` alive with its poses on the host. `placed` may become a copy.
nb::object on_host(nb::handle value, const PyPlaced*& placed) {
  if (!placed->on_gpu.is_valid()) return nb::borrow(value);
  nb::object copy = nb::cast(PyPlaced{placed->source, placed->shape, placed->host_poses()});
  placed = &contents<PyPlaced>(copy);
  return copy;
}

constexpr const char* kMovingDoc =
    R"(The shape going from one pose to another, as time goes from 0 to 1.

The pose's origin moves in a straight line, and the shape turns about it at a constant rate, by the
shorter arc. Either pose may be a batch.
)";

constexpr const char* kAtDoc = R"(The shape at a pose, or at each of a batch of poses.

A pose is a 4×4 or 3×4 matrix, or a SciPy Rotation or RigidTransform. Poses are copied, unless they
lie on a GPU: those are read where they are, by each query.

>>> abut.Sphere(1).at(abut.pose(np.zeros((5, 3)))).pose.shape
(5, 4, 4)
)";

}  // namespace

Poses PyPlaced::host_poses() const {
  return on_gpu.is_valid() ? Poses(fetched(on_gpu), "pose") * poses : poses;
}

Operand::Operand(nb::handle value, const char* name)
    : placed_(nb::isinstance<PyPlaced>(value) ? &contents<PyPlaced>(value) : nullptr),
      keep_(placed_ != nullptr ? on_host(value, placed_) : as_bare_shape(value, name)),
      shape_(placed_ != nullptr ? placed_->shape : contents<PyShape>(keep_).shape),
      poses_(placed_ != nullptr ? placed_->poses : no_pose()),
      dims(poses_.dims) {}

Shape Operand::single(const char* name) const {
  if (!dims.empty()) {
    throw Error(std::string(name) + " must be at one pose, not at a batch of " + to_text(dims));
  }
  return placed_ != nullptr ? Shape(at(shape_, poses_[0])) : shape_;
}

nb::object Wrapper::bare(const Shape& shape) {
  const void* const key = identity_of(shape.ref());
  if (const auto known = made_.find(key); known != made_.end()) return known->second;
  nb::object made = wrap_primitive(shape);
  if (!made.is_valid()) made = wrap_composite(shape, *this);
  return made_[key] = made;
}

nb::object Wrapper::operator()(const Shape& shape) {
  nb::object source = bare(shape);
  if (shape.pose() == Pose<double>{}) return source;
  return nb::cast(PyPlaced{source, contents<PyShape>(source).shape, Poses(shape.pose())});
}

bool is_foreign_mesh(nb::handle value) {
  return nb::hasattr(value, "vertices") && nb::hasattr(value, "faces");
}

void describe(nb::handle type, const std::vector<const char*>& fields) {
  nb::list names;
  for (const char* const field : fields) names.append(field);
  nb::module_::import_("abut._fields").attr("describe")(type, nb::tuple(names));
}

void bind_shapes(nb::module_& module) {
  nb::class_<PyShape>(module, "Shape", "The base of all shapes. Only a Deformable ever changes.",
                      nb::is_weak_referenceable())
      .def("at", place, "pose"_a, kAtDoc)
      .def("moving", set_moving, "start"_a, "end"_a, kMovingDoc);

  nb::class_<PyPlaced> placed(
      module, "Placed", "A shape at one pose, or at each of a batch of poses. See `Shape.at`.");
  placed
      .def(
          "__init__",
          [](PyPlaced* self, const PyShape& shape, nb::handle pose) {
            new (self) PyPlaced(placed_at(nb::find(&shape), shape.shape, pose));
          },
          "shape"_a, "pose"_a)
      .def("at", place, "pose"_a,
           "The placed shape, moved on by `pose`, which is applied after its own.")
      .def("moving", set_moving, "start"_a, "end"_a,
           "The placed shape in a motion, whose poses are applied after its own. See "
           "`Shape.moving`.")
      .def_ro("shape", &PyPlaced::source, "The shape, before its pose.")
      .def_prop_ro(
          "pose", [](const PyPlaced& self) { return self.host_poses().matrices(); },
          "The (..., 4, 4) maps from the shape's own frame to the world.");
  describe(placed, {"shape", "pose"});

  module.def("at", place, "shape"_a, "pose"_a,
             "A shape at a pose, or at each of a batch of poses, as `shape.at(pose)` gives it.");
}

}  // namespace abut::python
