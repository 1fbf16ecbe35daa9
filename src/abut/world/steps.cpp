// The searches of deform/ across all the bodies of a world.
#include <abut/deform/scene.hpp>
#include <abut/mesh/deformable/deformable_data.hpp>
#include <abut/query/ccd/swept_shape.hpp>
#include <abut/world/body_filter.hpp>
#include <abut/world/world_data.hpp>

#include <algorithm>

namespace abut {
namespace detail {
namespace {

/// The bodies that a search sees, each with the box that it stays in.
class StepActors {
 public:
  std::vector<Actor> actors;

  StepActors(const BodyStore& store, const std::vector<bool>& visible)
      : store_(store), actor_at_(store.capacity(), kNoIndex) {
    for (std::int32_t index = 0; std::cmp_less(index, store.capacity()); ++index) {
      if (!visible[index]) continue;
      const Body& body = store.body(index);
      actor_at_[index] = static_cast<std::int32_t>(actors.size());
      actors.push_back({body.shape.ref(), body.pose, body.pose});
      indices_.push_back(index);
      boxes_.push_back(store.boxes.boxes()[index]);
    }
  }

  void add(const BodyMove& move) {
    const std::int32_t index = store_.checked_index(move.id);

    store_.checked_ref_at(index, move.pose, [] { return "the next pose"; });
    if (actor_at_[index] == kNoIndex) return;
    Actor& actor = actors[actor_at_[index]];
    actor.end = move.pose;
    const Aabb<double> first = carried_box({actor.shape, actor.start, actor.end});
    boxes_[actor_at_[index]] =
        merge(first, shifted(first, actor.end.position - actor.start.position));
  }

  void add(const BodyDeformation& deformation, Executor* executor) {
    const std::int32_t index = store_.checked_index(deformation.id);
    const DeformableTopology& topology = *store_.deformable(index).data().topology;
    const Aabb<double> last =
        checked_extent(topology, deformation.vertices, "next_vertices", executor);
    if (actor_at_[index] == kNoIndex) return;
    actors[actor_at_[index]].next = deformation.vertices;
    boxes_[actor_at_[index]] =
        merge(store_.boxes.boxes()[index], grown(last, topology.max_thickness));
  }

  /// Those that may come within `distance`, and each deformable that collides with itself.
  std::vector<IndexPair> pairs(double distance, Executor* executor) {
    for (Aabb<double>& box : boxes_) box = padded(box, distance / 2);
    std::vector<IndexPair> found = overlapping_pairs(boxes_, executor);
    for (std::int32_t actor = 0; actor < std::ssize(actors); ++actor) {
      if (deformable_of(actors[actor].shape) != nullptr) found.push_back({actor, actor});
    }
    std::erase_if(found, [&](IndexPair pair) {
      return !store_.may_collide({indices_[pair.a], indices_[pair.b]});
    });
    return found;
  }

  BodyPair bodies(IndexPair pair) const {
    return {store_.traits(indices_[pair.a]).id, store_.traits(indices_[pair.b]).id};
  }

 private:
  const BodyStore& store_;
  std::vector<std::int32_t> actor_at_;
  std::vector<std::int32_t> indices_;
  std::vector<Aabb<double>> boxes_;
};

}  // namespace
}  // namespace detail

BodyProximities World::proximities(double margin, const WorldProximityOptions& options) const {
  detail::require_length(margin, "margin");
  detail::require_length(options.thickness, "thickness");
  detail::StepActors scene(data_->store, detail::visible_bodies(data_->store, options));
  const std::vector<IndexPair> pairs = scene.pairs(margin + options.thickness, options.executor);
  const auto contacts = detail::scene_proximities(
      scene.actors, {.pairs = pairs, .thickness = options.thickness, .executor = options.executor},
      margin);
  BodyProximities near = {to_proximities(contacts), {}};
  for (const detail::FeatureContact& found : contacts)
    near.bodies.push_back(scene.bodies(found.actors));
  return near;
}

BodyFeatureImpact World::first_impact(const WorldStep& step,
                                      const WorldStepOptions& options) const {
  detail::require_length(options.thickness, "thickness");
  detail::StepActors scene(data_->store, detail::visible_bodies(data_->store, options));
  for (const BodyMove& move : step.moves) scene.add(move);
  for (const BodyDeformation& deformation : step.deformations)
    scene.add(deformation, options.executor);
  const std::vector<IndexPair> pairs = scene.pairs(options.thickness, options.executor);
  const auto first = detail::scene_impacts(
      scene.actors, {pairs, options.thickness, detail::initial_of(options), options.executor},
      false);
  if (first.empty()) return {};
  const auto [a, b] = scene.bodies(first[0].actors);
  return {first[0].features, a, b};
}

}  // namespace abut
