// Coal 3 (double): convex pairs, mesh pairs, broad phase.
#include "coal.hpp"

#include <coal/broadphase/broadphase_SaP.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree.h>
#include <coal/broadphase/broadphase_dynamic_AABB_tree_array.h>

#include "fcl_family_broad.hpp"

namespace coal_driver {
namespace {

void convex(const Run& run) {
  const bench::ConvexWork work(run);
  const auto poses = bench::load_poses(run, to_pose);
  const auto a = make_shape(work.a), b = make_shape(work.b);
  a->computeLocalAABB(), b->computeLocalAABB();
  const coal::ComputeCollision collide(a.get(), b.get());
  const coal::ComputeDistance distance(a.get(), b.get());
  const coal::ComputeContactPatch patch(a.get(), b.get());
  const coal::ContactPatchRequest patch_request;
  coal::ContactPatchResult patches(patch_request);
  coal::CollisionResult result;
  coal::DistanceResult nearest;

  for (auto [name, variant] : {std::pair{"gjk", coal::GJKVariant::DefaultGJK},
                               {"nesterov", coal::GJKVariant::NesterovAcceleration}}) {
    coal::CollisionRequest request;
    coal::DistanceRequest distance_request(true, /*signed=*/false);
    request.distance_upper_bound = 0;  // stop at the first separating plane
    request.gjk_variant = distance_request.gjk_variant = variant;
    request.gjk_initial_guess = distance_request.gjk_initial_guess =
        coal::GJKInitialGuess::BoundingVolumeGuess;
    const auto hit = [&](size_t i) {
      result.clear();
      return collide(poses[i][0], poses[i][1], request, result) > 0;
    };
    const auto depth = [&] { return -result.getContact(0).penetration_depth; };

    request.enable_contact = false;
    work.time("boolean", name, [&](size_t i) { return Result{hit(i)}; });
    work.time("distance", name, [&](size_t i) {
      nearest.clear();
      const double d = distance(poses[i][0], poses[i][1], distance_request, nearest);
      return Result{d <= 1e-6, std::max(d, 0.0)};
    });
    request.enable_contact = true;
    work.time("contact", name, [&](size_t i) { return hit(i) ? Result{true, depth()} : Result{}; });
    work.time("manifold", name, [&](size_t i) {
      if (!hit(i)) return Result{};
      patches.clear();
      patch(poses[i][0], poses[i][1], result, patch_request, patches);
      return Result{true, depth(), long(patches.getContactPatch(0).size())};
    });
  }
}

void mesh(const Run& run) {
  const bench::Mesh mesh_a(run, "a_"), mesh_b(run, "b_");
  const auto poses = bench::load_poses(run, to_pose);
  run.build("obbrss", mesh_a.faces.size(), [&] { make_model(mesh_a); });
  const auto a = make_model(mesh_a), b = make_model(mesh_b);
  const coal::ComputeCollision collide(a.get(), b.get());
  coal::CollisionRequest request;
  request.enable_contact = false;
  request.distance_upper_bound = request.break_distance = 0;
  coal::CollisionResult result;
  const auto pairs = [&](size_t i) {
    result.clear();
    return long(collide(poses[i][0], poses[i][1], request, result));
  };
  bench::each(run, "boolean", "obbrss", poses.size(),
              [&](size_t i) { return Result{pairs(i) > 0}; });
  request.num_max_contacts = 1 << 30;
  run.items("pairs", "obbrss", poses.size(), [&] {
    bench::Answer answer;
    for (size_t i = 0; i < poses.size(); ++i) answer.count += pairs(i);
    return answer;
  });
  const coal::ComputeDistance distance(a.get(), b.get());
  const coal::DistanceRequest distance_request(true, /*signed=*/false);
  bench::each(run, "distance", "obbrss", poses.size(), [&](size_t i) {
    coal::DistanceResult nearest;
    const double d = distance(poses[i][0], poses[i][1], distance_request, nearest);
    return Result{d <= 0, std::max(d, 0.0)};
  });
}

struct Api {
  using Object = coal::CollisionObject;
  static Object make_object() { return Object(std::make_shared<coal::Box>(1, 1, 1)); }
  static void set_box(Object& o, const bench::Box& b) {
    o.getAABB().min_ << b.lo[0], b.lo[1], b.lo[2];
    o.getAABB().max_ << b.hi[0], b.hi[1], b.hi[2];
  }
  template <class Visit>
  struct Callback : coal::CollisionCallBackBase {
    Visit visit;
    explicit Callback(Visit v) : visit(v) {}
    bool collide(Object* a, Object* b) override { return visit(a, b), false; }
  };
  template <class Visit>
  static void collide(coal::BroadPhaseCollisionManager& m, Visit visit) {
    Callback<Visit> callback(visit);
    m.collide(&callback);
  }
  template <class Visit>
  static void collide(coal::BroadPhaseCollisionManager& m, Object* o, Visit visit) {
    Callback<Visit> callback(visit);
    m.collide(o, &callback);
  }
};

void broad(const Run& run) {
  const bench::BroadWork work(run);
  using Tree = coal::DynamicAABBTreeCollisionManager;
  bench::time_manager<Api, Tree>(run, work, "tree", false);
  if (work.all_move())
    bench::time_manager<Api, coal::DynamicAABBTreeArrayCollisionManager>(run, work, "array", false);
  else
    bench::time_manager<Api, Tree>(run, work, "tree_moved_only", true);
  if (work.n <= 10000) bench::time_manager<Api, coal::SaPCollisionManager>(run, work, "sap", false);
}

}  // namespace
}  // namespace coal_driver

int main(int argc, char** argv) {
  using namespace coal_driver;
  return bench::run_driver(
      argc, argv, "coal", {{"convex", convex}, {"mesh", mesh}, {"broad", broad}, {"scene", scene}});
}
