// The workloads' shapes, poses and bodies as Jolt has them.
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "scenes.hpp"

#include <set>

namespace jolt {

using bench::Result;
using bench::Run;
using JPH::Mat44;
using JPH::Vec3;
using ShapeRef = JPH::RefConst<JPH::Shape>;

void scene(const Run& run);

inline void start() {
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();  // aborts if our defines differ from the library's
}

template <class Real>
Vec3 vec(const std::array<Real, 3>& p) {
  return Vec3(p[0], p[1], p[2]);
}

inline Mat44 to_pose(const bench::Pose& p) {
  const auto column = [&](int k) { return JPH::Vec4(p.m[0][k], p.m[1][k], p.m[2][k], k == 3); };
  return {column(0), column(1), column(2), column(3)};
}

// Jolt's capsules, cylinders and cones lie along y, and so do its heights.
inline Mat44 upright(const bench::Shape& s) {
  if (s.kind == s.kField) return {{0, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 0}, JPH::Vec4(0, 0, 0, 1)};
  const bool along_y = s.kind == s.kCapsule || s.kind == s.kCylinder || s.kind == s.kCone;
  return along_y ? Mat44::sRotationX(JPH::JPH_PI / 2) : Mat44::sIdentity();
}

// Jolt poses a shape by its centre of mass.
inline Mat44 local_pose(const bench::Shape& s, const JPH::Shape& shape) {
  return upright(s) * Mat44::sTranslation(shape.GetCenterOfMass());
}

inline ShapeRef make_mesh(const bench::Mesh& mesh) {
  JPH::MeshShapeSettings settings;
  for (auto& v : mesh.vertices) settings.mTriangleVertices.emplace_back(v[0], v[1], v[2]);
  for (auto& f : mesh.faces) settings.mIndexedTriangles.emplace_back(f[0], f[1], f[2], 0);
  settings.Sanitize();
  return settings.Create().Get();
}

// Its rows are the workload's columns, which `upright` turns back with the same diagonals.
inline ShapeRef make_field(const bench::Shape& s) {
  std::vector<float> samples(s.heights.size());
  for (size_t i = 0; i < samples.size(); ++i)
    samples[i] = s.heights[i % s.side * s.side + i / s.side];
  const Vec3 scale(s.size[0], 1, s.size[0]);
  return JPH::HeightFieldShapeSettings(samples.data(), Vec3::sZero(), scale, s.side).Create().Get();
}

// Jolt has no clouds or voxels. A compound of balls or cubes is the same solid.
inline ShapeRef make_sensed(const bench::Shape& s) {
  JPH::StaticCompoundShapeSettings settings;
  const float size = s.size[0];
  if (s.kind == s.kCloud) {
    const ShapeRef ball = new JPH::SphereShape(size);
    for (auto& p : s.mesh.vertices) settings.AddShape(vec(p), JPH::Quat::sIdentity(), ball);
    return settings.Create().Get();
  }
  std::set<bench::Point> cells;
  for (auto [x, y, z] : s.mesh.vertices)
    cells.insert({std::floor(x / size), std::floor(y / size), std::floor(z / size)});
  const ShapeRef cube = new JPH::BoxShape(Vec3::sReplicate(size / 2), 0);
  for (auto& cell : cells)
    settings.AddShape((vec(cell) + Vec3::sReplicate(0.5f)) * size, JPH::Quat::sIdentity(), cube);
  return settings.Create().Get();
}

// Edges get convex radius 0, so that the shapes are the same as the other peers'. Null for an
// ellipsoid, and for a hull of more vertices than Jolt keeps.
inline ShapeRef make_shape(const bench::Shape& s) {
  const auto [x, y, z] = s.size;
  switch (s.kind) {
    case bench::Shape::kBox: return new JPH::BoxShape(Vec3(x, y, z), 0);
    case bench::Shape::kSphere: return new JPH::SphereShape(x);
    case bench::Shape::kCapsule: return new JPH::CapsuleShape(y, x);
    case bench::Shape::kCylinder: return new JPH::CylinderShape(y, x, 0);
    case bench::Shape::kCone: return JPH::TaperedCylinderShapeSettings(y, 0, x, 0).Create().Get();
    case bench::Shape::kMesh: return make_mesh(s.mesh);
    case bench::Shape::kField: return make_field(s);
    case bench::Shape::kCloud:
    case bench::Shape::kVoxels: return make_sensed(s);
    case bench::Shape::kHull: {
      if (s.mesh.vertices.size() > JPH::ConvexHullShape::cMaxPointsInHull) break;
      JPH::ConvexHullShapeSettings settings;
      for (auto& v : s.mesh.vertices) settings.mPoints.push_back(vec(v));
      settings.mHullTolerance = 1e-6f;
      return settings.Create().Get();
    }
    case bench::Shape::kCompound: {
      JPH::StaticCompoundShapeSettings settings;
      for (size_t i = 0; i < s.children.size(); ++i) {
        const Mat44 pose = to_pose(s.child_poses[i]) * upright(s.children[i]);
        settings.AddShape(pose.GetTranslation(), pose.GetQuaternion().Normalized(),
                          make_shape(s.children[i]));
      }
      return settings.Create().Get();
    }
    case bench::Shape::kEllipsoid: break;
  }
  return nullptr;
}

// A shape, and how to pose it.
struct Model {
  ShapeRef shape;
  Mat44 local;

  explicit Model(const bench::Shape& s)
      : shape(make_shape(s)), local(shape ? local_pose(s, *shape) : Mat44::sIdentity()) {}

  Mat44 at(const bench::Pose& pose) const { return to_pose(pose) * local; }
};

// Builds the manifold, if asked to, as PhysicsSystem::ProcessBodyPair does.
struct Collector : JPH::CollideShapeCollector {
  bool manifold = false;
  Result result;
  void AddHit(const JPH::CollideShapeResult& hit) override {
    result = {true, std::max<double>(result.value, hit.mPenetrationDepth), result.points};
    if (!manifold) return;
    JPH::ContactPoints on1, on2;
    JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, hit.mPenetrationAxis,
                                 1e-3f, hit.mShape1Face, hit.mShape2Face, on1, on2);
    if (on1.size() > 4) JPH::PruneContactPoints(hit.mPenetrationAxis.Normalized(), on1, on2);
    result.points += on1.size();
  }
};

// Goes straight to Jolt's GJK, between the cores of two convex shapes.
class CorePair {
 public:
  using Poses = std::array<Mat44, 2>;

  CorePair(const JPH::Shape& a, const JPH::Shape& b)
      : a_(core(a, buffer_a_)),
        b_(core(b, buffer_b_)),
        radius_(a_.GetConvexRadius() + b_.GetConvexRadius()) {}

  Result intersects(const Poses& poses) const {
    if (radius_ > 0) return {gap(poses, radius_ * radius_) <= 0};
    const Mat44 b_to_a = poses[0].InversedRotationTranslation() * poses[1];
    Vec3 v = b_to_a.GetTranslation();
    return {JPH::GJKClosestPoint().Intersects(a_, JPH::TransformedConvexObject(b_to_a, b_),
                                              kTolerance, v)};
  }

  Result distance(const Poses& poses) const { return bench::gap_of(gap(poses, FLT_MAX)); }

 private:
  using Convex = JPH::ConvexShape;
  static constexpr float kTolerance = 1e-4f;

  static const Convex::Support& core(const JPH::Shape& shape, Convex::SupportBuffer& buffer) {
    return *static_cast<const Convex&>(shape).GetSupportFunction(
        Convex::ESupportMode::ExcludeConvexRadius, buffer, Vec3::sOne());
  }

  float gap(const Poses& poses, float reach_squared) const {
    const Mat44 b_to_a = poses[0].InversedRotationTranslation() * poses[1];
    Vec3 v = b_to_a.GetTranslation(), on_a, on_b;
    const float squared = JPH::GJKClosestPoint().GetClosestPoints(
        a_, JPH::TransformedConvexObject(b_to_a, b_), kTolerance, reach_squared, v, on_a, on_b);
    bench::keep(on_a), bench::keep(on_b);
    return std::sqrt(squared) - radius_;
  }

  Convex::SupportBuffer buffer_a_, buffer_b_;
  const Convex::Support &a_, &b_;
  float radius_;
};

// The first hit of `moved` on `obstacle`, as a share of `travel`.
inline Result cast_shape(const Model& moved, const Mat44& start, Vec3 travel, const Model& obstacle,
                         const Mat44& pose, const JPH::ShapeCastSettings& settings = {}) {
  JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
  JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(
      JPH::ShapeCast(moved.shape, Vec3::sOne(), start, travel), settings, obstacle.shape,
      Vec3::sOne(), {}, pose, {}, {}, first);
  return first.HadHit() ? Result{true, first.mHit.mFraction} : Result{};
}

// The whole engine, on one thread. The first `static_count` bodies are static, and the others start
// asleep, but never fall asleep. A body's user data is its index.
struct Engine {
  JPH::BroadPhaseLayerInterfaceTable layers{2, 2};
  JPH::ObjectVsBroadPhaseLayerFilter broad_filter;
  JPH::ObjectLayerPairFilter pair_filter;
  JPH::PhysicsSystem system;
  JPH::TempAllocatorImpl memory{256 << 20};
  JPH::JobSystemSingleThreaded jobs{4096};
  std::vector<JPH::BodyID> ids;

  Engine(const bench::Bodies& scene, size_t static_count) {
    for (int k : {0, 1}) layers.MapObjectToBroadPhaseLayer(k, JPH::BroadPhaseLayer(k));
    system.Init(20'000, 1, 100'000, 60'000, layers, broad_filter, pair_filter);
    const std::vector<ShapeRef> shapes = bench::converted(scene.shapes, make_shape);
    for (size_t i = 0; i < scene.poses.size(); ++i) {
      const bool moves = i >= static_count;
      const Mat44 pose = to_pose(scene.poses[i]) * upright(scene.shapes[scene.shape_of[i]]);
      JPH::BodyCreationSettings body(
          shapes[scene.shape_of[i]], pose.GetTranslation(), pose.GetQuaternion().Normalized(),
          moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, moves);
      body.mAllowSleeping = false;
      body.mUserData = i;
      body.mFriction = 0.6f;
      body.mAngularDamping = 1;
      ids.push_back(bodies().CreateAndAddBody(body, JPH::EActivation::DontActivate));
    }
    system.OptimizeBroadPhase();
  }

  JPH::BodyInterface& bodies() { return system.GetBodyInterfaceNoLock(); }
  void wake_all() { bodies().ActivateBodies(ids.data(), ids.size()); }
  void step() { system.Update(1.0f / 60, 1, &memory, &jobs); }
};

}  // namespace jolt
