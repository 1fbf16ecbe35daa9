// The result of narrow/feature_impact.hpp, which the search itself needs too.
#pragma once

#include <abut/narrow/stencil.hpp>

namespace abut {

/// What holds the nearest point on one side of a pair: a vertex, an edge or a face.
///
/// `FeatureKind` says which pair was tested, and `FeatureType` where on each side it is nearest. A
/// pair of the kind `kVertexFace` whose vertex is nearest to an edge of the face has the types
/// `kVertex` and `kEdge`.
enum class FeatureType : std::uint8_t {
  kVertex,  ///< one vertex has a weight
  kEdge,    ///< two vertices have a weight
  kFace,    ///< three vertices have a weight
  kRigid,   ///< the side is a rigid shape, which has no vertices in the result
};

/// The smallest features that hold the nearest points of a pair, which tell a barrier solver what
/// distance formula to use. The vertices that are in neither have a weight of exactly 0.
struct NearestFeatures {
  FeatureType first;   ///< on the side with the negative weights
  FeatureType second;  ///< on the side with the positive weights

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
  /// Whether the features come into contact, or the search was cut short before it could tell.
  bool hit = false;
  /// The time of contact, never later than the true one. Infinity if there is no hit.
  double time = detail::kInfinity<double>;
  /// The kind of the pair, which says how `vertices` are laid out.
  FeatureKind kind = FeatureKind::kVertexFace;
  /// The vertex indices of the first feature, then those of the second. -1 fills the rest.
  std::int32_t vertices[4] = {-1, -1, -1, -1};
  /// The barycentric weights of the nearest points, one for each of `vertices`. Those of the first
  /// feature add up to -1, and those of the second to 1, so the weighted sum of the vertices goes
  /// from the nearest point of the first to that of the second.
  double weights[4] = {};
  /// A unit vector from the first feature to the second.
  Vec3<double> normal = {};
  /// The nearest point of the second feature, at `time`.
  Vec3<double> point = {};
  /// False if the search was cut short. The step is then free until `time`, and unknown beyond.
  bool converged = true;

  ABUT_INLINE explicit operator bool() const { return hit; }
  /// Whether the contact is on a vertex, an edge or a face of each side.
  ABUT_INLINE NearestFeatures features() const {
    return detail::nearest_features(vertices, weights);
  }
};

}  // namespace abut
