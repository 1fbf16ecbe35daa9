#include "driver.hpp"

namespace driver {

abut::HeightField to_field(const bench::Shape& shape, abut::Executor* executor) {
  return {shape.rounded,
          shape.side,
          shape.side,
          {.spacing = {shape.size[0], shape.size[0]}, .executor = executor}};
}

abut::Shape to_shape(const bench::Shape& shape) {
  abut::ThreadPool one_thread(1);
  const auto [x, y, z] = shape.size;
  switch (shape.kind) {
    case bench::Shape::kBox: return abut::Box<double>{.half_extents = {x, y, z}};
    case bench::Shape::kSphere: return abut::Sphere<double>{.radius = x};
    case bench::Shape::kCapsule: return abut::Capsule<double>::along_z(x, y);
    case bench::Shape::kHull: return abut::ConvexHull(to_vecs(shape.mesh.vertices));
    case bench::Shape::kCylinder: return abut::Cylinder<double>{.radius = x, .half_height = y};
    case bench::Shape::kCone: return abut::Cone<double>{.radius = x, .half_height = y};
    case bench::Shape::kEllipsoid: return abut::Ellipsoid<double>{.radii = {x, y, z}};
    case bench::Shape::kMesh:
      return abut::Mesh(to_vecs(shape.mesh.vertices), shape.mesh.faces, {.solid = false});
    case bench::Shape::kField: return to_field(shape, &one_thread);
    case bench::Shape::kCloud:
      return abut::PointCloud(to_float_vecs(shape.mesh.vertices), x, {.executor = &one_thread});
    case bench::Shape::kVoxels:
      return abut::Voxels(to_float_vecs(shape.mesh.vertices), x, {.executor = &one_thread});
    case bench::Shape::kCompound: break;
  }
  std::vector<abut::Shape> children(shape.children.size());
  for (size_t i = 0; i < children.size(); ++i)
    children[i] = at(to_shape(shape.children[i]), to_pose(shape.child_poses[i]));
  return abut::Compound(children);
}

}  // namespace driver
