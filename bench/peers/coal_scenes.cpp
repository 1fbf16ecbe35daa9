// Coal on the scenes. It has no compounds, rays or casts, and one point for each triangle of a
// mesh.
#include "coal.hpp"

namespace coal_driver {
namespace {

using bench::PairRow;
using Geometry = coal::CollisionGeometry;

void time_pair(const PairRow& row, const Geometry* a, const Geometry* b, bool convex,
               bool nesterov) {
  const char* name = a->getObjectType() == coal::OT_OCTREE ? "octree"
                     : nesterov                            ? "nesterov"
                                                           : "gjk";
  const auto poses =
      bench::converted(row.poses, [](auto& p) { return std::array{to_pose(p.a), to_pose(p.b)}; });
  const auto tune = [&](coal::QueryRequest& request) {
    if (nesterov) request.gjk_variant = coal::GJKVariant::NesterovAcceleration;
    if (convex) request.gjk_initial_guess = coal::GJKInitialGuess::BoundingVolumeGuess;
  };
  if (row.verb == PairRow::kDistance) {
    const coal::ComputeDistance distance(a, b);
    coal::DistanceRequest request(true, /*signed=*/false);
    tune(request);
    return row.time(name, [&](size_t i) {
      coal::DistanceResult nearest;
      nearest.min_distance = std::min(nearest.min_distance, row.cutoff);
      distance(poses[i][0], poses[i][1], request, nearest);
      return Result{nearest.min_distance <= 1e-6, std::max(nearest.min_distance, 0.0)};
    });
  }

  const coal::ComputeCollision collide(a, b);
  coal::CollisionRequest request;
  tune(request);
  request.distance_upper_bound = request.break_distance = 0;
  request.enable_contact = row.verb == PairRow::kContacts;
  if (request.enable_contact && !convex) request.num_max_contacts = 1 << 30;
  coal::CollisionResult found;
  const coal::ComputeContactPatch patch(a, b);
  const coal::ContactPatchRequest patch_request;
  coal::ContactPatchResult patches(patch_request);
  row.time(name, [&](size_t i) {
    found.clear();
    Result result = {collide(poses[i][0], poses[i][1], request, found) > 0};
    if (!result.hit || !request.enable_contact) return result;
    for (const coal::Contact& contact : found.getContacts())
      result.value = std::max(result.value, -contact.penetration_depth);
    if (convex) {
      patches.clear();
      patch(poses[i][0], poses[i][1], found, patch_request, patches);
    }
    return result;
  });
}

}  // namespace

void scene(const Run& run) {
  bench::run_scene(run, [](const bench::PairScene& scene) {
    const auto a = make_shape(scene.a), b = make_shape(scene.b);
    if (!a || !b) return;
    a->computeLocalAABB(), b->computeLocalAABB();
    for (const PairRow& row : scene.rows) {
      time_pair(row, a.get(), b.get(), scene.a.is_convex(), false);
      if (scene.a.is_convex()) time_pair(row, a.get(), b.get(), true, true);
    }
  });
  bench::run_scene(run, [](const bench::BuildScene& scene) {
    if (scene.shape.is_sensed()) scene.time("octree", [&] { return make_octree(scene.shape); });
  });
}

}  // namespace coal_driver
