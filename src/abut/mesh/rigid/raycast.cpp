#include <abut/mesh/rigid/posed_mesh.hpp>
#include <abut/mesh/rigid/ray_walk.hpp>
#include <abut/narrow/ray/ray_arguments.hpp>

namespace abut::detail {
namespace {

/// In a block, a leaf is fetched from memory this many turns before its own.
constexpr int kLeavesAhead = 4;

ABUT_OUTLINE RayHit<double> break_tie(const TriangleBvh& mesh, const Ray<double>& ray,
                                      const RayHit<double>& hit) {
  const auto search = [&](const Ray<double>& along, const Collector& collector, TriangleTest test) {
    search_triangles(mesh, along, collector, test);
  };
  return visible_hit(search, ray, hit);
}

ABUT_INLINE RayHit<double> hit_in_world(const TriangleBvh& mesh, const Pose<double>* pose,
                                        const LocalRay& local, RayWalk& walk) {
  const RayHit<double> hit = walk.finish(
      mesh, [&](const RayHit<double>& tied) { return break_tie(mesh, local.ray, tied); });
  if (!hit) return {};
  return {true, hit.t * local.scale,
          normalized(pose != nullptr ? pose->rotation * hit.normal : hit.normal), hit.triangle};
}

/// Testing the root's children costs the same as testing the root.
Child first_node(const TriangleBvh& mesh) { return max(mesh.ray_tree.root().child(), 0); }

}  // namespace

RayHit<double> first_mesh_hit(const TriangleBvh& mesh, const Pose<double>* pose,
                              const Ray<double>& ray, double max_t) {
  if (mesh.leaves.empty()) return {};
  pose = unless_identity(pose);
  const LocalRay local(pose, ray, max_t);
  RayWalk walk(mesh, local.ray, local.max_t);
  Child next = first_node(mesh);
  do {
    next = is_leaf(next) ? walk.open_leaf(mesh, leaf_index(next))
                         : walk.open_node(mesh.ray_tree.node(next));
  } while (next != RayWalk::kDone);
  return hit_in_world(mesh, pose, local, walk);
}

ItemSet mesh_raycast_block(MeshView view, std::span<const Ray<double>> rays, double max_t,
                           RayHit<double>* out) {
  const TriangleBvh& mesh = *view.mesh;
  if (mesh.leaves.empty()) return items_below(rays.size());
  const Pose<double>* const pose = unless_identity(view.pose);
  Scratch<LocalRay, kBlockSize> locals;
  Scratch<RayWalk, kBlockSize> walks;
  ItemSet valid = 0;
  for (int item = 0; item < std::ssize(rays); ++item) {
    if (!both(in_range(rays[item].origin), in_range(rays[item].direction))) continue;
    valid |= ItemSet{1} << item;
    std::construct_at(&locals[item], pose, rays[item], max_t);
  }
  for_each_in(valid, [&](int item) ABUT_LAMBDA {
    std::construct_at(&walks[item], mesh, locals[item].ray, locals[item].max_t);
  });

  // The rays take turns. Those that have reached a leaf wait until none is at a node.
  Child next[kBlockSize];
  std::ranges::fill(next, first_node(mesh));
  const auto those_at = [&](const auto& is_wanted) ABUT_LAMBDA {
    ItemSet items = 0;
    for (int first = 0; first < kBlockSize; first += kWidth)
      items |= ItemSet{bits(is_wanted(Ints::load(next + first)))} << first;
    return items & valid;
  };
  const Node<Aabb>* const nodes = mesh.ray_tree.nodes.data();
  const auto fetch_first = [&](ItemSet& items) ABUT_LAMBDA {
    if (items != 0) prefetch(mesh.leaves[leaf_index(next[std::countr_zero(items)])]);
    items &= items - 1;
  };
  for (ItemSet at_nodes = valid; true; at_nodes = those_at([](Ints child) { return child > 0; })) {
    for_each_in(at_nodes, [&](int item) ABUT_LAMBDA {
      next[item] = walks[item].open_node(nodes[next[item]]);
    });
    if (at_nodes != 0) continue;
    const ItemSet at_leaves = those_at([](Ints child) { return child < 0; });
    if (at_leaves == 0) break;
    ItemSet unfetched = at_leaves;
    for (int ahead = 0; ahead < kLeavesAhead; ++ahead) fetch_first(unfetched);
    for_each_in(at_leaves, [&](int item) ABUT_LAMBDA {
      fetch_first(unfetched);
      next[item] = walks[item].open_leaf(mesh, leaf_index(next[item]));
    });
  }
  for_each_in(valid, [&](int item) ABUT_LAMBDA {
    out[item] = hit_in_world(mesh, pose, locals[item], walks[item]);
  });
  return items_below(rays.size()) & ~valid;
}

RayHit<double> mesh_raycast(MeshView view, const Ray<double>& ray, double max_t) {
  const PosedMesh placed(view, "the pose");
  require_ray(ray, max_t);
  return first_mesh_hit(placed.mesh, view.pose, ray, max_t);
}

}  // namespace abut::detail
