// How triangles are joined by their indices. Rigid and deformable meshes both use it.
#pragma once

#include <abut/mesh/mesh.hpp>
#include <abut/runtime/buffer.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>

#include <algorithm>
#include <numeric>

namespace abut::detail {

inline bool repeats_a_corner(const Corners& c) {
  return c[0] == c[1] || c[1] == c[2] || c[2] == c[0];
}

/// The first corner that is neither of two vertices, or 3.
inline int corner_off(const Corners& corners, std::int32_t from, std::int32_t to) {
  const auto is_off = [&](std::int32_t vertex) { return vertex != from && vertex != to; };
  return static_cast<int>(std::ranges::find_if(corners, is_off) - corners.begin());
}

/// One triangle's use of an edge, filed under the edge's lower vertex.
struct EdgeUse {
  std::int32_t upper;
  std::int32_t triangle;
  /// 1 from the lower vertex to the upper, and -1 back. 0 if the triangle repeats a corner.
  std::int32_t direction;
};

/// How many more times an edge is used upwards than downwards. Around a closed surface it is even,
/// and if that is wound consistently, 0.
inline std::int32_t surplus_of(std::span<const EdgeUse> uses) {
  std::int32_t surplus = 0;
  for (const EdgeUse& use : uses) surplus += use.direction;
  return surplus;
}

/// Calls `visit(lower, uses)` for each edge with all its uses, in order of their vertices.
template <class Visit>
void for_each_edge(std::span<const Corners> triangles, std::size_t vertex_count,
                   const Visit& visit) {
  const auto for_each_use = [&](const auto& take) {
    for (std::int32_t index = 0; index < std::ssize(triangles); ++index) {
      poll_interrupt_at(index);
      const auto [a, b, c] = triangles[index];
      const int upwards = repeats_a_corner(triangles[index]) ? 0 : 1;
      for (const auto& [from, to] : {std::pair{a, b}, std::pair{b, c}, std::pair{c, a}}) {
        if (from == to) continue;
        take(std::min(from, to),
             EdgeUse{std::max(from, to), index, from < to ? upwards : -upwards});
      }
    }
  };
  // A counting sort by the lower vertex.
  std::vector<std::uint32_t> starts(vertex_count + 2);
  for_each_use([&](std::int32_t lower, const EdgeUse& /*use*/) { ++starts[lower + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<EdgeUse> uses(starts.back());
  for_each_use([&](std::int32_t lower, const EdgeUse& use) { uses[starts[lower + 1]++] = use; });

  for (std::size_t lower = 0; lower < vertex_count; ++lower) {
    poll_interrupt_at(lower);
    auto first = uses.begin() + starts[lower];
    const auto end = uses.begin() + starts[lower + 1];
    std::sort(first, end, [](const EdgeUse& x, const EdgeUse& y) { return x.upper < y.upper; });
    while (first != end) {
      const auto last =
          std::find_if(first, end, [&](const EdgeUse& use) { return use.upper != first->upper; });
      visit(static_cast<std::int32_t>(lower), std::span(first, last));
      first = last;
    }
  }
}

template <std::size_t N>
std::array<std::int32_t, N> sorted_corners(std::array<std::int32_t, N> corners) {
  std::ranges::sort(corners);
  return corners;
}

/// For each triangle or tetrahedron, the first that has the same corners, in any order.
template <std::size_t N>
std::vector<std::size_t> first_of_equal(std::span<const std::array<std::int32_t, N>> cells) {
  std::vector<std::pair<std::array<std::int32_t, N>, std::size_t>> sorted(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) sorted[i] = {sorted_corners(cells[i]), i};
  sort_polling(sorted);
  std::vector<std::size_t> first(cells.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const bool repeats = i > 0 && sorted[i - 1].first == sorted[i].first;
    first[sorted[i].second] = repeats ? first[sorted[i - 1].second] : sorted[i].second;
  }
  return first;
}

/// One vertex of each connected component. Sharing a vertex is enough to connect two triangles.
std::vector<std::int32_t> find_seeds(std::span<const Corners> triangles, std::size_t vertex_count);

/// For each vertex, the first one with the same coordinates.
std::vector<std::int32_t> weld(std::span<const Vec3<double>> vertices);

/// The triangles, with each index replaced as `weld` has it.
std::vector<Corners> welded_triangles(std::span<const Vec3<double>> vertices,
                                      std::span<const Corners> triangles);

}  // namespace abut::detail
