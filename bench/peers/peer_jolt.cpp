// Jolt 5.5 (float): convex pairs, broad phase, rays. Jolt has no mesh-mesh query.
#include "jolt.hpp"

#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>

#include <memory>

namespace jolt {
namespace {

void convex(const Run& run) {
  const bench::ConvexWork work(run);
  const auto a = make_shape(work.a), b = make_shape(work.b);
  auto poses = bench::load_poses(run, to_pose);
  for (auto& [p, q] : poses) p = p * local_pose(work.a, *a), q = q * local_pose(work.b, *b);
  const Vec3 one = Vec3::sOne();

  const CorePair cores(*a, *b);
  work.time("boolean", "gjk", [&](size_t i) { return cores.intersects(poses[i]); });
  work.time("distance", "gjk", [&](size_t i) { return cores.distance(poses[i]); });

  for (const bool manifold : {false, true}) {
    JPH::CollideShapeSettings settings;
    if (manifold) settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    work.time(manifold ? "manifold" : "contact", "dispatch", [&](size_t i) {
      Collector collector;
      collector.manifold = manifold;
      JPH::CollisionDispatch::sCollideShapeVsShape(a, b, one, one, poses[i][0], poses[i][1], {}, {},
                                                   settings, collector);
      return collector.result;
    });
  }
}

// The broad phase with only what it needs of PhysicsSystem. Layer 0 rests and layer 1 moves.
struct World {
  JPH::BroadPhaseLayerInterfaceTable layers{2, 2};
  JPH::BodyManager manager;
  JPH::BroadPhaseQuadTree tree;
  std::vector<JPH::Body*> bodies;
  std::vector<JPH::BodyID> moving;

  template <class SettingsOf>
  World(size_t n, const SettingsOf& settings_of) {
    for (int k : {0, 1}) layers.MapObjectToBroadPhaseLayer(k, JPH::BroadPhaseLayer(k));
    manager.Init(n, 1, layers);
    tree.Init(&manager, layers);
    std::vector<JPH::BodyID> ids;
    for (size_t i = 0; i < n; ++i) {
      bodies.push_back(manager.AllocateBody(settings_of(i)));
      manager.AddBody(bodies[i]);
      ids.push_back(bodies[i]->GetID());
      if (bodies[i]->IsDynamic()) moving.push_back(ids[i]);
    }
    tree.AddBodiesFinalize(ids.data(), ids.size(), tree.AddBodiesPrepare(ids.data(), ids.size()));
    manager.ActivateBodies(moving.data(), moving.size());
    tree.Optimize();
  }

  void find_pairs(bool rebuild, JPH::BodyPairCollector& pairs) {
    std::vector<JPH::BodyID> ids = moving;  // Jolt reorders the arrays it is given
    tree.NotifyBodiesAABBChanged(ids.data(), ids.size(), false);
    if (rebuild) {
      tree.FrameSync();
      tree.LockModifications();
      tree.UpdateFinalize(tree.UpdatePrepare());
      tree.UnlockModifications();
    }
    tree.FindCollidingPairs(ids.data(), ids.size(), 0, {}, {}, pairs);
  }
};

struct NarrowPhase : JPH::BodyPairCollector {
  const JPH::BodyManager& manager;
  JPH::CollideShapeSettings settings;
  long count = 0;

  explicit NarrowPhase(const JPH::BodyManager& bodies) : manager(bodies) {
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
  }

  void AddHit(const JPH::BodyPair& pair) override {
    const JPH::Body& a = manager.GetBody(pair.mBodyA);
    const JPH::Body& b = manager.GetBody(pair.mBodyB);
    Collector collector;
    collector.manifold = true;
    JPH::CollisionDispatch::sCollideShapeVsShape(
        a.GetShape(), b.GetShape(), Vec3::sOne(), Vec3::sOne(), a.GetCenterOfMassTransform(),
        b.GetCenterOfMassTransform(), {}, {}, settings, collector);
    count += collector.result.hit;
  }
};

struct PairCounter : JPH::BodyPairCollector {
  long count = 0;
  void AddHit(const JPH::BodyPair&) override { ++count; }
};

// The engine rebuilds the changed part of the tree on every step; "rebuild8" does so on every
// eighth and lets the nodes widen in between.
void broad(const Run& run) {
  const bench::BroadWork work(run);
  const long resting = work.resting_pairs();
  std::unique_ptr<World> world;
  const auto settings_of = [&](size_t i) {
    const Vec3 lo = vec(work.boxes[i].lo), hi = vec(work.boxes[i].hi);
    const auto type = work.moves[i] ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static;
    return JPH::BodyCreationSettings(new JPH::BoxShape((hi - lo) / 2, 0), (lo + hi) / 2,
                                     JPH::Quat::sIdentity(), type, work.moves[i]);
  };
  for (const size_t period : {1, 8})
    run.frames(
        "quadtree_rebuild" + std::to_string(period), work.frames,
        [&] { world = std::make_unique<World>(work.n, settings_of); },
        [&](size_t f) {
          for (int i : work.moving) {
            // Writes the bounds directly, so that Jolt, like the others, does no shape work.
            auto& bounds = const_cast<JPH::AABox&>(world->bodies[i]->GetWorldSpaceBounds());
            bounds = JPH::AABox(vec(work.frame(f)[i].lo), vec(work.frame(f)[i].hi));
          }
          PairCounter pairs;
          world->find_pairs(f % period == 0, pairs);
          return resting + pairs.count;
        });
}

// The steps of PhysicsSystem from bodies to manifolds, without its jobs, islands and solver.
void world(const Run& run) {
  const bench::WorldWork work(run);
  std::vector<JPH::RefConst<JPH::Shape>> shapes(work.shapes.size());
  std::ranges::transform(work.shapes, shapes.begin(), make_shape);
  std::vector<std::pair<Vec3, JPH::Quat>> poses;
  for (size_t k = 0; k < work.poses.size(); ++k) {
    const bool along_y = work.shapes[work.shape_of(k % work.n)].kind == bench::Shape::kCapsule;
    const Mat44 pose = to_pose(work.poses[k]) * Mat44::sRotationX(along_y ? JPH::JPH_PI / 2 : 0);
    poses.emplace_back(pose.GetTranslation(), pose.GetQuaternion().Normalized());
  }
  const auto settings_of = [&](size_t i) {
    return JPH::BodyCreationSettings(shapes[work.shape_of(i)], poses[i].first, poses[i].second,
                                     JPH::EMotionType::Dynamic, 1);
  };

  std::unique_ptr<World> world;
  for (const size_t period : {1, 8})
    run.frames(
        "quadtree_rebuild" + std::to_string(period), work.frames,
        [&] { world = std::make_unique<World>(work.n, settings_of); },
        [&](size_t f) {
          for (size_t i = 0; i < work.n; ++i) {
            const auto& [position, rotation] = poses[f * work.n + i];
            world->bodies[i]->SetPositionAndRotationInternal(position, rotation, false);
          }
          NarrowPhase narrow(world->manager);
          world->find_pairs(f % period == 0, narrow);
          return narrow.count;
        });
}

void rays(const Run& run) {
  const bench::Mesh mesh(run);
  const auto rays = run.load<bench::Ray>("rays", "<f4");
  const auto make = [&] { return make_mesh(mesh); };
  run.build("mesh_shape", mesh.faces.size(), make);
  const auto shape = make();
  constexpr float kLength = 4;
  bench::each(run, "first_hit", "mesh_shape", rays.size(), [&](size_t i) {
    JPH::RayCastResult hit;
    const JPH::RayCast ray(vec(rays[i].origin), kLength * vec(rays[i].direction));
    return shape->CastRay(ray, {}, hit) ? Result{true, kLength * hit.mFraction} : Result{};
  });
}

}  // namespace
}  // namespace jolt

int main(int argc, char** argv) {
  using namespace jolt;
  start();
  return bench::run_driver(
      argc, argv, "jolt",
      {{"convex", convex}, {"broad", broad}, {"world", world}, {"rays", rays}, {"scene", scene}});
}
