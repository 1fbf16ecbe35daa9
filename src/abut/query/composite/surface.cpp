// What any surface can do through its triangles alone.
#include <abut/mesh/search/ray_crossings.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/shapes/nearest.hpp>

namespace abut::detail {

RayHit<double> Surface::raycast(const Pose<double>& pose, const Ray<double>& ray,
                                double max_t) const {
  const LocalRay local(unless_identity(&pose), ray, max_t);
  FirstCrossing first = {ClosestCollector<RayHit<double>>(local.max_t)};
  search_ray({local.ray}, first.nearest,
             [&](std::int32_t index) { first.test(local.ray, triangle(index), index); });
  RayHit<double> hit = first.nearest.hit;
  if (!hit) return {};
  if (first.runner_up < kInfinity<double>) {
    const auto search = [&](const Ray<double>& along, const Collector& collector,
                            TriangleTest test) {
      search_ray({along, kDoubleSlack * sum_norm(along.origin)}, collector,
                 [&](std::int32_t index) { test(triangle(index), index); });
    };
    hit = visible_hit(search, local.ray, hit);
  }
  return {true, hit.t * local.scale, normalized(pose.rotation * hit.normal), hit.triangle,
          cell_of(hit.triangle)};
}

SurfacePoint<double> Surface::closest_point(const Pose<double>& pose,
                                            const Vec3<double>& point) const {
  const Vec3<double> local = inverse(pose.rotation) * (point - pose.position);
  const Ground* const around =
      ground() != nullptr && inside()->encloses(local) ? ground() : nullptr;
  ClosestCollector<std::pair<std::int32_t, Vec3<double>>> nearest;
  nearest.hit.first = kNoIndex;
  search_near({{local}}, nearest, [&](std::int32_t index) {
    if (around != nullptr && around->is_side(index)) return;
    const Vec3<double> step = nearest_to_origin(shifted(triangle(index), -local));
    nearest.add({index, step}, norm(step), index);
  });
  const auto& [index, step] = nearest.hit;
  if (index == kNoIndex) return {};

  // Very near the surface, the step's direction is noisy. Over a face, that face's normal is not.
  const Triangle<double> face = triangle(index);
  const double noise = kDoubleSlack * (sum_norm(local) + sum_norm(face.a - local));
  Vec3<double> normal = outward_normal(index);
  if (dot(normal, step) > noise) normal = -normal;
  if (normal == Vec3<double>{} || norm(cross(normal, step)) > noise) normal = -step;
  const Vec3<double> world_step =
      point_on_triangle(local, face) ? Vec3<double>{} : pose.rotation * step;
  return {point + world_step, norm(world_step), normalized(pose.rotation * normal), index,
          cell_of(index)};
}

double Surface::signed_distance(const Pose<double>& pose, const Vec3<double>& point) const {
  const double distance = closest_point(pose, point).distance;
  return distance > 0 && encloses(*this, pose, point) ? -distance : distance;
}

void Surface::with_piece(std::int32_t index, const Pose<double>& pose, PieceUse use) const {
  use({AnyProxy<double>(triangle(index)), pose});
}

Vec3<double> Surface::outward_normal(std::int32_t index) const {
  const auto [a, b, c] = triangle(index);
  return normalized(stable_cross(b - a, c - a), {});
}

void Surface::append_triangles(const Pose<double>& pose, std::vector<Vec3<double>>& vertices,
                               std::vector<Corners>& triangles) const {
  for (std::int32_t index = 0; index < piece_count(); ++index) {
    if (!has_piece(index)) continue;
    const auto first = static_cast<std::int32_t>(vertices.size());
    const auto [a, b, c] = transformed(triangle(index), pose);
    vertices.insert(vertices.end(), {a, b, c});
    triangles.push_back({first, first + 1, first + 2});
  }
}

}  // namespace abut::detail
