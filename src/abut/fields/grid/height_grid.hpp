// The samples of a height field, in tiles that the fields made from it share, under a pyramid of
// height ranges.
//
// The top has two triangles to a cell. Where the solid ends, at the border or at a hole, a wall
// goes down for ever: see walls.hpp.
#pragma once

#include <abut/fields/height_field.hpp>
#include <abut/mesh/search/leaf_source.hpp>

namespace abut::detail {

/// A column and a row: of samples, of cells, or of the squares of a level.
struct GridPlace {
  int i = 0;
  int j = 0;

  friend GridPlace operator+(GridPlace a, GridPlace b) { return {a.i + b.i, a.j + b.j}; }
  friend GridPlace operator-(GridPlace a, GridPlace b) { return {a.i - b.i, a.j - b.j}; }
  GridPlace operator>>(int shift) const { return {i >> shift, j >> shift}; }
  GridPlace operator<<(int shift) const { return {i << shift, j << shift}; }
};

/// Both ends are included.
struct GridRange {
  GridPlace first;
  GridPlace last;

  bool is_empty() const { return either(first.i > last.i, first.j > last.j); }
  GridRange operator>>(int shift) const { return {first >> shift, last >> shift}; }
  GridRange operator&(const GridRange& other) const {
    return {{max(first.i, other.first.i), max(first.j, other.first.j)},
            {min(last.i, other.last.i), min(last.j, other.last.j)}};
  }
  /// Whether it is at most `side` long each way.
  bool fits(int side) const { return max(last.i - first.i, last.j - first.j) < side; }

  template <class Visit>
  ABUT_INLINE void for_each(const Visit& visit) const {
    for (int j = first.j; j <= last.j; ++j) {
      for (int i = first.i; i <= last.i; ++i) visit(GridPlace{i, j});
    }
  }
};

/// The levels of the pyramid are made of squares of 2, 4, 16, 64, 256... cells a side. The
/// smallest, a patch, has the eight triangles of a leaf, and is not stored.
enum GridLevel : std::uint8_t { kPatchLevel, kBlockLevel, kGroupLevel, kTileLevel };

constexpr int cell_shift(int level) { return max(2 * level, 1); }

inline GridRange cells_of(int level, GridPlace square) {
  return {square << cell_shift(level),
          ((square + GridPlace{1, 1}) << cell_shift(level)) - GridPlace{1, 1}};
}

/// The lowest level of nodes on which one square holds all of some cells.
inline int level_around(const GridRange& cells) {
  const unsigned differing = (cells.first.i ^ cells.last.i) | (cells.first.j ^ cells.last.j);
  return max((static_cast<int>(std::bit_width(differing)) + 1) / 2, int{kGroupLevel});
}

/// What lies in some cells. Heights are measured from the grid's centre.
struct SquareSummary {
  float low = kInfinity<float>;
  float high = -kInfinity<float>;
  bool has_walls = false;
};

/// The 4 × 4 squares within one of the next level, row by row, with a bit for each in the sets.
struct GridNode {
  static constexpr int kSide = 4;

  std::array<float, kSide * kSide> lows = {};
  std::array<float, kSide * kSide> highs = {};
  std::uint16_t with_top = 0;
  std::uint16_t with_walls = 0;

  static GridPlace square_at(int slot) { return {slot % kSide, slot / kSide}; }
  /// The set of the squares in a range of them.
  static unsigned slots_in(const GridRange& squares) {
    const auto between = [](int first, int end) { return (1U << end) - (1U << first); };
    return between(squares.first.i, squares.last.i + 1) * 0x1111 &
           between(kSide * squares.first.j, kSide * (squares.last.j + 1));
  }

  /// Each square is set at most once. Only its place within the node matters.
  ABUT_INLINE void set(GridPlace square, const SquareSummary& summary) {
    if (summary.low > summary.high) return;
    const int slot = square.j % kSide * kSide + square.i % kSide;
    lows[slot] = summary.low;
    highs[slot] = summary.high;
    with_top |= 1U << slot;
    with_walls |= unsigned{summary.has_walls} << slot;
  }
  SquareSummary summary() const {
    SquareSummary all = {.has_walls = with_walls != 0};
    for (const int slot : LanesOf(with_top))
      all = {min(all.low, lows[slot]), max(all.high, highs[slot]), all.has_walls};
    return all;
  }
};

/// The part of a node that a search within some cells sees.
struct NodeView {
  const GridNode& node;
  /// The level of its squares, and the first of them.
  int level;
  GridPlace first;
  unsigned slots;

  GridPlace square(int slot) const { return first + GridNode::square_at(slot); }
};

class HeightGrid final : public LeafSource {
 public:
  /// The corners of a cell's two triangles, anticlockwise from above.
  static constexpr GridPlace kCorners[2][3] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};

  /// These check only that the heights are within the limit.
  template <class Real>
  HeightGrid(std::span<const Real> heights, std::size_t rows, std::size_t columns,
             const HeightFieldOptions& options);
  HeightGrid(HeightGrid old, const GridRectangle& part, std::span<const double> heights);
  HeightGrid(HeightGrid old, const GridRectangle& part, std::span<const std::uint8_t> holes);

  /// How many there are each way.
  GridPlace cells;
  double dx = 0;
  double dy = 0;
  double per_dx = 0;
  double per_dy = 0;
  /// Around the top. It is empty if every cell is a hole.
  Aabb<double> top_bounds;
  bool has_holes = false;

  GridRange all_cells() const { return {{}, cells - GridPlace{1, 1}}; }
  std::int32_t cell_index(GridPlace cell) const { return cell.j * cells.i + cell.i; }
  GridPlace cell_at(std::int32_t index) const { return {index % cells.i, index / cells.i}; }
  /// The triangles of the top are numbered below this, two to a cell.
  std::int32_t top_count() const { return 2 * cells.i * cells.j; }

  bool is_within(GridPlace cell) const {
    return both(min(cell.i, cell.j) >= 0, cell.i < cells.i, cell.j < cells.j);
  }
  /// False beyond the border too.
  ABUT_INLINE bool is_solid(GridPlace cell) const {
    if (!is_within(cell)) return false;
    return !has_holes || (tile_of(cell).solid_row(cell.j) >> (cell.i & kInTile) & 1) != 0;
  }
  /// Whether the cells within `reach` of a range are all solid, as far as is quick to tell.
  bool is_clear_of_walls(const GridRange& range, int reach) const {
    return !has_holes && is_within(range.first - GridPlace{reach, reach}) &&
           is_within(range.last + GridPlace{reach, reach});
  }

  /// The heights at a cell's corners.
  struct CellHeights {
    const double* first;
    std::ptrdiff_t stride;

    double operator[](GridPlace corner) const { return first[corner.j * stride + corner.i]; }
    /// For the first cell of a row of a block: that corner of each of the four. Those of cells
    /// beyond the border mean nothing.
    ABUT_INLINE Doubles in_lanes(GridPlace corner) const {
      return Doubles::load(first + corner.j * stride + corner.i);
    }
  };
  ABUT_INLINE CellHeights heights_at(GridPlace cell) const {
    const Tile& tile = tile_of(cell);
    return {&tile.heights[(cell.j & kInTile) * tile.stride + (cell.i & kInTile)], tile.stride};
  }

  ABUT_INLINE Vec3<double> vertex(GridPlace sample) const {
    const GridPlace cell = {min(sample.i, cells.i - 1), min(sample.j, cells.j - 1)};
    return {sample.i * dx, sample.j * dy, heights_at(cell)[sample - cell]};
  }
  ABUT_INLINE Triangle<double> top_triangle(GridPlace cell, int half) const {
    const CellHeights heights = heights_at(cell);
    const auto corner = [&](GridPlace step) ABUT_LAMBDA {
      return Vec3<double>{(cell.i + step.i) * dx, (cell.j + step.j) * dy, heights[step]};
    };
    return {corner({}), corner(kCorners[half][1]), corner(kCorners[half][2])};
  }

  /// The cells that a box is over or under. It may be infinite.
  ABUT_INLINE GridRange cells_under(const Aabb<double>& box) const {
    // One step beyond the border leaves the range empty.
    const auto cell = [](double place, int count) ABUT_LAMBDA {
      return static_cast<int>(clamp(place + 1, 0, count + 1)) - 1;
    };
    return all_cells() &
           GridRange{{cell(box.min.x * per_dx, cells.i), cell(box.min.y * per_dy, cells.j)},
                     {cell(box.max.x * per_dx, cells.i), cell(box.max.y * per_dy, cells.j)}};
  }

  /// The node of a square of the groups' level or above, which holds all of `range`.
  ABUT_INLINE NodeView view(int level, const GridRange& range) const {
    const GridPlace square = range.first >> cell_shift(level);
    const GridPlace first = square << 2;
    const GridRange within = range >> cell_shift(level - 1);
    return {node(level, square), level - 1, first,
            GridNode::slots_in({within.first - first, within.last - first})};
  }

  /// The height of the top over a point, as if there were no holes.
  double height_over(const Vec3<double>& point) const;
  /// Whether a point is on or below the top.
  bool covers(const Vec3<double>& point) const;
  std::size_t memory() const;

  // The searches are in grid_search.cpp and walls.cpp.
  bool walk(const Aabb<float>& region, LeafSearch& search) const override;
  void search_long(const RoundedBox& region, const Collector& collector,
                   CandidateTest test) const override;
  void search_long(const SweptBox& region, const Collector& collector,
                   CandidateTest test) const override;
  void search_ray(const RoundedRay& region, const Collector& collector, CandidateTest test) const;

 private:
  static constexpr int kTileShift = cell_shift(kTileLevel);
  static constexpr int kInTile = (1 << kTileShift) - 1;

  /// Up to 64 × 64 cells, with all the samples at their corners.
  struct Tile {
    /// They are padded to whole patches, and then so that `in_lanes` never reads beyond the end.
    std::shared_ptr<const double[]> heights;
    /// A bit for each solid cell, row by row. Null if all 64 × 64 are.
    std::shared_ptr<const std::uint64_t[]> solid;
    /// Its own, and then those of its groups.
    std::shared_ptr<const GridNode[]> nodes;
    GridPlace cells;
    int stride = 0;
    bool has_holes = false;
    /// Of its top, exactly.
    double low = 0;
    double high = 0;
    SquareSummary summary;

    std::uint64_t solid_row(int j) const { return solid ? solid[j & kInTile] : ~std::uint64_t{0}; }
    GridPlace squares(int level) const { return squares_over(cells, level); }
    int sample_count() const { return stride * (2 * squares(kPatchLevel).j + 1) + 2; }
    int node_index(GridPlace group) const { return 1 + group.j * squares(kGroupLevel).i + group.i; }
    int node_count() const { return node_index({0, squares(kGroupLevel).j}); }
  };

  static GridPlace squares_over(GridPlace count, int level) {
    return ((count - GridPlace{1, 1}) >> cell_shift(level)) + GridPlace{1, 1};
  }
  GridPlace squares(int level) const { return squares_over(cells, level); }
  int tile_index(GridPlace tile) const { return tile.j * tiles_in_a_row_ + tile.i; }
  const Tile& tile_of(GridPlace cell) const { return tiles_[tile_index(cell >> kTileShift)]; }

  ABUT_INLINE const GridNode& node(int level, GridPlace square) const {
    if (level > kTileLevel)
      return upper_[level - kTileLevel - 1][square.j * squares(level).i + square.i];
    const Tile& tile = tile_of(square << cell_shift(level));
    return tile.nodes[level == kTileLevel ? 0 : tile.node_index({square.i & 3, square.j & 3})];
  }

  /// Calls `visit(place)`, across threads, for the tiles that hold some of `range`.
  void for_tiles(const GridRange& range, Executor* executor, FunctionRef<void(GridPlace)> visit);
  /// These give one tile its share of some values, which fill `part`.
  template <class Real>
  void set_heights(GridPlace place, const GridRange& part, std::span<const Real> heights);
  void set_holes(GridPlace place, const GridRange& part, std::span<const std::uint8_t> holes);
  /// The solid cells that have a wall, in a row of cells of one tile.
  std::uint64_t walled_row(int tile_column, int j) const;
  void summarize_tile(GridPlace place);
  void summarize_all();

  /// The height that summaries are measured from.
  double datum_ = 0;
  int tiles_in_a_row_ = 0;
  std::vector<Tile> tiles_;
  /// The levels above the tiles, up to one that has a single square.
  std::vector<std::vector<GridNode>> upper_;
};

}  // namespace abut::detail
