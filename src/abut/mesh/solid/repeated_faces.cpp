#include <abut/mesh/solid/disjoint_sets.hpp>
#include <abut/mesh/solid/repeated_faces.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>

namespace abut::detail {
namespace {

/// A sheet of triangles that are joined by plain edges.
struct Sheet {
  /// The sum of the hashes of the edges at which it ends.
  std::uint64_t rim_hash = 0;
  std::int32_t rim_edges = 0;
  std::int32_t triangles = 0;
  /// How many sheets are the same polygon, and how many of those come before this one.
  std::int32_t copies = 1;
  std::int32_t rank = 0;

  /// Whether it is a disk with no vertex off its rim.
  bool is_polygon() const { return triangles > 0 && rim_edges == triangles + 2; }
};

std::uint64_t edge_hash(std::int32_t lower, std::int32_t upper) {
  std::uint64_t hash =
      (static_cast<std::uint64_t>(lower) << 32 | static_cast<std::uint32_t>(upper)) *
      0x9e3779b97f4a7c15;
  hash = (hash ^ (hash >> 32)) * 0xbf58476d1ce4e5b9;
  return hash ^ (hash >> 29);
}

/// Whether any polygon is there twice.
bool count_copies(std::vector<Sheet>& sheets) {
  std::vector<std::pair<std::uint64_t, std::size_t>> polygons;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    if (sheets[i].is_polygon()) polygons.emplace_back(sheets[i].rim_hash, i);
  }
  sort_polling(polygons);
  bool has_copies = false;
  for (auto first = polygons.begin(); first != polygons.end();) {
    const auto last = std::find_if(first, polygons.end(),
                                   [&](const auto& other) { return other.first != first->first; });
    for (auto each = first; each != last; ++each) {
      sheets[each->second].copies = static_cast<std::int32_t>(last - first);
      sheets[each->second].rank = static_cast<std::int32_t>(each - first);
    }
    has_copies = has_copies || last - first > 1;
    first = last;
  }
  return has_copies;
}

}  // namespace

FaceSigns single_faces(const TriangleBvh& surface, const Shells& shells) {
  const std::vector<Corners> welded = welded_triangles(surface.vertices, surface.triangles);
  const auto count = static_cast<std::int32_t>(welded.size());
  DisjointSets joined(welded.size());
  std::vector<Sheet> sheets(welded.size());
  for_each_edge(welded, surface.vertices.size(),
                [&](std::int32_t lower, std::span<const EdgeUse> uses) {
                  if (is_plain_edge(surface.vertices, welded, lower, uses))
                    return joined.join(uses[0].triangle, uses[1].triangle);
                  for (const EdgeUse& use : uses) {
                    sheets[use.triangle].rim_hash += edge_hash(lower, use.upper);
                    ++sheets[use.triangle].rim_edges;
                  }
                });
  for (std::int32_t index = 0; index < count; ++index) {
    poll_interrupt_at(index);
    if (repeats_a_corner(welded[index])) continue;
    const Sheet own = std::exchange(sheets[index], {});
    Sheet& whole = sheets[joined.find(index)];
    whole.rim_hash += own.rim_hash;
    whole.rim_edges += own.rim_edges;
    ++whole.triangles;
  }
  if (!count_copies(sheets)) return {};
  const auto sheet_of = [&](std::int32_t index) -> const Sheet& {
    return sheets[joined.find(index)];
  };

  // Each shell keeps one copy of each polygon, or else the same share of each polygon's copies:
  // whichever leaves it with fewer open edges.
  std::vector<std::int32_t> divisors(shells.shells.size());
  for (std::int32_t index = 0; index < count; ++index)
    divisors[shells.shell_of(index)] =
        std::gcd(divisors[shells.shell_of(index)], sheet_of(index).copies);
  const auto is_in_share = [&](std::int32_t index) {
    return sheet_of(index).rank < sheet_of(index).copies / divisors[shells.shell_of(index)];
  };
  std::vector<std::int64_t> gain_of_share(shells.shells.size());
  for_each_edge(welded, surface.vertices.size(),
                [&](std::int32_t /*lower*/, std::span<const EdgeUse> uses) {
                  std::int32_t shell = 0;
                  int firsts = 0;
                  int in_share = 0;
                  for (const EdgeUse& use : uses) {
                    if (use.direction == 0) continue;
                    shell = shells.shell_of(use.triangle);
                    firsts += sheet_of(use.triangle).rank == 0 ? 1 : 0;
                    in_share += is_in_share(use.triangle) ? 1 : 0;
                  }
                  gain_of_share[shell] += firsts % 2 - in_share % 2;
                });
  FaceSigns signs(welded.size());
  for (std::int32_t index = 0; index < count; ++index) {
    poll_interrupt_at(index);
    const bool is_kept =
        gain_of_share[shells.shell_of(index)] > 0 ? is_in_share(index) : sheet_of(index).rank == 0;
    signs[index] = is_kept ? 1 : 0;
  }
  return signs;
}

}  // namespace abut::detail
