#include <abut/deform/pairs/vertex_paths.hpp>

namespace abut::detail {

VertexPaths::VertexPaths(const DeformableTopology& connections,
                         std::span<const Vec3<double>> points, const Aabb<double>& extent,
                         Executor* executor)
    : topology(connections),
      start(points),
      end(points),
      swept(extent),
      center(centroid(extent)),
      start_radius(reach_of(extent)),
      radius(start_radius),
      rounded_start_(rounded(points, executor)) {}

VertexPaths::VertexPaths(const Actor& actor, Executor* executor)
    : VertexPaths(*actor.topology, actor.vertices,
                  actor.body != nullptr
                      ? actor.body->extent
                      : checked_extent(*actor.topology, actor.vertices, "vertices", executor),
                  executor) {
  if (actor.next.empty()) return;
  end = actor.next;
  swept = merge(swept, checked_extent(topology, end, "next_vertices", executor));
  radius = reach_of(swept);
  rounded_end_ = rounded(end, executor);
  RoundedVertex sum = 0;
  for (std::size_t i = 0; i < end.size(); ++i) sum += square(rounded_end_[i] - rounded_start_[i]);
  travel2 = total(sum)[0] / static_cast<double>(end.size());
}

double VertexPaths::reach_of(const Aabb<double>& extent) const {
  return norm(max(extent.max - center, center - extent.min)) + topology.max_thickness +
         kLeastPadding;
}

Buffer<RoundedVertex> VertexPaths::rounded(std::span<const Vec3<double>> points,
                                           Executor* executor) const {
  Buffer<RoundedVertex> vertices(points.size());
  const std::vector<double>& own = topology.options.vertex_thickness;
  parallel_chunks(executor, points.size(), 16384, [&](std::size_t first, std::size_t last) {
    const Doubles origin = Doubles::of(center.x, center.y, center.z, -topology.options.thickness);
    for (std::size_t i = first; i < last; ++i) {
      const auto [x, y, z] = points[i];
      vertices[i] = narrowed(Doubles::of(x, y, z, own.empty() ? 0 : own[i]) - origin);
    }
  });
  return vertices;
}

}  // namespace abut::detail
