// Keeps a pair's manifolds while its bodies have barely moved relative to each other.
//
// Each contact is a point fixed in each body, and each normal is fixed in the larger body. Motion
// is that of the smaller body's points in the larger one's frame, since the last test. No distance
// between the two can change by more, however large the other is, and nothing accumulates.
#pragma once

#include <abut/world/body_store.hpp>

namespace abut::detail {

inline bool either_has_moved(const BodyStore& store, IndexPair pair) {
  return std::max(store.change(pair.a), store.change(pair.b)) >= BodyChange::kPose;
}

struct ContactAnchors {
  /// The smaller body in the larger one's frame, when they were tested.
  Pose<double> relative;
  /// For each manifold its normal, and then each contact's point on `a` and on `b`. All are in
  /// their own body's frame.
  std::vector<Vec3<double>> points;
  /// Whether either body has moved since the test.
  bool is_carried = false;

  /// Notes the manifolds that a test has just found.
  void fix(const BodyStore& store, IndexPair pair, std::span<const Manifold<double>> manifolds);

  /// Moves those manifolds to where the bodies are now, unless that could hide a contact by more
  /// than `reuse_distance`.
  bool try_carry(const BodyStore& store, IndexPair pair, double reuse_distance,
                 std::span<Manifold<double>> manifolds);
};

}  // namespace abut::detail
