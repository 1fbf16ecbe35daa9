// Parts as the check sees them: each a solid or a surface, whatever state its mesh is in.
#pragma once

#include <abut/clash/check.hpp>

namespace abut::detail {

struct ClassifiedShape {
  /// The meshes in it know whether they are solids.
  Shape shape;
  Treatment treatment = Treatment::kSolid;
};

/// Calls `use` with each mesh that a shape is or holds, the boundaries of tetrahedra included.
void for_each_mesh(const Shape& shape, FunctionRef<void(const Mesh&, const Pose<double>&)> use);

/// Parts that share a mesh still share it afterwards.
std::vector<ClassifiedShape> classify(std::span<const Shape> shapes, Executor* executor);

/// The meshes in `shape` must have been classified.
bool has_volume(const ShapeRef& shape);

}  // namespace abut::detail
