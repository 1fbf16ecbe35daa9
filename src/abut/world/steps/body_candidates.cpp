#include <abut/deform/candidate_set.hpp>
#include <abut/world/body_filter.hpp>
#include <abut/world/steps/step_actors.hpp>
#include <abut/world/world_data.hpp>

namespace abut {
namespace detail {

struct BodyCandidateData {
  BodyCandidateData(const BodyStore& store, StepActors scene, const WorldStep& step, double margin,
                    const WorldProximityOptions& options)
      : set(scene.actors, [&](double distance) { return scene.pairs(distance, options.executor); },
            margin, {.thickness = options.thickness, .executor = options.executor}) {
    std::vector<std::uint64_t> numbers;
    for (const std::int32_t actor : set.kept()) {
      numbers.push_back(scene.ids[actor].value);
      ids.push_back(scene.ids[actor]);
      if (!scene.actors[actor].is_soft()) shapes.push_back(store.body(index_of(ids.back())).shape);
    }
    set.set_body_ids(std::move(numbers));
    for (const BodyDeformation& deformation : step.deformations) {
      if (!std::ranges::binary_search(ids, deformation.id)) unseen.push_back(deformation.id);
    }
  }

  SceneState of_actors(const BodyCandidates::State& state) const {
    if (!state.places) return state.time;
    std::vector<std::optional<std::span<const Vec3<double>>>> vertices(ids.size());
    for (const auto& [id, points] : *state.places) {
      const std::size_t actor = std::ranges::lower_bound(ids, id) - ids.begin();
      if (actor < ids.size() && ids[actor] == id && set.is_soft(actor)) {
        vertices[actor] = points;
      } else if (std::ranges::count(unseen, id) == 0) {
        throw Error("the id " + std::to_string(id.value) +
                    " names no deformable of these candidates");
      }
    }
    return vertices;
  }

  std::vector<FeatureContact> impacts(const BodyCandidates::State& end,
                                      const CandidateStepOptions<BodyCandidates::State>& options,
                                      bool all) const {
    return set.impacts(of_actors(options.start), of_actors(end), initial_of(options),
                       options.executor, all);
  }

  CandidateSet set;
  /// For each of its actors, in order.
  std::vector<BodyId> ids;
  /// What its rigid actors borrow.
  std::vector<Shape> shapes;
  /// The deformables that the step lists, but that its `mask` or `ignore` leaves out.
  std::vector<BodyId> unseen;
};

}  // namespace detail

BodyCandidates World::candidates(const WorldStep& step, double margin,
                                 const WorldProximityOptions& options) const {
  const detail::BodyStore& store = data_->store;
  return BodyCandidates(std::make_shared<detail::BodyCandidateData>(
      store, detail::StepActors(store, visible_bodies(store, options), step, options.executor),
      step, margin, options));
}

std::size_t BodyCandidates::size() const { return data_->set.size(); }

double BodyCandidates::margin() const { return data_->set.margin(); }

bool BodyCandidates::covers(const State& state, std::optional<double> margin) const {
  return data_->set.covers(data_->of_actors(state), margin);
}

BodyProximities BodyCandidates::proximities(
    const State& state, const CandidateProximityOptions<BodyProximities>& options) const {
  return by_body(data_->set.proximities(data_->of_actors(state),
                                        {options.margin, options.executor, options.reuse}),
                 data_->ids, options.reuse);
}

BodyFeatureImpact BodyCandidates::first_impact(const State& end,
                                               const CandidateStepOptions<State>& options) const {
  return first_by_body(data_->impacts(end, options, false), data_->ids);
}

BodyFeatureImpacts BodyCandidates::impacts(const State& end,
                                           const CandidateStepOptions<State>& options) const {
  return all_by_body(data_->impacts(end, options, true), data_->ids);
}

}  // namespace abut
