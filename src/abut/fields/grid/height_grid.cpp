#include <abut/fields/grid/height_grid.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

GridRange range_of(const GridRectangle& part) {
  const GridPlace first = {static_cast<int>(part.column), static_cast<int>(part.row)};
  return {first,
          first + GridPlace{static_cast<int>(part.columns) - 1, static_cast<int>(part.rows) - 1}};
}

/// The place of a value among those that fill `part`, row by row.
std::size_t offset_in(const GridRange& part, GridPlace place) {
  return std::size_t{1} * (place.j - part.first.j) * (part.last.i - part.first.i + 1) + place.i -
         part.first.i;
}

[[noreturn]] void refuse_height(double height, GridPlace place) {
  throw Error("the height in row " + std::to_string(place.j) + " and column " +
              std::to_string(place.i) + " is " + to_text(height) +
              (is_finite(height) ? ", beyond the limit of " + to_text(limits::kCoordinate)
                                 : ": give it any finite value, and mark its cells as holes"));
}

}  // namespace

template <class Real>
HeightGrid::HeightGrid(std::span<const Real> heights, std::size_t rows, std::size_t columns,
                       const HeightFieldOptions& options)
    : cells{static_cast<int>(columns) - 1, static_cast<int>(rows) - 1},
      dx(options.spacing[0]),
      dy(options.spacing[1]),
      per_dx(1 / dx),
      per_dy(1 / dy),
      tiles_in_a_row_(squares(kTileLevel).i),
      tiles_(tile_index({0, squares(kTileLevel).j})) {
  const GridRange samples = {{}, cells};
  // Holes often have heights that mean nothing.
  const auto first_solid = std::ranges::find(options.holes, 0) - options.holes.begin();
  datum_ = heights[offset_in(samples, cell_at(first_solid % (top_count() / 2)))];

  for_tiles(all_cells(), options.executor,
            [&](GridPlace place) { set_holes(place, all_cells(), options.holes); });
  for_tiles(all_cells(), options.executor, [&](GridPlace place) {
    set_heights(place, samples, heights);
    summarize_tile(place);
  });
  summarize_all();
}

template HeightGrid::HeightGrid(std::span<const double>, std::size_t, std::size_t,
                                const HeightFieldOptions&);
template HeightGrid::HeightGrid(std::span<const float>, std::size_t, std::size_t,
                                const HeightFieldOptions&);

HeightGrid::HeightGrid(HeightGrid old, const GridRectangle& part, std::span<const double> heights)
    : HeightGrid(std::move(old)) {
  ThreadPool this_thread(1);
  const GridRange samples = range_of(part);
  for_tiles({samples.first - GridPlace{1, 1}, samples.last}, &this_thread, [&](GridPlace place) {
    set_heights(place, samples, heights);
    summarize_tile(place);
  });
  summarize_all();
}

HeightGrid::HeightGrid(HeightGrid old, const GridRectangle& part,
                       std::span<const std::uint8_t> holes)
    : HeightGrid(std::move(old)) {
  ThreadPool this_thread(1);
  const GridRange changed = range_of(part);
  for_tiles(changed, &this_thread, [&](GridPlace place) { set_holes(place, changed, holes); });
  // The cells beside a hole have its walls.
  for_tiles({changed.first - GridPlace{1, 1}, changed.last + GridPlace{1, 1}}, &this_thread,
            [&](GridPlace place) { summarize_tile(place); });
  summarize_all();
}

void HeightGrid::for_tiles(const GridRange& range, Executor* executor,
                           FunctionRef<void(GridPlace)> visit) {
  constexpr std::size_t kTilesPerTask = 16;
  std::vector<GridPlace> places;
  ((range & all_cells()) >> kTileShift).for_each([&](GridPlace place) { places.push_back(place); });
  parallel_each(executor, places.size(), kTilesPerTask, [&](std::size_t k) { visit(places[k]); });
}

template <class Real>
void HeightGrid::set_heights(GridPlace place, const GridRange& part,
                             std::span<const Real> heights) {
  Tile& tile = tiles_[tile_index(place)];
  const auto made = std::make_shared_for_overwrite<double[]>(tile.sample_count());
  if (tile.heights) std::copy_n(tile.heights.get(), tile.sample_count(), made.get());
  const GridPlace origin = place << kTileShift;
  const auto [first, last] = part & GridRange{origin, origin + tile.cells};
  for (int j = first.j; j <= last.j; ++j) {
    const std::span<const Real> given =
        heights.subspan(offset_in(part, {first.i, j}), last.i - first.i + 1);
    double* const row = &made[std::ptrdiff_t{j - origin.j} * tile.stride];
    const std::span<double> own(row + (first.i - origin.i), given.size());
    std::ranges::copy(given, own.begin());
    const auto is_bad = [](double height) { return !in_range(height); };
    // Counting has no branch, and so is quicker than finding.
    if (std::ranges::count_if(own, is_bad) > 0) {
      const auto bad = std::ranges::find_if(own, is_bad);
      refuse_height(*bad, {first.i + static_cast<int>(bad - own.begin()), j});
    }
    std::fill(row + tile.cells.i + 1, row + tile.stride, row[tile.cells.i]);
  }
  for (int k = (tile.cells.j + 1) * tile.stride; k < tile.sample_count(); ++k)
    made[k] = made[k - tile.stride];
  tile.heights = made;
}

void HeightGrid::set_holes(GridPlace place, const GridRange& part,
                           std::span<const std::uint8_t> holes) {
  Tile& tile = tiles_[tile_index(place)];
  const GridRange own = cells_of(kTileLevel, place) & all_cells();
  const bool is_new = tile.stride == 0;
  tile.cells = own.last - own.first + GridPlace{1, 1};
  tile.stride = 2 * tile.squares(kPatchLevel).i + 1;
  const std::uint64_t whole_row = ~std::uint64_t{0} >> (kInTile + 1 - tile.cells.i);
  const auto solid = std::make_shared<std::uint64_t[]>(tile.cells.j);
  for (int j = 0; j < tile.cells.j; ++j) solid[j] = is_new ? whole_row : tile.solid_row(j);
  if (!holes.empty()) {
    (own & part).for_each([&](GridPlace cell) {
      const std::uint64_t bit = std::uint64_t{1} << (cell.i & kInTile);
      std::uint64_t& row = solid[cell.j & kInTile];
      row = holes[offset_in(part, cell)] != 0 ? row & ~bit : row | bit;
    });
  }
  tile.has_holes = std::count(solid.get(), solid.get() + tile.cells.j, whole_row) < tile.cells.j;
  tile.solid = tile.has_holes || min(tile.cells.i, tile.cells.j) <= kInTile ? solid : nullptr;
}

std::uint64_t HeightGrid::walled_row(int tile_column, int j) const {
  const auto solid = [&](int columns_on, int rows_on) -> std::uint64_t {
    const GridPlace cell = {(tile_column + columns_on) * (kInTile + 1), j + rows_on};
    return is_within(cell) ? tile_of(cell).solid_row(cell.j) : 0;
  };
  const std::uint64_t own = solid(0, 0);
  return own & ~(solid(0, -1) & solid(0, 1) & (own << 1 | solid(-1, 0) >> kInTile) &
                 (own >> 1 | solid(1, 0) << kInTile));
}

void HeightGrid::summarize_tile(GridPlace place) {
  constexpr int kSide = 1 << cell_shift(kBlockLevel);
  Tile& tile = tiles_[tile_index(place)];
  const GridPlace origin = place << kTileShift;
  const auto nodes = std::make_shared<GridNode[]>(tile.node_count());
  tile.low = kInfinity<double>;
  tile.high = -kInfinity<double>;
  std::uint64_t walled = 0;
  GridRange{{}, tile.squares(kBlockLevel) - GridPlace{1, 1}}.for_each([&](GridPlace block) {
    const GridRange own =
        cells_of(kBlockLevel, block) & GridRange{{}, tile.cells - GridPlace{1, 1}};
    if (block.i == 0) {
      walled = 0;
      for (int j = own.first.j; j <= own.last.j; ++j) walled |= walled_row(place.i, origin.j + j);
    }
    double low = kInfinity<double>;
    double high = -kInfinity<double>;
    const auto add_samples = [&](const GridRange& solid) ABUT_LAMBDA {
      GridRange{solid.first, solid.last + GridPlace{1, 1}}.for_each(
          [&](GridPlace sample) ABUT_LAMBDA {
            low = min(low, tile.heights[sample.j * tile.stride + sample.i]);
            high = max(high, tile.heights[sample.j * tile.stride + sample.i]);
          });
    };
    if (!tile.solid) {
      add_samples({own.first, own.first + GridPlace{kSide - 1, kSide - 1}});
    } else {
      own.for_each([&](GridPlace cell) {
        if ((tile.solid_row(cell.j) >> cell.i & 1) != 0) add_samples({cell, cell});
      });
    }
    const SquareSummary found = {static_cast<float>(low - datum_),
                                 static_cast<float>(high - datum_),
                                 (walled >> own.first.i & lanes_below(kSide)) != 0};
    nodes[tile.node_index(block >> 2)].set(block, found);
    tile.low = min(tile.low, low);
    tile.high = max(tile.high, high);
  });
  GridRange{{}, tile.squares(kGroupLevel) - GridPlace{1, 1}}.for_each(
      [&](GridPlace group) { nodes[0].set(group, nodes[tile.node_index(group)].summary()); });
  tile.summary = nodes[0].summary();
  tile.nodes = nodes;
}

void HeightGrid::summarize_all() {
  upper_.clear();
  for (int level = kTileLevel + 1; level <= level_around(all_cells()); ++level) {
    std::vector<GridNode>& own = upper_.emplace_back(squares(level).i * squares(level).j);
    (all_cells() >> cell_shift(level - 1)).for_each([&](GridPlace part) {
      own[part.j / GridNode::kSide * squares(level).i + part.i / GridNode::kSide].set(
          part, level - 1 == kTileLevel ? tiles_[tile_index(part)].summary
                                        : node(level - 1, part).summary());
    });
  }
  top_bounds = {{0, 0, kInfinity<double>}, {cells.i * dx, cells.j * dy, -kInfinity<double>}};
  has_holes = false;
  for (const Tile& tile : tiles_) {
    top_bounds.min.z = min(top_bounds.min.z, tile.low);
    top_bounds.max.z = max(top_bounds.max.z, tile.high);
    has_holes = has_holes || tile.has_holes;
  }
  const Vec3<double> center = {top_bounds.max.x / 2, top_bounds.max.y / 2, datum_};
  if (top_bounds.min.z > top_bounds.max.z) top_bounds = Aabb<double>::empty();
  extent = extent_around(top_bounds, center);
}

double HeightGrid::height_over(const Vec3<double>& point) const {
  const GridPlace cell = {static_cast<int>(clamp(point.x * per_dx, 0, cells.i - 1)),
                          static_cast<int>(clamp(point.y * per_dy, 0, cells.j - 1))};
  const CellHeights heights = heights_at(cell);
  const double u = (point.x - cell.i * dx) * per_dx;
  const double v = (point.y - cell.j * dy) * per_dy;
  const double first = heights[{0, 0}];
  const double between = heights[u > v ? GridPlace{1, 0} : GridPlace{0, 1}];
  return first + max(u, v) * (between - first) + min(u, v) * (heights[{1, 1}] - between);
}

bool HeightGrid::covers(const Vec3<double>& point) const {
  if (point.z > top_bounds.max.z || point.z > height_over(point)) return false;
  bool is_covered = false;
  // A point on the line between two cells is in both.
  const double rounding = kDoubleSlack * (abs(point.x) + abs(point.y) + dx + dy);
  cells_under(grown(Aabb<double>{point, point}, rounding)).for_each([&](GridPlace cell) {
    is_covered |= both(is_solid(cell), both(point.x >= cell.i * dx, point.x <= (cell.i + 1) * dx),
                       both(point.y >= cell.j * dy, point.y <= (cell.j + 1) * dy));
  });
  return is_covered;
}

std::size_t HeightGrid::memory() const {
  std::size_t bytes = sizeof(*this) + bytes_of(tiles_);
  for (const auto& level : upper_) bytes += bytes_of(level);
  for (const Tile& tile : tiles_) {
    bytes += tile.sample_count() * sizeof(double) + tile.node_count() * sizeof(GridNode) +
             (tile.solid ? tile.cells.j * sizeof(std::uint64_t) : 0);
  }
  return bytes;
}

}  // namespace abut::detail
