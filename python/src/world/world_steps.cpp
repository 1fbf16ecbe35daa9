// Deformables in a World.
#include "convert/features.hpp"
#include "module.hpp"
#include "shapes/candidates.hpp"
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

/// Gives the result of a search to Python.
struct BodyResult {
  nb::object operator()(BodyProximities near) const {
    return proximity_record("BodyProximities", near, take_rows(std::move(near.bodies)));
  }
  nb::object operator()(const BodyFeatureImpact& impact) const {
    return impact.hit ? to_python(impact) : nb::none();
  }
  nb::object operator()(BodyFeatureImpacts all) const {
    return proximity_record("BodyFeatureImpacts", all, take_rows(std::move(all.bodies)),
                            take_rows(std::move(all.times)), to_flags(all.converged));
  }
};

/// A mapping from the ids of bodies to where they are.
class GivenPlaces {
 public:
  /// All are deformables.
  explicit GivenPlaces(nb::handle state) {
    if (!nb::hasattr(state, "keys"))
      throw nb::type_error("a state is a time, or maps the id of each deformable to its vertices");
    for (const auto [key, place] : as_dict(state))
      add_vertices(read_one<BodyId>(key, "an id"), place, "vertices");
  }

  GivenPlaces(nb::handle step, const World& world) {
    for (const auto [key, end] : as_dict(step)) {
      const auto id = read_one<BodyId>(key, "an id");
      if (world.body(id).shape.get_if<Deformable>() != nullptr) {
        add_vertices(id, end, "next_vertices");
      } else if (const Poses pose(end, "the next pose"); pose.dims.empty()) {
        moves_.push_back({id, pose[0]});
      } else {
        throw Error("the next pose of a body is a batch");
      }
    }
  }

  WorldStep step() const { return {moves_, places}; }

  std::vector<BodyDeformation> places;

 private:
  const nb::dict& as_dict(nb::handle mapping) {
    return items_ = nb::cast<nb::dict>(nb::module_::import_("builtins").attr("dict")(mapping));
  }

  void add_vertices(BodyId id, nb::handle vertices, const char* name) {
    places.push_back({id, vertices_.emplace_back(Items<Vec>(vertices, name, 1).copy())});
  }

  nb::dict items_;
  std::vector<BodyMove> moves_;
  std::deque<std::vector<Vec>> vertices_;
};

void deform_body(PyWorld& self, std::uint64_t id, nb::handle vertices, Threads threads) {
  const std::vector<Vec> points = Items<Vec>(vertices, "vertices", 1).copy();
  const auto world = self.change();
  run_whole(threads, [&](Executor* executor) { world->deform({id}, points, {executor}); });
}

nb::object world_proximities(const PyWorld& self, double margin, double thickness,
                             std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const auto world = self.read();
  return BodyResult{}(without_gil(threads, [&](Executor* executor) {
    return world->proximities(margin, {thickness, mask, executor, ignored});
  }));
}

template <auto kSearch>
nb::object world_step(const PyWorld& self, nb::handle step, double thickness, bool skip_initial,
                      bool skip_separating, std::uint64_t mask, nb::handle ignore,
                      Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const auto world = self.read();
  const GivenPlaces ends(step, *world);
  return BodyResult{}(without_gil(threads, [&](Executor* executor) {
    return ((*world).*kSearch)(ends.step(),
                               {thickness, skip_initial, mask, executor, ignored, skip_separating});
  }));
}

BodyCandidates world_candidates(const PyWorld& self, nb::handle step, double margin,
                                double thickness, std::uint64_t mask, nb::handle ignore,
                                Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const auto world = self.read();
  const GivenPlaces ends(step, *world);
  return without_gil(threads, [&](Executor* executor) {
    return world->candidates(ends.step(), margin, {thickness, mask, executor, ignored});
  });
}

}  // namespace

void bind_world_steps(nb::module_& module, nb::class_<PyWorld>& type) {
  bind_candidates<BodyCandidates, GivenPlaces>(
      module, "BodyCandidates", BodyResult{},
      R"(The pairs of features and bodies that may come near each other in a World's step.

`World.candidates` finds them once, for a line search. They answer as `Candidates` do, and do not
see later changes to the world.

A state is a time from 0 to 1, or maps the ids of deformables to their vertices. Those that it
leaves out are where they start. If a rigid body moves in the step, each state must be a time.
)");
  const auto none = nb::none();
  type.def("deform", deform_body, "id"_a, "vertices"_a, nb::kw_only(), "threads"_a = none,
           "Gives a deformable body new (n, 3) vertices, in the world's frame.")
      .def("proximities", world_proximities, "margin"_a, "thickness"_a = 0.0, nb::kw_only(),
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(The pairs of features within `margin` in which a deformable takes part.

`thickness` is added to that of every pair. The query sees only the bodies whose layer has a bit in
`mask`, and whose ids are not in `ignore`.
)")
      .def("first_impact", world_step<&World::first_impact>, "step"_a, "thickness"_a = 0.0,
           nb::kw_only(), "skip_initial"_a = false, "skip_separating"_a = false,
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(The earliest contact in a step, among all bodies, or None. It moves nothing.

`step` maps the id of each body that moves to its next pose, or to its next vertices. `thickness` is
added to that of every pair. The query sees only the bodies whose layer has a bit in `mask`, and
whose ids are not in `ignore`.

A pair that starts in contact has the time 0. `skip_initial` leaves it out, and with
`skip_separating` it counts only if the step takes it deeper.
)")
      .def("impacts", world_step<&World::impacts>, "step"_a, "thickness"_a = 0.0, nb::kw_only(),
           "skip_initial"_a = false, "skip_separating"_a = false, "mask"_a = kAllLayers,
           "ignore"_a = none, "threads"_a = none,
           R"(Every pair that comes into contact in a step, against rigid bodies too.

`step` maps the id of each body that moves to its next pose, or to its next vertices. The options
are as in `first_impact`.
)")
      .def("candidates", world_candidates, "step"_a, "margin"_a, "thickness"_a = 0.0, nb::kw_only(),
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(The pairs that may come within `margin` in a step, for a line search along it.

`step` maps the id of each body that moves to its next pose, or to its next vertices. `thickness`,
`mask` and `ignore` are as in `first_impact`, and hold for all the queries on the result.
)");
}

}  // namespace abut::python
