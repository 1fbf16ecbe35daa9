// The searches of a height field's top. Each starts at the smallest square that holds its region,
// so a small one seldom climbs down from the root.
#include <abut/fields/grid/walls.hpp>

namespace abut::detail {
namespace {

/// The boxes of half of a node's squares.
ABUT_INLINE Aabb<Floats> square_boxes(const HeightGrid& grid, const NodeView& view, int half) {
  const double side = 1 << cell_shift(view.level);
  const auto ends = [&](int first, const auto& step, double spacing, double middle) ABUT_LAMBDA {
    const Floats width = static_cast<float>(side * spacing);
    const Floats steps =
        Floats::from_each([&](int lane) ABUT_LAMBDA { return static_cast<float>(step(lane)); });
    const Floats low = steps * width + static_cast<float>(first * side * spacing - middle);
    return std::pair(low, min(low + width, Floats(static_cast<float>(middle))));
  };
  const auto [left, right] = ends(
      view.first.i, [](int lane) { return lane % GridNode::kSide; }, grid.dx, grid.extent.center.x);
  const auto [front, back] = ends(
      view.first.j + 2 * half, [](int lane) { return lane / GridNode::kSide; }, grid.dy,
      grid.extent.center.y);
  const int first = half * kWidth;
  return {{left, front, Floats::load(&view.node.lows[first])},
          {right, back, Floats::load(&view.node.highs[first])}};
}

/// Calls `open(slot)` by rising key, for each square whose `keys(boxes, lanes)` is below `limit`.
/// That may fall.
template <class Keys, class Open>
ABUT_INLINE void search_squares(const HeightGrid& grid, const NodeView& view, const float& limit,
                                const Keys& keys, const Open& open) {
  unsigned left = view.slots & view.node.with_top;
  const auto half_of = [](unsigned set, int half)
                           ABUT_LAMBDA { return set >> half * kWidth & lanes_below(kWidth); };
  const Floats never = kInfinity<float>;
  const Floats first = keys(square_boxes(grid, view, 0), half_of(left, 0));
  const Floats second = keys(square_boxes(grid, view, 1), half_of(left, 1));
  while ((left &= bits(first < Floats(limit)) | bits(second < Floats(limit)) << kWidth) != 0) {
    const Floats lowest = least(min(select(Floats::from_bits(half_of(left, 0)), first, never),
                                    select(Floats::from_bits(half_of(left, 1)), second, never)));
    const int slot = first_lane(left & (bits(first == lowest) | bits(second == lowest) << kWidth));
    left &= ~(1U << slot);
    open(slot);
  }
}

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

/// The walk of a `LeafSearch`.
class PatchWalk {
 public:
  PatchWalk(const HeightGrid& grid, LeafSearch& search) : grid_(grid), search_(search) {}

  void open(int level, const GridRange& cells) {
    const GridRange patches = cells >> cell_shift(kPatchLevel);
    if (patches.fits(GridNode::kSide))
      return search_.is_ordered ? take_in_order(patches) : take_all(patches);
    const NodeView view = grid_.view(level, cells);
    search_in(view, [&](int slot) ABUT_LAMBDA {
      open(view.level, cells_of(view.level, view.square(slot)) & cells);
    });
  }

 private:
  template <class Open>
  ABUT_INLINE void search_in(const NodeView& view, const Open& open_slot) {
    const auto keys = [&](const Aabb<Floats>& boxes, unsigned lanes) ABUT_LAMBDA {
      return lanes != 0 ? search_.keys(boxes, lanes) : Floats(kInfinity<float>);
    };
    search_squares(grid_, view, search_.limit, keys, open_slot);
  }

  /// A leaf's own test costs less than a box around it would.
  void take_all(const GridRange& patches) {
    patches.for_each([&](GridPlace patch) ABUT_LAMBDA {
      if (search_.limit != kStop) take(patch);
    });
  }

  void take_in_order(const GridRange& patches) {
    GridNode node;
    patches.for_each([&](GridPlace patch) ABUT_LAMBDA {
      const auto [a, b, c, d, e, f, g, h, k] = patch_heights(grid_, patch);
      const double datum = grid_.extent.center.z;
      node.set(patch - patches.first,
               {static_cast<float>(min(min(a, b, c), min(d, e, f), min(g, h, k)) - datum),
                static_cast<float>(max(max(a, b, c), max(d, e, f), max(g, h, k)) - datum)});
    });
    const NodeView view = {node, kPatchLevel, patches.first, node.with_top};
    search_in(view, [&](int slot) ABUT_LAMBDA { take(view.square(slot)); });
  }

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
  LeafSearch& search_;
  std::uint64_t patches_ = 0;
};

/// Tests the triangles that a ray comes near in some cells, which are in one block.
/// It looks at a row at once, with a cell in each lane.
void cross_cells(const HeightGrid& grid, const BoxPath& ray, const GridRange& cells,
                 const TimeSpan& span, const Collector& collector, CandidateTest test) {
  const int block_start = cells.first.i & -GridNode::kSide;
  const unsigned wanted =
      lanes_below(cells.last.i - block_start + 1) & ~lanes_below(cells.first.i - block_start);
  const Doubles columns = Doubles::indices() + block_start;
  const Doubles left = columns * grid.dx;
  const auto [enter_column, exit_column] = ray.crossings(0, left, (columns + 1) * grid.dx);
  const Vec3<double>& reach = ray.reach();
  const Vec3<double> origin = ray.at(0);
  const Vec3<double>& speed = ray.direction();
  for (int step = 0; step <= cells.last.j - cells.first.j; ++step) {
    const int j = speed.y < 0 ? cells.last.j - step : cells.first.j + step;
    const TimeSpan row = ray.clip({span.enter, min(span.exit, collector.bound())}, 1, j * grid.dy,
                                  (j + 1) * grid.dy);
    const Doubles enter = max(enter_column, Doubles(row.enter));
    const Doubles exit = min(exit_column, Doubles(row.exit));
    const unsigned over = bits(enter <= exit) & wanted;
    if (over == 0) continue;

    // At each end of the ray's stretch over a cell: where it is in the cell, as shares of the
    // sides, and how high it is above the planes of the two triangles.
    const HeightGrid::CellHeights samples = grid.heights_at({block_start, j});
    const Doubles first = samples.in_lanes({0, 0});
    const Doubles next = samples.in_lanes({1, 0});
    const Doubles last = samples.in_lanes({0, 1});
    const Doubles diagonal = samples.in_lanes({1, 1});
    const Doubles slopes[2][2] = {{next - first, diagonal - next}, {diagonal - last, last - first}};
    Doubles sides[2];
    Doubles heights[2][2];
    ABUT_UNROLL
    for (int end = 0; end < 2; ++end) {
      const Doubles t = end == 0 ? enter : exit;
      const Doubles u = (t * speed.x + origin.x - left) * grid.per_dx;
      const Doubles v = (t * speed.y + (origin.y - j * grid.dy)) * grid.per_dy;
      sides[end] = u - v;
      for (int half = 0; half < 2; ++half)
        heights[half][end] =
            t * speed.z + origin.z - first - u * slopes[half][0] - v * slopes[half][1];
    }
    const double width = 2 * (reach.x * grid.per_dx + reach.y * grid.per_dy);
    const auto near_plane = [&](int half) ABUT_LAMBDA {
      const Doubles error = (abs(slopes[half][0]) + abs(slopes[half][1])) * width + 2 * reach.z;
      return both(min(heights[half][0], heights[half][1]) <= error,
                  max(heights[half][0], heights[half][1]) >= -error);
    };
    const unsigned near[] = {bits(both(near_plane(0), max(sides[0], sides[1]) >= Doubles(-width))),
                             bits(both(near_plane(1), min(sides[0], sides[1]) <= Doubles(width)))};
    for (const int lane : LanesOf(over & (near[0] | near[1]))) {
      const GridPlace cell = {block_start + lane, j};
      for (int half = 0; half < 2 && grid.is_solid(cell) && !collector.is_done(); ++half) {
        if ((near[half] >> lane & 1) != 0) test(2 * grid.cell_index(cell) + half);
      }
    }
  }
}

/// Takes a long ray down the pyramid, to the blocks that it meets.
class RayDescent : Pruning<RayLengthKey> {
 public:
  RayDescent(const HeightGrid& grid, const BoxPath& path, const TreeRay& ray,
             const Collector& collector, CandidateTest test)
      : Pruning(collector, ray.to_key),
        grid_(grid),
        path_(path),
        ray_(ray),
        collector_(collector),
        test_(test) {}

  void open(int level, const GridRange& cells) {
    const NodeView view = grid_.view(level, cells);
    const auto keys = [&](const Aabb<Floats>& boxes, unsigned /*lanes*/)
                          ABUT_LAMBDA { return ray_.entry_into(boxes); };
    search_squares(grid_, view, limit, keys, [&](int slot) ABUT_LAMBDA {
      const GridRange own = cells_of(view.level, view.square(slot)) & cells;
      if (view.level > kBlockLevel) return open(view.level, own);
      const auto& [center, radius, padding] = grid_.extent;
      const Aabb<double> box = {{own.first.i * grid_.dx, own.first.j * grid_.dy,
                                 center.z + view.node.lows[slot] - padding},
                                {(own.last.i + 1) * grid_.dx, (own.last.j + 1) * grid_.dy,
                                 center.z + view.node.highs[slot] + padding}};
      cross_cells(grid_, path_, own, path_.clip({0, collector_.bound()}, box), collector_, test_);
      follow_bound();
    });
  }

 private:
  const HeightGrid& grid_;
  const BoxPath& path_;
  const TreeRay& ray_;
  const Collector& collector_;
  CandidateTest test_;
};

}  // namespace

bool HeightGrid::walk(const Aabb<float>& region, LeafSearch& search) const {
  const Aabb<double> box = {cast<double>(region.min) + extent.center,
                            cast<double>(region.max) + extent.center};
  const GridRange range = cells_under(box);
  if (range.is_empty() || box.min.z > top_bounds.max.z) return true;
  if (box.max.z >= top_bounds.min.z) PatchWalk(*this, search).open(level_around(range), range);
  return is_clear_of_walls(range, 1);
}

void HeightGrid::search_ray(const RoundedRay& region, const Collector& collector,
                            CandidateTest test) const {
  if (is_empty(top_bounds)) return;
  const BoxPath ray(region.ray, uniform(region.radius),
                    2 * (sum_norm(extent.center) + extent.radius));
  if (const TimeSpan span = ray.clip({0, collector.bound()}, top_bounds)) {
    const GridRange range = cells_under(ray.bounds(span));
    if (range.is_empty()) return search_walls(*this, ray, {}, collector, test);
    if (const GridRange blocks = range >> cell_shift(kBlockLevel); blocks.fits(2)) {
      blocks.for_each([&](GridPlace block) {
        cross_cells(*this, ray, cells_of(kBlockLevel, block) & range, span, collector, test);
      });
    } else {
      const TreeRay tree_ray({region.ray, region.radius + extent.padding}, extent.center,
                             extent.radius);
      RayDescent(*this, ray, tree_ray, collector, test).open(level_around(range), range);
    }
  }
  search_walls(*this, ray, {}, collector, test);
}

}  // namespace abut::detail
