// The classes Front, QueryStats and BudgetedQuery.
#include "queries/coherence.hpp"

#include "convert/records.hpp"
#include "module.hpp"
#include "runtime/threads.hpp"
#include "shapes/shapes.hpp"

#include <abut/query/budget.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace abut::python {

template <>
struct Record<Region> {
  static constexpr const char* kClass = "Regions";
  static void fields(const Region& region, const auto& field) {
    field("pose_a", to_matrix({region.a.center, region.a.axes}));
    field("half_extents_a", region.a.half_extents);
    field("pose_b", to_matrix({region.b.center, region.b.axes}));
    field("half_extents_b", region.b.half_extents);
    field("gap", region.gap);
  }
};

namespace {

using PyQuery = Guarded<BudgetedQuery>;

const char* verdict_name(Verdict verdict) {
  return verdict == Verdict::kHit ? "hit" : verdict == Verdict::kClear ? "clear" : "undecided";
}

void make_query(PyQuery* self, nb::handle a, nb::handle b, const std::string& question,
                const std::optional<nb::callable>& priority) {
  BudgetOptions options;
  if (question == "intersecting_triangles") {
    options.question = Question::kIntersectingTriangles;
  } else if (question == "distance") {
    options.question = Question::kDistance;
  } else if (question != "intersects") {
    throw Error("question must be intersects, intersecting_triangles or distance, not " + question);
  }
  if (priority)
    options.priority = [call = *priority](const Region& region) {
      const detail::InterruptScope unwatched(nullptr);
      return read_one<double>(call(to_python(region)), "the priority");
    };
  const Shape first = Operand(a, "a").single("a");
  const Shape second = Operand(b, "b").single("b");
  new (self) PyQuery(with_gil([&] { return BudgetedQuery(first, second, options); }));
}

}  // namespace

void bind_coherence(nb::module_& module) {
  const auto none = nb::none();
  nb::class_<PyFront>(
      module, "Front",
      R"(A BVTT front: where the last query on meshes or deformables stopped in their trees.

Pass it as `front`, and the next query starts from there, which is quicker if the bodies have moved
little. It changes no answer, starts afresh when it is given other bodies, and uses about
`max_bytes` at most.
)")
      .def(
          "__init__",
          [](PyFront* self, std::size_t max_bytes) { new (self) PyFront(Front(max_bytes)); },
          "max_bytes"_a = std::size_t{64} << 20)
      .def("__reduce__", [](nb::handle self) { return nb::make_tuple(self.type(), nb::tuple()); })
      .def_prop_ro(
          "memory", [](const PyFront& self) { return self.read()->memory(); },
          "The memory that the front holds, in bytes.")
      .def(
          "clear", [](PyFront& self) { self.change()->clear(); },
          "Forgets all that the front has kept.");

  nb::class_<QueryStats> stats(
      module, "QueryStats",
      "Counters of the work in tree traversals. Pass one as `stats`, and each query adds to it.");
  stats.def(nb::init<std::uint64_t, std::uint64_t>(), "volume_tests"_a = 0, "triangle_tests"_a = 0)
      .def_rw("volume_tests", &QueryStats::volume_tests, "The number of tests on bounding volumes.")
      .def_rw("triangle_tests", &QueryStats::triangle_tests, "The number of tests on triangles.");
  describe(stats, {"volume_tests", "triangle_tests"});

  nb::class_<PyQuery>(module, "BudgetedQuery",
                      R"(A query on two meshes or deformables that stops on time, and goes on later.

`question` is "intersects", "intersecting_triangles" or "distance". `priority` is called with a
`Regions` of one pair of boxes, and returns a number: higher ones are searched first.

>>> sheet = abut.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
>>> query = abut.BudgetedQuery(sheet, sheet.at(abut.pose([0, 0, 2])), "distance")
>>> query.run(), query.is_done, query.lower_bound, query.upper_bound
('clear', True, 2.0, 2.0)
)")
      .def("__init__", make_query, "a"_a, "b"_a, "question"_a = "intersects", nb::kw_only(),
           "priority"_a = none)
      .def(
          "run",
          [](PyQuery& self, double seconds, std::optional<std::uint64_t> tests) {
            const auto query = self.change();
            const Budget budget = {seconds, tests.value_or(Budget().tests)};
            return verdict_name(with_gil([&] { return query->run(budget); }));
          },
          "seconds"_a = detail::kInfinity<double>, "tests"_a = none,
          R"(Continues the search, and returns the verdict so far: "hit", "clear" or "undecided".

It stops after `seconds` or after that many `tests`, whichever comes first. It keeps the GIL, since
waiting to get that back could take longer than the budget.
)")
      .def_prop_ro(
          "verdict", [](const PyQuery& self) { return verdict_name(self.read()->verdict()); },
          "Whether the bodies intersect, as far as is known: \"hit\", \"clear\" or \"undecided\".")
      .def_prop_ro(
          "is_done", [](const PyQuery& self) { return self.read()->is_done(); },
          "Whether the question has its whole answer.")
      .def_prop_ro(
          "lower_bound", [](const PyQuery& self) { return self.read()->lower_bound(); },
          "A lower bound on the distance, for the question \"distance\".")
      .def_prop_ro(
          "upper_bound", [](const PyQuery& self) { return self.read()->upper_bound(); },
          "The distance of the nearest pair so far, or infinity if there is none yet.")
      .def_prop_ro(
          "nearest", [](const PyQuery& self) { return to_python(self.read()->nearest()); },
          "The nearest pair so far, as a `Distance`.")
      .def(
          "pairs", [](const PyQuery& self) { return to_rows(self.read()->pairs()); },
          "The sorted (k, 2) pairs of triangles that are known to meet so far.")
      .def(
          "regions", [](const PyQuery& self) { return to_columns(self.read()->regions()); },
          "The pairs of boxes that are still in doubt, as `Regions`.");
}

}  // namespace abut::python
