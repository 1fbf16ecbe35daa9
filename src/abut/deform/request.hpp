// What the searches among several bodies are asked, and how they hand back impacts.
#pragma once

#include <abut/deform/searches.hpp>

#include <atomic>
#include <deque>
#include <mutex>

namespace abut::detail {

struct CandidateLists;

/// What becomes of a pair that starts in contact.
enum class Initial : std::uint8_t { kReport, kSkip, kSkipSeparating, kKeepApart };

/// From the options of a step.
template <class Options>
Initial initial_of(const Options& options) {
  if (options.skip_initial) return Initial::kSkip;
  return options.skip_separating ? Initial::kSkipSeparating : Initial::kReport;
}

struct SceneRequest {
  /// Each pair of actors to search, once. An actor may be paired with itself.
  std::span<const IndexPair> pairs = {};
  double thickness = 0;
  Initial initial = Initial::kReport;
  Executor* executor = nullptr;
  /// If it is set, the features to test come from here, and not from trees.
  const CandidateLists* candidates = nullptr;
};

/// Two features of the actors `a` and `b`, in that order.
struct FeatureContact {
  IndexPair actors;
  FeatureImpact features;
  /// Less the thickness.
  double distance = 0;

  auto place() const {
    return std::tuple(actors.a, actors.b, features.kind, std::to_array(features.vertices));
  }
};

/// Takes contacts from any thread. It keeps either all of them or only the earliest.
class FeatureCollector {
 public:
  explicit FeatureCollector(bool keep_all) : keep_all_(keep_all) {}

  bool keeps_all() const { return keep_all_; }
  /// Later contacts are of no interest.
  const std::atomic<double>& limit() const { return limit_; }
  void add(std::span<const FeatureContact> found);
  void add(const FeatureContact& found) { add({&found, 1}); }
  /// In order of their places.
  std::vector<FeatureContact> finish(Executor* executor) &&;

 private:
  bool keep_all_;
  std::atomic<double> limit_ = 1;
  std::mutex adding_;
  std::deque<FeatureContact> kept_;  // it grows with no second copy
};

}  // namespace abut::detail
