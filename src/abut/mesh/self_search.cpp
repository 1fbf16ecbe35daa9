#include <abut/mesh/overlap_search.hpp>
#include <abut/mesh/self_search.hpp>
#include <abut/narrow/triangle_neighbours.hpp>

#include <algorithm>
#include <atomic>

namespace abut::detail {

std::vector<IndexPair> collect_self_pairs(
    std::size_t node_count, Executor* executor,
    FunctionRef<void(Child, FunctionRef<void(IndexPair)>)> search) {
  constexpr std::size_t kNodesPerTask = 8;
  std::vector<std::vector<IndexPair>> parts(chunk_count(node_count, kNodesPerTask));
  std::atomic<std::size_t> count = 0;
  parallel_each(executor, node_count, kNodesPerTask, [&](std::size_t node) {
    search(static_cast<Child>(node), [&](IndexPair pair) {
      require_pair_count(++count);
      parts[node / kNodesPerTask].push_back({min(pair.a, pair.b), max(pair.a, pair.b)});
    });
  });

  std::vector<IndexPair> pairs;
  pairs.reserve(count);
  for (const auto& part : parts) pairs.insert(pairs.end(), part.begin(), part.end());
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

std::vector<IndexPair> search_self(const Surface& surface,
                                   FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                   Executor* executor) {
  const PairFrame frame(surface);
  return collect_self_pairs(
      surface.tree.nodes.size(), executor, [&](Child node, FunctionRef<void(IndexPair)> keep) {
        const auto report = [&](IndexPair pair, bool /*certain*/) {
          if (test(min(pair.a, pair.b), max(pair.a, pair.b))) keep(pair);
          return true;
        };
        OverlapSearch<false, decltype(report)> search(frame, report);
        traverse_siblings(surface.tree, surface.tree.node(node), frame.trees, search);
      });
}

std::vector<IndexPair> mesh_self_pairs(const MeshData& mesh, bool skip_neighbors,
                                       Executor* executor) {
  Buffer<char> flat(mesh.triangles.size());
  parallel_each(executor, flat.size(), 8192, [&](std::size_t index) {
    flat[index] = has_zero_area(mesh.triangle(static_cast<std::int32_t>(index))) ? 1 : 0;
  });
  const auto test = [&](std::int32_t i, std::int32_t j) {
    if (flat[i] != 0 || flat[j] != 0) return false;
    const Triangle3 s = mesh.triangle(i);
    const Triangle3 t = mesh.triangle(j);
    for (int k = 0; k < 9 && skip_neighbors; ++k) {
      if (s[k / 3] == t[k % 3]) return false;
    }
    return self_intersect(s, t, [&](int u, int v) { return s[u] == t[v]; });
  };
  return search_self(mesh, test, executor);
}

}  // namespace abut::detail
