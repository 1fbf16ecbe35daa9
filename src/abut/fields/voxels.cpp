#include <abut/fields/points/voxel_grid.hpp>
#include <abut/fields/voxels.hpp>
#include <abut/runtime/error.hpp>

namespace abut {

Voxels::Voxels(std::span<const Vec3<double>> points, double size, const PointCloudOptions& options)
    : data_(std::make_shared<detail::VoxelGrid>(detail::VoxelCells(points, size, options),
                                                options.executor)) {}

Voxels::Voxels(std::span<const Vec3<float>> points, double size, const PointCloudOptions& options)
    : data_(std::make_shared<detail::VoxelGrid>(detail::VoxelCells(points, size, options),
                                                options.executor)) {}

double Voxels::size() const { return data_->cells.size; }
std::size_t Voxels::cell_count() const { return data_->cells.count(); }

std::array<std::int64_t, 3> Voxels::cell(std::size_t index) const {
  if (index >= cell_count()) {
    throw Error("there is no cell " + std::to_string(index) + " among " +
                std::to_string(cell_count()));
  }
  const auto [x, y, z] = cast<std::int64_t>(data_->cells.place(static_cast<std::int32_t>(index)));
  return {x, y, z};
}

std::size_t Voxels::memory() const {
  return sizeof(*data_) + data_->cells.memory() + data_->tree.memory();
}

}  // namespace abut
