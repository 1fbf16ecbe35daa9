#include "convert.hpp"

using namespace abut;
using namespace abut::c;

AbutStatus abut_intersects(AbutPlaced a, AbutPlaced b, double margin, bool* hit) {
  return answer(hit, [&] { return intersects(from_c(a), from_c(b), {margin}); });
}

AbutStatus abut_distance(AbutPlaced a, AbutPlaced b, double max_distance, bool depth,
                         AbutDistance* gap) {
  return answer(gap, [&] {
    return to_c(distance(from_c(a), from_c(b), {.max_distance = max_distance, .depth = depth}));
  });
}

AbutStatus abut_contact(AbutPlaced a, AbutPlaced b, const AbutContactOptions* options,
                        AbutManifold* manifold) {
  return answer(manifold,
                [&] { return to_c(contact(from_c(a), from_c(b), from_c(or_defaults(options)))); });
}

AbutStatus abut_contacts(AbutPlaced a, AbutPlaced b, const AbutContactOptions* options,
                         AbutManifold* manifolds, size_t capacity, size_t* count) {
  return answer_list(manifolds, capacity, count,
                     [&] { return contacts(from_c(a), from_c(b), from_c(or_defaults(options))); });
}

AbutStatus abut_time_of_impact(AbutMoving a, AbutMoving b, double margin, bool skip_separating,
                               AbutImpact* impact) {
  return answer(impact, [&] {
    return to_c(time_of_impact(from_c(a), from_c(b),
                               {.margin = margin, .skip_separating = skip_separating}));
  });
}

AbutStatus abut_intersecting_triangles(AbutPlaced a, AbutPlaced b, AbutIndexPair* pairs,
                                       size_t capacity, size_t* count) {
  return answer_list(pairs, capacity, count,
                     [&] { return intersecting_triangles(from_c(a), from_c(b)); });
}

AbutStatus abut_self_intersections(const AbutShape* shape, bool skip_neighbors,
                                   AbutExecutor* executor, AbutIndexPair* pairs, size_t capacity,
                                   size_t* count) {
  return answer_list(pairs, capacity, count, [&] {
    const SelfIntersectionOptions options = {skip_neighbors, from_c(executor)};
    if (const Mesh* const mesh = from_c(shape).get_if<Mesh>())
      return self_intersections(*mesh, options);
    if (const Deformable* const body = from_c(shape).get_if<Deformable>())
      return self_intersections(*body, options);
    throw Error("self_intersections takes a mesh or a deformable");
  });
}

AbutStatus abut_raycast(AbutPlaced shape, AbutRay ray, double max_t, AbutRayHit* hit) {
  return answer(hit, [&] { return to_c(raycast(from_c(shape), from_c(ray), {max_t})); });
}

AbutStatus abut_raycast_all(AbutPlaced shape, AbutRay ray, double max_t, AbutRayHit* hits,
                            size_t capacity, size_t* count) {
  return answer_list(hits, capacity, count,
                     [&] { return raycast_all(from_c(shape), from_c(ray), {max_t}); });
}

AbutStatus abut_closest_point(AbutPlaced shape, AbutVec3 point, AbutSurfacePoint* closest) {
  return answer(closest, [&] { return to_c(closest_point(from_c(shape), from_c(point))); });
}

AbutStatus abut_signed_distance(AbutPlaced shape, AbutVec3 point, double* distance) {
  return answer(distance, [&] { return signed_distance(from_c(shape), from_c(point)); });
}

AbutStatus abut_contains(AbutPlaced shape, AbutVec3 point, bool* is_inside) {
  return answer(is_inside, [&] { return contains(from_c(shape), from_c(point)); });
}

AbutStatus abut_bounds(AbutPlaced shape, AbutAabb* bounds) {
  return answer(bounds, [&] {
    const Aabb<double> box = abut::bounds(from_c(shape));
    return AbutAabb{to_c(box.min), to_c(box.max)};
  });
}
