// The triangles that a ray may hit. Unlike `search_ray`, it tests the triangles of a leaf and not
// their boxes, and is inlined into its caller.
#pragma once

#include <abut/mesh/rigid/triangle_bvh.hpp>
#include <abut/narrow/triangle/ray.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

/// `mesh_raycast`, with no check of its arguments. `pose` may be null.
RayHit<double> first_mesh_hit(const TriangleBvh& mesh, const Pose<double>* pose,
                              const Ray<double>& ray, double max_t);

/// Calls `test(triangle, index)` for each candidate, roughly nearest first. The collector's bound
/// is the parameter of `ray`, whose direction is not zero.
template <class Test>
void search_triangles(const TriangleBvh& mesh, const Ray<double>& ray, const Collector& collector,
                      const Test& test) {
  const TreeRay tree_ray({ray}, mesh.center, mesh.radius);
  const auto node_keys = [&](const Aabb<Floats>& boxes)
                             ABUT_LAMBDA { return tree_ray.entry_into(boxes); };
  const auto test_leaf = [&](int index, auto& pruning) ABUT_LAMBDA {
    const TriangleLeaf& leaf = mesh.leaves[index];
    prefetch(mesh.leaf_triangles[index]);
    // The triangles are measured from the ray's point nearest to the leaf, in units of its size.
    const Point3 to_leaf = leaf.origin - tree_ray.start;
    const Point3 offset = to_leaf - tree_ray.direction * dot(to_leaf, tree_ray.direction);
    const float scale = 1 / (leaf.radius + static_cast<float>(sum_norm(offset)));
    const Triangle<Floats> triangles = shifted(leaf.triangles, splat<Floats>(offset));
    const auto error =
        static_cast<float>(tree_ray.start_error + kDoubleSlack * mesh.radius) * scale;
    const auto misses =
        line_misses(splat<Floats>(tree_ray.direction),
                    map_corners(triangles, [&](const auto& p) ABUT_LAMBDA { return p * scale; }),
                    Floats(kFloatSlack + 4 * error * (1 + error)));
    for (const int lane : LanesOf(leaf.used & ~bits(misses))) {
      test(mesh.triangle(index, lane), mesh.leaf_triangles[index][lane]);
      pruning.follow_bound();
    }
  };
  PrunedSearch search(collector, tree_ray.to_key, node_keys, test_leaf);
  traverse(mesh.ray_tree, search);
}

}  // namespace abut::detail
