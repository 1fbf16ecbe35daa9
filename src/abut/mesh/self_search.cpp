#include <abut/mesh/overlap_search.hpp>
#include <abut/mesh/self_search.hpp>
#include <abut/narrow/triangle_neighbours.hpp>

#include <algorithm>
#include <atomic>

namespace abut::detail {

std::vector<IndexPair> search_self(const Surface& surface,
                                   FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                   Executor* executor) {
  constexpr std::size_t kNodesPerTask = 8;
  const PairFrame frame(surface);
  const auto& nodes = surface.tree.nodes;
  std::vector<std::vector<IndexPair>> parts(chunk_count(nodes.size(), kNodesPerTask));
  std::atomic<std::size_t> count = 0;
  parallel_each(executor, nodes.size(), kNodesPerTask, [&](std::size_t node) {
    const auto report = [&](IndexPair pair, bool /*certain*/) {
      const auto [low, high] = std::minmax(pair.a, pair.b);
      if (test(low, high)) {
        require_pair_count(++count);
        parts[node / kNodesPerTask].push_back({low, high});
      }
      return true;
    };
    OverlapSearch<false, decltype(report)> search(frame, report);
    traverse_siblings(surface.tree, nodes[node], search);
  });

  std::vector<IndexPair> pairs;
  pairs.reserve(count);
  for (const auto& part : parts) pairs.insert(pairs.end(), part.begin(), part.end());
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

std::vector<IndexPair> mesh_self_pairs(const MeshData& mesh, Executor* executor) {
  Buffer<char> flat(mesh.triangles.size());
  parallel_each(executor, flat.size(), 8192, [&](std::size_t index) {
    flat[index] = has_zero_area(mesh.triangle(static_cast<std::int32_t>(index))) ? 1 : 0;
  });
  const auto test = [&](std::int32_t i, std::int32_t j) {
    if (flat[i] != 0 || flat[j] != 0) return false;
    const Triangle3 s = mesh.triangle(i);
    const Triangle3 t = mesh.triangle(j);
    return self_intersect(s, t, [&](int u, int v) { return s[u] == t[v]; });
  };
  return search_self(mesh, test, executor);
}

}  // namespace abut::detail
