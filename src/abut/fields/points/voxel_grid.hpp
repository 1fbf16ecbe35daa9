// The boundary of some voxels: two triangles for each face that has no cell beyond it.
#pragma once

#include <abut/fields/points/point_tree.hpp>
#include <abut/fields/points/voxel_cells.hpp>

namespace abut::detail {

class VoxelGrid final : public LeafSource {
 public:
  /// Triangle `12 * cell + 2 * face + half` is on a face as `VoxelCells::open_faces` numbers them.
  static constexpr int kTrianglesPerCell = 12;

  VoxelGrid(VoxelCells occupied, Executor* executor);

  VoxelCells cells;
  /// Over the cells that have an open face.
  PointTree tree;

  /// Their corners, as steps of 0 or 1 each way, anticlockwise from outside.
  static constexpr Triangle<int> kCubeTriangles[kTrianglesPerCell] = {
      {{0, 0, 0}, {0, 0, 1}, {0, 1, 1}}, {{0, 0, 0}, {0, 1, 1}, {0, 1, 0}},
      {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}}, {{0, 0, 0}, {1, 0, 1}, {0, 0, 1}},
      {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}}, {{0, 0, 0}, {1, 1, 0}, {1, 0, 0}},
      {{1, 0, 0}, {1, 1, 0}, {1, 1, 1}}, {{1, 0, 0}, {1, 1, 1}, {1, 0, 1}},
      {{0, 1, 0}, {0, 1, 1}, {1, 1, 1}}, {{0, 1, 0}, {1, 1, 1}, {1, 1, 0}},
      {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}}, {{0, 0, 1}, {1, 1, 1}, {0, 1, 1}}};

  /// The point at some whole steps from a cell's first corner.
  Vec3<double> vertex(const Vec3<double>& place, const Vec3<int>& step) const {
    return (place + cast<double>(step)) * cells.size;
  }
  Triangle<double> triangle(std::int32_t index) const;

  bool walk(const Aabb<float>& region, LeafSearch& search) const override;
  void search_ray(const RoundedRay& region, const Collector& collector, CandidateTest test) const;

 private:
  /// The three faces towards -x, -y and -z, and the three others, around the origin.
  std::array<TriangleLeaf, 2> halves_;
};

}  // namespace abut::detail
