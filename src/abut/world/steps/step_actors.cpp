#include <abut/query/ccd/swept_shape.hpp>
#include <abut/world/steps/step_actors.hpp>

namespace abut::detail {

StepActors::StepActors(const BodyStore& store, const std::vector<bool>& visible,
                       const WorldStep& step, Executor* executor)
    : store_(store), actor_at_(store.capacity(), kNoIndex) {
  for (std::int32_t index = 0; std::cmp_less(index, store.capacity()); ++index) {
    if (!visible[index]) continue;
    const Body& body = store.body(index);
    actor_at_[index] = static_cast<std::int32_t>(actors.size());
    actors.push_back(Actor::of(body.shape.ref(), body.pose));
    ids.push_back(store.traits(index).id);
    boxes_.push_back(store.boxes.boxes()[index]);
  }
  for (const BodyMove& move : step.moves) add(move);
  for (const BodyDeformation& deformation : step.deformations) add(deformation, executor);
}

void StepActors::add(const BodyMove& move) {
  const std::int32_t index = store_.checked_index(move.id);
  store_.checked_ref_at(index, move.pose, [] { return "the next pose"; });
  if (actor_at_[index] == kNoIndex || actors[actor_at_[index]].is_soft()) return;
  Actor& actor = actors[actor_at_[index]];
  actor.end = move.pose;
  const Aabb<double> first = carried_box({actor.ref(), actor.start, actor.end});
  boxes_[actor_at_[index]] =
      merge(first, shifted(first, actor.end.position - actor.start.position));
}

void StepActors::add(const BodyDeformation& deformation, Executor* executor) {
  const std::int32_t index = store_.checked_index(deformation.id);
  const DeformableTopology& topology = *store_.deformable(index).data().topology;
  const Aabb<double> last =
      checked_extent(topology, deformation.vertices, "next_vertices", executor);
  if (actor_at_[index] == kNoIndex) return;
  actors[actor_at_[index]].next = deformation.vertices;
  boxes_[actor_at_[index]] =
      merge(store_.boxes.boxes()[index], grown(last, topology.max_thickness));
}

std::vector<IndexPair> StepActors::pairs(double distance, Executor* executor) {
  for (Aabb<double>& box : boxes_) box = padded(box, distance / 2);
  std::vector<IndexPair> found = overlapping_pairs(boxes_, executor);
  for (std::int32_t actor = 0; actor < std::ssize(actors); ++actor) {
    if (actors[actor].is_soft()) found.push_back({actor, actor});
  }
  std::erase_if(found, [&](IndexPair pair) {
    return !store_.may_collide({index_of(ids[pair.a]), index_of(ids[pair.b])});
  });
  return found;
}

BodyProximities by_body(SceneProximities near, std::span<const BodyId> ids,
                        BodyProximities* reuse) {
  std::vector<BodyPair> bodies;
  if (reuse != nullptr) bodies = std::exchange(reuse->bodies, {});
  near.fill_by_actors(bodies, [&](IndexPair pair) { return BodyPair{ids[pair.a], ids[pair.b]}; });
  return {std::move(near.rows), std::move(bodies)};
}

BodyFeatureImpacts all_by_body(std::span<const FeatureContact> impacts,
                               std::span<const BodyId> ids) {
  BodyFeatureImpacts rows;
  resize_rows(rows, impacts.size());
  for (const FeatureContact& impact : impacts) {
    set_row(rows, rows.times.size(), impact);
    rows.bodies.push_back({ids[impact.actors.a], ids[impact.actors.b]});
    rows.times.push_back(impact.features.time);
    rows.converged.push_back(impact.features.converged ? 1 : 0);
  }
  return rows;
}

BodyFeatureImpact first_by_body(std::span<const FeatureContact> first,
                                std::span<const BodyId> ids) {
  if (first.empty()) return {};
  return {first[0].features, ids[first[0].actors.a], ids[first[0].actors.b]};
}

}  // namespace abut::detail
