// The classes of the primitives. Each is described by its fields, sizes first.
#include "shapes/primitives.hpp"

#include "module.hpp"
#include "shapes/shapes.hpp"

#include <nanobind/stl/optional.h>

namespace abut::python {
namespace {

template <class S, class T, bool kOptional>
struct Field {
  using Argument = nb::handle;

  const char* name;
  T S::* member;

  auto argument() const {
    if constexpr (!kOptional) {
      return nb::arg(name);
    } else if constexpr (std::is_same_v<T, Vec>) {
      const Vec standard = S{}.*member;
      return nb::arg(name) = nb::make_tuple(standard.x, standard.y, standard.z);
    } else {
      return nb::arg(name) = nb::none();
    }
  }

  void read(nb::handle value, S& shape) const {
    if constexpr (std::is_same_v<T, Mat3<double>>) {
      shape.*member = read_rotation(value, name);
    } else {
      std::memcpy(&(shape.*member), Items<T>(value, name, 0).array.data, sizeof(T));
    }
  }

  void bind(nb::class_<PyTyped<S>, PyShape>& type) const {
    type.def_prop_ro(name, [member = member](const PyTyped<S>& self) {
      nb::object value = to_python(self.value().*member);
      if (is_array(value)) freeze(value);
      return value;
    });
  }
};

template <class S, class T>
Field<S, T, false> required(const char* name, T S::* member) {
  return {name, member};
}

template <class S, class T>
Field<S, T, true> defaulted(const char* name, T S::* member) {
  return {name, member};
}

template <class S, class... Fields>
auto declare(nb::module_& module, const char* name, const char* doc, const Fields&... fields) {
  nb::class_<PyTyped<S>, PyShape> type(module, name, doc);
  (fields.bind(type), ...);
  describe(type, {fields.name...});
  return type;
}

/// Also gives the class a constructor that takes `fields`.
template <class S, class... Fields>
auto primitive(nb::module_& module, const char* name, const char* doc, const Fields&... fields) {
  const auto construct = [fields...](PyTyped<S>* self, typename Fields::Argument... values) {
    S shape;
    (fields.read(values, shape), ...);
    new (self) PyTyped<S>(shape);
  };
  return declare<S>(module, name, doc, fields...).def("__init__", construct, fields.argument()...);
}

template <class S>
void straight(nb::module_& module, const char* name, const char* doc) {
  primitive<S>(module, name, doc, defaulted("origin", &S::origin),
               defaulted("direction", &S::direction));
}

template <class S>
void unbounded_flat(nb::module_& module, const char* name, const char* doc) {
  primitive<S>(module, name, doc, defaulted("point", &S::point), defaulted("normal", &S::normal));
}

template <class S>
void turned(nb::module_& module, const char* name, const char* doc) {
  primitive<S>(module, name, doc, required("radius", &S::radius),
               required("half_height", &S::half_height), defaulted("center", &S::center),
               defaulted("axes", &S::axes));
}

template <class S>
auto with_half_extents(nb::module_& module, const char* name, const char* doc) {
  return primitive<S>(module, name, doc, required("half_extents", &S::half_extents),
                      defaulted("center", &S::center), defaulted("axes", &S::axes));
}

Vec read_vec(nb::handle value, const char* name) { return read_points(value, name, 0)[0]; }

void bind_box(nb::module_& module) {
  using S = Box<double>;
  with_half_extents<S>(module, "Box", R"(A solid oriented box.

`axes` is a 3×3 rotation whose columns are the box's own axes, or None for the world's.

>>> abut.Box(half_extents=(1, 2, 3))
Box(half_extents=[1.0, 2.0, 3.0])
)")
      .def_static(
          "from_axes",
          [](nb::handle center, nb::handle half_extents, nb::handle x, nb::handle y, nb::handle z) {
            return PyTyped<S>(S::from_axes(read_vec(center, "center"),
                                           read_vec(half_extents, "half_extents"), read_vec(x, "x"),
                                           read_vec(y, "y"), read_vec(z, "z")));
          },
          "center"_a, "half_extents"_a, "x"_a, "y"_a, "z"_a,
          "A box along three perpendicular directions, of any length and either handedness.")
      .def_static(
          "from_quaternion",
          [](nb::handle center, nb::handle half_extents, nb::handle quaternion) {
            const Items<Quat<double>> rotation = read_quaternions(quaternion, "quaternion", 0);
            return PyTyped<S>(S::from_quaternion(
                read_vec(center, "center"), read_vec(half_extents, "half_extents"), rotation[0]));
          },
          "center"_a, "half_extents"_a, "quaternion"_a,
          "A box that is turned about its centre by the quaternion w, x, y, z.");
}

void bind_capsule(nb::module_& module) {
  using S = Capsule<double>;
  const auto along_z = [](double radius, double half_height) {
    detail::require_length(half_height, "half_height");
    return PyTyped<S>(S::along_z(radius, half_height));
  };
  declare<S>(module, "Capsule", R"(The points within `radius` of a segment.

Give the segment's `half_height` along z, or its `start` and `end`.

>>> abut.Capsule(0.5, half_height=2)
Capsule(radius=0.5, start=[0.0, 0.0, -2.0], end=[0.0, 0.0, 2.0])
)",
             required("radius", &S::radius), required("start", &S::start), required("end", &S::end))
      .def(
          "__init__",
          [along_z](PyTyped<S>* self, double radius, std::optional<double> half_height,
                    nb::handle start, nb::handle end) {
            if (start.is_none() != half_height.has_value() || start.is_none() != end.is_none()) {
              throw nb::type_error("a Capsule takes either half_height, or start and end");
            }
            new (self) PyTyped<S>(
                half_height ? along_z(radius, *half_height)
                            : PyTyped<S>({read_vec(start, "start"), read_vec(end, "end"), radius}));
          },
          "radius"_a, "half_height"_a = nb::none(), nb::kw_only(), "start"_a = nb::none(),
          "end"_a = nb::none())
      .def_static("along_z", along_z, "radius"_a, "half_height"_a,
                  "A capsule about the origin, with its segment from `-half_height` to "
                  "`half_height` along z.");
}

void bind_disk(nb::module_& module) {
  using S = Disk<double>;
  primitive<S>(module, "Disk", "A filled circle, whose normal is the z of `axes`.",
               required("radius", &S::radius), defaulted("center", &S::center),
               defaulted("axes", &S::axes))
      .def_static(
          "from_normal",
          [](nb::handle center, nb::handle normal, double radius) {
            const Vec direction = read_vec(normal, "normal");
            if (direction == Vec{}) throw Error("normal is zero");
            return PyTyped<S>(S::from_normal(read_vec(center, "center"), direction, radius));
          },
          "center"_a, "normal"_a, "radius"_a,
          "A disk that faces along `normal`, which may have any length but zero.");
}

void bind_simplices(nb::module_& module) {
  using One = Point<double>;
  using Two = Segment<double>;
  using Three = Triangle<double>;
  using Four = Tetrahedron<double>;
  primitive<One>(module, "Point", "A single point, as a shape.",
                 defaulted("position", &One::position));
  primitive<Two>(module, "Segment", "The line segment from `start` to `end`.",
                 required("start", &Two::start), required("end", &Two::end));
  primitive<Three>(module, "Triangle", "A filled triangle. Its corners may be collinear.",
                   required("a", &Three::a), required("b", &Three::b), required("c", &Three::c));
  primitive<Four>(module, "Tetrahedron", "A solid tetrahedron, with its corners in any order.",
                  required("a", &Four::a), required("b", &Four::b), required("c", &Four::c),
                  required("d", &Four::d));
}

}  // namespace

nb::object wrap_primitive(const Shape& shape) {
  nb::object wrapped;
  visit_primitive(shape, [&]<class S>(const S& value) { wrapped = nb::cast(PyTyped<S>(value)); });
  return wrapped;
}

void bind_primitives(nb::module_& module) {
  bind_simplices(module);
  bind_box(module);
  bind_capsule(module);
  bind_disk(module);
  straight<Line<double>>(module, "Line", "The points `origin + t * direction` for any t.");
  straight<Ray<double>>(module, "Ray", "The points `origin + t * direction` for t ≥ 0.");
  unbounded_flat<Plane<double>>(module, "Plane",
                                "An unbounded sheet through `point`, with no thickness.");
  unbounded_flat<HalfSpace<double>>(
      module, "HalfSpace", "The solid behind a plane through `point`. `normal` points out of it.");
  turned<Cylinder<double>>(
      module, "Cylinder",
      "A solid cylinder along the z of `axes`, with each cap `half_height` from `center`.");
  turned<Cone<double>>(module, "Cone",
                       "A solid cone. Its apex is `half_height` from `center` along the z of "
                       "`axes`, and its base as far the other way.");
  with_half_extents<Rectangle<double>>(module, "Rectangle",
                                       "A filled rectangle along the x and y of `axes`.");

  using Ball = Sphere<double>;
  using Oval = Ellipsoid<double>;
  using Bounds = Aabb<double>;
  primitive<Ball>(module, "Sphere", "A solid ball.", required("radius", &Ball::radius),
                  defaulted("center", &Ball::center));
  primitive<Oval>(module, "Ellipsoid", "A solid ellipsoid, with `radii` along `axes`.",
                  required("radii", &Oval::radii), defaulted("center", &Oval::center),
                  defaulted("axes", &Oval::axes));
  primitive<Bounds>(module, "Aabb",
                    "A solid axis-aligned box, between its least and its greatest corner.",
                    required("min", &Bounds::min), required("max", &Bounds::max));
}

}  // namespace abut::python
