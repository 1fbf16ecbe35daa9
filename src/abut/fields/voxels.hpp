#pragma once

#include <abut/fields/point_cloud.hpp>

#include <array>
#include <cstdint>

namespace abut {

namespace detail {
class VoxelGrid;
}

/// The cubes of a grid that hold some of many points, as one solid: the faces between them count
/// for nothing. It never changes, and copies share their data.
///
/// A point is in the cell `floor(point / size)`. The cells are sorted by x, then y, then z, and
/// results name one as `child`, by its place in that order.
class Voxels {
 public:
  Voxels(std::span<const Vec3<double>> points, double size, const PointsOptions& options = {});
  Voxels(std::span<const Vec3<float>> points, double size, const PointsOptions& options = {});

  // Moving copies, so that no voxels are ever left without data.
  Voxels(const Voxels&) = default;
  Voxels& operator=(const Voxels&) = default;
  ~Voxels() = default;

  /// The side of a cell.
  double size() const;
  std::size_t cell_count() const;
  /// It reaches from this times `size` to one more each way. Throws `Error` if there is none.
  std::array<std::int64_t, 3> cell(std::size_t index) const;

  /// The memory that the voxels hold, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::VoxelGrid& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::VoxelGrid> data_;
};

}  // namespace abut
