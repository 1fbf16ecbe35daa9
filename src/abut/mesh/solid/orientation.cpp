#include <abut/mesh/rigid/ray_search.hpp>
#include <abut/mesh/solid/orientation.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/shapes/measures.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {
namespace {

constexpr int kParityRays = 5;
constexpr std::size_t kSamplesOfAPatch = 3;
/// The share of the rays, less those that disagree, that shows a patch to be wound wrongly.
constexpr double kConvincing = 0.9;

struct Neighbor {
  std::int32_t triangle = kNoIndex;
  bool disagrees = false;
};

/// Triangles that hang together by their edges, so that one choice of side settles them all.
struct WoundPatch {
  std::vector<std::int32_t> triangles;
  double area = 0;
  bool is_mixed = false;
  /// From 1, if the inside is surely behind it, to -1.
  double evidence = 0;
};

/// Across each edge that exactly two triangles use.
std::vector<std::array<Neighbor, 3>> find_neighbors(const TriangleBvh& mesh,
                                                    const FaceSigns& signs) {
  const std::vector<Corners> welded =
      welded_triangles(mesh.vertices, signed_triangles(mesh.triangles, signs));
  std::vector<std::array<Neighbor, 3>> neighbors(welded.size());
  for_each_edge(
      welded, mesh.vertices.size(), [&](std::int32_t lower, std::span<const EdgeUse> uses) {
        const auto is_face = [](const EdgeUse& use) { return use.direction != 0; };
        if (std::ranges::count_if(uses, is_face) != 2) return;
        const auto first = std::ranges::find_if(uses, is_face);
        const auto second = std::find_if(first + 1, uses.end(), is_face);
        for (const auto& [own, other] : {std::pair(*first, *second), std::pair(*second, *first)}) {
          neighbors[own.triangle][corner_off(welded[own.triangle], lower, own.upper)] = {
              other.triangle, own.direction == other.direction};
        }
      });
  return neighbors;
}

/// Winds each patch as most of its area is wound.
std::vector<WoundPatch> find_patches(const TriangleBvh& mesh, FaceSigns& signs) {
  const auto neighbors = find_neighbors(mesh, signs);
  std::vector<WoundPatch> patches;
  std::vector<bool> is_reached(signs.size());
  for (std::int32_t seed = 0; seed < std::ssize(signs); ++seed) {
    poll_interrupt_at(seed);
    if (is_reached[seed] || signs[seed] == 0) continue;
    WoundPatch& patch = patches.emplace_back(WoundPatch{{seed}});
    is_reached[seed] = true;
    double as_stored = 0;
    for (std::size_t i = 0; i < patch.triangles.size(); ++i) {
      poll_interrupt_at(i);
      const std::int32_t own = patch.triangles[i];
      const double own_area = area(mesh.triangle(own));
      patch.area += own_area;
      as_stored += signs[own] * own_area;
      for (const auto [other, disagrees] : neighbors[own]) {
        if (other == kNoIndex || is_reached[other]) continue;
        is_reached[other] = true;
        signs[other] = static_cast<std::int8_t>(disagrees ? -signs[own] : signs[own]);
        patch.is_mixed = patch.is_mixed || disagrees;
        patch.triangles.push_back(other);
      }
    }
    for (const std::int32_t index : patch.triangles)
      signs[index] = static_cast<std::int8_t>(as_stored < 0 ? -signs[index] : signs[index]);
  }
  return patches;
}

/// Calls `visit(triangle)` for `count` triangles, each as often as its share of their area.
template <class Visit>
void sample_by_area(const TriangleBvh& mesh, std::span<const std::int32_t> triangles, int count,
                    const Visit& visit) {
  double total = 0;
  for (const std::int32_t index : triangles) total += area(mesh.triangle(index));
  double passed = 0;
  int taken = 0;
  for (const std::int32_t index : triangles) {
    for (passed += area(mesh.triangle(index));
         taken < count && (taken + 0.5) * total < passed * count; ++taken)
      visit(index);
  }
}

/// A point just in front of a triangle, or with `sign` -1 just behind it.
Point3 beside(const TriangleBvh& mesh, std::int32_t index, double sign) {
  const Triangle3 t = mesh.triangle(index);
  const double step = kBesideFace * norm(t.b - t.a) + 64 * kDoubleSlack * sum_norm(t.a);
  return t.a * 0.31 + t.b * 0.33 + t.c * 0.36 + normalized(area_normal(t)) * (sign * step);
}

/// The parity of the crossings of rays from just behind a patch, which no winding changes. Two rays
/// are enough if they both give what is `expected`, 1 or -1.
double evidence_of(const TriangleBvh& mesh, const FaceSigns& signs, const WoundPatch& patch,
                   int expected) {
  poll_interrupt();
  const auto search = [&](const Ray<double>& line, const auto& test) {
    search_triangles(mesh, line, Collector(), test);
  };
  const auto is_counted = [&](const auto& crossing) { return signs[crossing.triangle] != 0; };
  const int samples = static_cast<int>(std::min(patch.triangles.size(), kSamplesOfAPatch));
  int score = 0;
  sample_by_area(mesh, patch.triangles, samples, [&](std::int32_t index) {
    const Point3 behind = beside(mesh, index, -signs[index]);
    int own = 0;
    for (int attempt = 0; attempt < kParityRays; ++attempt) {
      const RayCrossings ray = find_crossings(behind, search, 3 * attempt);
      own += std::ranges::count_if(ray.crossings, is_counted) % 2 != 0 ? 1 : -1;
      if (attempt != 1 || own != 2 * expected) continue;
      own = kParityRays * expected;
      break;
    }
    score += own;
  });
  return score / (1.0 * samples * kParityRays);
}

}  // namespace

bool wind_alike(const TriangleBvh& surface, FaceSigns& signs) {
  FaceSigns wound = signs.empty() ? FaceSigns(surface.triangles.size(), 1) : signs;
  std::vector<WoundPatch> patches = find_patches(surface, wound);
  // A mesh that is inside out as a whole has the same inside, and is left so.
  double overall = 0;
  for (WoundPatch& patch : patches) {
    if (patches.size() > 1)
      patch.evidence = evidence_of(surface, wound, patch, overall < 0 ? -1 : 1);
    overall += patch.evidence * patch.area;
  }
  const auto against = [&](const WoundPatch& patch) {
    return overall < 0 ? patch.evidence : -patch.evidence;
  };
  // The stored winding has the benefit of the doubt, unless it is plainly wrong somewhere.
  const bool is_mixed = std::ranges::any_of(patches, [&](const WoundPatch& patch) {
    return patch.is_mixed || against(patch) >= kConvincing;
  });
  if (!is_mixed) return false;
  for (const WoundPatch& patch : patches) {
    if (against(patch) <= 0) continue;
    for (const std::int32_t index : patch.triangles)
      wound[index] = static_cast<std::int8_t>(-wound[index]);
  }
  signs = std::move(wound);
  return true;
}

bool encloses_a_region(const TriangleBvh& surface, const Solid& solid) {
  constexpr int kSamples = 63;
  std::vector<std::int32_t> all(surface.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  int backed = 0;
  int bare = 0;
  sample_by_area(surface, all, kSamples, [&](std::int32_t index) {
    if (2 * std::max(backed, bare) > kSamples) return;
    // Beside a flat sheet it is a half.
    const auto is_enclosed_at = [&](double side) {
      return abs(solid.winding_number(beside(surface, index, side))) > kEnclosingWinding;
    };
    ++(is_enclosed_at(-1) || is_enclosed_at(1) ? backed : bare);
  });
  return 2 * backed > kSamples;
}

}  // namespace abut::detail
