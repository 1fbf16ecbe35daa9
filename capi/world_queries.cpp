#include "world.hpp"

using namespace abut;
using namespace abut::c;

namespace {

WorldMarginOptions within(const AbutWorld* world, double margin, const AbutFilter* filter,
                          bool skip_separating = false) {
  return filtered(world, filter,
                  WorldMarginOptions{.margin = margin, .skip_separating = skip_separating});
}

WorldDistanceOptions up_to(const AbutWorld* world, double max_distance, bool depth,
                           const AbutFilter* filter) {
  return filtered(world, filter,
                  WorldDistanceOptions{.max_distance = max_distance, .depth = depth});
}

AbutFeaturePair proximity_at(const BodyProximities& found, std::size_t row) {
  const auto& [a, b, c, d] = found.vertices[row];
  const auto& [wa, wb, wc, wd] = found.weights[row];
  return {to_c(found.bodies[row]),
          static_cast<int>(found.kinds[row]),
          {a, b, c, d},
          {wa, wb, wc, wd},
          to_c(found.normals[row]),
          to_c(found.points[row]),
          found.distances[row],
          0,
          true};
}

AbutFeaturePair impact_at(const BodyFeatureImpacts& found, std::size_t row) {
  AbutFeaturePair pair = proximity_at(found, row);
  pair.time = found.times[row];
  pair.converged = found.converged[row] != 0;
  return pair;
}

/// Returns `search(step, options)`.
template <class Search>
auto with_step(const AbutWorld* world, const AbutStep* step, const AbutFilter* filter,
               const Search& search) {
  const AbutStep& given = required(step, "the step");
  std::vector<BodyDeformation> deformations;
  for (const AbutDeformation& each :
       view<AbutDeformation>(given.deformations, given.deformation_count, "deformations"))
    deformations.push_back({{each.id}, view<Vec>(each.vertices, each.vertex_count, "vertices")});
  const WorldStepOptions options = {.thickness = given.thickness,
                                    .skip_initial = given.skip_initial,
                                    .skip_separating = given.skip_separating};
  return search(WorldStep{view<BodyMove>(given.moves, given.move_count, "moves"), deformations},
                filtered(world, filter, options));
}

static_assert(ABUT_VERTEX_FACE == static_cast<int>(FeatureKind::kVertexFace) &&
              ABUT_EDGE_EDGE == static_cast<int>(FeatureKind::kEdgeEdge) &&
              ABUT_RIGID == static_cast<int>(FeatureKind::kRigid));

}  // namespace

AbutStatus abut_world_any_collision(const AbutWorld* world, double margin, const AbutFilter* filter,
                                    AbutBodyPair* pair) {
  return answer(pair, [&] {
    return to_c(from_c(world).any_collision(within(world, margin, filter)).value_or(BodyPair{}));
  });
}

AbutStatus abut_world_colliding_pairs(const AbutWorld* world, double margin,
                                      const AbutFilter* filter, AbutBodyPair* pairs,
                                      size_t capacity, size_t* count) {
  return answer_list(pairs, capacity, count,
                     [&] { return from_c(world).colliding_pairs(within(world, margin, filter)); });
}

AbutStatus abut_world_closest_pair(const AbutWorld* world, double max_distance, bool depth,
                                   const AbutFilter* filter, AbutBodyPairDistance* closest) {
  return answer(closest, [&] {
    const auto found = from_c(world).closest_pair(up_to(world, max_distance, depth, filter));
    return AbutBodyPairDistance{{found.a.value, found.b.value}, to_c(found)};
  });
}

AbutStatus abut_world_overlapping(const AbutWorld* world, AbutPlaced shape, double margin,
                                  const AbutFilter* filter, AbutBodyId* ids, size_t capacity,
                                  size_t* count) {
  return answer_list(ids, capacity, count, [&] {
    return from_c(world).overlapping(from_c(shape), within(world, margin, filter));
  });
}

AbutStatus abut_world_closest_body(const AbutWorld* world, AbutPlaced shape, double max_distance,
                                   bool depth, const AbutFilter* filter,
                                   AbutBodyDistance* closest) {
  return answer(closest, [&] {
    const BodyDistance found =
        from_c(world).closest_body(from_c(shape), up_to(world, max_distance, depth, filter));
    return AbutBodyDistance{found.body.value, to_c(found)};
  });
}

AbutStatus abut_world_cast(const AbutWorld* world, AbutMoving shape, double margin,
                           bool skip_separating, const AbutFilter* filter, AbutBodyImpact* first) {
  return answer(first, [&] {
    return to_c(from_c(world).cast(from_c(shape), within(world, margin, filter, skip_separating)));
  });
}

AbutStatus abut_world_cast_all(const AbutWorld* world, AbutMoving shape, double margin,
                               bool skip_separating, const AbutFilter* filter,
                               AbutBodyImpact* impacts, size_t capacity, size_t* count) {
  return answer_list(impacts, capacity, count, [&] {
    return from_c(world).cast_all(from_c(shape), within(world, margin, filter, skip_separating));
  });
}

AbutStatus abut_world_raycast(const AbutWorld* world, AbutRay ray, double max_t,
                              const AbutFilter* filter, AbutBodyRayHit* first) {
  return answer(first, [&] {
    return to_c(
        from_c(world).raycast(from_c(ray), filtered(world, filter, WorldRayOptions{max_t})));
  });
}

AbutStatus abut_world_raycast_all(const AbutWorld* world, AbutRay ray, double max_t,
                                  const AbutFilter* filter, AbutBodyRayHit* hits, size_t capacity,
                                  size_t* count) {
  return answer_list(hits, capacity, count, [&] {
    return from_c(world).raycast_all(from_c(ray), filtered(world, filter, WorldRayOptions{max_t}));
  });
}

AbutStatus abut_world_proximities(const AbutWorld* world, double margin, double thickness,
                                  const AbutFilter* filter, AbutFeaturePair* pairs, size_t capacity,
                                  size_t* count) {
  const auto find = [&] {
    return from_c(world).proximities(margin,
                                     filtered(world, filter, WorldProximityOptions{thickness}));
  };
  return answer_rows(Room<AbutFeaturePair>{pairs, capacity, count}, find, proximity_at);
}

AbutStatus abut_world_first_impact(const AbutWorld* world, const AbutStep* step,
                                   const AbutFilter* filter, AbutFeaturePair* first) {
  return answer(first, [&] {
    const BodyFeatureImpact found = with_step(world, step, filter, [&](const auto&... arguments) {
      return from_c(world).first_impact(arguments...);
    });
    const auto& [a, b, c, d] = found.vertices;
    const auto& [wa, wb, wc, wd] = found.weights;
    return AbutFeaturePair{{found.a.value, found.b.value},
                           static_cast<int>(found.kind),
                           {a, b, c, d},
                           {wa, wb, wc, wd},
                           to_c(found.normal),
                           to_c(found.point),
                           0,
                           found.time,
                           found.converged};
  });
}

AbutStatus abut_world_impacts(const AbutWorld* world, const AbutStep* step,
                              const AbutFilter* filter, AbutFeaturePair* impacts, size_t capacity,
                              size_t* count) {
  const auto find = [&] {
    return with_step(world, step, filter,
                     [&](const auto&... arguments) { return from_c(world).impacts(arguments...); });
  };
  return answer_rows(Room<AbutFeaturePair>{impacts, capacity, count}, find, impact_at);
}
