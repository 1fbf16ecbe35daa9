#pragma once

#include <abut/fields/points/point_survey.hpp>

namespace abut::detail {

/// The occupied cells of a grid, in order, and which of the 26 around each are occupied too.
class VoxelCells {
 public:
  /// Checks its arguments.
  template <class Real>
  VoxelCells(std::span<const Vec3<Real>> points, double side, const PointCloudOptions& options);

  double size;

  std::int32_t count() const { return static_cast<std::int32_t>(neighbors_.size()); }
  /// A cell's whole numbers.
  Vec3<double> place(std::int32_t cell) const {
    const std::uint64_t key = keys_[cell];
    const Vec3<std::uint64_t> steps = {key >> x_shift_,
                                       key % (std::uint64_t{1} << x_shift_) >> y_shift_,
                                       key % (std::uint64_t{1} << y_shift_)};
    return first_ + cast<double>(cast<std::int32_t>(steps));
  }
  Vec3<double> center(std::int32_t cell) const { return (place(cell) + uniform(0.5)) * size; }

  /// Whether the cell at a step of -1, 0 or 1 each way is occupied.
  bool has_neighbor(std::int32_t cell, const Vec3<int>& step) const {
    return (neighbors_[cell] >> (9 * step.x + 3 * step.y + step.z + 13) & 1) != 0;
  }
  /// A bit for each face that has no cell beyond it: -x, -y, -z, +x, +y, +z.
  unsigned open_faces(std::int32_t cell) const {
    unsigned faces = 0;
    ABUT_UNROLL
    for (int face = 0; face < 6; ++face)
      faces |= unsigned{!has_neighbor(cell, step_past(face))} << face;
    return faces;
  }
  static constexpr Vec3<int> step_past(int face) {
    Vec3<int> step;
    step[face % 3] = face < 3 ? -1 : 1;
    return step;
  }

  bool holds(const Vec3<double>& point) const;
  std::size_t memory() const { return bytes_of(keys_) + bytes_of(neighbors_); }

 private:
  Vec3<double> place_of(const Vec3<double>& point) const {
    return {std::floor(point.x / size), std::floor(point.y / size), std::floor(point.z / size)};
  }
  std::uint64_t key_of(const Vec3<double>& place) const {
    const auto [x, y, z] = cast<std::int64_t>(place - first_);
    return x << x_shift_ | y << y_shift_ | z;
  }
  void find_neighbors(std::size_t begin, std::size_t end);

  /// A key packs a cell's steps from `first_`. There is an empty cell before the first and after
  /// the last each way, so a neighbour's key differs by a constant.
  Vec3<double> first_;
  Vec3<double> last_;
  int x_shift_ = 0;
  int y_shift_ = 0;
  /// So many more keys than cells come last, and are beyond all others.
  static constexpr int kLookAhead = 4;
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint32_t> neighbors_;
};

}  // namespace abut::detail
