// The pairs of features that may come near each other in a step, found once for a line search.
#pragma once

#include <abut/deform/searches.hpp>

namespace abut {

namespace detail {

class CandidateSet;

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

}  // namespace detail

/// Options for `Candidates::proximities` and `BodyCandidates::proximities`.
template <class Result>
struct CandidateProximityOptions {
  /// The largest gap to report. It may be at most the margin of the candidates, which is the
  /// default.
  std::optional<double> margin = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// An earlier result whose memory `proximities` takes over, or null. It is left empty.
  Result* reuse = nullptr;
};

/// Options for `first_impact` and `impacts` of `Candidates` and `BodyCandidates`.
template <class State>
struct CandidateStepOptions {
  /// The state that the motion starts from: by default, the start of the step.
  State start = 0.0;
  /// Whether to leave out the pairs that start in contact, which otherwise have the time 0.
  bool skip_initial = false;
  /// Whether a pair that starts in contact counts only once the step takes it deeper. With
  /// `skip_initial` too, it never counts.
  bool skip_separating = false;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// The pairs of a deformable's features that may come near each other in one step, found once by
/// `candidates` for a line search. They answer as the body would in any state within the step, but
/// walk no tree. They keep all that they need, never change, and may be asked from any number of
/// threads.
///
/// A state's vertices may stray from the step by half of the margin that a query does not use. A
/// query on a state that strays farther throws `Error`.
class Candidates {
 public:
  /// A state within the step. A `double` converts to it, as a time from 0 to 1. So does a vector or
  /// span of `Vec3<double>` with the place of every vertex, which is not copied.
  using State = detail::StepState<std::span<const Vec3<double>>>;

  /// The number of candidate pairs.
  std::size_t size() const;
  /// The margin that the candidates were found for.
  double margin() const;
  /// Whether `state` is near enough to the step to be asked for its proximities within `margin`,
  /// which is by default that of the candidates. Pass 0 to learn whether it may be asked for
  /// impacts.
  bool covers(const State& state, std::optional<double> margin = {}) const;

  /// The pairs of features that are within the margin in `state`.
  Proximities proximities(const State& state,
                          const CandidateProximityOptions<Proximities>& options = {}) const;
  /// The earliest contact on the straight way from `options.start` to `end`. Its time runs from 0
  /// to 1 along that way, not along the whole step.
  FeatureImpact first_impact(const State& end = 1.0,
                             const CandidateStepOptions<State>& options = {}) const;
  /// Every pair that comes into contact on the straight way from `options.start` to `end`. Times
  /// run from 0 to 1 along that way, not along the whole step.
  Impacts impacts(const State& end = 1.0, const CandidateStepOptions<State>& options = {}) const;

  /// For the library's own use.
  explicit Candidates(std::shared_ptr<const detail::CandidateSet> set) : set_(std::move(set)) {}

  /// A copy shares the data. A move copies too, so that none is ever left without data.
  Candidates(const Candidates&) = default;
  Candidates& operator=(const Candidates&) = default;
  ~Candidates() = default;

 private:
  std::shared_ptr<const detail::CandidateSet> set_;
};

/// The pairs of the body's features that may come within `margin` as each vertex goes straight to
/// its place in `next_vertices`. The thickness of `options` holds for all their queries, and its
/// `reuse` is ignored.
Candidates candidates(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                      double margin, const ProximityOptions& options = {});

}  // namespace abut
