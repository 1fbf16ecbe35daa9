// Several bodies over one step, and the searches among them that the public functions share.
#pragma once

#include <abut/deform/searches.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

#include <atomic>
#include <deque>
#include <mutex>

namespace abut::detail {

struct Actor {
  /// With its own pose, which `start` and `end` are applied to. A deformable has none of these.
  ShapeRef shape;
  Pose<double> start = {};
  Pose<double> end = {};
  /// Where the vertices of a deformable go. Empty if they stay.
  std::span<const Vec3<double>> next = {};

  ShapeRef at_start() const { return {shape.shape, start * shape.pose}; }
};

/// Two features of the actors `a` and `b`, in that order.
struct FeatureContact {
  IndexPair actors;
  FeatureImpact features;
  /// Less the thickness. Only proximities have it.
  double distance = 0;

  auto place() const {
    return std::tuple(actors.a, actors.b, features.kind, std::to_array(features.vertices));
  }
};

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
  std::span<const IndexPair> pairs;
  double thickness = 0;
  Initial initial = Initial::kReport;
  Executor* executor = nullptr;
};

/// Takes contacts from any thread. It keeps either all of them or only the earliest.
class FeatureCollector {
 public:
  explicit FeatureCollector(bool keep_all, double limit = 1) : keep_all_(keep_all), limit_(limit) {}

  /// Later contacts are of no interest.
  double limit() const { return limit_.load(std::memory_order_relaxed); }
  void add(const FeatureContact& found);
  /// In order of their places.
  std::vector<FeatureContact> finish() &&;

 private:
  bool keep_all_;
  std::atomic<double> limit_;
  std::mutex adding_;
  std::deque<FeatureContact> kept_;  // it grows with no second copy
};

/// These check the vertices in `next`, and the request.
std::vector<FeatureContact> scene_impacts(std::span<const Actor> actors,
                                          const SceneRequest& request, bool all);
std::vector<FeatureContact> scene_proximities(std::span<const Actor> actors,
                                              const SceneRequest& request, double margin);

Proximities to_proximities(std::span<const FeatureContact> contacts);

}  // namespace abut::detail
