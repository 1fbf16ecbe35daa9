// The workloads' shapes and poses as Coal has them.
#pragma once

#include <coal/BVH/BVH_model.h>
#include <coal/collision.h>
#include <coal/contact_patch.h>
#include <coal/distance.h>
#include <coal/octree.h>
#include <coal/shape/convex.h>

#include "scenes.hpp"

namespace coal_driver {

using bench::Result;
using bench::Run;

void scene(const Run& run);

inline coal::Transform3s to_pose(const bench::Pose& p) {
  const Eigen::Map<const Eigen::Matrix<double, 3, 4, Eigen::RowMajor>> m(&p.m[0][0]);
  return {coal::Matrix3s(m.leftCols<3>()), coal::Vec3s(m.col(3))};
}

inline std::vector<coal::Vec3s> points(const bench::Mesh& mesh) {
  std::vector<coal::Vec3s> out;
  out.reserve(mesh.vertices.size());
  for (auto& v : mesh.vertices) out.emplace_back(v[0], v[1], v[2]);
  return out;
}

inline std::vector<coal::Triangle> triangles(const bench::Mesh& mesh) {
  std::vector<coal::Triangle> out;
  out.reserve(mesh.faces.size());
  for (auto& f : mesh.faces) out.emplace_back(f[0], f[1], f[2]);
  return out;
}

inline auto make_model(const bench::Mesh& mesh) {
  auto model = std::make_unique<coal::BVHModel<coal::OBBRSS>>();
  model->beginModel(mesh.faces.size(), mesh.vertices.size());
  model->addSubModel(points(mesh), triangles(mesh));
  model->endModel();
  return model;
}

// Its cells are of the shape's second size.
inline auto make_octree(const bench::Shape& s) {
  using Points = Eigen::Matrix<float, Eigen::Dynamic, 3, Eigen::RowMajor>;
  const Eigen::Map<const Points> points(s.mesh.vertices[0].data(), s.mesh.vertices.size(), 3);
  return coal::makeOctree(points.cast<double>(), s.size[1]);
}

// Null for a compound or a height field.
inline std::shared_ptr<coal::CollisionGeometry> make_shape(const bench::Shape& s) {
  const auto [x, y, z] = s.size;
  switch (s.kind) {
    case bench::Shape::kBox: return std::make_shared<coal::Box>(2 * x, 2 * y, 2 * z);
    case bench::Shape::kSphere: return std::make_shared<coal::Sphere>(x);
    case bench::Shape::kCapsule: return std::make_shared<coal::Capsule>(x, 2 * y);
    case bench::Shape::kCylinder: return std::make_shared<coal::Cylinder>(x, 2 * y);
    case bench::Shape::kCone: return std::make_shared<coal::Cone>(x, 2 * y);
    case bench::Shape::kEllipsoid: return std::make_shared<coal::Ellipsoid>(x, y, z);
    case bench::Shape::kMesh: return make_model(s.mesh);
    case bench::Shape::kHull: {
      // Qhull's route also builds the neighbours and the warm starts for hill climbing.
      auto p = std::make_shared<std::vector<coal::Vec3s>>(points(s.mesh));
      return std::shared_ptr<coal::ConvexBase>(
          coal::ConvexBase::convexHull(p, unsigned(p->size()), true, "Qt"));
    }
    case bench::Shape::kCloud:
    case bench::Shape::kVoxels: return make_octree(s);
    case bench::Shape::kField:
    case bench::Shape::kCompound: break;
  }
  return nullptr;
}

}  // namespace coal_driver
