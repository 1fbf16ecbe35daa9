#include <abut/mesh/rigid/overlap_search.hpp>
#include <abut/mesh/search/fans.hpp>
#include <abut/mesh/search/self_search.hpp>
#include <abut/mesh/search/traversal_hints.hpp>
#include <abut/narrow/triangle/neighbours.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>

#include <algorithm>
#include <atomic>

namespace abut::detail {

std::vector<IndexPair> collect_self_pairs(const TreeState& tree, std::size_t node_count,
                                          Front* front, Executor* executor, NodeSearch search) {
  std::vector<std::vector<IndexPair>> parts(chunk_count(node_count, kNodesPerTask));
  FrontData* const kept = front != nullptr ? &front->data() : nullptr;
  if (kept != nullptr) kept->begin(tree, tree, {}, parts.size());
  std::atomic<std::size_t> count = 0;
  QueryStats stats;
  parallel_chunks(executor, node_count, kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    const StatsScope counting(&stats);
    for (std::size_t node = begin; node < end; ++node) {
      poll_interrupt();
      search(static_cast<Child>(node), kept, [&](IndexPair pair) {
        require_pair_count(++count);
        parts[begin / kNodesPerTask].push_back({min(pair.a, pair.b), max(pair.a, pair.b)});
      });
    }
  });
  add_to_thread_stats(stats);
  if (kept != nullptr) kept->end();

  std::vector<IndexPair> pairs;
  pairs.reserve(count);
  for (const auto& part : parts) pairs.insert(pairs.end(), part.begin(), part.end());
  sort_polling(pairs);
  return pairs;
}

std::vector<IndexPair> search_self(const TriangleBvh& surface,
                                   FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                   Executor* executor, Front* front) {
  const PairFrame frame(surface);
  return collect_self_pairs(TreeState(surface), surface.ray_tree.nodes.size(), front, executor,
                            [&](Child node, FrontData* kept, FunctionRef<void(IndexPair)> keep) {
                              const auto report = [&](IndexPair pair, bool /*certain*/) {
                                if (test(min(pair.a, pair.b), max(pair.a, pair.b))) keep(pair);
                              };
                              const Collector all(0);
                              OverlapSearch<false, decltype(report)> search(frame, all, report);
                              surface.with_tree([&](const auto& tree) {
                                traverse_own_node(tree, node, frame.trees, search, kept);
                              });
                            });
}

std::vector<IndexPair> mesh_self_pairs(const MeshData& mesh, bool skip_neighbors, Front* front,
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
  if (front == nullptr && may_have_fans(mesh.vertices, mesh.triangles)) {
    const std::vector<Corners> welded = welded_triangles(mesh.vertices, mesh.triangles);
    if (has_fans(welded, mesh.vertices.size()))
      return search_with_fans(mesh.vertices, welded, test, executor);
  }
  return search_self(mesh, test, executor, front);
}

}  // namespace abut::detail
