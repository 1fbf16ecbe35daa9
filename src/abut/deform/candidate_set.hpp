// The candidates of a step among several bodies, and the states that they may be asked about.
#pragma once

#include <abut/deform/candidates.hpp>
#include <abut/deform/feature_source.hpp>
#include <abut/deform/scene.hpp>

namespace abut::detail {

/// A time; or, for each actor, its vertices. Those of a rigid actor, and of one that is where it
/// starts, are not set.
using SceneState = StepState<std::vector<std::optional<std::span<const Vec3<double>>>>>;

class CandidateSet {
 public:
  /// `pairs_within(distance)` gives the pairs of actors to search. The shapes of the rigid ones
  /// among `kept` must outlive this. `request` gives the thickness and the executor.
  CandidateSet(std::span<const Actor> actors,
               FunctionRef<std::vector<IndexPair>(double)> pairs_within, double margin,
               const SceneRequest& request);
  CandidateSet(const CandidateSet&) = delete;
  CandidateSet& operator=(const CandidateSet&) = delete;
  ~CandidateSet() = default;

  /// The actors that matter, in order. States and results number them as they are listed here.
  std::span<const std::int32_t> kept() const { return kept_; }
  bool is_soft(std::size_t actor) const { return actors_[actor].is_soft(); }
  std::size_t size() const { return lists_.size; }
  double margin() const { return margin_; }

  /// Lets errors name each actor by the id of its body.
  void set_body_ids(std::vector<std::uint64_t> ids) { body_ids_ = std::move(ids); }

  bool covers(const SceneState& state, std::optional<double> margin) const;
  SceneProximities proximities(const SceneState& state,
                               const CandidateProximityOptions<Proximities>& options) const;
  std::vector<FeatureContact> impacts(const SceneState& start, const SceneState& end,
                                      Initial initial, Executor* executor, bool all) const;

 private:
  using Points = std::vector<Vec3<double>>;

  /// The vertex of a state that is farthest from the step.
  struct Stray {
    double distance = 0;
    std::size_t actor = 0;
    std::size_t vertex = 0;
  };

  /// These check the state.
  Stray stray_of(const SceneState& state) const;
  void require_covered(const SceneState& state, double margin) const;
  double allowed_stray(double margin) const { return (margin_ - margin + room_) / 2; }

  std::span<const Vec3<double>> given_vertices(const SceneState& state, std::size_t actor) const;
  /// What it has to work out, it keeps in `made`.
  std::span<const Vec3<double>> vertices_at(const SceneState& state, std::size_t actor,
                                            std::deque<Points>& made) const;

  double margin_;
  double thickness_;
  double room_ = 0;
  bool has_rigid_motion_ = false;
  std::vector<std::int32_t> kept_;
  std::vector<std::uint64_t> body_ids_;
  std::vector<Actor> actors_;
  std::vector<IndexPair> pairs_;
  CandidateLists lists_;
  // What the actors borrow.
  std::deque<Points> points_;
  std::vector<std::shared_ptr<const DeformableTopology>> topologies_;
};

}  // namespace abut::detail
