// Bullet on the scenes. Its contacts have one point for each pair of pieces, as is its default.
#include "bullet.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

#include <set>

namespace bullet {
namespace {

using bench::converted;
using bench::PairRow;

// A shape, and what it borrows. The shape is null for an ellipsoid, a height field or sensor data.
struct Model {
  std::vector<Model> children;
  std::unique_ptr<btTriangleMesh> triangles;
  std::unique_ptr<btCollisionShape> shape;

  explicit Model(const bench::Shape& s) : children(s.children.begin(), s.children.end()) {
    if (s.is_convex()) {
      shape = make_convex(s, false);
    } else if (s.kind == bench::Shape::kMesh) {
      triangles = std::make_unique<btTriangleMesh>();
      const auto& v = s.mesh.vertices;
      for (auto [a, b, c] : s.mesh.faces) triangles->addTriangle(vec(v[a]), vec(v[b]), vec(v[c]));
      shape = std::make_unique<btBvhTriangleMeshShape>(triangles.get(), true);
    } else if (s.kind == bench::Shape::kCompound) {
      auto compound = std::make_unique<btCompoundShape>();
      for (size_t i = 0; i < children.size(); ++i)
        compound->addChildShape(to_pose(s.child_poses[i]), children[i].shape.get());
      shape = std::move(compound);
    }
  }

  const btConvexShape* convex() const { return static_cast<const btConvexShape*>(shape.get()); }

  btCollisionObject object() const {
    btCollisionObject made;
    made.setCollisionShape(shape.get());
    return made;
  }
};

struct Deepest : btCollisionWorld::ContactResultCallback {
  Result result;
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper*, int, int,
                           const btCollisionObjectWrapper*, int, int) override {
    if (point.getDistance() <= 0)
      result = {true, std::max<double>(result.value, -point.getDistance())};
    return 0;
  }
};

void time_pair(const PairRow& row, const Model& a, const Model& b) {
  const auto poses =
      converted(row.poses, [](auto& p) { return std::array{to_pose(p.a), to_pose(p.b)}; });
  const auto answer = [&](const Result& result) {
    return row.verb == PairRow::kBoolean ? Result{result.hit} : result;
  };
  if (a.shape->isConvex() && row.verb != PairRow::kContacts) {
    const float margins = a.shape->getMargin() + b.shape->getMargin();
    row.time("gjkepa2", [&](size_t i) {
      const auto& [pose_a, pose_b] = poses[i];
      btGjkEpaSolver2::sResults out;
      const bool apart = btGjkEpaSolver2::Distance(a.convex(), pose_a, b.convex(), pose_b,
                                                   -pose_a.invXform(pose_b.getOrigin()), out);
      return answer(bench::gap_of(apart ? out.distance - margins : 0));
    });
  } else if (row.verb != PairRow::kDistance) {
    World empty;
    btCollisionObject first = a.object(), second = b.object();
    row.time("pair_test", [&](size_t i) {
      first.setWorldTransform(poses[i][0]);
      second.setWorldTransform(poses[i][1]);
      Deepest deepest;
      empty.world.contactPairTest(&second, &first, deepest);
      return answer(deepest.result);
    });
  }
}

// `cast(start, end, first, obstacle)` adds its hits to `first`.
void time_casts(const bench::CastRow& row, const char* variant, const auto& cast) {
  const auto poses = converted(row.casts, [](const bench::Cast& one) {
    return std::array{to_pose(one.start), to_pose(one.end), to_pose(one.obstacle)};
  });
  row.time(variant, [&](size_t i) {
    const auto& [start, end, obstacle] = poses[i];
    btCollisionWorld::ClosestConvexResultCallback first(start.getOrigin(), end.getOrigin());
    cast(start, end, first, obstacle);
    return bench::hit_at(first.hasHit(), first.m_closestHitFraction);
  });
}

// `cast(from, to, first)` adds its hits to `first`.
void time_rays(const bench::RayRow& row, const char* variant, const auto& cast) {
  row.time(variant, [&](size_t i) {
    const btVector3 from = vec(row.rays[i].origin), to = from + vec(row.rays[i].direction);
    btCollisionWorld::ClosestRayResultCallback first(from, to);
    cast(from, to, first);
    return bench::hit_at(first.hasHit(), first.m_closestHitFraction);
  });
}

// A world in which body 0 is static, and the tree has settled. A body's user index is its index.
struct Crowd {
  std::vector<Model> models;
  World all;

  explicit Crowd(const bench::Bodies& scene) : models(scene.shapes.begin(), scene.shapes.end()) {
    for (size_t i = 0; i < scene.poses.size(); ++i) {
      btCollisionObject& object = all.objects.emplace_back(models[scene.shape_of[i]].object());
      object.setWorldTransform(to_pose(scene.poses[i]));
      object.setCollisionFlags(i == 0 ? btCollisionObject::CF_STATIC_OBJECT : 0);
      object.setUserIndex(i);
      all.world.addCollisionObject(&object);
    }
    all.world.performDiscreteCollisionDetection();
    all.world.setForceUpdateAllAabbs(false);
    for (btCollisionObject& object : all.objects) object.forceActivationState(ISLAND_SLEEPING);
    for (int k = 0; k < 3; ++k) all.phase.calculateOverlappingPairs(&all.dispatcher);
    all.phase.optimize();
  }

  auto touching_pairs() {
    std::set<std::pair<size_t, size_t>> pairs;
    for (int k = 0; k < all.dispatcher.getNumManifolds(); ++k) {
      const btPersistentManifold& manifold = *all.dispatcher.getManifoldByIndexInternal(k);
      const int a = manifold.getBody0()->getUserIndex(), b = manifold.getBody1()->getUserIndex();
      if (manifold.getNumContacts() > 0) pairs.emplace(std::min(a, b), std::max(a, b));
    }
    return pairs;
  }
};

struct Scenes {
  void operator()(const bench::PairScene& scene) const {
    const Model a(scene.a), b(scene.b);
    if (!a.shape || !b.shape) return;
    for (const PairRow& row : scene.rows) time_pair(row, a, b);
  }

  void operator()(const bench::CastScene& scene) const {
    const Model a(scene.a), b(scene.b);
    if (!a.shape) return;
    btCollisionObject object = a.object();
    for (const bench::CastRow& row : scene.rows) {
      time_casts(row, "single", [&](auto& start, auto& end, auto& first, auto& obstacle) {
        btCollisionWorld::objectQuerySingle(b.convex(), start, end, &object, a.shape.get(),
                                            obstacle, first, 0);
      });
    }
  }

  void operator()(const bench::RayScene& scene) const {
    const Model model(scene.shape);
    if (!model.shape) return;
    btCollisionObject object = model.object();
    const btTransform& same = btTransform::getIdentity();
    time_rays(scene.row, "single", [&](auto& from, auto& to, auto& first) {
      btCollisionWorld::rayTestSingle(btTransform(same.getBasis(), from),
                                      btTransform(same.getBasis(), to), &object, model.shape.get(),
                                      same, first);
    });
  }

  void operator()(const bench::WorldScene& scene) const {
    const Crowd crowd(scene);
    const btCollisionWorld& world = crowd.all.world;
    time_rays(scene.rays, "world",
              [&](auto& from, auto& to, auto& first) { world.rayTest(from, to, first); });
    const Model model(scene.cast_shape);
    time_casts(scene.casts, "world", [&](auto& start, auto& end, auto& first, auto& /*obstacle*/) {
      world.convexSweepTest(model.convex(), start, end, first);
    });
  }

  // Bullet tests every pair that is awake in every frame, so its two rows are the same work.
  void operator()(const bench::StepScene& scene) const {
    Crowd crowd(scene);
    for (const int i : scene.moving) crowd.all.objects[i].forceActivationState(ACTIVE_TAG);
    const auto step = [&](size_t frame) {
      for (size_t k = 0; k < scene.moving.size(); ++k) {
        const int i = scene.moving[k];
        crowd.all.objects[i].getWorldTransform().getOrigin().setX(scene.poses[i].m[0][3] +
                                                                  scene.tremor(frame, k));
      }
      crowd.all.world.performDiscreteCollisionDetection();
    };
    for (const bool reuses : scene.reuse_choices())
      scene.time(reuses, "incremental", step, [&] { return crowd.touching_pairs(); });
  }
};

}  // namespace

void scene(const Run& run) { bench::run_scene(run, Scenes()); }

}  // namespace bullet
