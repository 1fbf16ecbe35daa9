#include <abut/fields/grid/height_grid.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {
namespace {

std::string grid_size(std::size_t rows, std::size_t columns) {
  return std::to_string(rows) + " by " + std::to_string(columns);
}

/// Throws unless `count` values fill `part`, and that lies within a grid of `what`.
void require_part(const GridRectangle& part, std::size_t count, std::size_t rows,
                  std::size_t columns, const std::string& what) {
  if (part.row > rows || part.rows > rows - part.row || part.column > columns ||
      part.columns > columns - part.column) {
    throw Error(grid_size(part.rows, part.columns) + " " + what + " from row " +
                std::to_string(part.row) + " and column " + std::to_string(part.column) +
                " do not fit in the field's " + grid_size(rows, columns));
  }
  if (count != part.rows * part.columns) {
    throw Error("there are " + std::to_string(count) + " values for " +
                grid_size(part.rows, part.columns) + " " + what);
  }
}

template <class Real>
std::shared_ptr<const HeightGrid> make_grid(std::span<const Real> heights, std::size_t rows,
                                            std::size_t columns,
                                            const HeightFieldOptions& options) {
  if (rows < 2 || columns < 2)
    throw Error("a height field needs at least 2 by 2 samples, not " + grid_size(rows, columns));
  require_count(rows, limits::kGridSide, "rows");
  require_count(columns, limits::kGridSide, "columns");
  require_count(rows * columns, limits::kSamples, "samples");
  require_part({0, 0, rows, columns}, heights.size(), rows, columns, "samples");
  if (!options.holes.empty())
    require_part({0, 0, rows - 1, columns - 1}, options.holes.size(), rows, columns, "cells");
  const auto [dx, dy] = options.spacing;
  for (const double spacing : {dx, dy}) require_cell_size(spacing, "the spacing");
  require_coordinates({dx * (columns - 1), dy * (rows - 1), 0}, "the field's far corner");
  return std::make_shared<HeightGrid>(heights, rows, columns, options);
}

}  // namespace
}  // namespace detail

HeightField::HeightField(std::span<const double> heights, std::size_t rows, std::size_t columns,
                         const HeightFieldOptions& options)
    : data_(detail::make_grid(heights, rows, columns, options)) {}

HeightField::HeightField(std::span<const float> heights, std::size_t rows, std::size_t columns,
                         const HeightFieldOptions& options)
    : data_(detail::make_grid(heights, rows, columns, options)) {}

HeightField HeightField::with_heights(const GridRectangle& samples,
                                      std::span<const double> heights) const {
  detail::require_part(samples, heights.size(), rows(), columns(), "samples");
  HeightField changed = *this;
  if (!heights.empty())
    changed.data_ = std::make_shared<detail::HeightGrid>(*data_, samples, heights);
  return changed;
}

HeightField HeightField::with_holes(const GridRectangle& cells,
                                    std::span<const std::uint8_t> holes) const {
  detail::require_part(cells, holes.size(), rows() - 1, columns() - 1, "cells");
  HeightField changed = *this;
  if (!holes.empty()) changed.data_ = std::make_shared<detail::HeightGrid>(*data_, cells, holes);
  return changed;
}

std::size_t HeightField::rows() const { return data_->cells.j + 1; }
std::size_t HeightField::columns() const { return data_->cells.i + 1; }
std::array<double, 2> HeightField::spacing() const { return {data_->dx, data_->dy}; }
bool HeightField::has_holes() const { return data_->has_holes; }

double HeightField::height(std::size_t row, std::size_t column) const {
  if (row >= rows() || column >= columns())
    detail::require_part({row, column, 1, 1}, 1, rows(), columns(), "samples");
  return data_->vertex({static_cast<int>(column), static_cast<int>(row)}).z;
}

bool HeightField::is_hole(std::size_t row, std::size_t column) const {
  if (row >= rows() - 1 || column >= columns() - 1)
    detail::require_part({row, column, 1, 1}, 1, rows() - 1, columns() - 1, "cells");
  return !data_->is_solid({static_cast<int>(column), static_cast<int>(row)});
}

std::size_t HeightField::memory() const { return data_->memory(); }

}  // namespace abut
