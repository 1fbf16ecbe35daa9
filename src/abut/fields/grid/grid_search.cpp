// The searches of a height field's top. Each starts at the lowest level of the pyramid on which its
// region is at most four squares across, so a small one never climbs down from the root.
#include <abut/fields/grid/walls.hpp>

namespace abut::detail {
namespace {

/// Up to 4 × 4 squares of one level, in two sets of lanes.
class SquareLanes {
 public:
  ABUT_INLINE void add(GridPlace square, float low, float high) {
    columns_[count_] = square.i;
    rows_[count_] = square.j;
    lows_[count_] = low;
    highs_[count_] = high;
    count_ += int{low <= high};
  }

  /// Calls `open(square)` for each whose key is below the search's limit.
  template <class Search, class Open>
  ABUT_INLINE void search(const HeightGrid& grid, int level, Search& search, const Open& open) {
    if (count_ == 0) return;
    unsigned left = lanes_below(count_);
    const Floats first = search.keys(boxes(grid, level, 0), left & lanes_below(kWidth));
    const Floats second = count_ > kWidth ? search.keys(boxes(grid, level, kWidth), left >> kWidth)
                                          : Floats(kInfinity<float>);
    const auto both_sets = [&](const auto& test) ABUT_LAMBDA {
      return bits(test(first)) | bits(test(second)) << kWidth;
    };
    while ((left &=
            both_sets([&](Floats keys) ABUT_LAMBDA { return keys < Floats(search.limit); })) != 0) {
      unsigned next = left;
      if (search.is_ordered && !std::has_single_bit(left)) {
        const Floats never = kInfinity<float>;
        const Floats lowest =
            least(min(select(Floats::from_bits(left & lanes_below(kWidth)), first, never),
                      select(Floats::from_bits(left >> kWidth), second, never)));
        next &= both_sets([&](Floats keys) ABUT_LAMBDA { return keys == lowest; });
      }
      const int slot = first_lane(next);
      left &= ~(1U << slot);
      open(GridPlace{static_cast<int>(columns_[slot]), static_cast<int>(rows_[slot])});
    }
  }

 private:
  ABUT_INLINE Aabb<Floats> boxes(const HeightGrid& grid, int level, int first) const {
    const double side = 1 << cell_shift(level);
    const auto ends = [&](const float* places, double spacing, double middle) ABUT_LAMBDA {
      const Floats width = static_cast<float>(side * spacing);
      const Floats border = static_cast<float>(middle);
      const Floats low = Floats::load(places + first) * width - border;
      return std::pair(low, min(low + width, border));
    };
    const auto [left, right] = ends(columns_, grid.dx, grid.extent.center.x);
    const auto [front, back] = ends(rows_, grid.dy, grid.extent.center.y);
    return {{left, front, Floats::load(lows_ + first)},
            {right, back, Floats::load(highs_ + first)}};
  }

  float columns_[2 * kWidth] = {};
  float rows_[2 * kWidth] = {};
  float lows_[2 * kWidth] = {};
  float highs_[2 * kWidth] = {};
  int count_ = 0;
};

/// The 3 × 3 heights of a patch, row by row.
ABUT_INLINE std::array<double, 9> patch_heights(const HeightGrid& grid, GridPlace patch) {
  const HeightGrid::CellHeights heights = grid.heights_at(patch << 1);
  std::array<double, 9> all;
  ABUT_UNROLL
  for (int k = 0; k < 9; ++k) all[k] = heights[{k % 3, k / 3}];
  return all;
}

/// Lane `2 * cell + half` has that triangle of one of the patch's four cells.
ABUT_INLINE GridPlace corner_in_patch(int lane, int corner) {
  return GridPlace{lane >> 1 & 1, lane >> 2} + HeightGrid::kCorners[lane & 1][corner];
}

/// The walk of a `LeafSearch` within some cells.
class PatchWalk {
 public:
  PatchWalk(const HeightGrid& grid, const GridRange& cells, LeafSearch& search)
      : grid_(grid), cells_(cells), search_(search) {}

  void open(int level, const GridRange& cells) {
    SquareLanes squares;
    (cells >> cell_shift(level)).for_each([&](GridPlace square) ABUT_LAMBDA {
      if (level > kPatchLevel) {
        const SquareSummary& own = grid_.summary(level, square);
        return squares.add(square, own.low, own.high);
      }
      const auto [a, b, c, d, e, f, g, h, k] = patch_heights(grid_, square);
      const double datum = grid_.extent.center.z;
      squares.add(square, static_cast<float>(min(min(a, b, c), min(d, e, f), min(g, h, k)) - datum),
                  static_cast<float>(max(max(a, b, c), max(d, e, f), max(g, h, k)) - datum));
    });
    squares.search(grid_, level, search_, [&](GridPlace square) ABUT_LAMBDA {
      level > kPatchLevel ? open(level - 1, cells_of(level, square) & cells_) : take(square);
    });
  }

 private:
  ABUT_OUTLINE void take(GridPlace patch) {
    poll_interrupt_at(patches_++);
    const GridPlace first = patch << 1;
    const std::array<double, 9> heights = patch_heights(grid_, patch);
    TriangleLeaf leaf;
    leaf.origin = {(first.i + 1) * grid_.dx, (first.j + 1) * grid_.dy, heights[4]};
    ABUT_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      const auto each = [&](const auto& at) ABUT_LAMBDA {
        return Floats::from_each([&](int lane) ABUT_LAMBDA {
          return static_cast<float>(at(corner_in_patch(lane, corner)));
        });
      };
      leaf.triangles[corner] = {
          each([](GridPlace p) ABUT_LAMBDA { return p.i - 1; }) * static_cast<float>(grid_.dx),
          each([](GridPlace p) ABUT_LAMBDA { return p.j - 1; }) * static_cast<float>(grid_.dy),
          each([&](GridPlace p) ABUT_LAMBDA { return heights[3 * p.j + p.i] - heights[4]; })};
    }
    const auto& [a, b, c] = leaf.triangles;
    leaf.radius =
        static_cast<float>(grid_.dx + grid_.dy) + greatest(max(abs(a.z), abs(b.z), abs(c.z)))[0];
    leaf.used = lanes_below(kWidth);
    if (!grid_.is_clear_of_walls({first, first + GridPlace{1, 1}}, 0)) {
      for (int lane = 0; lane < kWidth; lane += 2) {
        if (!grid_.is_solid(first + corner_in_patch(lane, 0))) leaf.used &= ~(3U << lane);
      }
    }
    const int next_row = 2 * grid_.cells.i;
    const Ints steps =
        Ints::from_each([&](int lane) ABUT_LAMBDA { return lane % 4 + lane / 4 * next_row; });
    if (leaf.used != 0) search_.take(leaf, steps + 2 * grid_.cell_index(first));
  }

  const HeightGrid& grid_;
  GridRange cells_;
  LeafSearch& search_;
  std::uint64_t patches_ = 0;
};

/// Tests the triangles in some cells that a ray comes near, row by row and in the ray's order.
void cross_cells(const HeightGrid& grid, const BoxPath& ray, const GridRange& cells,
                 const TimeSpan& span, const Collector& collector, CandidateTest test) {
  const Vec3<double>& reach = ray.reach();
  const auto in_order = [](int first, int last, double speed, const auto& visit) ABUT_LAMBDA {
    for (int k = 0; k <= last - first; ++k) visit(speed < 0 ? last - k : first + k);
  };
  const auto cross = [&](GridPlace cell, const TimeSpan& over) ABUT_LAMBDA {
    const Vec3<double> start = ray.at(over.enter);
    const Vec3<double> end = ray.at(over.exit);
    const HeightGrid::CellHeights heights = grid.heights_at(cell);
    // On which side of the diagonal each end is, times the area of the cell.
    const auto side = [&](const Vec3<double>& p) ABUT_LAMBDA {
      return (p.x - cell.i * grid.dx) * grid.dy - (p.y - cell.j * grid.dy) * grid.dx;
    };
    const double width = 2 * (reach.x * grid.dy + reach.y * grid.dx);
    const bool is_over[] = {max(side(start), side(end)) >= -width,
                            min(side(start), side(end)) <= width};
    for (int half = 0; half < 2 && !collector.is_done(); ++half) {
      const Vec3<double> z = {heights[{0, 0}], heights[{1, 1}], heights[{1 - half, half}]};
      if (both(is_over[half], min(start.z, end.z) - reach.z <= max_component(z),
               max(start.z, end.z) + reach.z >= min_component(z)))
        test(2 * grid.cell_index(cell) + half);
    }
  };
  in_order(cells.first.j, cells.last.j, ray.direction().y, [&](int j) ABUT_LAMBDA {
    const TimeSpan row = ray.clip(span, 1, j * grid.dy, (j + 1) * grid.dy);
    if (!row || row.enter > collector.bound()) return;
    in_order(cells.first.i, cells.last.i, ray.direction().x, [&](int i) ABUT_LAMBDA {
      const TimeSpan over = ray.clip(row, 0, i * grid.dx, (i + 1) * grid.dx);
      if (over && over.enter <= collector.bound() && grid.is_solid({i, j})) cross({i, j}, over);
    });
  });
}

/// Takes a long ray down the pyramid, to the blocks that it meets.
class RayDescent : public Pruning<RayLengthKey> {
 public:
  static constexpr bool is_ordered = true;  // NOLINT(readability-identifier-naming)

  RayDescent(const HeightGrid& grid, const TreeRay& ray, const Collector& collector,
             FunctionRef<void(const GridRange&)> cross)
      : Pruning(collector, ray.to_key), grid_(grid), ray_(ray), cross_(cross) {}

  ABUT_INLINE Floats keys(const Aabb<Floats>& boxes, unsigned /*lanes*/) const {
    return ray_.entry_into(boxes);
  }

  void open(int level, const GridRange& cells) {
    SquareLanes squares;
    (cells >> cell_shift(level)).for_each([&](GridPlace square) ABUT_LAMBDA {
      const SquareSummary& own = grid_.summary(level, square);
      squares.add(square, own.low, own.high);
    });
    squares.search(grid_, level, *this, [&](GridPlace square) ABUT_LAMBDA {
      const GridRange own = cells_of(level, square) & cells;
      if (level > kBlockLevel) return open(level - 1, own);
      cross_(own);
      follow_bound();
    });
  }

 private:
  const HeightGrid& grid_;
  const TreeRay& ray_;
  FunctionRef<void(const GridRange&)> cross_;
};

}  // namespace

void HeightGrid::walk(const Aabb<float>& region, LeafSearch& search) const {
  const Aabb<double> box = {cast<double>(region.min) + extent.center,
                            cast<double>(region.max) + extent.center};
  const GridRange range = cells_under(box);
  if (range.is_empty() || !boxes_meet(box, top_bounds)) return;
  PatchWalk(*this, range, search).open(level_for(range, kPatchLevel), range);
}

void HeightGrid::search_ray(const RoundedRay& region, const Collector& collector,
                            CandidateTest test) const {
  if (is_empty(top_bounds)) return;
  const BoxPath ray(region.ray, uniform(region.radius),
                    2 * (sum_norm(extent.center) + extent.radius));
  if (const TimeSpan span = ray.clip({0, collector.bound()}, top_bounds)) {
    const GridRange range = cells_under(ray.bounds(span));
    const auto cross = [&](const GridRange& part) {
      cross_cells(*this, ray, part, span, collector, test);
    };
    if (range.fits(4)) {
      cross(range);
    } else {
      const TreeRay tree_ray({region.ray, region.radius + extent.padding}, extent.center,
                             extent.radius);
      RayDescent(*this, tree_ray, collector, cross).open(level_for(range, kBlockLevel), range);
    }
  }
  search_walls(*this, ray, {0, kInfinity<double>}, collector, test);
}

}  // namespace abut::detail
