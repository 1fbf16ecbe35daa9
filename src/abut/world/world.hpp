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

/// Many bodies, their contacts, and queries among them.
///
/// A call that is refused with an `Error` changes no body. Queries see every change at once, with
/// no `update`, and may run from any number of threads while nothing changes.
class World {
 public:
  explicit World(const WorldOptions& options = {});
  /// The one that was moved from may only be assigned to or destroyed.
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  const WorldOptions& options() const;

  // Bodies

  BodyId add(const Body& body);
  /// The body's contacts are among those that end in the next `update`.
  void remove(BodyId id);
  void move(BodyId id, const Pose<double>& pose);
  /// If an id is listed twice, its last pose counts.
  void move_each(std::span<const BodyId> ids, std::span<const Pose<double>> poses,
                 const UpdateOptions& options = {});
  /// Gives a deformable body new vertices.
  void deform(BodyId id, std::span<const Vec3<double>> vertices, const UpdateOptions& options = {});
  /// Changes anything about a body. It keeps its id, its exclusions and its contacts.
  void replace(BodyId id, const Body& body);

  std::size_t size() const;
  bool contains(BodyId id) const;
  /// Valid until the next body is added.
  const Body& body(BodyId id) const;
  std::vector<BodyId> ids() const;

  /// Keeps two bodies from colliding with each other, or lets them again.
  void exclude(BodyId a, BodyId b);
  void include(BodyId a, BodyId b);
  bool is_excluded(BodyId a, BodyId b) const;

  // Contacts. The arrays are in a fixed order, and are valid until the next `update`.

  /// Finds the contacts. Only pairs with a body that has changed are tested again, and the cost is
  /// in proportion to those. If it throws, the arrays are empty, and the next update reports all
  /// that has happened since the last good one.
  void update(const UpdateOptions& options = {});

  std::span<const BodyContact> contacts() const;
  /// The pairs that are in contact now and were not before; in both; and only before.
  std::span<const BodyPair> began() const;
  std::span<const BodyPair> persisted() const;
  std::span<const BodyPair> ended() const;

  // Queries among the bodies. They heed layers, static flags and exclusions as contacts do.

  /// Some pair that is within the margin.
  std::optional<BodyPair> any_collision(const WorldMarginOptions& options = {}) const;
  /// Every such pair, in order. It finds no manifolds, and leaves the contacts as they are.
  std::vector<BodyPair> colliding_pairs(const WorldMarginOptions& options = {}) const;
  /// The pair of least signed distance.
  BodyPairDistance closest_pair(const WorldDistanceOptions& options = {}) const;

  /// `any_collision` and `closest_pair` for each configuration, as if the bodies had been moved
  /// there.
  std::vector<std::optional<BodyPair>> any_collision(const Configurations& configurations,
                                                     const WorldMarginOptions& options = {}) const;
  std::vector<BodyPairDistance> closest_pair(const Configurations& configurations,
                                             const WorldDistanceOptions& options = {}) const;

  /// The pairs of features within `margin` in which a deformable takes part, with itself too.
  BodyProximities proximities(double margin, const WorldProximityOptions& options = {}) const;
  /// The contact that limits a step, among all bodies. It moves nothing.
  BodyFeatureImpact first_impact(const WorldStep& step, const WorldStepOptions& options = {}) const;
  /// Every pair that comes into contact in a step, in order of bodies, kinds and vertices. Against
  /// a rigid body, those are each vertex that touches it, and each edge or face that does so before
  /// its rim.
  BodyFeatureImpacts impacts(const WorldStep& step, const WorldStepOptions& options = {}) const;
  /// The pairs that may come within `margin` in a step, for a line search along it.
  BodyCandidates candidates(const WorldStep& step, double margin,
                            const WorldProximityOptions& options = {}) const;

  // Queries with a shape or a ray. A batch from `at_each` or `moving_each` gives a vector.

  /// The bodies within the margin of `shape`, in the order of `ids`.
  template <detail::ShapeLike S>
  std::vector<BodyId> overlapping(const S& shape, const WorldMarginOptions& options = {}) const {
    return detail::with_ref(
        shape, [&](const auto& ref) { return world_overlapping(*data_, ref, options); });
  }

  template <detail::ShapeLike S>
  BodyDistance closest_body(const S& shape, const WorldDistanceOptions& options = {}) const {
    return detail::with_ref(
        shape, [&](const auto& ref) { return world_closest_body(*data_, ref, options); });
  }

  /// The first body that a `moving` shape touches.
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

  BodyRayHit raycast(const Ray<double>& ray, const WorldRayOptions& options = {}) const;
  /// Every crossing of `ray` with each body, as in `abut::raycast_all`, nearest first.
  std::vector<BodyRayHit> raycast_all(const Ray<double>& ray,
                                      const WorldRayOptions& options = {}) const;

  template <class S>
  std::vector<std::vector<BodyId>> overlapping(const PlacedBatch<S>& batch,
                                               const WorldMarginOptions& options = {}) const {
    return detail::collect<std::vector<BodyId>>(options.executor, batch.poses.size(), [&](auto i) {
      return overlapping(detail::item(batch, i), options);
    });
  }

  template <class S>
  std::vector<BodyDistance> closest_body(const PlacedBatch<S>& batch,
                                         const WorldDistanceOptions& options = {}) const {
    return detail::collect<BodyDistance>(options.executor, batch.poses.size(), [&](auto i) {
      return closest_body(detail::item(batch, i), options);
    });
  }

  template <class S>
  std::vector<BodyImpact> cast(const MovingBatch<S>& batch,
                               const WorldMarginOptions& options = {}) const {
    return detail::collect<BodyImpact>(options.executor, batch.poses.size(), [&](auto i) {
      return cast(detail::item(batch, i), options);
    });
  }

  template <class S>
  std::vector<std::vector<BodyImpact>> cast_all(const MovingBatch<S>& batch,
                                                const WorldMarginOptions& options = {}) const {
    return detail::collect<std::vector<BodyImpact>>(
        options.executor, batch.poses.size(),
        [&](auto i) { return cast_all(detail::item(batch, i), options); });
  }

  template <detail::ArrayOf<Ray<double>> Rays>
  std::vector<BodyRayHit> raycast(const Rays& rays, const WorldRayOptions& options = {}) const {
    return detail::collect<BodyRayHit>(options.executor, std::size(rays),
                                       [&](auto i) { return raycast(rays[i], options); });
  }

  template <detail::ArrayOf<Ray<double>> Rays>
  std::vector<std::vector<BodyRayHit>> raycast_all(const Rays& rays,
                                                   const WorldRayOptions& options = {}) const {
    return detail::collect<std::vector<BodyRayHit>>(
        options.executor, std::size(rays), [&](auto i) { return raycast_all(rays[i], options); });
  }

  /// For the library's own use.
  const detail::WorldData& data() const { return *data_; }
  detail::WorldData& data() { return *data_; }

 private:
  std::unique_ptr<detail::WorldData> data_;
};

}  // namespace abut
