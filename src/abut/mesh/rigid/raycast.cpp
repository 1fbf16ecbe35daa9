#include <abut/mesh/rigid/posed_mesh.hpp>
#include <abut/mesh/rigid/ray_search.hpp>
#include <abut/mesh/search/ray_crossings.hpp>
#include <abut/narrow/ray/ray_arguments.hpp>

namespace abut::detail {
namespace {

ABUT_OUTLINE RayHit<double> break_tie(const TriangleBvh& mesh, const Ray<double>& ray,
                                      const RayHit<double>& hit) {
  const auto search = [&](const Ray<double>& along, const Collector& collector, TriangleTest test) {
    search_triangles(mesh, along, collector, test);
  };
  return visible_hit(search, ray, hit);
}

RayHit<double> first_crossing(const TriangleBvh& mesh, const Ray<double>& ray, double max_t) {
  ClosestCollector<RayHit<double>> nearest(max_t);
  double runner_up = kInfinity<double>;
  search_triangles(mesh, ray, nearest, [&](const Triangle3& triangle, std::int32_t index) {
    const double t = first_hit(ray, triangle);
    runner_up = min(runner_up, max(t, nearest.hit.t));
    if (t <= nearest.bound()) nearest.add(triangle_hit(ray, t, triangle, index), t, index);
  });
  const bool may_tie = (runner_up - nearest.hit.t) * max_norm(ray.direction) <=
                       kRayTie * (mesh.radius + nearest.hit.t * sum_norm(ray.direction));
  return nearest.hit && may_tie ? break_tie(mesh, ray, nearest.hit) : nearest.hit;
}

}  // namespace

RayHit<double> first_mesh_hit(const TriangleBvh& mesh, const Pose<double>* pose,
                              const Ray<double>& ray, double max_t) {
  // A ray with no direction is a point: any ray from there that goes no distance.
  const bool is_point = ray.direction == Point3{};
  const Point3 direction = is_point ? Point3{0, 0, -1} : ray.direction;
  const double scale = unit_scale(max_norm(direction));
  Ray<double> local = {ray.origin, direction * scale};
  if (pose != nullptr && !(*pose == Pose<double>{})) local = local_ray(*pose, local);
  const RayHit<double> hit =
      first_crossing(mesh, local, is_point ? 0 : min(max_t / scale, DBL_MAX));
  if (!hit) return {};
  return {true, hit.t * scale,
          normalized(pose != nullptr ? pose->rotation * hit.normal : hit.normal), hit.triangle};
}

RayHit<double> mesh_raycast(MeshView view, const Ray<double>& ray, double max_t) {
  const PosedMesh placed(view, "the pose");
  require_ray(ray, max_t);
  return first_mesh_hit(placed.mesh, view.pose, ray, max_t);
}

}  // namespace abut::detail
