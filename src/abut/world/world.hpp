#pragma once

#include <abut/query/batch.hpp>
#include <abut/world/body_candidates.hpp>

#include <optional>

namespace abut {

namespace detail {

struct WorldData;

std::vector<BodyId> world_overlapping(const WorldData& world, const ShapeRef& shape,
                                      const WorldMarginOptions& options);
BodyDistance world_closest_body(const WorldData& world, const ShapeRef& shape,
                                const WorldDistanceOptions& options);
BodyImpact world_cast(const WorldData& world, const MovingShapeRef& shape,
                      const WorldMarginOptions& options);
std::vector<BodyImpact> world_cast_all(const WorldData& world, const MovingShapeRef& shape,
                                       const WorldMarginOptions& options);

}  // namespace detail

/// A collision world: many bodies, their contacts, and queries among them.
///
/// An id that names no body throws `Error`, and a call that is refused with an `Error` changes no
/// body. Queries see every change at once, with no `update`, and may run from any number of threads
/// while nothing changes.
class World {
 public:
  /// A world with no bodies. Throws `Error` for an option that is out of range.
  explicit World(const WorldOptions& options = {});
  /// A moved-from `World` may only be assigned to or destroyed.
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// The options that the world was made with.
  const WorldOptions& options() const;

  // Bodies

  /// Adds a copy of `body`, and returns its id. Throws `Error` for a pose that is not rigid, or a
  /// deformable that has one.
  BodyId add(const Body& body);
  /// Removes a body. The next `update` lists the pairs that it was in contact with as `ended`.
  void remove(BodyId id);
  /// Replaces the pose of a rigid body.
  void move(BodyId id, const Pose<double>& pose);
  /// Gives the body `ids[i]` the pose `poses[i]`. If an id is listed twice, its last pose counts.
  void move_each(std::span<const BodyId> ids, std::span<const Pose<double>> poses,
                 const UpdateOptions& options = {});
  /// Gives a deformable body new vertices, in the world's frame. Throws `Error` for a rigid body.
  void deform(BodyId id, std::span<const Vec3<double>> vertices, const UpdateOptions& options = {});
  /// Changes anything about a body. It keeps its id, its exclusions and its contacts.
  void replace(BodyId id, const Body& body);

  /// The number of bodies.
  std::size_t size() const;
  /// Whether `id` names a body that is in this world now.
  bool contains(BodyId id) const;
  /// The body that has this id. The reference is valid until the next body is added.
  const Body& body(BodyId id) const;
  /// The ids of all bodies, sorted.
  std::vector<BodyId> ids() const;

  /// Keeps two bodies from colliding with each other. Throws `Error` if they are the same body.
  void exclude(BodyId a, BodyId b);
  /// Undoes `exclude`, so that two bodies may collide again.
  void include(BodyId a, BodyId b);
  /// Whether `exclude` keeps two bodies from colliding. Layers and static flags play no part.
  bool is_excluded(BodyId a, BodyId b) const;

  // Contacts. The arrays are in a fixed order, and are valid until the next `update`.

  /// Finds the contacts, for `contacts`, `began`, `persisted` and `ended`. Only pairs with a body
  /// that has changed are tested again, and the cost is in proportion to those.
  ///
  /// If it throws, the four arrays are empty, and the next update reports all that has happened
  /// since the last good one.
  void update(const UpdateOptions& options = {});

  /// The pairs that the last `update` found within the world's margin, with their manifolds. The
  /// span is valid until the next `update`.
  std::span<const BodyContact> contacts() const;
  /// The pairs that are in contact after the last `update`, and were not before it. The span is
  /// valid until the next `update`.
  std::span<const BodyPair> began() const;
  /// The pairs that are in contact after the last `update`, and were before it too. The span is
  /// valid until the next `update`.
  std::span<const BodyPair> persisted() const;
  /// The pairs that were in contact before the last `update`, and have parted or lost a body. The
  /// span is valid until the next `update`.
  std::span<const BodyPair> ended() const;

  // Queries among the bodies. They heed layers, static flags and exclusions as contacts do.

  /// Some pair of bodies that is within the query's margin, if there is one. Layers, static flags
  /// and exclusions apply as they do to contacts.
  std::optional<BodyPair> any_collision(const WorldMarginOptions& options = {}) const;
  /// Every pair of bodies that may collide and is within the query's margin, sorted. It finds no
  /// manifolds, and leaves the contacts as they are.
  std::vector<BodyPair> colliding_pairs(const WorldMarginOptions& options = {}) const;
  /// The pair of least signed distance, among the bodies that may collide with each other.
  BodyPairDistance closest_pair(const WorldDistanceOptions& options = {}) const;

  /// Some pair that is within the margin for each configuration, as if the bodies had been moved
  /// there.
  std::vector<std::optional<BodyPair>> any_collision(const Configurations& configurations,
                                                     const WorldMarginOptions& options = {}) const;
  /// The pair of least signed distance for each configuration, as if the bodies had been moved
  /// there.
  std::vector<BodyPairDistance> closest_pair(const Configurations& configurations,
                                             const WorldDistanceOptions& options = {}) const;

  /// The pairs of features within `margin` in which a deformable takes part, with itself too.
  BodyProximities proximities(double margin, const WorldProximityOptions& options = {}) const;
  /// The earliest contact in a step, among all bodies, rigid or deformable. It is never late, and
  /// moves nothing.
  BodyFeatureImpact first_impact(const WorldStep& step, const WorldStepOptions& options = {}) const;
  /// Every pair that comes into contact in a step, in order of bodies, kinds and vertices. Against
  /// a rigid body, those are each vertex that touches it, each edge that does so before its ends,
  /// and each face that does so before its edges.
  BodyFeatureImpacts impacts(const WorldStep& step, const WorldStepOptions& options = {}) const;
  /// The pairs that may come within `margin` in a step, for a line search along it.
  BodyCandidates candidates(const WorldStep& step, double margin,
                            const WorldProximityOptions& options = {}) const;

  // Queries with a shape or a ray. A batch from `at_each` or `moving_each` gives a vector.

  /// The sorted ids of the bodies that are within the margin of `shape`.
  template <detail::ShapeLike S>
  std::vector<BodyId> overlapping(const S& shape, const WorldMarginOptions& options = {}) const {
    return detail::with_ref(
        shape, [&](const auto& ref) { return world_overlapping(*data_, ref, options); });
  }

  /// The body of least signed distance from `shape`, with the witness points.
  template <detail::ShapeLike S>
  BodyDistance closest_body(const S& shape, const WorldDistanceOptions& options = {}) const {
    return detail::with_ref(
        shape, [&](const auto& ref) { return world_closest_body(*data_, ref, options); });
  }

  /// A shape cast: the first body that a `moving` shape touches, and when.
  template <class S>
    requires detail::ShapeLike<detail::MovedShape<S>>
  BodyImpact cast(const S& shape, const WorldMarginOptions& options = {}) const {
    return detail::with_moving_ref(
        shape, [&](const auto& ref) { return world_cast(*data_, ref, options); });
  }

  /// The first impact with each body that a `moving` shape touches, earliest first.
  template <class S>
    requires detail::ShapeLike<detail::MovedShape<S>>
  std::vector<BodyImpact> cast_all(const S& shape, const WorldMarginOptions& options = {}) const {
    return detail::with_moving_ref(
        shape, [&](const auto& ref) { return world_cast_all(*data_, ref, options); });
  }

  /// The nearest hit of `ray` on any body's surface, from outside or inside.
  BodyRayHit raycast(const Ray<double>& ray, const WorldRayOptions& options = {}) const;
  /// Every crossing of `ray` with each body, as in `abut::raycast_all`, nearest first.
  std::vector<BodyRayHit> raycast_all(const Ray<double>& ray,
                                      const WorldRayOptions& options = {}) const;

  /// The bodies within the margin of a shape at each pose of `at_each`, computed across threads.
  template <class S>
  std::vector<std::vector<BodyId>> overlapping(const PlacedBatch<S>& batch,
                                               const WorldMarginOptions& options = {}) const {
    return detail::collect<std::vector<BodyId>>(options.executor, batch.poses.size(), [&](auto i) {
      return overlapping(detail::item(batch, i), options);
    });
  }

  /// The nearest body to a shape at each pose of `at_each`, computed across threads.
  template <class S>
  std::vector<BodyDistance> closest_body(const PlacedBatch<S>& batch,
                                         const WorldDistanceOptions& options = {}) const {
    return detail::collect<BodyDistance>(options.executor, batch.poses.size(), [&](auto i) {
      return closest_body(detail::item(batch, i), options);
    });
  }

  /// The first impact of each motion of `moving_each`, computed across threads.
  template <class S>
  std::vector<BodyImpact> cast(const MovingBatch<S>& batch,
                               const WorldMarginOptions& options = {}) const {
    return detail::collect<BodyImpact>(options.executor, batch.poses.size(), [&](auto i) {
      return cast(detail::item(batch, i), options);
    });
  }

  /// The first impact with each body, for each motion of `moving_each`, computed across threads.
  template <class S>
  std::vector<std::vector<BodyImpact>> cast_all(const MovingBatch<S>& batch,
                                                const WorldMarginOptions& options = {}) const {
    return detail::collect<std::vector<BodyImpact>>(
        options.executor, batch.poses.size(),
        [&](auto i) { return cast_all(detail::item(batch, i), options); });
  }

  /// The nearest hit of each ray in a vector or span, computed across threads.
  template <detail::ArrayOf<Ray<double>> Rays>
  std::vector<BodyRayHit> raycast(const Rays& rays, const WorldRayOptions& options = {}) const {
    return detail::collect<BodyRayHit>(options.executor, std::size(rays),
                                       [&](auto i) { return raycast(rays[i], options); });
  }

  /// Every crossing with each body, for each ray in a vector or span, computed across threads.
  template <detail::ArrayOf<Ray<double>> Rays>
  std::vector<std::vector<BodyRayHit>> raycast_all(const Rays& rays,
                                                   const WorldRayOptions& options = {}) const {
    return detail::collect<std::vector<BodyRayHit>>(
        options.executor, std::size(rays), [&](auto i) { return raycast_all(rays[i], options); });
  }

  /// For the library's own use.
  const detail::WorldData& data() const { return *data_; }
  /// For the library's own use.
  detail::WorldData& data() { return *data_; }

 private:
  std::unique_ptr<detail::WorldData> data_;
};

}  // namespace abut
