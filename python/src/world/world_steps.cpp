// Deformables in a World.
#include "convert/features.hpp"
#include "module.hpp"
#include "world/world.hpp"

#include <deque>

namespace abut::python {

template <>
struct Record<BodyFeatureImpact> {
  static constexpr const char* kClass = "BodyFeatureImpact";
  static void fields(const BodyFeatureImpact& impact, const auto& field) {
    Record<FeatureImpact>::fields(impact, field);
    field("a", impact.a);
    field("b", impact.b);
  }
};

namespace {

void deform_body(PyWorld& self, std::uint64_t id, nb::handle vertices, Threads threads) {
  const std::vector<Vec> points = Items<Vec>(vertices, "vertices", 1).copy();
  const auto world = self.change();
  run_whole(threads, [&](Executor* executor) { world->deform({id}, points, {executor}); });
}

nb::object world_proximities(const PyWorld& self, double margin, double thickness,
                             std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const auto world = self.read();
  const BodyProximities near = without_gil(threads, [&](Executor* executor) {
    return world->proximities(margin, {thickness, mask, executor, ignored});
  });
  return proximity_record("BodyProximities", near, to_rows(near.bodies));
}

nb::object world_first_impact(const PyWorld& self, nb::handle step, double thickness,
                              bool skip_initial, bool skip_separating, std::uint64_t mask,
                              nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const auto world = self.read();
  std::vector<BodyMove> moves;
  std::vector<BodyDeformation> deformations;
  std::deque<std::vector<Vec>> vertices;
  const auto ends = nb::cast<nb::dict>(nb::module_::import_("builtins").attr("dict")(step));
  for (const auto [key, end] : ends) {
    const auto id = read_one<BodyId>(key, "an id");
    if (world->body(id).shape.get_if<Deformable>() != nullptr) {
      deformations.push_back(
          {id, vertices.emplace_back(Items<Vec>(end, "next_vertices", 1).copy())});
    } else if (const Poses pose(end, "the next pose"); pose.dims.empty()) {
      moves.push_back({id, pose[0]});
    } else {
      throw Error("the next pose of a body is a batch");
    }
  }
  const BodyFeatureImpact impact = without_gil(threads, [&](Executor* executor) {
    return world->first_impact({moves, deformations},
                               {thickness, skip_initial, mask, executor, ignored, skip_separating});
  });
  return impact.hit ? to_python(impact) : nb::none();
}

}  // namespace

void bind_world_steps(nb::class_<PyWorld>& type) {
  const auto none = nb::none();
  type.def("deform", deform_body, "id"_a, "vertices"_a, nb::kw_only(), "threads"_a = none,
           "Gives a deformable body new vertices.")
      .def("proximities", world_proximities, "margin"_a, "thickness"_a = 0.0, nb::kw_only(),
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           "The pairs of features within `margin` in which a deformable takes part.")
      .def("first_impact", world_first_impact, "step"_a, "thickness"_a = 0.0, nb::kw_only(),
           "skip_initial"_a = false, "skip_separating"_a = false, "mask"_a = kAllLayers,
           "ignore"_a = none, "threads"_a = none,
           R"(The contact that limits a step, among all bodies, or None. It moves nothing.

`step` maps the id of each body that moves to its next pose, or to its next vertices.
)");
}

}  // namespace abut::python
