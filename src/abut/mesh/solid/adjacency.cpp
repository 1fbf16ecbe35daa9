#include <abut/mesh/solid/adjacency.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/shapes/measures.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {
namespace {

/// The triangle past an edge.
struct EdgeMate {
  std::int32_t triangle = kNoIndex;
  bool is_wound_alike = true;
};

/// 1 if the solid lies behind the triangle alone, -1 if it lies before it alone, and otherwise 0.
int side_of_solid(const Solid& solid, const Triangle<double>& t) {
  const double step = kOffFace * norm(half_extents(bounds(t))) + 64 * kDoubleSlack * sum_norm(t.a);
  const Vec3<double> off = normalized(stable_cross(t.b - t.a, t.c - t.a), {}) * step;
  return int{solid.contains(centroid(t) - off)} - int{solid.contains(centroid(t) + off)};
}

}  // namespace

Adjacency::Adjacency(const TriangleBvh& surface, const Solid* solid)
    : far_vertices_(surface.triangles.size(), {kNoIndex, kNoIndex, kNoIndex}),
      windings_(surface.triangles.size()) {
  const std::vector<Corners> welded = welded_triangles(surface.vertices, surface.triangles);
  std::vector<std::array<EdgeMate, 3>> neighbors(welded.size());
  const auto join = [&](std::int32_t lower, std::span<const EdgeUse> uses) {
    if (uses.size() != 2 || uses[0].direction == 0 || uses[1].direction == 0) return;
    for (const auto& [own, other] : {std::pair(uses[0], uses[1]), std::pair(uses[1], uses[0])}) {
      const Corners& past = welded[other.triangle];
      const int edge = next_corner(corner_off(welded[own.triangle], lower, own.upper));
      far_vertices_[own.triangle][edge] = past[corner_off(past, lower, own.upper)];
      neighbors[own.triangle][edge] = {other.triangle, own.direction != other.direction};
    }
  };
  for_each_edge(welded, surface.vertices.size(), join);

  // Each sheet is wound alike by a flood fill. One triangle that is not buried then tells which
  // side of all of it is the outside.
  std::vector<bool> is_reached(welded.size());
  std::vector<std::int32_t> sheet;
  for (std::int32_t first = 0; first < std::ssize(welded); ++first) {
    poll_interrupt_at(first);
    if (is_reached[first] || repeats_a_corner(welded[first])) continue;
    ++sheet_count_;
    sheet.assign(1, first);
    is_reached[first] = true;
    windings_[first] = 1;
    for (std::size_t next = 0; next < sheet.size(); ++next) {
      poll_interrupt_at(next);
      const std::int8_t winding = windings_[sheet[next]];
      for (const auto& [triangle, is_wound_alike] : neighbors[sheet[next]]) {
        if (triangle == kNoIndex || is_reached[triangle]) continue;
        is_reached[triangle] = true;
        windings_[triangle] = static_cast<std::int8_t>(is_wound_alike ? winding : -winding);
        sheet.push_back(triangle);
      }
    }
    if (solid == nullptr) continue;
    int side = 0;
    for (auto triangle = sheet.begin(); side == 0 && triangle != sheet.end(); ++triangle)
      side = windings_[*triangle] * side_of_solid(*solid, surface.triangle(*triangle));
    for (const std::int32_t triangle : sheet)
      windings_[triangle] = static_cast<std::int8_t>(windings_[triangle] * side);
  }
}

}  // namespace abut::detail
