#include <abut/mesh/deformable/feature_groups.hpp>

namespace abut::detail {
namespace {

/// Appends the blocks that hold `ids`, shared out evenly.
template <class CornersOf>
void add_blocks(std::span<const std::int32_t> ids, const CornersOf& corners_of,
                Buffer<FeatureBlock>& blocks) {
  for (std::size_t left = chunk_count(ids.size(), kWidth); left > 0; --left) {
    const std::size_t count = ids.size() / left;
    FeatureBlock& block = blocks.emplace_back();
    for (int lane = 0; lane < kWidth; ++lane) {
      const std::int32_t id = ids[std::min<std::size_t>(lane, count - 1)];
      for (int k = 0; k < 3; ++k) block.corners[k].set(lane, corners_of(id)[k]);
      block.ids.set(lane, std::cmp_less(lane, count) ? id : kNoIndex);
    }
    ids = ids.subspan(count);
  }
}

/// Adds to `own` those of `ids` that no leaf has taken yet.
void take(const std::array<std::int32_t, 3>& ids, std::vector<bool>& is_taken,
          std::vector<std::int32_t>& own) {
  for (const std::int32_t id : ids) {
    if (id == kNoIndex || is_taken[id]) continue;
    is_taken[id] = true;
    own.push_back(id);
  }
}

/// Orders `ids` along the longest side of their box, so that each of their blocks is compact.
void sort_edges(std::vector<std::int32_t>& ids, std::span<const Corners> edges,
                std::span<const Vec3<float>> points) {
  if (ids.size() <= kWidth) return;
  const auto middle = [&](std::int32_t id) { return points[edges[id][0]] + points[edges[id][1]]; };
  auto box = Aabb<float>::empty();
  for (const std::int32_t id : ids) box = merge(box, middle(id));
  const int axis = largest_axis(box.max - box.min);
  std::ranges::sort(ids, {}, [&](std::int32_t id) { return middle(id)[axis]; });
}

}  // namespace

FeatureGroups::FeatureGroups(const DeformableTopology& topology,
                             std::span<const Vec3<float>> points, float radius, Executor* executor)
    : layout(group_elements(topology.faces().corners, points, radius, executor)) {
  const Faces& faces = topology.faces();
  const std::vector<Corners>& edges = topology.features().edges;
  std::vector<bool> is_vertex_taken(topology.vertex_count);
  std::vector<bool> is_edge_taken(edges.size());
  std::vector<std::int32_t> own_vertices;
  std::vector<std::int32_t> own_edges;
  const auto next_block = [&] { return static_cast<std::int32_t>(blocks.size()); };
  leaves.reserve(layout.leaves.size());
  blocks.reserve(4 * layout.leaves.size());
  for (const LeafItems& items : layout.leaves) {
    poll_interrupt_at(leaves.size());
    const auto own_faces = std::span(items.items).first(items.count());
    own_vertices.clear();
    own_edges.clear();
    for (const std::int32_t face : own_faces) {
      const auto [a, b, c] = faces.corners[face];
      take({a, b, c}, is_vertex_taken, own_vertices);
      take(faces.edges[face], is_edge_taken, own_edges);
      const Aabb<float> box = bounds(Triangle<float>{points[a], points[b], points[c]});
      face_size2 += squared_norm(box.max - box.min) / static_cast<double>(faces.corners.size());
    }
    LeafBlocks& leaf = leaves.emplace_back();
    leaf.faces = next_block();
    add_blocks(own_faces, [&](std::int32_t id) { return faces.corners[id]; }, blocks);
    add_blocks(own_vertices, [](std::int32_t id) { return Corners{id, id, id}; }, blocks);
    leaf.edges = next_block();
    sort_edges(own_edges, edges, points);
    add_blocks(own_edges, [&](std::int32_t id) { return edges[id]; }, blocks);
    leaf.end = next_block();
  }
}

}  // namespace abut::detail
