#include <abut/fields/grid/walls.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/fields/views.hpp>

namespace abut::detail {
namespace {

/// A field is drawn with at most this many cells each way.
constexpr int kMostDrawnCells = 1024;

/// The samples that an edge joins to one, and for each the two cells that it runs between.
constexpr struct {
  GridPlace step;
  GridPlace cells[2];
} kRing[] = {{{1, 0}, {{0, 0}, {0, -1}}},      {{1, 1}, {{0, 0}, {0, 0}}},
             {{0, 1}, {{0, 0}, {-1, 0}}},      {{-1, 0}, {{-1, 0}, {-1, -1}}},
             {{-1, -1}, {{-1, -1}, {-1, -1}}}, {{0, -1}, {{0, -1}, {-1, -1}}}};

/// For each edge of a cell's two triangles: the cell past it, and the far corner there.
constexpr struct {
  GridPlace cell;
  GridPlace corner;
} kPastEdges[2][3] = {{{{0, -1}, {0, -1}}, {{1, 0}, {2, 1}}, {{0, 0}, {0, 1}}},
                      {{{0, 0}, {1, 0}}, {{0, 1}, {1, 2}}, {{-1, 0}, {-1, 0}}}};

}  // namespace

void SourcedSolid::search_near(const RoundedBox& region, const Collector& collector,
                               CandidateTest test) const {
  leaf_source()->search(region, collector, test);
}

void SourcedSolid::search_sweep(const SweptBox& region, const Collector& collector,
                                CandidateTest test) const {
  leaf_source()->search(region, collector, test);
}

std::int32_t FieldComposite::piece_count() const { return grid_.top_count(); }

bool FieldComposite::has_piece(std::int32_t index) const {
  return grid_.is_solid(grid_.cell_at(index / 2));
}

Triangle<double> FieldComposite::triangle(std::int32_t index) const {
  if (index >= grid_.top_count()) return Walls(grid_).triangle(index);
  return grid_.top_triangle(grid_.cell_at(index / 2), index % 2);
}

std::int32_t FieldComposite::cell_of(std::int32_t index) const {
  return index < grid_.top_count() ? index / 2 : grid_.cell_index(Walls(grid_).wall_of(index).cell);
}

Aabb<double> FieldComposite::local_bounds() const {
  Aabb<double> box = grid_.top_bounds;
  if (!is_empty(box)) box.min.z = -kInfinity<double>;
  return box;
}

Aabb<double> FieldComposite::finite_bounds() const { return grid_.top_bounds; }

void FieldComposite::search_ray(const RoundedRay& region, const Collector& collector,
                                CandidateTest test) const {
  grid_.search_ray(region, collector, test);
}

const LeafSource* FieldComposite::leaf_source() const { return &grid_; }

void FieldComposite::append_triangles(const Pose<double>& pose, std::vector<Vec3<double>>& vertices,
                                      std::vector<Corners>& triangles) const {
  if (is_empty(grid_.top_bounds)) return;
  const int step = (max(grid_.cells.i, grid_.cells.j) - 1) / kMostDrawnCells + 1;
  const GridPlace last = {(grid_.cells.i - 1) / step + 1, (grid_.cells.j - 1) / step + 1};
  const auto sample = [&](GridPlace drawn) {
    return GridPlace{min(drawn.i * step, grid_.cells.i), min(drawn.j * step, grid_.cells.j)};
  };
  const auto base = static_cast<std::int32_t>(vertices.size());
  const auto number = [&](GridPlace drawn) { return base + drawn.j * (last.i + 1) + drawn.i; };
  const Aabb<double>& top = grid_.top_bounds;
  GridRange{{}, last}.for_each([&](GridPlace drawn) {
    // The heights within holes may be far off.
    vertices.push_back(pose * min(max(grid_.vertex(sample(drawn)), top.min), top.max));
  });
  const double bottom = Walls(grid_).bottom(0);
  const auto add_wall = [&](GridPlace left, GridPlace right) {
    const auto below = static_cast<std::int32_t>(vertices.size());
    for (const GridPlace end : {sample(left), sample(right)})
      vertices.push_back(pose * Vec3<double>{end.i * grid_.dx, end.j * grid_.dy, bottom});
    triangles.push_back({number(left), below, below + 1});
    triangles.push_back({number(left), below + 1, number(right)});
  };
  GridRange{{}, last - GridPlace{1, 1}}.for_each([&](GridPlace cell) {
    if (!grid_.is_solid(sample(cell))) return;
    for (int half = 0; half < 2; ++half) {
      const auto& corners = HeightGrid::kCorners[half];
      triangles.push_back({number(cell), number(cell + corners[1]), number(cell + corners[2])});
      for (int edge = 0; edge < 3; ++edge) {
        if (!grid_.is_solid(sample(cell + kPastEdges[half][edge].cell)))
          add_wall(cell + corners[edge], cell + corners[next_corner(edge)]);
      }
    }
  });
}

Aabb<double> FieldComposite::bounds(const Pose<double>& pose) const {
  auto box = Aabb<double>::empty();
  GridRange{{}, grid_.cells}.for_each([&](GridPlace sample) {
    poll_interrupt_at(sample.i + sample.j);
    if (grid_.is_solid(sample) || grid_.is_solid(sample - GridPlace{1, 0}) ||
        grid_.is_solid(sample - GridPlace{0, 1}) || grid_.is_solid(sample - GridPlace{1, 1}))
      box = merge(box, pose * grid_.vertex(sample));
  });
  for (int k = 0; k < 3 && !is_empty(grid_.top_bounds); ++k) {
    if (pose.rotation.z[k] > 0) box.min[k] = -kInfinity<double>;
    if (pose.rotation.z[k] < 0) box.max[k] = kInfinity<double>;
  }
  return box;
}

std::optional<Vec3<double>> FieldComposite::find_seed(const Pose<double>& pose, PointTest test,
                                                      const ShapeRef* outer) const {
  if (outer != nullptr && !is_unbounded(*outer)) return {};
  return Composite::find_seed(pose, test, outer);
}

bool FieldComposite::encloses(const Vec3<double>& point) const { return grid_.covers(point); }

bool FieldComposite::is_at_rim(std::int32_t index) const {
  if (index >= grid_.top_count()) return true;
  const GridPlace cell = grid_.cell_at(index / 2);
  if (grid_.is_clear_of_walls({cell, cell}, 1)) return false;
  bool has_gap = false;
  GridRange{{-1, -1}, {1, 1}}.for_each(
      [&](GridPlace step) { has_gap = has_gap || !grid_.is_solid(cell + step); });
  return has_gap;
}

Triangle<double> FieldComposite::far_corners(std::int32_t index) const {
  if (index >= grid_.top_count()) {
    const auto [a, b, c] = triangle(index);
    return {c, a, b};
  }
  const GridPlace cell = grid_.cell_at(index / 2);
  const auto past = [&](int edge) ABUT_LAMBDA {
    const auto& [neighbor, corner] = kPastEdges[index % 2][edge];
    return grid_.vertex(cell + (grid_.is_solid(cell + neighbor)
                                    ? corner
                                    : HeightGrid::kCorners[index % 2][(edge + 2) % 3]));
  };
  return {past(0), past(1), past(2)};
}

double FieldComposite::steepest_rise2(std::int32_t index, int corner,
                                      const Vec3<double>& up) const {
  if (index >= grid_.top_count()) return 0;
  const GridPlace sample = grid_.cell_at(index / 2) + HeightGrid::kCorners[index % 2][corner];
  const Vec3<double> start = grid_.vertex(sample);
  double rise2 = 0;
  for (const auto& [step, cells] : kRing) {
    if (grid_.is_solid(sample + cells[0]) || grid_.is_solid(sample + cells[1]))
      rise2 = max(rise2, rise2_of(grid_.vertex(sample + step) - start, up));
  }
  return rise2;
}

bool FieldComposite::is_side(std::int32_t index) const {
  if (index < grid_.top_count()) return false;
  const auto [cell, outward] = Walls(grid_).wall_of(index);
  return !grid_.is_within(cell + outward);
}

bool FieldComposite::is_at_border(std::int32_t index) const {
  if (index >= grid_.top_count()) return is_side(index);
  const GridPlace cell = grid_.cell_at(index / 2);
  return !grid_.is_within(cell - GridPlace{1, 1}) || !grid_.is_within(cell + GridPlace{1, 1});
}

std::int32_t FieldComposite::top_of(std::int32_t index) const {
  if (index < grid_.top_count()) return index;
  const auto [cell, outward] = Walls(grid_).wall_of(index);
  return 2 * grid_.cell_index(cell) + int{outward.j > outward.i};
}

double FieldComposite::rise_past_border(const Vec3<double>& point, const Vec3<double>& up,
                                        double reach) const {
  const Aabb<double>& top = grid_.top_bounds;
  double rise2 = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const int side = int{point[axis] >= top.max[axis] - reach} - int{point[axis] <= reach};
    if (side == 0) continue;
    // It would go on as the top does just inside.
    const double step = side * (axis == 0 ? grid_.dx : grid_.dy) * kSlopeStep;
    Vec3<double> inside = min(max(point, top.min), top.max);
    const double at_border = grid_.height_over(inside);
    inside[axis] -= step;
    Vec3<double> onward = {0, 0, at_border - grid_.height_over(inside)};
    onward[axis] = step;
    rise2 = max(rise2, rise2_of(onward, up));
  }
  return sqrt(rise2);
}

}  // namespace abut::detail
