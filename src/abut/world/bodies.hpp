// What a `World` takes and gives.
#pragma once

#include <abut/deform/candidates.hpp>

#include <compare>

namespace abut {

/// The handle of a body in one `World`. Once the body is removed, its id is refused, and no later
/// body gets it. The default names none.
struct BodyId {
  std::uint64_t value = 0;

  friend auto operator<=>(BodyId, BodyId) = default;
};

/// The mask that has every layer's bit set.
inline constexpr std::uint64_t kAllLayers = ~std::uint64_t{0};

/// A shape in a `World`, with its pose and its collision filter.
///
/// Two bodies collide if the `layer` of each has a bit in common with the `mask` of the other, they
/// are not both static, and their pair is not excluded.
struct Body {
  /// The body's geometry. A placed shape is offset within the body.
  Shape shape = {};
  /// The map from the body's frame to the world. A deformable must keep the identity: its vertices
  /// are in the world's frame.
  Pose<double> pose = {};
  /// The layers that the body is in, one for each bit.
  std::uint64_t layer = 1;
  /// The layers that the body collides with, one for each bit.
  std::uint64_t mask = kAllLayers;
  /// Whether the body is kept from colliding with other static bodies. It may still be moved.
  bool is_static = false;
  /// A number for the caller, which abut only stores.
  std::uint64_t user_data = 0;
};

/// Two bodies of a `World`. While both exist, a pair always comes in the same order.
struct BodyPair {
  BodyId a;
  BodyId b;

  friend auto operator<=>(BodyPair, BodyPair) = default;
};

/// Two bodies that are within the world's margin, as `World::contacts` gives them.
struct BodyContact {
  BodyId a;
  BodyId b;
  /// The manifolds, with normals from `a` to `b`, valid until the next `World::update`. A convex
  /// pair has one. There are none for a pair that has no manifold, such as a line and a box, and
  /// there may be none behind a one-sided mesh, or at a seam with `reduce`.
  std::span<const Manifold<double>> manifolds;
};

/// The result of `World::closest_pair`: the distance from body `a` to body `b`. Both are the
/// default id if nothing was found.
struct BodyPairDistance : Distance<double> {
  BodyId a;
  BodyId b;
};

/// The result of `World::closest_body`. The query's shape is the first, and the body the second.
struct BodyDistance : Distance<double> {
  /// The nearest body, or the default id if nothing was found.
  BodyId body;
};

/// An impact from `World::cast` or `World::cast_all`. The moving shape is the first, and the body
/// the second.
struct BodyImpact : Impact<double> {
  /// The body that was hit, or the default id for a miss.
  BodyId body;
};

/// A hit from `World::raycast` or `World::raycast_all`.
struct BodyRayHit : RayHit<double> {
  /// The body that was hit, or the default id for a miss.
  BodyId body;
};

/// The result of `World::first_impact`. Between two rigid bodies, the kind is `kRigid` and there
/// are no vertices.
struct BodyFeatureImpact : FeatureImpact {
  /// The body of the first feature, or the default id for a miss.
  BodyId a;
  /// The body of the second feature, or the default id for a miss.
  BodyId b;
};

/// The result of `World::proximities`. Its rows are in order of their bodies, kinds and vertices,
/// and a vertex's index is within its own body.
struct BodyProximities : Proximities {
  /// The bodies of each row's first and second feature.
  std::vector<BodyPair> bodies;
};

/// The result of `World::impacts`, with a row for each impact. The fields of `BodyProximities` are
/// as at the time of each.
struct BodyFeatureImpacts : BodyProximities {
  /// The time of each impact, from 0 to 1. It is never later than the true one.
  std::vector<double> times;
  /// 1 for each impact, or 0 where its search was cut short: the pair is then free until its time,
  /// and unknown beyond.
  std::vector<std::uint8_t> converged;
};

/// The pose that a rigid body has at the end of a `WorldStep`.
struct BodyMove {
  BodyId id;
  Pose<double> pose;
};

/// The vertices that a deformable body has at the end of a `WorldStep`, or in a state of
/// `BodyCandidates`.
struct BodyDeformation {
  BodyId id;
  /// The place of every vertex, in the world's frame. They are not copied.
  std::span<const Vec3<double>> vertices;
};

/// A motion of a world's bodies, from where they are at time 0 to where they are at time 1. The
/// bodies that it does not list stay.
struct WorldStep {
  /// The final poses of rigid bodies, which move as `Moving` shapes do.
  std::span<const BodyMove> moves = {};
  /// The final vertices of deformables, each of which moves in a straight line.
  std::span<const BodyDeformation> deformations = {};
};

/// Options for the constructor of `World`, which govern the contacts that `World::update` finds.
struct WorldOptions {
  /// The distance within which bodies are in contact too, with a positive `penetration`.
  double margin = 0;
  /// The most contacts in each manifold, from 1 to 8.
  int max_contacts = kMaxContacts;
  /// Whether to merge the manifolds of a pair that have nearly one normal, and drop the ghost
  /// contacts at the seams between static bodies.
  bool reduce = false;
  /// The distance that a point of one body may move relative to the other before their pair is
  /// tested again. Until then its manifolds move along with it, and their depths are kept up to
  /// date. No contact is hidden by more than this distance. At 0, each pair with a body that has
  /// moved is tested.
  double reuse_distance = 0;
};

/// Options for `World::update`, `World::move_each` and `World::deform`.
struct UpdateOptions {
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// Options for `any_collision`, `colliding_pairs`, `overlapping`, `cast` and `cast_all` of `World`.
struct WorldMarginOptions {
  /// The distance within which shapes count as touching. The world's own margin plays no part.
  double margin = 0;
  /// The layers that the query sees: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// The bodies that the query leaves out. Each id must name a body, and costs a little time.
  std::span<const BodyId> ignore = {};
  /// Whether, in a cast, a body that starts in contact counts only if the motion takes the shape
  /// deeper.
  bool skip_separating = false;
};

/// Options for `World::closest_pair` and `World::closest_body`.
struct WorldDistanceOptions {
  /// The cut-off: beyond it nothing is found, and the distance is infinity.
  double max_distance = detail::kInfinity<double>;
  /// The layers that the query sees: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// Whether to find penetration depths, as negative distances. If not, distances stop at 0, which
  /// is quicker.
  bool depth = true;
  /// The bodies that the query leaves out. Each id must name a body, and costs a little time.
  std::span<const BodyId> ignore = {};
};

/// Options for `World::raycast` and `World::raycast_all`.
struct WorldRayOptions {
  /// The cut-off for hits, in lengths of the ray's direction.
  double max_t = detail::kInfinity<double>;
  /// The layers that the query sees: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
  /// The bodies that the query leaves out. Each id must name a body, and costs a little time.
  std::span<const BodyId> ignore = {};
};

/// Options for `World::proximities` and `World::candidates`.
struct WorldProximityOptions {
  /// A distance that is added to the thickness of every pair of features.
  double thickness = 0;
  /// The layers that the query sees: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// The bodies that the query leaves out. Each id must name a body, and costs a little time.
  std::span<const BodyId> ignore = {};
  /// An earlier result whose memory `proximities` takes over, or null. It is left empty.
  BodyProximities* reuse = nullptr;
};

/// Options for `World::first_impact` and `World::impacts`.
struct WorldStepOptions {
  /// A distance that is added to the thickness of every pair of features.
  double thickness = 0;
  /// Whether to leave out the pairs that start in contact, which otherwise have the time 0.
  bool skip_initial = false;
  /// The layers that the query sees: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// The bodies that the query leaves out. Each id must name a body, and costs a little time.
  std::span<const BodyId> ignore = {};
  /// Whether a pair that starts in contact counts only once the step takes it deeper. With
  /// `skip_initial` too, it never counts.
  bool skip_separating = false;
};

/// Poses that some bodies might take, such as the links of a robot along a path, for batches of
/// `World::any_collision` and `World::closest_pair`.
struct Configurations {
  /// The bodies that move. The others stay where they are.
  std::span<const BodyId> bodies;
  /// One pose for each of `bodies` in the first configuration, then in the second, and so on.
  std::span<const Pose<double>> poses;
};

}  // namespace abut
