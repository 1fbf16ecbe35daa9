// The bodies of a world as the searches of deform/ take them, and their results by body.
#pragma once

#include <abut/deform/scene.hpp>
#include <abut/world/body_store.hpp>

namespace abut::detail {

/// The bodies that a search sees, each with the box that it stays in.
class StepActors {
 public:
  StepActors(const BodyStore& store, const std::vector<bool>& visible, const WorldStep& step,
             Executor* executor);

  std::vector<Actor> actors;
  /// For each actor.
  std::vector<BodyId> ids;

  /// Those that may come within `distance`, and each deformable that collides with itself. It may
  /// be called once.
  std::vector<IndexPair> pairs(double distance, Executor* executor);

 private:
  void add(const BodyMove& move);
  void add(const BodyDeformation& deformation, Executor* executor);

  const BodyStore& store_;
  std::vector<std::int32_t> actor_at_;
  std::vector<Aabb<double>> boxes_;
};

/// `ids` are those of the actors.
BodyProximities by_body(SceneProximities near, std::span<const BodyId> ids, BodyProximities* reuse);
BodyFeatureImpacts all_by_body(std::span<const FeatureContact> impacts,
                               std::span<const BodyId> ids);
BodyFeatureImpact first_by_body(std::span<const FeatureContact> first, std::span<const BodyId> ids);

}  // namespace abut::detail
