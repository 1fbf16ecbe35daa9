#include <abut/mesh/overlap.hpp>
#include <abut/mesh/overlap_search.hpp>
#include <abut/narrow/triangle_exact.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// Calls `take(pair)` for each pair of triangles that meet, until it returns false.
template <bool kDeepestFirst, class Take>
void for_each_meeting_pair(const Placement& a, const Placement& b, const PairFrame& frame,
                           const Take& take) {
  const auto report = [&](IndexPair pair, bool certain) {
    const bool meet = certain || triangles_meet(a.world_triangle(pair.a), b.world_triangle(pair.b));
    return !meet || take(pair);
  };
  OverlapSearch<kDeepestFirst, decltype(report)> search(frame, report);
  PairTraversal(a.mesh.tree, b.mesh.tree, frame.trees, search).run();
}

}  // namespace

std::optional<IndexPair> any_meeting_pair(const Placement& a, const Placement& b,
                                          const PairFrame& frame) {
  std::optional<IndexPair> found;
  for_each_meeting_pair<true>(a, b, frame, [&](IndexPair pair) {
    found = pair;
    return false;
  });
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

std::vector<IndexPair> mesh_pairs(MeshView a, MeshView b) {
  const Placement first(a, "the first pose");
  const Placement second(b, "the second pose");
  std::vector<IndexPair> pairs;
  for_each_meeting_pair<false>(first, second, PairFrame(first, second), [&](IndexPair pair) {
    require_pair_count(pairs.size() + 1);
    pairs.push_back(pair);
    return true;
  });
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

}  // namespace abut::detail
