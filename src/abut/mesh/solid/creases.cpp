#include <abut/math/tolerances.hpp>
#include <abut/mesh/solid/creases.hpp>
#include <abut/shapes/measures.hpp>
#include <abut/shapes/nearest.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

Creases::Creases(const TriangleBvh& surface, const Adjacency& adjacency, bool is_solid)
    : owned_(surface.triangles.size()),
      welded_(weld(surface.vertices)),
      starts_(surface.vertices.size() + 2) {
  const std::vector<Corners> triangles = welded_triangles(surface.vertices, surface.triangles);
  std::vector<bool> stands_out(surface.vertices.size());
  std::vector<bool> is_on_rim(surface.vertices.size());
  std::vector<IndexPair> edges;
  const auto judge = [&](std::int32_t lower, std::span<const EdgeUse> uses) {
    const auto [upper, triangle, direction] = uses[0];
    edges.push_back({lower, upper});
    const int edge = next_corner(corner_off(triangles[triangle], lower, upper) % 3);
    const std::int32_t far = adjacency.far_vertices(triangle)[edge];
    if (far == kNoIndex) {
      is_on_rim[lower] = is_on_rim[upper] = true;
      return;
    }
    const Triangle<double> t = surface.triangle(triangle);
    const Vec3<double> normal = normalized(stable_cross(t.b - t.a, t.c - t.a), {});
    const Edge<double> hinge(surface.vertices[lower], surface.vertices[upper]);
    const Vec3<double> wing = normalized(hinge.across(surface.vertices[far] - hinge.start), {});
    // Beside a triangle with no area, the shape of the edge is not known.
    if (normal == Vec3<double>{} || wing == Vec3<double>{}) {
      is_on_rim[lower] = is_on_rim[upper] = true;
      return;
    }
    const double fall = -dot(wing, normal) * adjacency.winding(triangle);
    const bool is_folded = dot(wing, centroid(t) - hinge.start) > 0;
    if ((is_solid ? fall : abs(fall)) <= kFlatCrease && !(is_folded && fall >= -kFlatCrease))
      return;
    owned_[triangle].edges |= 1U << edge;
    stands_out[lower] = stands_out[upper] = true;
  };
  for_each_edge(triangles, surface.vertices.size(), judge);

  for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::int32_t vertex = triangles[triangle][corner];
      if (is_on_rim[vertex]) owned_[triangle].is_at_rim = true;
      if (stands_out[vertex]) owned_[triangle].vertices |= 1U << corner;
      stands_out[vertex] = false;
    }
  }

  // A counting sort of the edges by each of their ends.
  for (const auto [from, to] : edges) {
    ++starts_[from + 2];
    ++starts_[to + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rings_.resize(starts_.back());
  for (const auto [from, to] : edges) {
    rings_[starts_[from + 1]++] = to;
    rings_[starts_[to + 1]++] = from;
  }
}

}  // namespace abut::detail
