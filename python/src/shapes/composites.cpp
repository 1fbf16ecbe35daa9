// The classes of the shapes that are made of many things: meshes, hulls, compounds and sums.
#include "module.hpp"
#include "runtime/threads.hpp"
#include "shapes/primitives.hpp"
#include "shapes/shapes.hpp"
#include "shapes/volumes.hpp"

#include <abut/mesh/rigid/as_requested.hpp>

#include <nanobind/stl/string.h>

namespace abut::python {
namespace {

using PyMesh = PyTyped<Mesh>;
using PyHull = PyTyped<ConvexHull>;
using Sum = MinkowskiSum<Shape, Shape>;

struct PyCompound : PyShape {
  nb::tuple children;
};

struct PySum : PyShape {
  nb::object a;
  nb::object b;
};

/// Each term costs a level of recursion in every query.
int term_count(const Shape& shape) {
  const Sum* const sum = shape.get_if<Sum>();
  return sum != nullptr ? term_count(sum->a) + term_count(sum->b) : 1;
}

PySum make_sum(nb::handle a, nb::handle b) {
  const Operand first(a, "a");
  const Operand second(b, "b");
  const Sum sum = {first.single("a"), second.single("b")};
  if (term_count(sum.a) + term_count(sum.b) > limits::kNesting) {
    throw Error("the sum has more than the limit of " + std::to_string(limits::kNesting) +
                " terms");
  }
  return {{sum}, first.object(), second.object()};
}

PyCompound make_compound(const nb::iterable& children) {
  std::vector<Shape> shapes;
  nb::list objects;
  for (const nb::handle child : children) {
    handle_signals_at(shapes.size());
    const std::string name = "child " + std::to_string(shapes.size());
    const Operand operand(child, name.c_str());
    shapes.push_back(operand.single(name.c_str()));
    objects.append(operand.object());
  }
  return {{with_gil([&] { return Compound(std::move(shapes)); })}, nb::tuple(objects)};
}

Mesh make_mesh(nb::handle vertices, nb::handle triangles, std::optional<bool> solid, bool one_sided,
               VolumeKind volume, Threads threads) {
  if (triangles.is_none()) {
    if (!is_foreign_mesh(vertices)) {
      throw nb::type_error(
          "a Mesh takes vertices and triangles, or an object with vertices and faces");
    }
    const nb::object faces = vertices.attr("faces");
    if (faces.is_none()) throw Error("faces is None");
    return make_mesh(nb::getattr(vertices, "vertices"), faces, solid, one_sided, volume, threads);
  }
  std::vector<Vec> points = read_points(vertices, "vertices", 1).copy();
  std::vector<Corners> corners = read_indices<3>(triangles, "triangles");
  return without_gil(threads, [&](Executor* executor) {
    return Mesh(std::move(points), std::move(corners), {solid, executor, volume, one_sided});
  });
}

void bind_tet_mesh(nb::module_& module) {
  using PyTets = PyTyped<TetMesh>;
  nb::class_<PyTets, PyShape> type(module, "TetMesh",
                                   R"(A rigid solid of (n, 3) vertices and (m, 4) tetrahedra.

Queries run on its `boundary`, and name triangles of that. `solid=False` makes it a surface.
)");
  type.def(
          "__init__",
          [](PyTets* self, nb::handle vertices, nb::handle tetrahedra, std::optional<bool> solid,
             Threads threads) {
            std::vector<Vec> points = read_points(vertices, "vertices", 1).copy();
            std::vector<TetCorners> corners = read_indices<4>(tetrahedra, "tetrahedra");
            new (self) PyTets(without_gil(threads, [&](Executor* executor) {
              return TetMesh(std::move(points), std::move(corners), {solid, executor});
            }));
          },
          "vertices"_a, "tetrahedra"_a, "solid"_a = nb::none(), nb::kw_only(),
          "threads"_a = nb::none())
      .def_prop_ro("vertices", rows(&TetMesh::vertices), "The (n, 3) vertices, as they were given.")
      .def_prop_ro("tetrahedra", rows(&TetMesh::tetrahedra),
                   "The (m, 4) vertex indices of the tetrahedra.")
      .def_prop_ro(
          "solid",
          [](const PyTets& self) {
            return with_gil([&] { return self.value().boundary().is_solid(); });
          },
          "Whether the mesh has an inside.")
      .def_prop_ro(
          "boundary", [](const PyTets& self) { return PyMesh(self.value().boundary()); },
          "The faces that belong to one tetrahedron only, as a Mesh on the same vertices.");
  describe(type, {"vertices", "tetrahedra", "solid"});
}

void bind_mesh(nb::module_& module) {
  nb::class_<PyMesh, PyShape> type(module, "Mesh", R"(A rigid triangle mesh and its tree.

It takes (n, 3) vertices and (m, 3) indices, or one object with `vertices` and `faces`, such as a
trimesh.Trimesh. A closed mesh is a solid. `solid=False` makes it a surface, and `solid=True` gives
even one with holes an inside. With `one_sided`, the contacts of a surface only ever push towards
its front, from which its triangles are anticlockwise.

`volume` is the kind of bounding volume in the tree: "box" for oriented boxes, "aabb", "sphere" or
"kdop". It changes only the speed.

>>> abut.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]).is_solid
False
)");
  type.def(
          "__init__",
          [](PyMesh* self, nb::handle vertices, nb::handle triangles, std::optional<bool> solid,
             bool one_sided, const std::string& volume, Threads threads) {
            new (self) PyMesh(make_mesh(vertices, triangles, solid, one_sided,
                                        read_volume_kind(volume), threads));
          },
          "vertices"_a, "triangles"_a = nb::none(), "solid"_a = nb::none(), nb::kw_only(),
          "one_sided"_a = false, "volume"_a = "box", "threads"_a = nb::none())
      .def_prop_ro(
          "one_sided", [](const PyMesh& self) { return self.value().is_one_sided(); },
          "Whether a surface's contacts only ever push towards its front.")
      .def_prop_ro("vertices", rows(&Mesh::vertices), "The (n, 3) vertices, as they were given.")
      .def_prop_ro("triangles", rows(&Mesh::triangles),
                   "The (m, 3) vertex indices. Results name a triangle by its row here.")
      .def_prop_ro(
          "volume", [](const PyMesh& self) { return to_string(self.value().volume_kind()); },
          "The kind of bounding volume in the tree: \"box\", \"aabb\", \"sphere\" or \"kdop\".")
      .def_prop_ro(
          "solid", [](const PyMesh& self) { return detail::requested_solid(self.value()); },
          "The constructor's argument `solid`: True, False or None. See `is_solid` for the "
          "outcome.")
      .def_prop_ro(
          "is_closed",
          [](const PyMesh& self) { return with_gil([&] { return self.value().is_closed(); }); },
          "Whether every edge is used an even number of times.")
      .def_prop_ro(
          "is_solid",
          [](const PyMesh& self) { return with_gil([&] { return self.value().is_solid(); }); },
          "Whether the mesh has an inside, so that a shape wholly within it intersects it.")
      .def_prop_ro(
          "memory", [](const PyMesh& self) { return self.value().memory(); },
          "The memory that the mesh holds, in bytes.");
  describe(type, {"vertices", "triangles", "solid", "one_sided", "volume"});
}

void bind_hull(nb::module_& module) {
  nb::class_<PyHull, PyShape> type(module, "ConvexHull", R"(The convex hull of points, or of a mesh.

The points may be repeated, coplanar or collinear.

>>> len(abut.ConvexHull([[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0]]).vertices)
3
)");
  type.def(
          "__init__",
          [](PyHull* self, nb::handle vertices) {
            const nb::object array = nb::getattr(vertices, "vertices", vertices);
            const std::vector<Vec> points = read_points(array, "vertices", 1).copy();
            new (self) PyHull(without_gil(1, [&](Executor*) { return ConvexHull(points); }));
          },
          "vertices"_a)
      .def_prop_ro("vertices", rows(&ConvexHull::vertices),
                   "The (n, 3) given points that are corners of the hull.")
      .def_prop_ro("triangles", rows(&ConvexHull::triangles),
                   "The surface, as (m, 3) indices into `vertices`, anticlockwise from outside.");
  describe(type, {"vertices"});
}

template <class S>
nb::object wrap(const S& shape, Wrapper& /*wrapper*/) {
  return nb::cast(PyTyped<S>(shape));
}

nb::object wrap(const Sum& sum, Wrapper& wrapper) {
  return nb::cast(PySum{{sum}, wrapper(sum.a), wrapper(sum.b)});
}

nb::object wrap(const Compound& compound, Wrapper& wrapper) {
  nb::list children;
  for (const Shape& child : compound.children()) children.append(wrapper(child));
  return nb::cast(PyCompound{{compound}, nb::tuple(children)});
}

}  // namespace

nb::object wrap_composite(const Shape& shape, Wrapper& wrapper) {
  nb::object made;
  if (!visit_as<Mesh, TetMesh, Deformable, ConvexHull, Sum, Compound, HeightField, PointCloud,
                Voxels>(shape, [&](const auto& own) { made = wrap(own, wrapper); }))
    throw Error("this type of shape has no Python class");
  return made;
}

void bind_composites(nb::module_& module) {
  bind_mesh(module);
  bind_tet_mesh(module);
  bind_hull(module);

  nb::class_<PyCompound, PyShape> compound(
      module, "Compound", R"(Several shapes that move as one. They may be placed, and may overlap.

Results name a child by its index in `children`.

>>> pair = abut.Compound([abut.Sphere(1), abut.Sphere(1, center=(5, 0, 0))])
>>> abut.closest_point(pair, (7, 0, 0)).child
1
)");
  compound
      .def(
          "__init__",
          [](PyCompound* self, const nb::iterable& children) {
            new (self) PyCompound(make_compound(children));
          },
          "children"_a)
      .def_ro("children", &PyCompound::children,
              "The tuple of shapes that the compound was made from.");
  describe(compound, {"children"});

  nb::class_<PySum, PyShape> sum(module, "MinkowskiSum",
                                 "The convex shape that holds every sum of a point of `a` and one "
                                 "of `b`. See `minkowski_sum`.");
  sum.def(
         "__init__",
         [](PySum* self, nb::handle a, nb::handle b) { new (self) PySum(make_sum(a, b)); }, "a"_a,
         "b"_a)
      .def_ro("a", &PySum::a, "The first shape of the sum.")
      .def_ro("b", &PySum::b, "The second shape of the sum.");
  describe(sum, {"a", "b"});
  module.def("minkowski_sum", make_sum, "a"_a, "b"_a,
             R"(The sum of two bounded convex shapes. Adding a sphere rounds the other's edges.

>>> rounded = abut.minkowski_sum(abut.Box((1, 1, 1)), abut.Sphere(0.5))
>>> abut.signed_distance(rounded, (2, 0, 0))
0.5
)");
}

}  // namespace abut::python
