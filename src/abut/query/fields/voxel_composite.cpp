#include <abut/fields/points/voxel_grid.hpp>
#include <abut/query/fields/views.hpp>

namespace abut::detail {
namespace {

/// What the number of a triangle stands for.
struct CellTriangle {
  std::int32_t cell;
  int triangle;
  int face = triangle / 2;

  explicit CellTriangle(std::int32_t index)
      : cell(index / VoxelGrid::kTrianglesPerCell),
        triangle(index % VoxelGrid::kTrianglesPerCell) {}

  Vec3<int> corner(int k) const { return VoxelGrid::kCubeTriangles[triangle][k]; }
};

}  // namespace

std::int32_t VoxelComposite::piece_count() const {
  return grid_.cells.count() * VoxelGrid::kTrianglesPerCell;
}

bool VoxelComposite::has_piece(std::int32_t index) const {
  const CellTriangle own(index);
  return !grid_.cells.has_neighbor(own.cell, VoxelCells::step_past(own.face));
}

Triangle<double> VoxelComposite::triangle(std::int32_t index) const {
  return grid_.triangle(index);
}

std::int32_t VoxelComposite::cell_of(std::int32_t index) const { return CellTriangle(index).cell; }

Aabb<double> VoxelComposite::local_bounds() const {
  const Aabb<double>& box = grid_.tree.bounds;
  return is_empty(box) ? box : grown(box, kDoubleSlack * (max_norm(box.min) + max_norm(box.max)));
}

void VoxelComposite::search_ray(const RoundedRay& region, const Collector& collector,
                                CandidateTest test) const {
  grid_.search_ray(region, collector, test);
}

const LeafSource* VoxelComposite::leaf_source() const { return &grid_; }

Aabb<double> VoxelComposite::bounds(const Pose<double>& pose) const {
  auto box = Aabb<double>::empty();
  for (std::int32_t cell = 0; cell < grid_.cells.count(); ++cell) {
    poll_interrupt_at(cell);
    const Vec3<double> place = grid_.cells.place(cell);
    for (int k = 0; k < 8; ++k)
      box = merge(box, pose * grid_.vertex(place, {k & 1, k >> 1 & 1, k >> 2}));
  }
  return box;
}

bool VoxelComposite::encloses(const Vec3<double>& point) const { return grid_.cells.holds(point); }

Triangle<double> VoxelComposite::far_corners(std::int32_t index) const {
  const CellTriangle own(index);
  const Vec3<int> outward = VoxelCells::step_past(own.face);
  const Vec3<double> place = grid_.cells.place(own.cell);
  const auto past = [&](int edge) {
    const Vec3<int> start = own.corner(edge);
    const Vec3<int> along = own.corner(next_corner(edge)) - start;
    // From the triangle across the edge. That is a step along one axis, except at the diagonal.
    const Vec3<int> onward = cross(along, outward);
    if (dot(along, along) == 2 || grid_.cells.has_neighbor(own.cell, onward + outward))
      return grid_.vertex(place, start + (dot(along, along) == 2 ? onward : outward));
    return grid_.vertex(place,
                        start + (grid_.cells.has_neighbor(own.cell, onward) ? onward : -outward));
  };
  return {past(0), past(1), past(2)};
}

double VoxelComposite::steepest_rise2(std::int32_t index, int corner,
                                      const Vec3<double>& up) const {
  const CellTriangle own(index);
  double rise = 0;
  // Each cell at the corner has an edge from it along each axis.
  for (int k = 0; k < 8; ++k) {
    const Vec3<int> side = {k & 1, k >> 1 & 1, k >> 2};
    if (grid_.cells.has_neighbor(own.cell, own.corner(corner) + side - uniform(1)))
      rise = max(rise, max_component(times(cast<double>(side * 2 - uniform(1)), up)));
  }
  return square(rise);
}

}  // namespace abut::detail
