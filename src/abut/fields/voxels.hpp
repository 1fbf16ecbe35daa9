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
  /// Fills each cube of the side `size` that holds a point. Throws `Error` for a size beyond the
  /// limits, or for a point that is not finite unless `drop_nan` is set.
  Voxels(std::span<const Vec3<double>> points, double size, const PointCloudOptions& options = {});
  /// Fills each cube of the side `size` that holds one of `points` in `float`.
  Voxels(std::span<const Vec3<float>> points, double size, const PointCloudOptions& options = {});

  /// A copy shares the data. A move copies too, so that no voxels are ever left without data.
  Voxels(const Voxels&) = default;
  Voxels& operator=(const Voxels&) = default;
  ~Voxels() = default;

  /// The side of a cell.
  double size() const;
  /// The number of filled cells.
  std::size_t cell_count() const;
  /// The grid coordinates `c` of the cell that results name as `child`. It reaches from
  /// `c * size()` to `(c + 1) * size()`. Throws `Error` if `index` is out of range.
  std::array<std::int64_t, 3> cell(std::size_t index) const;

  /// The memory that the voxels hold, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::VoxelGrid& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::VoxelGrid> data_;
};

}  // namespace abut
