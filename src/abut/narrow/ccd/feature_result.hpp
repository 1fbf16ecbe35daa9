// The result of narrow/feature_impact.hpp, which the search itself needs too.
#pragma once

#include <abut/narrow/stencil.hpp>

namespace abut {

enum class FeatureType : std::uint8_t { kVertex, kEdge, kFace, kRigid };

/// The smallest features that hold the nearest points of a pair. The vertices that are in neither
/// have a weight of exactly 0.
struct NearestFeatures {
  FeatureType first;
  FeatureType second;

  friend bool operator==(NearestFeatures, NearestFeatures) = default;
};

namespace detail {

/// The feature that is made of the vertices whose weights have this `sign`.
ABUT_INLINE FeatureType weighted_feature(const std::int32_t* vertices, const double* weights,
                                         double sign) {
  int count = 0;
  for (int k = 0; k < 4; ++k) {
    bool is_new = weights[k] * sign > 0;
    for (int j = 0; j < k; ++j)
      is_new = is_new && !(weights[j] * sign > 0 && vertices[j] == vertices[k]);
    count += is_new ? 1 : 0;
  }
  return count == 0 ? FeatureType::kRigid : static_cast<FeatureType>(count - 1);
}

ABUT_INLINE NearestFeatures nearest_features(const std::int32_t* vertices, const double* weights) {
  return {weighted_feature(vertices, weights, -1), weighted_feature(vertices, weights, 1)};
}

}  // namespace detail

/// The first contact of two features over a step from time 0 to time 1.
struct FeatureImpact {
  bool hit = false;
  /// Never later than the true one. Infinity if there is no hit.
  double time = detail::kInfinity<double>;
  FeatureKind kind = FeatureKind::kVertexFace;
  std::int32_t vertices[4] = {-1, -1, -1, -1};
  /// The weights of the first feature add up to -1, and those of the second to 1. The weighted sum
  /// of the vertices goes from the nearest point of the first to that of the second.
  double weights[4] = {};
  /// A unit vector from the first feature to the second.
  Vec3<double> normal = {};
  /// The nearest point of the second feature, at that time.
  Vec3<double> point = {};
  /// False if the search was cut short. The step is then free until `time`, and unknown beyond.
  bool converged = true;

  ABUT_INLINE explicit operator bool() const { return hit; }
  ABUT_INLINE NearestFeatures features() const {
    return detail::nearest_features(vertices, weights);
  }
};

}  // namespace abut
