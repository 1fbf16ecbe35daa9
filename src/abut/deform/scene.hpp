// The searches among several bodies over one step, which the public functions share.
#pragma once

#include <abut/deform/actor.hpp>
#include <abut/deform/request.hpp>

namespace abut::detail {

struct SceneProximities {
  /// Rows that follow each other, and whose first and second features belong to these actors.
  struct Run {
    IndexPair actors;
    std::size_t end;
  };

  Proximities rows;
  std::vector<Run> runs;

  /// `of(actors)` for each row.
  template <class T, class Of>
  void fill_by_actors(std::vector<T>& values, const Of& of) const {
    values.clear();
    values.reserve(rows.size());
    for (const auto& [actors, end] : runs) values.resize(end, of(actors));
  }
};

/// These check where the vertices go, and the request. Results are in order of their actors, kinds
/// and vertices.
std::vector<FeatureContact> scene_impacts(std::span<const Actor> actors,
                                          const SceneRequest& request, bool all);
SceneProximities scene_proximities(std::span<const Actor> actors, const SceneRequest& request,
                                   double margin, Proximities* reuse = nullptr);

/// What may come within `margin`.
CandidateLists scene_candidates(std::span<const Actor> actors, const SceneRequest& request,
                                double margin);

void resize_rows(Proximities& rows, std::size_t size);
void set_row(Proximities& rows, std::size_t row, const FeatureContact& contact);

/// The impacts of one body with itself.
Impacts to_impacts(std::span<const FeatureContact> contacts);

}  // namespace abut::detail
