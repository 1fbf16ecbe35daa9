#pragma once

#include <abut/runtime/executor.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>

namespace abut {

namespace detail {
class HeightGrid;
}

struct HeightFieldOptions {
  /// From one column to the next along x, and from one row to the next along y.
  std::array<double, 2> spacing = {1, 1};
  /// Empty, or one for each cell, row by row. A cell whose entry is not 0 is left out.
  std::span<const std::uint8_t> holes = {};
  Executor* executor = nullptr;
};

/// Some samples or cells of a `HeightField`: the first, and how many there are each way.
struct GridRectangle {
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// Terrain: a grid of heights along z, which is solid all the way down. It never changes, and
/// copies share their data.
///
/// The sample in row `j` and column `i` is at `(i * dx, j * dy)`. The cell from there to the next
/// row and column is cut along that diagonal. Results name it as `child`, which is
/// `j * (columns - 1) + i`.
class HeightField {
 public:
  /// `heights` go row by row. Throws `Error` unless there are at least 2 × 2, all finite.
  HeightField(std::span<const double> heights, std::size_t rows, std::size_t columns,
              const HeightFieldOptions& options = {});
  HeightField(std::span<const float> heights, std::size_t rows, std::size_t columns,
              const HeightFieldOptions& options = {});

  // Moving copies, so that no field is ever left without data.
  HeightField(const HeightField&) = default;
  HeightField& operator=(const HeightField&) = default;
  ~HeightField() = default;

  /// A field with other heights in some samples, or other holes in some cells. It shares the rest
  /// of its memory with this one.
  HeightField with_heights(const GridRectangle& samples, std::span<const double> heights) const;
  HeightField with_holes(const GridRectangle& cells, std::span<const std::uint8_t> holes) const;

  std::size_t rows() const;
  std::size_t columns() const;
  std::array<double, 2> spacing() const;
  bool has_holes() const;
  /// Of a sample, and of a cell. They throw `Error` if there is none there.
  double height(std::size_t row, std::size_t column) const;
  bool is_hole(std::size_t row, std::size_t column) const;

  /// The memory that the field holds or shares, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::HeightGrid& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::HeightGrid> data_;
};

}  // namespace abut
