// What can be asked of one shape alone, and the making of poses.
#include "module.hpp"
#include "runtime/batch.hpp"
#include "shapes/primitives.hpp"
#include "shapes/shapes.hpp"

#include <abut/query/verbs.hpp>

namespace abut::python {
namespace {

using PyAabb = PyTyped<Aabb<double>>;
using PyTetrahedron = PyTyped<Tetrahedron<double>>;

/// A measure of the primitives and hulls for which `measure` compiles. A point moves with the pose.
template <class Result, class Measure>
void def_measure(nb::module_& module, const char* name, Measure measure, const char* doc) {
  const auto call = [name, measure](nb::handle shape) {
    const Operand operand(shape, "shape");
    std::optional<Result> own;
    const auto attempt = [&](const auto& value) {
      if constexpr (requires { measure(value); }) own = measure(value);
    };
    visit_primitive(operand.bare(), attempt);
    visit_as<ConvexHull, TetMesh>(operand.bare(), attempt);
    if (!own)
      throw nb::type_error((std::string(name) + " is not defined for this type of shape").c_str());
    const auto placed = [local = *own]([[maybe_unused]] const Pose<double>& pose) {
      if constexpr (std::is_same_v<Result, Vec>) {
        return pose * local;
      } else {
        return local;
      }
    };
    return map_items({1, true}, placed, operand.poses());
  };
  module.def(name, call, "shape"_a, doc);
}

#define ABUT_MEASURE(name) \
  #name, [](const auto& shape) -> decltype(name(shape)) { return name(shape); }

void bind_sizes(nb::module_& module) {
  def_measure<double>(module, ABUT_MEASURE(length), "The distance between the ends of a Segment.");
  def_measure<double>(
      module, ABUT_MEASURE(area),
      "The area of a flat primitive, or of the surface of a solid one or a ConvexHull.");
  def_measure<double>(module, ABUT_MEASURE(volume),
                      R"(The volume of a solid primitive, a ConvexHull, a TetMesh or a Kdop.

>>> abut.volume(abut.Box((1, 2, 3)))
48.0
)");
  def_measure<Vec>(module, ABUT_MEASURE(centroid),
                   "The centre of mass of a bounded primitive or a ConvexHull, of even density.");
  def_measure<double>(module, ABUT_MEASURE(signed_volume),
                      "The volume of a Tetrahedron with a sign: positive if a, b, c turn "
                      "anticlockwise seen from d.");
  def_measure<Vec>(module, ABUT_MEASURE(circumcenter),
                   "The centre of the sphere through a Tetrahedron's corners. It is not finite if "
                   "they are coplanar.");
}

#undef ABUT_MEASURE

void bind_aabb(nb::module_& module) {
  module.def(
      "intersection",
      [](const PyAabb& a, const PyAabb& b) {
        const Aabb<double> common = intersection(a.value(), b.value());
        return is_valid(common) ? std::optional(PyAabb(common)) : std::nullopt;
      },
      "a"_a, "b"_a, "The Aabb that two others have in common, or None if they do not meet.");
  module.def(
      "side",
      [](const PyAabb& box, int axis) {
        if (axis < 0 || axis > 2)
          throw Error("axis is " + std::to_string(axis) + ", and must be 0, 1 or 2");
        return side(box.value(), axis);
      },
      "box"_a, "axis"_a, "The full length of an Aabb along the axis 0, 1 or 2.");
}

nb::object py_pose(nb::handle position, nb::handle quaternion) {
  if (is_lazy(position) || is_lazy(quaternion)) return defer("pose", position, quaternion);
  const auto make = [](const Vec& place, const Quat<double>& turn) {
    return to_matrix(Pose<double>::from_quaternion(place, turn));
  };
  return map_items({1, true}, make, read_points(position, "position"),
                   read_quaternions(quaternion, "quaternion"));
}

}  // namespace

void bind_measures(nb::module_& module) {
  bind_sizes(module);
  bind_aabb(module);
  module.def("pose", py_pose, "position"_a = nb::make_tuple(0, 0, 0),
             "quaternion"_a = nb::make_tuple(1, 0, 0, 0),
             R"(4×4 matrices from (..., 3) positions and (..., 4) quaternions, or a SciPy Rotation.

A quaternion is w, x, y, z, of any length but zero.

>>> abut.pose([1, 2, 3], [0, 0, 0, 1])[:3].round() + 0
array([[-1.,  0.,  0.,  1.],
       [ 0., -1.,  0.,  2.],
       [ 0.,  0.,  1.,  3.]])
)");
  module.def(
      "bounds",
      [](nb::handle shape, Threads threads) {
        if (is_lazy(shape)) return defer("bounds", shape, "threads"_a = threads);
        const Operand operand(shape, "shape");
        return map_items(effort_on(threads, operand), detail::any_bounds, operand);
      },
      "shape"_a, nb::kw_only(), "threads"_a = nb::none(),
      R"(The (..., 2, 3) least and greatest corner of the box around a shape. They may be infinite.

>>> low, high = abut.bounds(abut.Sphere(1, center=(0, 0, 5)))
>>> low
array([-1., -1.,  4.])
)");
  module.def(
      "support",
      [](nb::handle shape, nb::handle direction) {
        const Operand operand(shape, "shape");
        const auto farthest = [&](const Pose<double>& pose, const Vec& along) {
          return pose * support(operand.bare(), detail::along(pose.rotation, along));
        };
        return map_items({1, true}, farthest, operand.poses(), read_points(direction, "direction"));
      },
      "shape"_a, "direction"_a,
      "The point of a bounded convex shape that is farthest along a direction.");
  module.def(
      "barycentric",
      [](const PyTetrahedron& tetrahedron, nb::handle point) {
        const auto weights = [&](const Vec& p) {
          return std::bit_cast<std::array<double, 4>>(barycentric(tetrahedron.value(), p));
        };
        return map_items({1, true}, weights, read_points(point, "point"));
      },
      "tetrahedron"_a, "point"_a,
      "The (..., 4) barycentric coordinates of each point in a Tetrahedron. They add up to 1, and "
      "none is negative inside.");
}

}  // namespace abut::python
