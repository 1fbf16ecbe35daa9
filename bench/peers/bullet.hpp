// The workloads' shapes, poses and bodies as Bullet has them.
#pragma once

#include <btBulletCollisionCommon.h>

#include <deque>
#include <memory>

#include "scenes.hpp"

namespace bullet {

using bench::Result;
using bench::Run;

void scene(const Run& run);

inline btVector3 vec(const bench::Point& p) { return {p[0], p[1], p[2]}; }

inline btTransform to_pose(const bench::Pose& p) {
  const auto& m = p.m;
  return btTransform(
      btMatrix3x3(m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]),
      btVector3(m[0][3], m[1][3], m[2][3]));
}

// Edges get margin 0, so that the shapes are the same as the other peers'. Null for an ellipsoid.
inline std::unique_ptr<btConvexShape> make_convex(const bench::Shape& s, bool with_faces = true) {
  const auto [x, y, z] = s.size;
  std::unique_ptr<btConvexShape> shape;
  switch (s.kind) {
    case bench::Shape::kSphere: return std::make_unique<btSphereShape>(x);
    case bench::Shape::kCapsule: return std::make_unique<btCapsuleShapeZ>(x, 2 * y);
    case bench::Shape::kBox: shape = std::make_unique<btBoxShape>(btVector3(x, y, z)); break;
    case bench::Shape::kCone: shape = std::make_unique<btConeShapeZ>(x, 2 * y); break;
    case bench::Shape::kCylinder:
      shape = std::make_unique<btCylinderShapeZ>(btVector3(x, x, y));
      break;
    case bench::Shape::kHull:
      shape = std::make_unique<btConvexHullShape>(s.mesh.vertices[0].data(), s.mesh.vertices.size(),
                                                  sizeof(bench::Point));
      break;
    default: return nullptr;
  }
  shape->setMargin(0);
  if (s.kind == bench::Shape::kHull) static_cast<btConvexHullShape&>(*shape).recalcLocalAabb();
  if (with_faces && shape->isPolyhedral())
    static_cast<btPolyhedralConvexShape&>(*shape).initializePolyhedralFeatures();
  return shape;
}

struct World {
  std::deque<btCollisionObject> objects;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase phase;
  btCollisionWorld world{&dispatcher, &phase, &configuration};

  // Otherwise the removal of each object scans every pair.
  ~World() {
    auto& pairs = phase.getOverlappingPairCache()->getOverlappingPairArray();
    for (int k = 0; k < pairs.size(); ++k)
      phase.getOverlappingPairCache()->cleanOverlappingPair(pairs[k], &dispatcher);
    pairs.clear();
  }
};

}  // namespace bullet
