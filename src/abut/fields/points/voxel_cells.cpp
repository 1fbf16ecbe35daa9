#include <abut/fields/points/voxel_cells.hpp>
#include <abut/runtime/radix_sort.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace abut::detail {
namespace {

/// Each of some sorted keys once, and then `spare` that are greater than any.
Buffer<std::uint64_t> distinct(std::span<const std::uint64_t> keys, std::size_t spare,
                               Executor* executor) {
  constexpr std::size_t kPerTask = PointSurvey::kPointsPerTask;
  std::vector<std::size_t> starts(chunk_count(keys.size(), kPerTask) + 1);
  const auto is_new = [&](std::size_t k) { return k == 0 || keys[k] != keys[k - 1]; };
  parallel_chunks(executor, keys.size(), kPerTask, [&](std::size_t begin, std::size_t end) {
    std::size_t count = 0;
    for (std::size_t k = begin; k < end; ++k) count += is_new(k) ? 1 : 0;
    starts[begin / kPerTask + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<std::uint64_t> all = large_buffer<std::uint64_t>(starts.back() + spare);
  std::ranges::fill(std::span(all).last(spare), UINT64_MAX);
  parallel_chunks(executor, keys.size(), kPerTask, [&](std::size_t begin, std::size_t /*end*/) {
    std::uint64_t* out = all.data() + starts[begin / kPerTask];
    const std::uint64_t* const last = all.data() + starts[begin / kPerTask + 1];
    // A repeat is written too, and then overwritten, which needs no branch.
    for (std::size_t k = begin; out != last; ++k) {
      *out = keys[k];
      out += is_new(k) ? 1 : 0;
    }
  });
  return all;
}

}  // namespace

template <class Real>
VoxelCells::VoxelCells(std::span<const Vec3<Real>> points, double side,
                       const PointCloudOptions& options)
    : size(side) {
  require_cell_size(size, "size");
  const PointSurvey survey = survey_points(points, options);
  if (survey.count() == 0) return;
  first_ = place_of(survey.bounds.min) - uniform(1.0);
  last_ = place_of(survey.bounds.max) + uniform(1.0);
  for (const Vec3<double>& end : {first_, last_}) {
    if (max_norm(end) > limits::kVoxelIndex) {
      throw Error("a point is more than the limit of " + to_text(limits::kVoxelIndex) +
                  " cells of size " + to_text(size) + " from the origin");
    }
  }
  require_coordinates((first_ + uniform(1.0)) * size, "the corner of a cell");
  require_coordinates(last_ * size, "the corner of a cell");
  const auto spans = cast<std::uint64_t>(last_ - first_);
  require_count(max_component(spans) - 1, limits::kGridSide, "cells along one axis");
  y_shift_ = std::bit_width(spans.z);
  x_shift_ = y_shift_ + std::bit_width(spans.y);

  keys_ = survey.keys(
      points, options.executor,
      [&](const Vec3<double>& point, std::size_t /*index*/) { return key_of(place_of(point)); });
  radix_sort(keys_, 0, x_shift_ + std::bit_width(spans.x), options.executor);
  keys_ = distinct(keys_, kLookAhead, options.executor);
  neighbors_ = large_buffer<std::uint32_t>(keys_.size() - kLookAhead);
  parallel_chunks(options.executor, neighbors_.size(), PointSurvey::kPointsPerTask / 4,
                  [&](std::size_t begin, std::size_t end) { find_neighbors(begin, end); });
}

template VoxelCells::VoxelCells(std::span<const Vec3<double>>, double, const PointCloudOptions&);
template VoxelCells::VoxelCells(std::span<const Vec3<float>>, double, const PointCloudOptions&);

/// Each of the nine columns along z around a cell is a run of the keys, which moves on as the cell
/// does.
void VoxelCells::find_neighbors(std::size_t begin, std::size_t end) {
  constexpr int kColumns = 9;
  std::uint64_t to_bottom[kColumns];
  const std::uint64_t* runs[kColumns];
  for (int column = 0; column < kColumns; ++column) {
    to_bottom[column] = (std::uint64_t{1} << x_shift_) * (column / 3 - 1) +
                        (std::uint64_t{1} << y_shift_) * (column % 3 - 1) - 1;
    runs[column] = &*std::ranges::lower_bound(keys_, keys_[begin] + to_bottom[column]);
  }
  for (std::size_t cell = begin; cell < end; ++cell) {
    std::uint32_t around = 0;
    ABUT_UNROLL
    for (int column = 0; column < kColumns; ++column) {
      const std::uint64_t bottom = keys_[cell] + to_bottom[column];
      const std::uint64_t*& run = runs[column];
      // Short steps cannot be predicted, so they are counted with no branch.
      while (run[kLookAhead - 1] < bottom) run += kLookAhead;
      run += int{run[0] < bottom} + int{run[1] < bottom} + int{run[2] < bottom};
      const std::uint32_t low = run[0] == bottom ? 1 : 0;
      const std::uint32_t level = run[low] == bottom + 1 ? 1 : 0;
      const std::uint32_t high = run[low + level] == bottom + 2 ? 1 : 0;
      around |= (low | level << 1 | high << 2) << 3 * column;
    }
    neighbors_[cell] = around;
  }
}

bool VoxelCells::holds(const Vec3<double>& point) const {
  const Vec3<double> own = place_of(point);
  return boxes_meet(Aabb<double>{first_, last_}, {own, own}) &&
         std::ranges::binary_search(keys_, key_of(own));
}

}  // namespace abut::detail
