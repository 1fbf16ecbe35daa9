#pragma once

#include <abut/mesh/mesh.hpp>
#include <abut/shapes/results.hpp>

namespace abut {

/// A convex piece of one of a mesh's triangles, as `BspTree::front_to_back` gives it.
struct BspPolygon {
  /// The corners in order around the polygon, in the mesh's frame. The tree owns them.
  std::span<const Vec3<double>> corners;
  /// The index of the triangle that the polygon was cut from.
  std::int32_t triangle = kNoIndex;
};

/// A solid-leaf BSP tree of a closed mesh, for level geometry. Within about 1e-9 of the mesh's
/// size, a point counts as on a plane. It never changes, and copies share their data.
class BspTree {
 public:
  /// Builds the tree. Throws `Error` for a mesh with holes, or one whose tree would be beyond the
  /// limits.
  explicit BspTree(const Mesh& mesh);

  /// A copy shares the data. A move copies too, so that no tree is ever left without data.
  BspTree(const BspTree&) = default;
  BspTree& operator=(const BspTree&) = default;
  ~BspTree() = default;

  /// The mesh that the tree was built from.
  const Mesh& mesh() const;
  std::size_t node_count() const;

  /// Whether `point` is in the solid or on its surface.
  bool contains(const Vec3<double>& point) const;

  /// Where a segment first enters the solid, with `t` from 0 to 1. One that starts inside has
  /// `t` 0, and no triangle or normal.
  RayHit<double> first_hit(const Segment<double>& segment) const;

  /// All polygons, ordered so that none hides an earlier one from `viewpoint`. They are valid for
  /// as long as the tree is.
  std::vector<BspPolygon> front_to_back(const Vec3<double>& viewpoint) const;

  /// For the library's own use.
  struct Data;

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace abut
