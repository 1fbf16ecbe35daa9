#pragma once

#include <abut/world/bodies.hpp>

namespace abut {

namespace detail {
struct BodyCandidateData;
}

/// The pairs of features and bodies that may come near each other in one step of a `World`, found
/// once by `World::candidates` for a line search. They answer for any state within the step, as
/// `Candidates` do for one body, and do not see later changes to the world.
class BodyCandidates {
 public:
  /// A state within the step. A `double` converts to it, as a time from 0 to 1. So does a vector or
  /// span of `BodyDeformation`, which is not copied; the deformables that it leaves out are where
  /// they start. If a rigid body moves in the step, a state must be a time.
  using State = detail::StepState<std::span<const BodyDeformation>>;

  /// The number of candidate pairs: of two features, of a face and a rigid body, and of two rigid
  /// bodies.
  std::size_t size() const;
  /// The margin that the candidates were found for.
  double margin() const;
  /// Whether `state` is near enough to the step to be asked for its proximities within `margin`,
  /// which is by default that of the candidates. Pass 0 to learn whether it may be asked for
  /// impacts.
  bool covers(const State& state, std::optional<double> margin = {}) const;

  /// The pairs of features that are within the margin in `state`. Throws `Error` unless the
  /// candidates cover that state.
  BodyProximities proximities(const State& state,
                              const CandidateProximityOptions<BodyProximities>& options = {}) const;
  /// The earliest contact on the straight way from `options.start` to `end`. Its time runs from 0
  /// to 1 along that way, not along the whole step.
  BodyFeatureImpact first_impact(const State& end = 1.0,
                                 const CandidateStepOptions<State>& options = {}) const;
  /// Every pair that comes into contact on the straight way from `options.start` to `end`. Times
  /// run from 0 to 1 along that way, not along the whole step.
  BodyFeatureImpacts impacts(const State& end = 1.0,
                             const CandidateStepOptions<State>& options = {}) const;

  /// For the library's own use.
  explicit BodyCandidates(std::shared_ptr<const detail::BodyCandidateData> data)
      : data_(std::move(data)) {}

  /// A copy shares the data. A move copies too, so that none is ever left without data.
  BodyCandidates(const BodyCandidates&) = default;
  BodyCandidates& operator=(const BodyCandidates&) = default;
  ~BodyCandidates() = default;

 private:
  std::shared_ptr<const detail::BodyCandidateData> data_;
};

}  // namespace abut
