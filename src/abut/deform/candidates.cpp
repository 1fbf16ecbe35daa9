#include <abut/deform/candidate_set.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace {

detail::SceneState of_one_body(const Candidates::State& state) {
  if (!state.places) return state.time;
  return std::vector{state.places};
}

std::vector<detail::FeatureContact> impacts_among(
    const detail::CandidateSet& set, const Candidates::State& end,
    const CandidateStepOptions<Candidates::State>& options, bool all) {
  return set.impacts(of_one_body(options.start), of_one_body(end), detail::initial_of(options),
                     options.executor, all);
}

}  // namespace

Candidates candidates(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                      double margin, const ProximityOptions& options) {
  detail::require_same_size(body.vertices().size(), "vertices in the body", next_vertices.size(),
                            "rows in next_vertices");
  const auto actor = detail::Actor::of(body.data(), next_vertices);
  return Candidates(std::make_shared<detail::CandidateSet>(
      std::span(&actor, 1), [](double /*distance*/) { return std::vector<IndexPair>{{0, 0}}; },
      margin, detail::SceneRequest{.thickness = options.thickness, .executor = options.executor}));
}

std::size_t Candidates::size() const { return set_->size(); }

double Candidates::margin() const { return set_->margin(); }

bool Candidates::covers(const State& state, std::optional<double> margin) const {
  return set_->covers(of_one_body(state), margin);
}

Proximities Candidates::proximities(const State& state,
                                    const CandidateProximityOptions<Proximities>& options) const {
  return set_->proximities(of_one_body(state), options).rows;
}

FeatureImpact Candidates::first_impact(const State& end,
                                       const CandidateStepOptions<State>& options) const {
  const std::vector<detail::FeatureContact> first = impacts_among(*set_, end, options, false);
  return first.empty() ? FeatureImpact{} : first[0].features;
}

Impacts Candidates::impacts(const State& end, const CandidateStepOptions<State>& options) const {
  return to_impacts(impacts_among(*set_, end, options, true));
}

}  // namespace abut
