// What a `World` takes and gives.
#pragma once

#include <abut/deform/candidates.hpp>

#include <compare>

namespace abut {

/// Names a body of one world. Once the body is removed, its id is refused, and no later body gets
/// it. The default names none.
struct BodyId {
  std::uint64_t value = 0;

  friend auto operator<=>(BodyId, BodyId) = default;
};

inline constexpr std::uint64_t kAllLayers = ~std::uint64_t{0};

/// Two bodies collide if the `layer` of each has a bit in common with the `mask` of the other, they
/// are not both static, and their pair is not excluded.
struct Body {
  Shape shape = {};
  /// A deformable has no pose: its vertices are in the world's frame.
  Pose<double> pose = {};
  std::uint64_t layer = 1;
  std::uint64_t mask = kAllLayers;
  /// A static body may still be moved.
  bool is_static = false;
  std::uint64_t user_data = 0;
};

/// While both bodies exist, a pair of them always comes in the same order.
struct BodyPair {
  BodyId a;
  BodyId b;

  friend auto operator<=>(BodyPair, BodyPair) = default;
};

/// Two bodies that are within the world's margin. Normals point from `a` to `b`.
struct BodyContact {
  BodyId a;
  BodyId b;
  /// One for a convex pair. There are none for a pair that has no manifold, such as a line and a
  /// box. There may be none behind a one-sided mesh, or at a seam with `reduce`.
  std::span<const Manifold<double>> manifolds;
};

/// In each of these, `body` or `a` is the default id if nothing was found.
struct BodyPairDistance : Distance<double> {
  BodyId a;
  BodyId b;
};

/// The query's shape is the first, and the body the second.
struct BodyDistance : Distance<double> {
  BodyId body;
};

struct BodyImpact : Impact<double> {
  BodyId body;
};

struct BodyRayHit : RayHit<double> {
  BodyId body;
};

/// The first feature belongs to `a`, and the second to `b`. Between two rigid bodies, the kind is
/// `kRigid` and there are no vertices.
struct BodyFeatureImpact : FeatureImpact {
  BodyId a;
  BodyId b;
};

struct BodyProximities : Proximities {
  /// For each row, the bodies of the first and the second feature.
  std::vector<BodyPair> bodies;
};

/// Every impact of a step. The fields of `BodyProximities` are as at the time of each.
struct BodyFeatureImpacts : BodyProximities {
  std::vector<double> times;
  /// As in `FeatureImpact`.
  std::vector<std::uint8_t> converged;
};

struct BodyMove {
  BodyId id;
  Pose<double> pose;
};

struct BodyDeformation {
  BodyId id;
  std::span<const Vec3<double>> vertices;
};

/// Where bodies are at the end of a step. The others stay.
struct WorldStep {
  std::span<const BodyMove> moves = {};
  std::span<const BodyDeformation> deformations = {};
};

struct WorldOptions {
  /// Bodies this far apart are in contact too, with a positive `penetration`.
  double margin = 0;
  /// In each manifold, from 1 to 8.
  int max_contacts = kMaxContacts;
  /// Merges the manifolds of a pair that have nearly one normal, and drops the ghost contacts at
  /// the seams between static bodies.
  bool reduce = false;
  /// A pair is not tested again until a point of one body has moved this far relative to the other.
  /// Until then its manifolds move along with it, and their depths are kept up to date. No contact
  /// is hidden by more than this distance. At 0, each pair with a body that has moved is tested.
  double reuse_distance = 0;
};

/// For `update`, `move_each` and `deform`.
struct UpdateOptions {
  Executor* executor = nullptr;
};

// A query sees only the bodies whose `layer` has a bit in common with its `mask`, and that its
// `ignore` does not list. Each id in that list must name a body, and costs a little in each query.

/// For `any_collision`, `colliding_pairs`, `overlapping`, `cast` and `cast_all`.
struct WorldMarginOptions {
  double margin = 0;
  std::uint64_t mask = kAllLayers;
  Executor* executor = nullptr;
  std::span<const BodyId> ignore = {};
  /// For casts: a body that starts in contact counts only if the motion takes the shape deeper.
  bool skip_separating = false;
};

/// For `closest_pair` and `closest_body`.
struct WorldDistanceOptions {
  double max_distance = detail::kInfinity<double>;
  std::uint64_t mask = kAllLayers;
  Executor* executor = nullptr;
  /// Without it, distances stop at 0, which is quicker.
  bool depth = true;
  std::span<const BodyId> ignore = {};
};

struct WorldRayOptions {
  double max_t = detail::kInfinity<double>;
  std::uint64_t mask = kAllLayers;
  Executor* executor = nullptr;
  std::span<const BodyId> ignore = {};
};

struct WorldProximityOptions {
  double thickness = 0;
  std::uint64_t mask = kAllLayers;
  Executor* executor = nullptr;
  std::span<const BodyId> ignore = {};
  /// As in `ProximityOptions`.
  BodyProximities* reuse = nullptr;
};

struct WorldStepOptions {
  double thickness = 0;
  bool skip_initial = false;
  std::uint64_t mask = kAllLayers;
  Executor* executor = nullptr;
  std::span<const BodyId> ignore = {};
  /// A pair that starts in contact counts only if the step takes it deeper.
  bool skip_separating = false;
};

/// Places that some bodies might take, such as the links of a robot along a path. `poses` has one
/// pose for each of `bodies` in the first configuration, then in the second, and so on.
struct Configurations {
  std::span<const BodyId> bodies;
  std::span<const Pose<double>> poses;
};

}  // namespace abut
