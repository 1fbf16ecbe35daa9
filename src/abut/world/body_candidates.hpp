#pragma once

#include <abut/world/bodies.hpp>

namespace abut {

namespace detail {
struct BodyCandidateData;
}

/// As `Candidates`, for a step of a `World`. They do not see what happens to that afterwards.
///
/// A state may list the vertices of deformables, and those that it leaves out are where they start.
/// If a rigid body moves in the step, each state must be a time.
class BodyCandidates {
 public:
  using State = StepState<std::span<const BodyDeformation>>;

  /// The number of pairs: of two features, of a face and a rigid body, and of two rigid bodies.
  std::size_t size() const;
  double margin() const;
  bool covers(const State& state, std::optional<double> margin = {}) const;

  BodyProximities proximities(const State& state,
                              const CandidateProximityOptions<BodyProximities>& options = {}) const;
  BodyFeatureImpact first_impact(const State& end = 1.0,
                                 const CandidateStepOptions<State>& options = {}) const;
  BodyFeatureImpacts impacts(const State& end = 1.0,
                             const CandidateStepOptions<State>& options = {}) const;

  /// For the library's own use.
  explicit BodyCandidates(std::shared_ptr<const detail::BodyCandidateData> data)
      : data_(std::move(data)) {}

  // Moving copies, so that none is ever left without data.
  BodyCandidates(const BodyCandidates&) = default;
  BodyCandidates& operator=(const BodyCandidates&) = default;
  ~BodyCandidates() = default;

 private:
  std::shared_ptr<const detail::BodyCandidateData> data_;
};

}  // namespace abut
