// Jolt 5.5 (float): convex pairs, broad phase, rays. Jolt has no mesh-mesh query.
#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

#include <memory>

#include "workloads.hpp"

namespace {
using bench::Result;
using bench::Run;
using JPH::Mat44;
using JPH::Vec3;

Vec3 vec(const bench::Point& p) { return {p[0], p[1], p[2]}; }

Mat44 to_pose(const bench::Pose& p) {
  const auto column = [&](int k) { return JPH::Vec4(p.m[0][k], p.m[1][k], p.m[2][k], k == 3); };
  return {column(0), column(1), column(2), column(3)};
}

// Polyhedra get convex radius 0, so that they are the same shapes as the other peers'.
JPH::RefConst<JPH::ConvexShape> make_shape(const bench::Shape& s) {
  const auto [x, y, z] = s.size;
  switch (s.kind) {
    case bench::Shape::kBox: return new JPH::BoxShape(Vec3(x, y, z), 0);
    case bench::Shape::kSphere: return new JPH::SphereShape(x);
    case bench::Shape::kCapsule: return new JPH::CapsuleShape(y, x);
    default: {
      JPH::ConvexHullShapeSettings settings;
      for (auto& v : s.hull.vertices) settings.mPoints.push_back(vec(v));
      settings.mHullTolerance = 1e-6f;
      return static_cast<const JPH::ConvexShape*>(settings.Create().Get().GetPtr());
    }
  }
}

// Jolt poses a shape by its centre of mass, and its capsules lie along y.
Mat44 local_pose(const bench::Shape& s, const JPH::Shape& shape) {
  return s.kind == bench::Shape::kCapsule ? Mat44::sRotationX(JPH::JPH_PI / 2)
                                          : Mat44::sTranslation(shape.GetCenterOfMass());
}

// Builds the manifold, if asked to, as PhysicsSystem::ProcessBodyPair does.
struct Collector : JPH::CollideShapeCollector {
  bool manifold = false;
  Result result;
  void AddHit(const JPH::CollideShapeResult& hit) override {
    result = {true, hit.mPenetrationDepth};
    if (!manifold) return;
    JPH::ContactPoints on1, on2;
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis,
                                 1e-3f, hit.mShape1Face, hit.mShape2Face, on1, on2);
    if (on1.size() > 4) JPH::PruneContactPoints(hit.mPenetrationAxis.Normalized(), on1, on2);
    result.points = on1.size();
  }
};

void convex(const Run& run) {
  const bench::ConvexWork work(run);
  const auto a = make_shape(work.a), b = make_shape(work.b);
  auto poses = bench::load_poses(run, to_pose);
  for (auto& [p, q] : poses) p = p * local_pose(work.a, *a), q = q * local_pose(work.b, *b);
  const Vec3 one = Vec3::sOne();

  // Boolean and distance go straight to Jolt's GJK, between the cores of the shapes.
  JPH::ConvexShape::SupportBuffer buffer_a, buffer_b;
  const auto mode = JPH::ConvexShape::ESupportMode::ExcludeConvexRadius;
  const auto& core_a = *a->GetSupportFunction(mode, buffer_a, one);
  const auto& core_b = *b->GetSupportFunction(mode, buffer_b, one);
  const float radius = core_a.GetConvexRadius() + core_b.GetConvexRadius(), tolerance = 1e-4f;
  const auto distance = [&](size_t i, float reach_squared) {
    const Mat44 b_to_a = poses[i][0].InversedRotationTranslation() * poses[i][1];
    Vec3 v = b_to_a.GetTranslation(), on_a, on_b;
    const float squared = JPH::GJKClosestPoint().GetClosestPoints(
        core_a, JPH::TransformedConvexObject(b_to_a, core_b), tolerance, reach_squared, v, on_a,
        on_b);
    bench::keep(on_a), bench::keep(on_b);
    return std::sqrt(squared) - radius;
  };
  work.time("boolean", "gjk", [&](size_t i) {
    if (radius > 0) return Result{distance(i, radius * radius) <= 0};
    const Mat44 b_to_a = poses[i][0].InversedRotationTranslation() * poses[i][1];
    Vec3 v = b_to_a.GetTranslation();
    return Result{JPH::GJKClosestPoint().Intersects(
        core_a, JPH::TransformedConvexObject(b_to_a, core_b), tolerance, v)};
  });
  work.time("distance", "gjk", [&](size_t i) {
    const float d = distance(i, FLT_MAX);
    return Result{d <= 0, std::max(d, 0.0f)};
  });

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
  std::vector<JPH::RefConst<JPH::ConvexShape>> shapes(work.shapes.size());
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
  const auto make = [&] {
    JPH::MeshShapeSettings settings;
    for (auto& v : mesh.vertices) settings.mTriangleVertices.emplace_back(v[0], v[1], v[2]);
    for (auto& f : mesh.faces) settings.mIndexedTriangles.emplace_back(f[0], f[1], f[2], 0);
    settings.Sanitize();
    return JPH::RefConst<JPH::Shape>(settings.Create().Get());
  };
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

int main(int argc, char** argv) {
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();  // aborts if our defines differ from the library's
  return bench::run_driver(
      argc, argv, "jolt", {{"convex", convex}, {"broad", broad}, {"world", world}, {"rays", rays}});
}
