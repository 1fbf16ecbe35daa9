#include <abut/mesh/rigid/fit_box.hpp>
#include <abut/mesh/rigid/triangle_bvh.hpp>
#include <abut/runtime/validate.hpp>

#include <string>

namespace abut::detail {
namespace {

constexpr std::size_t kTrianglesPerTask = 4096;

void require_mesh_count(std::size_t count, const char* what) {
  if (count <= limits::kTriangles) return;
  throw Error("a mesh of " + std::to_string(count) + " " + what + " is beyond the limit of " +
              std::to_string(limits::kTriangles));
}

void check_vertices(std::span<const Vec3<double>> vertices, Executor* executor) {
  require_mesh_count(vertices.size(), "vertices");
  parallel_each(executor, vertices.size(), 8 * kTrianglesPerTask, [&](std::size_t i) {
    if (!in_range(vertices[i])) refuse_coordinates(vertices[i], "vertex " + std::to_string(i));
  });
}

/// The box around the triangles. Checks their indices on the way.
Aabb<double> checked_bounds(const TriangleBvh& surface, Executor* executor) {
  require_mesh_count(surface.triangles.size(), "triangles");
  const auto vertex_count = std::ssize(surface.vertices);
  std::vector<Aabb<double>> parts(chunk_count(surface.triangles.size(), kTrianglesPerTask));
  const auto bound_part = [&](std::size_t begin, std::size_t end) {
    auto box = Aabb<double>::empty();
    for (std::size_t i = begin; i < end; ++i) {
      for (const std::int32_t corner : surface.triangles[i]) {
        if (corner < 0 || corner >= vertex_count) {
          throw Error("triangle " + std::to_string(i) + " has index " + std::to_string(corner) +
                      ", out of range for " + std::to_string(vertex_count) + " vertices");
        }
        box = merge(box, surface.vertices[corner]);
      }
    }
    parts[begin / kTrianglesPerTask] = box;
  };
  parallel_chunks(executor, surface.triangles.size(), kTrianglesPerTask, bound_part);
  auto box = Aabb<double>::empty();
  for (const Aabb<double>& part : parts) box = merge(box, part);
  return box;
}

/// The triangles' boxes, scaled to about unit size. They only steer the grouping.
Buffer<BuildItem> build_items(const TriangleBvh& surface, Executor* executor) {
  Buffer<BuildItem> items(surface.triangles.size());
  const double scale = reciprocal(surface.radius);
  parallel_each(executor, items.size(), kTrianglesPerTask, [&](std::size_t i) {
    const Aabb<double> box = bounds(surface.triangle(static_cast<std::int32_t>(i)));
    items[i] = {{cast<float>((box.min - surface.center) * scale),
                 cast<float>((box.max - surface.center) * scale)},
                static_cast<std::uint32_t>(i)};
  });
  return items;
}

/// A point near `box`, from which the coordinates in it that are floats, as in most files, differ
/// by floats: on each axis either 0, or a float within a factor of two of them all.
Vec3<double> leaf_origin(const Aabb<double>& box) {
  const double size = max_component(box.max - box.min);
  Vec3<double> origin = centroid(box);
  for (int k = 0; k < 3; ++k) {
    const bool near_zero = abs(origin[k]) < 1.6 * (box.max[k] - box.min[k]);
    const double snapped = near_zero ? 0 : static_cast<float>(origin[k]);
    if (abs(snapped - origin[k]) <= 2 * size) origin[k] = snapped;
  }
  return origin;
}

void pack_leaf(const TriangleBvh& surface, const LeafItems& items, TriangleLeaf& leaf) {
  auto box = Aabb<double>::empty();
  for (const std::int32_t index : items.items) box = merge(box, bounds(surface.triangle(index)));
  leaf.origin = leaf_origin(box);
  for (int lane = 0; lane < kWidth; ++lane) {
    set_lane(leaf.triangles, lane, shifted(surface.triangle(items[lane]), -leaf.origin));
  }
  leaf.is_exact = true;
  for (int lane = 0; lane < kWidth && leaf.is_exact; ++lane) {
    const auto [a, b, c] = shifted(get_lane<double>(leaf.triangles, lane), leaf.origin);
    const Triangle<double> source = surface.triangle(items[lane]);
    leaf.is_exact = a == source.a && b == source.b && c == source.c;
  }
  const double radius = norm(max(box.max - leaf.origin, leaf.origin - box.min));
  leaf.radius = static_cast<float>(radius) * (1 + kFloatSlack) + kLeastPadding;
  leaf.used = lanes_below(items.count());
}

}  // namespace

TriangleBvh::TriangleBvh(std::vector<Vec3<double>> points, std::vector<Corners> corners,
                         VolumeKind kind, Executor* executor)
    : vertices(std::move(points)), triangles(std::move(corners)), volume(kind) {
  check_vertices(vertices, executor);
  bounds = checked_bounds(*this, executor);
  if (!triangles.empty()) {
    center = centroid(bounds);
    radius = norm(max(bounds.max - center, center - bounds.min)) + kLeastPadding;
  }

  TreeLayout layout = build_layout(build_items(*this, executor), executor);
  leaves.resize(layout.leaves.size());
  parallel_each(executor, leaves.size(), kTrianglesPerTask / kWidth,
                [&](std::size_t i) { pack_leaf(*this, layout.leaves[i], leaves[i]); });
  const auto placed = [&](int leaf) {
    return shifted(leaves[leaf].triangles, offset_of(leaves[leaf]));
  };
  if (volume == VolumeKind::kBox) {
    tree = fit_tree<Box>(layout, executor, [&](int first, int last) {
      return fit_box(std::span(leaves).subspan(first, last + 1 - first), center);
    });
  } else if (volume == VolumeKind::kSphere) {
    sphere_tree = merge_tree(layout, executor,
                             [&](int leaf) { return volume_around<Sphere>(placed(leaf), 0); });
  } else if (volume == VolumeKind::kKdop) {
    dop_tree = merge_tree(layout, executor,
                          [&](int leaf) { return volume_around<Dop18>(placed(leaf), 0); });
  }
  ray_tree = merge_tree(layout, executor, [&](int leaf) {
    return merge_lanes(abut::bounds(placed(leaf)), leaves[leaf].used);
  });
  leaf_triangles = std::move(layout.leaves);
}

std::size_t TriangleBvh::memory() const {
  return bytes_of(vertices) + bytes_of(triangles) + bytes_of(tree.nodes) +
         bytes_of(sphere_tree.nodes) + bytes_of(dop_tree.nodes) + bytes_of(ray_tree.nodes) +
         bytes_of(leaves) + bytes_of(leaf_triangles);
}

}  // namespace abut::detail
