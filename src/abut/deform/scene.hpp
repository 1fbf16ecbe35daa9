// The searches among several bodies over one step, which the public functions share.
#pragma once

#include <abut/deform/actor.hpp>
#include <abut/deform/request.hpp>

namespace abut::detail {

struct SceneProximities : Proximities {
  /// For each row, the actors of its first and its second feature.
  std::vector<IndexPair> actors;
};

/// These check where the vertices go, and the request. Results are in order of their actors, kinds
/// and vertices.
std::vector<FeatureContact> scene_impacts(std::span<const Actor> actors,
                                          const SceneRequest& request, bool all);
SceneProximities scene_proximities(std::span<const Actor> actors, const SceneRequest& request,
                                   double margin);

/// What may come within `margin`. `size` is set to the number of pairs in the lists.
CandidateLists scene_candidates(std::span<const Actor> actors, const SceneRequest& request,
                                double margin, std::size_t& size);

void resize_rows(Proximities& rows, std::size_t size);
void set_row(Proximities& rows, std::size_t row, const FeatureContact& contact);

/// The impacts of one body with itself.
Impacts to_impacts(std::span<const FeatureContact> contacts);

}  // namespace abut::detail
