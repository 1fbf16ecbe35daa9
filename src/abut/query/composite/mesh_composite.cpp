#include <abut/mesh/rigid/ray_search.hpp>
#include <abut/query/composite/facets.hpp>

namespace abut::detail {

std::int32_t MeshComposite::piece_count() const {
  return static_cast<std::int32_t>(mesh_.data().triangles.size());
}

Triangle<double> MeshComposite::triangle(std::int32_t index) const {
  return mesh_.data().triangle(index);
}

Aabb<double> MeshComposite::local_bounds() const { return mesh_.data().bounds; }

void MeshComposite::search_near(const RoundedBox& region, const Collector& collector,
                                CandidateTest test) const {
  detail::search_near(mesh_.data(), region, collector, test);
}

void MeshComposite::search_ray(const RoundedRay& region, const Collector& collector,
                               CandidateTest test) const {
  detail::search_ray(mesh_.data(), region, collector, test);
}

void MeshComposite::search_sweep(const SweptBox& region, const Collector& collector,
                                 CandidateTest test) const {
  detail::search_sweep(mesh_.data(), region, collector, test);
}

Vec3<double> MeshComposite::outward_normal(std::int32_t index) const {
  const double winding = is_one_sided() ? 1 : mesh_.data().adjacency().winding(index);
  return Vec3<double>{} + Surface::outward_normal(index) * winding;
}

bool MeshComposite::may_bury_faces() const {
  return exists() && mesh_.data().adjacency().sheet_count() > 1;
}

const ConvexHull* MeshComposite::convex_equal() const {
  const std::optional<ConvexHull>& hull = mesh_.data().convex_equal();
  return hull ? &*hull : nullptr;
}

void MeshComposite::append_triangles(const Pose<double>& pose, std::vector<Vec3<double>>& vertices,
                                     std::vector<Corners>& triangles) const {
  const auto base = static_cast<std::int32_t>(vertices.size());
  for (const Vec3<double>& vertex : mesh_.vertices()) vertices.push_back(pose * vertex);
  for (const auto& [a, b, c] : mesh_.triangles())
    triangles.push_back({base + a, base + b, base + c});
}

const Inside* MeshComposite::inside() const { return mesh_.data().may_be_solid() ? this : nullptr; }

bool MeshComposite::has_holes() const {
  return mesh_.data().requested_solid() == true && mesh_.data().solid().has_holes();
}

bool MeshComposite::encloses(const Vec3<double>& point) const {
  return boxes_meet(local_bounds(), {point, point}) && exists() &&
         mesh_.data().solid().contains(point);
}

bool MeshComposite::is_at_rim(std::int32_t index) const {
  return mesh_.data().creases().owned(index).is_at_rim;
}

Triangle<double> MeshComposite::far_corners(std::int32_t index) const {
  const MeshData& mesh = mesh_.data();
  const Corners& far = mesh.adjacency().far_vertices(index);
  const auto past = [&](int edge) ABUT_LAMBDA {
    return mesh.vertices[far[edge] != kNoIndex ? far[edge] : mesh.triangles[index][(edge + 2) % 3]];
  };
  return {past(0), past(1), past(2)};
}

double MeshComposite::steepest_rise2(std::int32_t index, int corner, const Vec3<double>& up) const {
  const MeshData& mesh = mesh_.data();
  const Creases& creases = mesh.creases();
  const std::int32_t vertex = creases.welded(mesh.triangles[index][corner]);
  double rise2 = 0;
  for (const std::int32_t next : creases.ring(vertex))
    rise2 = max(rise2, rise2_of(mesh.vertices[next] - mesh.vertices[vertex], up));
  return rise2;
}

void MeshComposite::prepare() const {
  mesh_.data().shells();
  if (exists()) mesh_.data().solid();
}

Aabb<double> MeshComposite::bounds(const Pose<double>& pose) const {
  return mesh_bounds({&mesh_.data(), &pose});
}

RayHit<double> MeshComposite::raycast(const Pose<double>& pose, const Ray<double>& ray,
                                      double max_t) const {
  return first_mesh_hit(mesh_.data(), &pose, ray, max_t);
}

SurfacePoint<double> MeshComposite::closest_point(const Pose<double>& pose,
                                                  const Vec3<double>& point) const {
  return mesh_closest_point({&mesh_.data(), &pose}, point);
}

double MeshComposite::signed_distance(const Pose<double>& pose, const Vec3<double>& point) const {
  return mesh_signed_distance({&mesh_.data(), &pose}, point);
}

bool MeshComposite::contains(const Pose<double>& pose, const Vec3<double>& point) const {
  return mesh_contains({&mesh_.data(), &pose}, point);
}

std::optional<Vec3<double>> MeshComposite::find_seed(const Pose<double>& pose, PointTest test,
                                                     const ShapeRef* /*outer*/) const {
  return find_vertex(mesh_.data().vertices, mesh_.data().shells().seeds, pose, test);
}

}  // namespace abut::detail
