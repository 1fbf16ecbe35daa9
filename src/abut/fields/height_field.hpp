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

/// Options for the constructors of `HeightField`.
struct HeightFieldOptions {
  /// The distance from one column to the next along x, and from one row to the next along y.
  std::array<double, 2> spacing = {1, 1};
  /// A flag for each cell, row by row, or none. A cell whose flag is not 0 is left out. There is
  /// one row and one column fewer of cells than of samples.
  std::span<const std::uint8_t> holes = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// A rectangle of samples or cells of a `HeightField`, for `with_heights` and `with_holes`.
struct GridRectangle {
  std::size_t row = 0;      ///< the first row
  std::size_t column = 0;   ///< the first column
  std::size_t rows = 0;     ///< the number of rows
  std::size_t columns = 0;  ///< the number of columns
};

/// Terrain: a grid of heights along z, which is solid all the way down. It never changes, and
/// copies share their data.
///
/// The sample in row `j` and column `i` is at `(i * dx, j * dy)`. The cell from there to the next
/// row and column is cut along that diagonal. Results name it as `child`, which is
/// `j * (columns - 1) + i`.
class HeightField {
 public:
  /// Copies `heights`, which go row by row. Throws `Error` unless there are at least 2 × 2, all
  /// finite.
  HeightField(std::span<const double> heights, std::size_t rows, std::size_t columns,
              const HeightFieldOptions& options = {});
  /// Copies `heights` in `float`, which go row by row. Queries still work in `double`.
  HeightField(std::span<const float> heights, std::size_t rows, std::size_t columns,
              const HeightFieldOptions& options = {});

  /// A copy shares the data. A move copies too, so that no field is ever left without data.
  HeightField(const HeightField&) = default;
  HeightField& operator=(const HeightField&) = default;
  ~HeightField() = default;

  /// A field with other heights, given row by row, in a rectangle of samples. It shares the rest of
  /// its memory with this one. Throws `Error` if the rectangle does not fit.
  HeightField with_heights(const GridRectangle& samples, std::span<const double> heights) const;
  /// A field with other hole flags, given row by row, in a rectangle of cells. It shares the rest
  /// of its memory with this one. Throws `Error` if the rectangle does not fit.
  HeightField with_holes(const GridRectangle& cells, std::span<const std::uint8_t> holes) const;

  /// The number of samples along y.
  std::size_t rows() const;
  /// The number of samples along x.
  std::size_t columns() const;
  /// The distance between samples along x and along y.
  std::array<double, 2> spacing() const;
  /// Whether any cell is a hole.
  bool has_holes() const;
  /// The z of a sample. Throws `Error` if it is out of range.
  double height(std::size_t row, std::size_t column) const;
  /// Whether a cell is left out. Throws `Error` if it is out of range.
  bool is_hole(std::size_t row, std::size_t column) const;

  /// The memory that the field holds or shares, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  const detail::HeightGrid& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::HeightGrid> data_;
};

}  // namespace abut
