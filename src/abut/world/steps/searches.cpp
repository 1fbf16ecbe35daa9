// The searches of deform/ across all the bodies of a world.
#include <abut/world/body_filter.hpp>
#include <abut/world/steps/step_actors.hpp>
#include <abut/world/world_data.hpp>

namespace abut {
namespace {

/// Calls `convert(impacts, ids)`.
template <class Convert>
auto step_impacts(const detail::BodyStore& store, const WorldStep& step,
                  const WorldStepOptions& options, bool all, const Convert& convert) {
  detail::require_length(options.thickness, "thickness");
  detail::StepActors scene(store, detail::visible_bodies(store, options), step, options.executor);
  const std::vector<IndexPair> pairs = scene.pairs(options.thickness, options.executor);
  const detail::SceneRequest request = {pairs, options.thickness, detail::initial_of(options),
                                        options.executor};
  return convert(detail::scene_impacts(scene.actors, request, all), scene.ids);
}

}  // namespace

BodyProximities World::proximities(double margin, const WorldProximityOptions& options) const {
  detail::require_length(margin, "margin");
  detail::require_length(options.thickness, "thickness");
  detail::StepActors scene(data_->store, detail::visible_bodies(data_->store, options), {},
                           nullptr);
  const std::vector<IndexPair> pairs = scene.pairs(margin + options.thickness, options.executor);
  const detail::SceneRequest request = {
      .pairs = pairs, .thickness = options.thickness, .executor = options.executor};
  return by_body(detail::scene_proximities(scene.actors, request, margin, options.reuse), scene.ids,
                 options.reuse);
}

BodyFeatureImpact World::first_impact(const WorldStep& step,
                                      const WorldStepOptions& options) const {
  return step_impacts(data_->store, step, options, false, detail::first_by_body);
}

BodyFeatureImpacts World::impacts(const WorldStep& step, const WorldStepOptions& options) const {
  return step_impacts(data_->store, step, options, true, detail::all_by_body);
}

}  // namespace abut
