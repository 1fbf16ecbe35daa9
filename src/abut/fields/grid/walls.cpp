#include <abut/fields/grid/walls.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

constexpr int kMostLayers = 24;
/// In cells, below the lowest point of the top.
constexpr double kFirstLayerDepth = 4;
/// The triangles of one layer, for each sample: two edges start there, each with two.
constexpr int kLayerTrianglesPerSample = 4;

constexpr GridPlace kWallSides[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

/// Goes down the pyramid to the walls whose `key(box)` is within the bound, least first.
template <class Key>
class WallSearch {
 public:
  WallSearch(const HeightGrid& grid, const Key& key, const Collector& collector, CandidateTest test)
      : grid_(grid), walls_(grid), key_(key), collector_(collector), test_(test) {}

  void open(int level, const GridRange& cells) {
    std::pair<double, GridRange> near[16];
    int count = 0;
    const NodeView view = grid_.view(level, cells);
    for (const int slot : LanesOf(view.slots & view.node.with_walls)) {
      const GridRange part = cells_of(view.level, view.square(slot)) & cells;
      const auto& [center, radius, padding] = grid_.extent;
      const double key =
          key_({{part.first.i * grid_.dx, part.first.j * grid_.dy, -kInfinity<double>},
                {(part.last.i + 1) * grid_.dx, (part.last.j + 1) * grid_.dy,
                 center.z + view.node.highs[slot] + padding}});
      if (is_wanted(key)) near[count++] = {key, part};
    }
    std::ranges::sort(near, near + count, {}, &std::pair<double, GridRange>::first);
    for (const auto& [key, part] : std::span(near, count)) {
      if (!is_wanted(key)) return;
      level > kGroupLevel ? open(level - 1, part) : open_block(part);
    }
  }

 private:
  bool is_wanted(double key) const { return key <= collector_.bound() && key < kInfinity<double>; }

  void open_block(const GridRange& cells) {
    poll_interrupt();
    cells.for_each([&](GridPlace cell) {
      for (const GridPlace outward : kWallSides) {
        if (grid_.is_solid(cell) && !grid_.is_solid(cell + outward)) open_wall({cell, outward});
      }
    });
  }

  void open_wall(const Wall& wall) {
    const auto [left, right] = walls_.upper_edge(wall);
    Aabb<double> box = {min(left, right), max(left, right)};
    box.min.z = -kInfinity<double>;
    // The box goes down a layer at a time, with all that is still below.
    for (int layer = 0; layer < walls_.layer_count() && is_wanted(key_(box)); ++layer) {
      Aabb<double> own = box;
      own.min.z = box.max.z = walls_.bottom(layer);
      for (int half = 0; half < 2 && is_wanted(key_(own)); ++half)
        test_(walls_.index_of(wall, layer) + half);
    }
  }

  const HeightGrid& grid_;
  Walls walls_;
  Key key_;
  const Collector& collector_;
  CandidateTest test_;
};

template <class Key>
ABUT_INLINE void search_walls_in(const HeightGrid& grid, const Aabb<double>& region, const Key& key,
                                 const Collector& collector, CandidateTest test) {
  const GridRange cells = grid.cells_under(region);
  if (cells.is_empty() || region.min.z > grid.top_bounds.max.z || grid.is_clear_of_walls(cells, 1))
    return;
  WallSearch(grid, key, collector, test).open(level_around(cells), cells);
}

}  // namespace

Walls::Walls(const HeightGrid& grid)
    : grid_(grid), first_depth_(kFirstLayerDepth * max(grid.dx, grid.dy)) {
  const int per_layer = kLayerTrianglesPerSample * (grid.cells.i + 1) * (grid.cells.j + 1);
  layers_ = min((INT32_MAX - grid.top_count()) / per_layer, kMostLayers);
  growth_bits_ = max(std::ilogb(kFarthest) + 1 - std::ilogb(first_depth_), 0) / (layers_ - 1) + 1;
}

// A wall is numbered by the first sample of its edge, and by whether that runs along y.
std::int32_t Walls::index_of(const Wall& wall, int layer) const {
  const GridPlace start = wall.cell + GridPlace{max(wall.outward.i, 0), max(wall.outward.j, 0)};
  const int edge = 2 * (start.j * (grid_.cells.i + 1) + start.i) + int{wall.outward.i != 0};
  return grid_.top_count() + 2 * (edge * layers_ + layer);
}

Wall Walls::wall_of(std::int32_t index) const {
  const int edge = (index - grid_.top_count()) / 2 / layers_;
  const GridPlace start = {edge / 2 % (grid_.cells.i + 1), edge / 2 / (grid_.cells.i + 1)};
  const GridPlace across = {edge % 2, 1 - edge % 2};
  return grid_.is_solid(start) ? Wall{start, GridPlace{} - across} : Wall{start - across, across};
}

Segment<double> Walls::upper_edge(const Wall& wall) const {
  const auto [i, j] = wall.outward;
  return {grid_.vertex(wall.cell + GridPlace{int{i + j > 0}, int{j - i > 0}}),
          grid_.vertex(wall.cell + GridPlace{int{i - j > 0}, int{i + j > 0}})};
}

Triangle<double> Walls::triangle(std::int32_t index) const {
  const int layer = (index - grid_.top_count()) / 2 % layers_;
  auto [left, right] = upper_edge(wall_of(index));
  if (layer > 0) left.z = right.z = bottom(layer - 1);
  const Vec3<double> below_right = {right.x, right.y, bottom(layer)};
  return index % 2 == 0 ? Triangle<double>{right, left, below_right}
                        : Triangle<double>{left, {left.x, left.y, below_right.z}, below_right};
}

void search_walls(const HeightGrid& grid, const BoxPath& path, const TimeSpan& times,
                  const Collector& collector, CandidateTest test) {
  Aabb<double> solid = grid.top_bounds;
  if (is_empty(solid)) return;
  solid.min.z = -kFarthest;
  const TimeSpan span = path.clip({0, min(times.exit, collector.bound()) - times.enter}, solid);
  const auto key = [&](const Aabb<double>& box) {
    const TimeSpan within = path.clip(span, box);
    return within ? times.enter + within.enter : kInfinity<double>;
  };
  if (span) search_walls_in(grid, path.bounds(span), key, collector, test);
}

void HeightGrid::search_long(const RoundedBox& region, const Collector& collector,
                             CandidateTest test) const {
  if (collector.is_done()) return;
  const Aabb<double> box = bounds(region.box);
  const double padding = (region.radius + sum_norm(region.box.half_extents)) * kSkewSlack +
                         kDoubleSlack * (sum_norm(region.box.center) + sum_norm(extent.center)) +
                         region.radius + kLeastPadding;
  const auto key = [&](const Aabb<double>& other) {
    return sqrt(gap_length2(axis_gaps(box, other))) * (1 - kSkewSlack) - padding;
  };
  search_walls_in(*this, grown(box, (padding + collector.bound()) * (1 + 2 * kSkewSlack)), key,
                  collector, test);
}

void HeightGrid::search_long(const SweptBox& region, const Collector& collector,
                             CandidateTest test) const {
  const auto& [box, radius] = region.start;
  const double duration = region.to - region.from;
  const Vec3<double> half = half_extents(bounds(Box<double>{{}, box.half_extents, box.axes}));
  const double padding = radius + kSkewSlack * (radius + sum_norm(half) + sum_norm(region.travel));
  const BoxPath path({box.center, duration > 0 ? region.travel / duration : Vec3<double>{}},
                     half + uniform(padding), sum_norm(extent.center));
  search_walls(*this, path, {region.from, region.to}, collector, test);
}

}  // namespace abut::detail
