// The pairs of features that may come near each other in a step, found once for a line search.
#pragma once

#include <abut/deform/searches.hpp>

namespace abut {

namespace detail {
class CandidateSet;
}

/// A state within a step: a time from 0 to 1, or the `Places` of the vertices.
template <class Places>
struct StepState {
  double time = 0;
  std::optional<Places> places = {};

  StepState(double share) : time(share) {}  // NOLINT(google-explicit-constructor)
  template <class Given>
    requires std::is_convertible_v<const Given&, Places>
  StepState(const Given& given) : places(given) {}  // NOLINT(google-explicit-constructor)
};

template <class Result>
struct CandidateProximityOptions {
  /// At most the margin of the candidates, which is the default.
  std::optional<double> margin = {};
  Executor* executor = nullptr;
  /// As in `ProximityOptions`.
  Result* reuse = nullptr;
};

/// For the impacts on the straight way from `start` to another state. Times are shares of that way.
template <class State>
struct CandidateStepOptions {
  State start = 0.0;
  /// As in `StepOptions`.
  bool skip_initial = false;
  bool skip_separating = false;
  Executor* executor = nullptr;
};

/// Candidates answer as the searches of a body in the given state would, but walk no tree. They
/// keep all that they need, never change, and may be asked from any number of threads.
///
/// Vertices may stray from the step by half of the margin that a query does not use. A query on a
/// state that strays farther throws `Error`.
class Candidates {
 public:
  using State = StepState<std::span<const Vec3<double>>>;

  /// The number of pairs.
  std::size_t size() const;
  double margin() const;
  /// Whether `state` may be asked for its proximities within `margin`. Impacts need a margin of 0.
  bool covers(const State& state, std::optional<double> margin = {}) const;

  Proximities proximities(const State& state,
                          const CandidateProximityOptions<Proximities>& options = {}) const;
  FeatureImpact first_impact(const State& end = 1.0,
                             const CandidateStepOptions<State>& options = {}) const;
  Impacts impacts(const State& end = 1.0, const CandidateStepOptions<State>& options = {}) const;

  /// For the library's own use.
  explicit Candidates(std::shared_ptr<const detail::CandidateSet> set) : set_(std::move(set)) {}

  // Moving copies, so that none is ever left without data.
  Candidates(const Candidates&) = default;
  Candidates& operator=(const Candidates&) = default;
  ~Candidates() = default;

 private:
  std::shared_ptr<const detail::CandidateSet> set_;
};

/// The pairs of the body that may come within `margin` as each vertex goes straight to its place in
/// `next_vertices`. The thickness of `options` holds for all their queries.
Candidates candidates(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                      double margin, const ProximityOptions& options = {});

}  // namespace abut
