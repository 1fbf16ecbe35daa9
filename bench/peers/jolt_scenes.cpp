// Jolt on the scenes. It has no distance to a mesh without a cut-off.
#include "jolt.hpp"

namespace jolt {
namespace {

using bench::converted;
using bench::PairRow;

void time_pair(const PairRow& row, const Model& a, const Model& b, bool convex) {
  const auto poses =
      converted(row.poses, [&](auto& p) { return std::array{a.at(p.a), b.at(p.b)}; });
  JPH::CollideShapeSettings settings;
  const auto collide = [&](size_t i, JPH::CollideShapeCollector& collector) {
    JPH::CollisionDispatch::sCollideShapeVsShape(b.shape, a.shape, Vec3::sOne(), Vec3::sOne(),
                                                 poses[i][1], poses[i][0], {}, {}, settings,
                                                 collector);
  };
  if (row.verb == PairRow::kContacts) {
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    return row.time("dispatch", [&](size_t i) {
      Collector collector;
      collector.manifold = true;
      collide(i, collector);
      return collector.result;
    });
  }
  if (convex) {
    const CorePair cores(*a.shape, *b.shape);
    return row.time("gjk", [&](size_t i) {
      return row.verb == PairRow::kBoolean ? cores.intersects(poses[i]) : cores.distance(poses[i]);
    });
  }
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  if (row.verb == PairRow::kBoolean) {
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    row.time("dispatch", [&](size_t i) {
      JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
      collide(i, any);
      return Result{any.HadHit()};
    });
  } else if (std::isfinite(row.cutoff)) {
    settings.mMaxSeparationDistance = row.cutoff;
    row.time("dispatch", [&](size_t i) {
      JPH::ClosestHitCollisionCollector<JPH::CollideShapeCollector> nearest;
      collide(i, nearest);
      return bench::gap_of(nearest.HadHit() ? -nearest.mHit.mPenetrationDepth : row.cutoff);
    });
  }
}

// Jolt has no cast that turns, and Bullet's is rough. This is far slower, and confirms the answers:
// it samples the motion, and bisects the first step that ends in contact.
Result stepped_cast(const bench::Cast& cast, const Model& obstacle, const Model& moved) {
  constexpr int kSteps = 100;
  const Mat44 start = to_pose(cast.start), pose = obstacle.at(cast.obstacle);
  Vec3 axis;
  float angle = 0;
  (to_pose(cast.end) * start.Transposed3x3())
      .GetQuaternion()
      .Normalized()
      .GetAxisAngle(axis, angle);
  const auto touches = [&](float time) {
    Mat44 now = Mat44::sRotation(axis, angle * time) * start;
    now.SetTranslation(start.GetTranslation() + time * vec(cast.travel()));
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
    JPH::CollideShapeSettings settings;
    settings.mCollisionTolerance = 1e-5f;
    JPH::CollisionDispatch::sCollideShapeVsShape(moved.shape, obstacle.shape, Vec3::sOne(),
                                                 Vec3::sOne(), now * moved.local, pose, {}, {},
                                                 settings, any);
    return any.HadHit();
  };
  for (int step = 1; step <= kSteps; ++step) {
    float time = float(step) / kSteps;
    if (!touches(time)) continue;
    for (float back = 0.5f / kSteps; back > 1e-4f; back /= 2)
      time -= touches(time - back) ? back : 0;
    return {true, time};
  }
  return {};
}

// Jolt's GJK takes more points than its hulls do.
void time_point_rays(const bench::RayScene& scene) {
  const auto points = converted(scene.shape.mesh.vertices, vec<float>);
  scene.row.time("gjk", [&](size_t i) {
    const auto& [origin, direction] = scene.row.rays[i];
    float share = 1;
    const bool is_hit = JPH::GJKClosestPoint().CastRay(vec(origin), vec(direction), 1e-4f,
                                                       JPH::PolygonConvexSupport(points), share);
    return bench::hit_at(is_hit, share);
  });
}

// The step is left with as little as it can do beside collision detection.
void idle_solver(Engine& engine, bool reuses) {
  JPH::PhysicsSettings settings;
  settings.mUseBodyPairContactCache = reuses;
  settings.mSpeculativeContactDistance = bench::StepScene::kMargin;
  settings.mNumVelocitySteps = 2;
  settings.mNumPositionSteps = 0;
  engine.system.SetPhysicsSettings(settings);
  engine.system.SetGravity(Vec3::sZero());
}

// Jolt tells nothing of bodies that sleep, so this takes a step with all of them awake.
auto touching_pairs(Engine& engine) {
  struct Listener : JPH::ContactListener {
    std::set<std::pair<size_t, size_t>> pairs;
    void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold&,
                        JPH::ContactSettings&) override {
      pairs.emplace(a.GetUserData(), b.GetUserData());
    }
    void OnContactPersisted(const JPH::Body& a, const JPH::Body& b,
                            const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override {
      OnContactAdded(a, b, manifold, settings);
    }
  } listener;
  engine.system.SetContactListener(&listener);
  engine.wake_all();
  engine.step();
  engine.system.SetContactListener(nullptr);
  return listener.pairs;
}

struct Scenes {
  void operator()(const bench::PairScene& scene) const {
    const Model a(scene.a), b(scene.b);
    if (!a.shape || !b.shape) return;
    for (PairRow row : scene.rows) {
      // No other peer has the balls of a cloud, so Jolt is told how near they are.
      if (scene.a.kind == bench::Shape::kCloud) row.cutoff = scene.rows.back().cutoff;
      time_pair(row, a, b, scene.a.is_convex());
    }
  }

  void operator()(const bench::CastScene& scene) const {
    const Model a(scene.a), b(scene.b);
    for (const bench::CastRow& row : scene.rows) {
      if (row.turns) {
        row.time("stepped", [&](size_t i) { return stepped_cast(row.casts[i], a, b); });
        continue;
      }
      const auto casts = converted(row.casts, [&](const bench::Cast& cast) {
        return std::tuple(b.at(cast.start), vec(cast.travel()), a.at(cast.obstacle));
      });
      row.time("dispatch", [&](size_t i) {
        const auto& [start, travel, obstacle] = casts[i];
        return cast_shape(b, start, travel, a, obstacle);
      });
    }
  }

  void operator()(const bench::BuildScene& scene) const {
    scene.time("shape", [&] { return make_shape(scene.shape); });
  }

  // The rays are in the shape's own frame before the clock starts, and no normal is asked for.
  void operator()(const bench::RayScene& scene) const {
    const Model model(scene.shape);
    if (!model.shape) return time_point_rays(scene);
    const auto rays = converted(scene.row.rays, [&](const bench::Ray& ray) {
      return JPH::RayCast(vec(ray.origin), vec(ray.direction))
          .Transformed(model.local.InversedRotationTranslation());
    });
    scene.row.time("shape", [&](size_t i) {
      JPH::RayCastResult hit;
      const bool is_hit = model.shape->CastRay(rays[i], {}, hit);
      return bench::hit_at(is_hit, hit.mFraction);
    });
  }

  void operator()(const bench::WorldScene& scene) const {
    Engine engine(scene, scene.poses.size());
    const JPH::NarrowPhaseQuery& query = engine.system.GetNarrowPhaseQueryNoLock();
    scene.rays.time("system", [&](size_t i) {
      const bench::Ray& ray = scene.rays.rays[i];
      JPH::RayCastResult hit;
      const bool is_hit = query.CastRay(JPH::RRayCast(vec(ray.origin), vec(ray.direction)), hit);
      return bench::hit_at(is_hit, hit.mFraction);
    });
    const Model model(scene.cast_shape);
    const auto casts = converted(scene.casts.casts, [&](const bench::Cast& cast) {
      return std::pair(model.at(cast.start), vec(cast.travel()));
    });
    scene.casts.time("system", [&](size_t i) {
      JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
      query.CastShape(JPH::RShapeCast(model.shape, Vec3::sOne(), casts[i].first, casts[i].second),
                      {}, Vec3::sZero(), first);
      return first.HadHit() ? Result{true, first.mHit.mFraction} : Result{};
    });
  }

  // Jolt's cache of contacts is part of its step, so the whole step is timed. The bodies that move
  // for the others are awake here, and stay where they are.
  void operator()(const bench::StepScene& scene) const {
    for (const bool reuses : scene.reuse_choices()) {
      Engine engine(scene, 1);
      idle_solver(engine, reuses);
      for (const int i : scene.moving) engine.bodies().ActivateBody(engine.ids[i]);
      scene.time(
          reuses, "whole_step", [&](size_t) { engine.step(); },
          [&] { return touching_pairs(engine); });
    }
  }
};

}  // namespace

void scene(const Run& run) { bench::run_scene(run, Scenes()); }

}  // namespace jolt
