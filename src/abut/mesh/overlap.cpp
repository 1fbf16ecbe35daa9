#include <abut/mesh/guided.hpp>
#include <abut/mesh/overlap.hpp>
#include <abut/mesh/overlap_search.hpp>
#include <abut/narrow/triangle_exact.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// Calls `take(pair)` for each pair of triangles that meet, until it returns false.
template <bool kDeepestFirst, class Take>
void for_each_meeting_pair(const Placement& a, const Placement& b, const PairFrame& frame,
                           const Guide& guide, const Take& take) {
  const auto report = [&](IndexPair pair, bool certain) {
    const bool meet = certain || triangles_meet(a.world_triangle(pair.a), b.world_triangle(pair.b));
    return !meet || take(pair);
  };
  OverlapSearch<kDeepestFirst, decltype(report)> search(frame, report);
  a.mesh.with_trees(b.mesh, [&](const auto& x, const auto& y) {
    traverse_guided(x, y, frame.trees, search, guide);
  });
}

}  // namespace

std::optional<IndexPair> last_pair(const PairFrame& frame, const Guide& guide) {
  if (guide.last == nullptr) return {};
  const auto [i, j] = *guide.last;
  return i >= 0 && i < std::ssize(frame.a.triangles) && j >= 0 && j < std::ssize(frame.b.triangles)
             ? std::optional(*guide.last)
             : std::nullopt;
}

std::optional<IndexPair> any_meeting_pair(const Placement& a, const Placement& b,
                                          const PairFrame& frame, const Guide& guide) {
  std::optional<IndexPair> found = last_pair(frame, guide);
  if (found && triangles_meet(a.world_triangle(found->a), b.world_triangle(found->b))) return found;
  found.reset();
  for_each_meeting_pair<true>(a, b, frame, guide, [&](IndexPair pair) {
    found = pair;
    return false;
  });
  if (found && guide.last != nullptr) *guide.last = *found;
  return found;
}

std::optional<Vec3<double>> enclosed_vertex(const Placement& inner, const Placement& outer) {
  if (!outer.mesh.may_be_solid() || inner.mesh.triangles.empty()) return {};
  const Point3 between =
      inner.world_point(inner.mesh.center) - outer.world_point(outer.mesh.center);
  const double reach = (inner.mesh.radius + outer.mesh.radius) * (1 + kSkewSlack);
  if (norm(between) > reach + inner.rounding() + outer.rounding()) return {};
  if (!outer.mesh.is_solid()) return {};
  for (const std::int32_t seed : inner.mesh.shells().seeds) {
    const Point3 point = inner.world_point(inner.mesh.vertices[seed]);
    if (outer.mesh.solid().contains(outer.local_point(point))) return point;
  }
  return {};
}

std::optional<Vec3<double>> enclosed_vertex(MeshView inner, MeshView outer) {
  return enclosed_vertex(Placement(inner, "the first pose"), Placement(outer, "the second pose"));
}

std::vector<IndexPair> mesh_pairs(MeshView a, MeshView b, const Guide& guide) {
  const Placement first(a, "the first pose");
  const Placement second(b, "the second pose");
  std::vector<IndexPair> pairs;
  for_each_meeting_pair<false>(first, second, PairFrame(first, second), guide, [&](IndexPair pair) {
    require_pair_count(pairs.size() + 1);
    pairs.push_back(pair);
    return true;
  });
  if (guide.route == nullptr) std::sort(pairs.begin(), pairs.end());  // else time may be up
  return pairs;
}

}  // namespace abut::detail
