#include "convert/features.hpp"
#include "module.hpp"
#include "runtime/batch.hpp"
#include "shapes/candidates.hpp"
#include "shapes/volumes.hpp"

#include <nanobind/stl/string.h>

namespace abut::python {
namespace {

using PyDeformable = PyTyped<Deformable>;

/// The vertices of a state of `Candidates`.
struct GivenVertices {
  explicit GivenVertices(nb::handle state) : places(Items<Vec>(state, "vertices", 1).copy()) {}

  std::vector<Vec> places;
};

Elements read_elements(nb::handle triangles, nb::handle tetrahedra, nb::handle edges,
                       nb::handle particles) {
  Elements elements;
  if (!triangles.is_none()) elements.triangles = read_indices<3>(triangles, "triangles");
  if (!tetrahedra.is_none()) elements.tetrahedra = read_indices<4>(tetrahedra, "tetrahedra");
  if (!edges.is_none()) elements.edges = read_indices<2>(edges, "edges");
  if (!particles.is_none()) {
    for (const std::int64_t index : Items<std::int64_t>(particles, "particles", 1).copy()) {
      if (!std::in_range<std::int32_t>(index))
        throw Error("particles has the index " + std::to_string(index) + ", which is out of range");
      elements.particles.push_back(static_cast<std::int32_t>(index));
    }
  }
  return elements;
}

/// What `solid` must be for a deformable to have the same inside as `source`, if that is a shape.
std::optional<bool> solidity_of(nb::handle source) {
  if (!nb::isinstance<PyShape>(source)) return {};
  const auto solid = nb::cast<std::optional<bool>>(nb::getattr(source, "solid", nb::none()));
  // Tetrahedra are solid unless they are told not to be.
  return solid == true && !nb::getattr(source, "tetrahedra", nb::none()).is_none() ? std::nullopt
                                                                                   : solid;
}

void make_deformable(PyDeformable* self, nb::object vertices, nb::object triangles,
                     nb::object tetrahedra, nb::handle edges, nb::handle particles,
                     nb::handle thickness, nb::handle rest_vertices, std::optional<bool> solid,
                     const std::string& refit, const std::string& volume, Threads threads) {
  if (refit != "lazy" && refit != "eager") throw Error(R"(refit must be "lazy" or "eager")");
  const bool is_bare =
      triangles.is_none() && tetrahedra.is_none() && edges.is_none() && particles.is_none();
  bool is_mesh = false;
  if (is_bare && nb::hasattr(vertices, "vertices")) {
    is_mesh = nb::isinstance<PyTyped<Mesh>>(vertices) || is_foreign_mesh(vertices);
    if (!solid) solid = solidity_of(vertices);
    tetrahedra = nb::getattr(vertices, "tetrahedra", nb::none());
    if (tetrahedra.is_none())
      triangles = vertices.attr(is_foreign_mesh(vertices) ? "faces" : "triangles");
    vertices = vertices.attr("vertices");
  } else if (is_bare) {
    throw nb::type_error("a Deformable needs triangles, tetrahedra, edges or particles");
  }
  std::vector<Vec> points = read_points(vertices, "vertices", 1).copy();
  Elements elements = read_elements(triangles, tetrahedra, edges, particles);
  DeformableOptions options = {.solid = solid,
                               .refit = refit == "lazy" ? Refit::kLazy : Refit::kEager,
                               .volume = read_volume_kind(volume)};
  if (const Items<double> radii(thickness, "thickness"); radii.dims.empty()) {
    options.thickness = radii[0];
  } else {
    options.vertex_thickness = radii.copy();
  }
  if (!rest_vertices.is_none()) {
    options.rest_vertices = read_points(rest_vertices, "rest_vertices", 1).copy();
    detail::require_same_size(points.size(), "vertices in the body", options.rest_vertices.size(),
                              "rows in rest_vertices");
  }
  new (self) PyDeformable(without_gil(threads, [&](Executor* executor) {
    options.executor = executor;
    return is_mesh ? detail::deformable_from_mesh(points, elements.triangles, options)
                   : Deformable::from_elements(std::move(points), std::move(elements), options);
  }));
}

void update_deformable(PyDeformable& self, nb::handle vertices, Threads threads) {
  const std::vector<Vec> points = Items<Vec>(vertices, "vertices", 1).copy();
  // With this object's own copy gone, the update need not copy the data.
  Deformable body = self.value();
  self.shape = {};
  try {
    run_whole(threads, [&](Executor* executor) { body.update(points, {executor}); });
  } catch (...) {
    self.shape = body;
    throw;
  }
  self.shape = body;
}

/// Calls `search(body, next, options)` on copies, which no other thread can change.
template <class Search>
auto search_step(const PyDeformable& self, nb::handle next_vertices, double thickness,
                 bool skip_initial, bool skip_separating, Threads threads, const Search& search) {
  const std::vector<Vec> next = Items<Vec>(next_vertices, "next_vertices", 1).copy();
  return without_gil(threads, [&, body = self.value()](Executor* executor) {
    return search(body, next, {thickness, skip_initial, executor, skip_separating});
  });
}

nb::object py_first_impact(const PyDeformable& self, nb::handle next, double thickness,
                           bool skip_initial, bool skip_separating, Threads threads) {
  return to_result(
      search_step(self, next, thickness, skip_initial, skip_separating, threads, first_impact));
}

nb::object py_impacts(const PyDeformable& self, nb::handle next, double thickness,
                      bool skip_initial, bool skip_separating, Threads threads) {
  return to_result(
      search_step(self, next, thickness, skip_initial, skip_separating, threads, impacts));
}

nb::object py_proximities(const PyDeformable& self, double margin, double thickness,
                          Threads threads) {
  return to_result(without_gil(threads, [&, body = self.value()](Executor* executor) {
    return proximities(body, margin, {thickness, executor});
  }));
}

Candidates py_candidates(const PyDeformable& self, nb::handle next_vertices, double margin,
                         double thickness, Threads threads) {
  const std::vector<Vec> next = Items<Vec>(next_vertices, "next_vertices", 1).copy();
  return without_gil(threads, [&, body = self.value()](Executor* executor) {
    return candidates(body, next, margin, {thickness, executor});
  });
}

nb::object py_backtrack(const PyDeformable& self, const nb::callable& step, double time_step,
                        double epsilon, const nb::iterable& obstacles, double thickness,
                        Threads threads) {
  std::vector<Shape> shapes;
  for (const nb::handle obstacle : obstacles)
    shapes.push_back(Operand(obstacle, "an obstacle").single("an obstacle"));
  const auto call_step = [&](double time) {
    const detail::InterruptScope unwatched(nullptr);
    return Items<Vec>(step(time), "the result of step", 1).copy();
  };
  Backtrack result;
  run_watched(Gil::kHeld, threads, [&, body = self.value()](Executor* executor) {
    result = backtrack(body, call_step, time_step, epsilon, {shapes, thickness, executor});
  });
  return make_record("Backtrack", result.time, to_rows(result.vertices),
                     to_result(std::move(result.contacts)), to_rows(result.obstacles),
                     result.converged);
}

template <class List>
auto given(List Elements::* member) {
  return [member](const PyDeformable& self) {
    const List& list = self.value().elements().*member;
    return list.empty() ? nb::none() : to_rows(list);
  };
}

void def_feature_verb(nb::module_& module, const char* name, FeatureKind kind, const char* doc) {
  const auto call = [name, kind](nb::handle x, double thickness, Threads threads) {
    if (is_lazy(x)) return defer(name, x, "thickness"_a = thickness, "threads"_a = threads);
    detail::require_length(thickness, "thickness");
    using Query = std::array<Vec, 8>;
    const Items<Query> queries(x, "x");
    const auto impact = [&](const Query& points) {
      for (const Vec& point : points) detail::require_coordinates(point, "a point of x");
      return detail::packed_impact(kind, points.data(), thickness);
    };
    return map_items({threads, true}, impact, queries);
  };
  module.def(name, call, "x"_a, "thickness"_a = 0.0, nb::kw_only(), "threads"_a = nb::none(), doc);
}

}  // namespace

void bind_deformables(nb::module_& module) {
  bind_candidates<Candidates, GivenVertices>(
      module, "Candidates",
      []<class Result>(Result&& result) { return to_result(std::forward<Result>(result)); },
      R"(The pairs of a Deformable's features that may come near each other in one step.

`Deformable.candidates` finds them once, for a line search. They then answer for any state within
the step, and walk no tree. A state is a time from 0 to 1, or (n, 3) vertices. Those may stray from
the step by half of the margin that a query does not use.

>>> x = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0.25, 0.25, 1]])
>>> body = abut.Deformable(x, [[0, 1, 2]], particles=[3])
>>> pairs = body.candidates(x * [1, 1, -1], margin=0.3)
>>> round(pairs.first_impact().time, 9), len(pairs.proximities(0.25)), len(pairs.proximities(0.4))
(0.5, 0, 1)
)");
  const auto none = nb::none();
  nb::class_<PyDeformable, PyShape> type(module, "Deformable",
                                         R"(A body whose vertices move while their connections stay.

It is made from a mesh, or of any mix of `triangles`, `tetrahedra`, loose `edges` and `particles`,
which are all vertex indices. Elements are neighbours if they share an index. If a mesh is closed
only because some vertices have equal coordinates, the triangles use the first vertex at each place.
The body has an inside if it is closed or has tetrahedra, unless `solid` says otherwise.

`thickness` is a radius around the elements, for the body or for each vertex. Pairs of its own
features that are within their thickness at `rest_vertices` do not count, but `skip_separating`
still keeps them from crossing.

Two options change only the speed. With `refit="lazy"`, `update` leaves each subtree until a query
reaches it, and with "eager" it refits the whole tree. `volume` is the kind of bounding volume in
the tree: "aabb", "sphere" or "kdop".

>>> x = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0.25, 0.25, 1]])
>>> body = abut.Deformable(x, [[0, 1, 2]], particles=[3])
>>> hit = body.first_impact(x * [1, 1, -3])
>>> round(hit.time, 9), hit.kind, hit.vertices
(0.25, 'vertex_face', array([3, 0, 1, 2], dtype=int32))
)");
  type.def("__init__", make_deformable, "vertices"_a, "triangles"_a = none, nb::kw_only(),
           "tetrahedra"_a = none, "edges"_a = none, "particles"_a = none, "thickness"_a = 0.0,
           "rest_vertices"_a = none, "solid"_a = none, "refit"_a = "lazy", "volume"_a = "aabb",
           "threads"_a = none)
      .def_prop_ro(
          "vertices",
          [](const PyDeformable& self) {
            nb::object copy = to_rows(self.value().vertices());
            freeze(copy);
            return copy;
          },
          "A read-only (n, 3) copy of the present vertices.")
      .def_prop_ro(
          "triangles", [](const PyDeformable& self) { return to_rows(self.value().triangles()); },
          "The (m, 3) triangles that were given, and then the boundary faces of the tetrahedra.")
      .def_prop_ro(
          "_triangles",
          [](const PyDeformable& self) { return to_rows(self.value().elements().triangles); })
      .def_prop_ro("tetrahedra", given(&Elements::tetrahedra),
                   "The (m, 4) vertex indices of the tetrahedra, or None.")
      .def_prop_ro("edges", given(&Elements::edges),
                   "The (m, 2) vertex indices of the loose edges, or None.")
      .def_prop_ro("particles", given(&Elements::particles),
                   "The indices of the vertices that collide on their own, or None.")
      .def_prop_ro(
          "thickness",
          [](const PyDeformable& self) {
            const DeformableOptions& options = self.value().options();
            return options.vertex_thickness.empty() ? nb::cast(options.thickness)
                                                    : to_rows(options.vertex_thickness);
          },
          "The radius around the elements: one number, or one for each vertex.")
      .def_prop_ro(
          "rest_vertices",
          [](const PyDeformable& self) {
            const std::vector<Vec>& rest = self.value().options().rest_vertices;
            return rest.empty() ? nb::none() : to_rows(rest);
          },
          "The (n, 3) vertices at rest, or None if none were given.")
      .def_prop_ro(
          "solid", [](const PyDeformable& self) { return self.value().options().solid; },
          "The option `solid`: True, False or None. See `is_solid` for the outcome.")
      .def_prop_ro(
          "is_solid",
          [](const PyDeformable& self) {
            return with_gil([body = self.value()] { return body.is_solid(); });
          },
          "Whether the body has an inside, so that a shape wholly within it intersects it.")
      .def_prop_ro(
          "refit",
          [](const PyDeformable& self) {
            return self.value().options().refit == Refit::kLazy ? "lazy" : "eager";
          },
          "When the tree is refitted after an update: \"lazy\" or \"eager\".")
      .def_prop_ro(
          "volume",
          [](const PyDeformable& self) { return to_string(self.value().options().volume); },
          "The kind of bounding volume in the tree: \"aabb\", \"sphere\" or \"kdop\".")
      .def("update", update_deformable, "vertices"_a, nb::kw_only(), "threads"_a = none,
           "Moves every vertex to its place in the (n, 3) `vertices`, and refits the tree.")
      .def("proximities", py_proximities, "margin"_a, "thickness"_a = 0.0, nb::kw_only(),
           "threads"_a = none,
           R"(Each vertex–face and edge–edge pair of the body that is within `margin`, once.

`thickness` is added to that of every pair. A pair's distance is less its whole thickness.
)")
      .def("first_impact", py_first_impact, "next_vertices"_a, "thickness"_a = 0.0, nb::kw_only(),
           "skip_initial"_a = false, "skip_separating"_a = false, "threads"_a = none,
           R"(The body's earliest contact with itself in a step, or None.

Each vertex goes straight to its place in `next_vertices` as time goes from 0 to 1. The search never
misses and is never late. `thickness` is added to that of every pair.

A pair that starts in contact has the time 0. `skip_initial` leaves it out, and with
`skip_separating` it counts only if the step takes it deeper.
)")
      .def("impacts", py_impacts, "next_vertices"_a, "thickness"_a = 0.0, nb::kw_only(),
           "skip_initial"_a = false, "skip_separating"_a = false, "threads"_a = none,
           R"(Every pair of the body's features that comes into contact in a step.

Each vertex goes straight to its place in `next_vertices`. The options are as in `first_impact`.
)")
      .def("candidates", py_candidates, "next_vertices"_a, "margin"_a, "thickness"_a = 0.0,
           nb::kw_only(), "threads"_a = none,
           R"(The pairs that may come within `margin` in a step, for a line search along it.

Each vertex goes straight to its place in `next_vertices`. `thickness` is added to that of every
pair, in all the queries on the result.
)")
      .def("backtrack", py_backtrack, "step"_a, "time_step"_a, "epsilon"_a, nb::kw_only(),
           "obstacles"_a = nb::tuple(), "thickness"_a = 0.0, "threads"_a = none,
           R"(Takes as much of a time step as is free, and leaves the body as it is.

`step(time)` gives the vertices after that much time, always from the body's present state. The time
is bisected, from `time_step` down, until the way there is free and the pair that blocked it is
within `epsilon`. The body collides with itself and with the shapes in `obstacles`, which stay where
they are. `thickness` is added to that of every pair.
)");
  describe(type, {"vertices", "_triangles", "tetrahedra", "edges", "particles", "thickness",
                  "rest_vertices", "solid", "refit", "volume"});

  def_feature_verb(
      module, "vertex_face_impact", FeatureKind::kVertexFace,
      R"(The first contact of a vertex and a triangle whose points move in straight lines.

`x` is (..., 8, 3): the vertex and the three corners at time 0, then all four at time 1. They are in
contact within `thickness`. The result is a `FeatureImpact`, whose `hit` is false for a miss.
)");
  def_feature_verb(module, "edge_edge_impact", FeatureKind::kEdgeEdge,
                   R"(The first contact of two edges whose ends move in straight lines.

`x` is (..., 8, 3): the ends of the two edges at time 0, then all four at time 1. They are in
contact within `thickness`. The result is a `FeatureImpact`, whose `hit` is false for a miss.
)");
}

}  // namespace abut::python
