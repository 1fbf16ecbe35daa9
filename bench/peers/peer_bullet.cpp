// Bullet 3.24 (float): convex pairs, mesh pairs (GImpact), broad phase.
#include "bullet.hpp"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btSphereBoxCollisionAlgorithm.h>
#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>
#include <BulletCollision/Gimpact/btGImpactShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPolyhedralContactClipping.h>

#include "triangles_cross.hpp"

namespace bullet {
namespace {

struct Contacts : btDiscreteCollisionDetectorInterface::Result {
  btScalar distance = BT_LARGE_FLOAT;
  btVector3 normal, point;
  long count = 0;
  void setShapeIdentifiersA(int, int) override {}
  void setShapeIdentifiersB(int, int) override {}
  void addContactPoint(const btVector3& n, const btVector3& p, btScalar d) override {
    ++count;
    if (d < distance) distance = d, normal = n, point = p;
  }
  bench::Result depth(long points = 0) const {
    return distance <= 0 ? bench::Result{true, -distance, points} : bench::Result{};
  }
};

void convex(const Run& run) {
  const bench::ConvexWork work(run);
  const auto poses = bench::load_poses(run, to_pose);
  const auto a = make_convex(work.a), b = make_convex(work.b);
  const auto detect = [&](btDiscreteCollisionDetectorInterface& detector, size_t i, float reach) {
    btDiscreteCollisionDetectorInterface::ClosestPointInput input;
    input.m_transformA = poses[i][0], input.m_transformB = poses[i][1];
    input.m_maximumDistanceSquared = reach * reach;
    Contacts contacts;
    detector.getClosestPoints(input, contacts, nullptr);
    return contacts;
  };
  const float margins = a->getMargin() + b->getMargin();
  const auto to_b = [&](size_t i) { return poses[i][0].invXform(poses[i][1].getOrigin()); };

  // btGjkEpaSolver2 is the lighter of Bullet's two GJKs. Its Distance ignores margins.
  btGjkEpaSolver2::sResults out;
  const auto distance = [&](size_t i) {
    const bool apart =
        btGjkEpaSolver2::Distance(a.get(), poses[i][0], b.get(), poses[i][1], -to_b(i), out);
    return apart && out.distance > margins ? Result{false, out.distance - margins} : Result{true};
  };
  work.time("boolean", "gjkepa2", [&](size_t i) { return Result{distance(i).hit}; });
  work.time("distance", "gjkepa2", distance);
  work.time("contact", "gjkepa2", [&](size_t i) {
    const bool hit =
        btGjkEpaSolver2::Penetration(a.get(), poses[i][0], b.get(), poses[i][1], to_b(i), out);
    return hit ? Result{true, -out.distance} : Result{};
  });

  // btGjkPairDetector is what the engine runs.
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver epa;
  btGjkPairDetector gjk(a.get(), b.get(), &simplex, &epa),
      no_epa(a.get(), b.get(), &simplex, nullptr);
  work.time("distance", "pair_detector", [&](size_t i) {
    const Contacts c = detect(no_epa, i, 1e9f);
    return c.count && c.distance > 1e-4f ? Result{false, c.distance} : Result{true};
  });
  work.time("contact", "pair_detector", [&](size_t i) { return detect(gjk, i, margins).depth(); });

  if (work.a.kind == bench::Shape::kBox && work.b.kind == bench::Shape::kBox) {
    btBoxBoxDetector boxes(static_cast<btBoxShape*>(a.get()), static_cast<btBoxShape*>(b.get()));
    work.time("manifold", "box_box", [&](size_t i) {
      const Contacts c = detect(boxes, i, 0);
      return c.depth(c.count);
    });
  } else if (work.a.kind == bench::Shape::kSphere && work.b.kind == bench::Shape::kBox) {
    btPersistentManifold manifold;
    btSphereBoxCollisionAlgorithm algorithm(&manifold, {}, nullptr, nullptr, false);
    const auto signed_distance = [&](size_t i, float reach) {
      const btCollisionObjectWrapper box(nullptr, b.get(), nullptr, poses[i][1], -1, -1);
      btVector3 point, normal;
      btScalar d;
      return algorithm.getSphereDistance(&box, point, normal, d, poses[i][0].getOrigin(), margins,
                                         reach)
                 ? d
                 : 1.0f;
    };
    work.time("boolean", "sphere_box",
              [&](size_t i) { return Result{signed_distance(i, 0) <= 0}; });
    work.time("distance", "sphere_box", [&](size_t i) {
      const float d = signed_distance(i, 1e9f);
      return Result{d <= 0, std::max(d, 0.0f)};
    });
    work.time("contact", "sphere_box", [&](size_t i) {
      const float d = signed_distance(i, 0);
      return Result{d <= 0, std::max(-d, 0.0f)};
    });
  } else if (a->isPolyhedral() && b->isPolyhedral()) {
    const auto& hull_a = *static_cast<btPolyhedralConvexShape&>(*a).getConvexPolyhedron();
    const auto& hull_b = *static_cast<btPolyhedralConvexShape&>(*b).getConvexPolyhedron();
    btVertexArray scratch1, scratch2;
    const auto clip = [&](size_t i, const btVector3& axis, Contacts& c) {
      btPolyhedralContactClipping::clipHullAgainstHull(
          axis, hull_a, hull_b, poses[i][0], poses[i][1], -1e30f, 0, scratch1, scratch2, c);
    };
    work.time("manifold", "gjk_clip", [&](size_t i) {
      Contacts deepest = detect(gjk, i, 0), clipped;
      if (deepest.distance <= 0) clip(i, deepest.normal, clipped);
      return deepest.depth(std::max(clipped.count, 1L));
    });
    if (hull_a.m_vertices.size() > 8) return;  // SAT is quadratic in the edges
    work.time("manifold", "sat_clip", [&](size_t i) {
      Contacts c;
      btVector3 axis;
      if (btPolyhedralContactClipping::findSeparatingAxis(hull_a, hull_b, poses[i][0], poses[i][1],
                                                          axis, c))
        clip(i, axis, c);
      return c.depth(c.count);
    });
  }
}

struct GImpactMesh {
  btTriangleIndexVertexArray arrays;
  btGImpactMeshShapePart shape;
  explicit GImpactMesh(bench::Mesh& m)
      : arrays(m.faces.size(), m.faces[0].data(), sizeof(bench::Face), m.vertices.size(),
               m.vertices[0].data(), sizeof(bench::Point)),
        shape(&arrays, 0) {
    shape.setMargin(0);
    shape.updateBound();
  }
};

// GImpact's tree gives candidates, with no early exit; the harness's triangle test follows.
void mesh(const Run& run) {
  bench::Mesh mesh_a(run, "a_"), mesh_b(run, "b_");
  const auto poses = bench::load_poses(run, to_pose);
  run.build("gimpact", mesh_a.faces.size(), [&] { GImpactMesh{mesh_a}; });
  GImpactMesh a(mesh_a), b(mesh_b);
  btPairSet candidates;
  run.items("pairs", "gimpact", poses.size(), [&] {
    bench::Answer answer;
    for (const auto& [pose_a, pose_b] : poses) {
      candidates.resizeNoInitialize(0);
      btGImpactBoxSet::find_collision(a.shape.getBoxSet(), pose_a, b.shape.getBoxSet(), pose_b,
                                      candidates);
      const btTransform b_to_a = pose_a.inverseTimes(pose_b);
      for (int k = 0; k < candidates.size(); ++k) {
        auto t = bench::triangle(mesh_b.vertices.data(), mesh_b.faces[candidates[k].m_index2]);
        for (auto& p : t) {
          const btVector3 q = b_to_a(vec(p));
          p = {q.x(), q.y(), q.z()};
        }
        answer.count += bench::triangles_cross(
            bench::triangle(mesh_a.vertices.data(), mesh_a.faces[candidates[k].m_index1]), t);
      }
    }
    return answer;
  });
}

// Bullet's pair cache holds fattened and stale pairs, so the timed step also filters it.
void broad(const Run& run) {
  const bench::BroadWork work(run);
  for (auto [name, deferred] : {std::pair{"dbvt", false}, {"dbvt_deferred", true}}) {
    std::unique_ptr<btDbvtBroadphase> phase;
    std::vector<btBroadphaseProxy*> proxies;
    const auto clear = [&] {
      if (!phase) return;
      auto& pairs = phase->getOverlappingPairCache()->getOverlappingPairArray();
      pairs.clear();  // otherwise each destroyProxy scans every pair
      for (auto* p : proxies) phase->destroyProxy(p, nullptr);
      proxies.clear();
    };
    run.frames(
        name, work.frames,
        [&, deferred = deferred] {
          clear();
          phase = std::make_unique<btDbvtBroadphase>();
          phase->m_deferedcollide = deferred;
          for (size_t i = 0; i < work.n; ++i)
            proxies.push_back(phase->createProxy(vec(work.boxes[i].lo), vec(work.boxes[i].hi),
                                                 BOX_SHAPE_PROXYTYPE, nullptr, 1, 1, nullptr));
          // Let the boxes settle into the resting tree, as in a running simulation.
          for (int k = 0; k < 3; ++k) phase->calculateOverlappingPairs(nullptr);
          phase->optimize();
        },
        [&](size_t f) {
          for (int i : work.moving)
            phase->setAabb(proxies[i], vec(work.frame(f)[i].lo), vec(work.frame(f)[i].hi), nullptr);
          phase->calculateOverlappingPairs(nullptr);
          const auto& pairs = phase->getOverlappingPairCache()->getOverlappingPairArray();
          long count = 0;
          for (int k = 0; k < pairs.size(); ++k) {
            const auto *p = pairs[k].m_pProxy0, *q = pairs[k].m_pProxy1;
            count += TestAabbAgainstAabb2(p->m_aabbMin, p->m_aabbMax, q->m_aabbMin, q->m_aabbMax);
          }
          return count;
        });
    clear();
  }
}
// "clipped" clips faces for a whole manifold in each frame. "incremental" adds one point a frame
// to a manifold that it keeps, which is Bullet's default.
void world(const Run& run) {
  const bench::WorldWork work(run);
  std::vector<btTransform> poses(work.poses.size());
  std::ranges::transform(work.poses, poses.begin(), to_pose);
  std::vector<std::unique_ptr<btConvexShape>> shapes;
  std::unique_ptr<World> scene;
  for (const bool clipped : {false, true}) {
    const auto reset = [&] {
      scene = std::make_unique<World>();
      shapes.clear();
      for (const auto& shape : work.shapes) shapes.push_back(make_convex(shape, clipped));
      for (size_t i = 0; i < work.n; ++i) {
        btCollisionObject& object = scene->objects.emplace_back();
        object.setCollisionShape(shapes[work.shape_of(i)].get());
        object.setCollisionFlags(0);
        object.setWorldTransform(poses[i]);
        scene->world.addCollisionObject(&object);
      }
      scene->world.performDiscreteCollisionDetection();
    };
    run.frames(clipped ? "clipped" : "incremental", work.frames, reset, [&](size_t f) {
      for (size_t i = 0; i < work.n; ++i)
        scene->objects[i].setWorldTransform(poses[f * work.n + i]);
      scene->world.performDiscreteCollisionDetection();
      long count = 0;
      for (int k = 0; k < scene->dispatcher.getNumManifolds(); ++k) {
        const btPersistentManifold& manifold = *scene->dispatcher.getManifoldByIndexInternal(k);
        bool touches = false;
        for (int c = 0; c < manifold.getNumContacts(); ++c)
          touches |= manifold.getContactPoint(c).getDistance() <= 0;
        count += touches;
      }
      return count;
    });
  }
}

}  // namespace
}  // namespace bullet

int main(int argc, char** argv) {
  using namespace bullet;
  return bench::run_driver(
      argc, argv, "bullet",
      {{"convex", convex}, {"mesh", mesh}, {"broad", broad}, {"world", world}, {"scene", scene}});
}
