#include <abut/mesh/search/ray_crossings.hpp>
#include <abut/shapes/measures.hpp>
#include <abut/shapes/nearest.hpp>

#include <algorithm>
#include <tuple>

namespace abut::detail {
namespace {

double farthest_corner(const Ray<double>& ray, const Triangle3& triangle) {
  const auto [a, b, c] = shifted(triangle, -ray.origin);
  return max(sum_norm(a), sum_norm(b), sum_norm(c));
}

bool is_coplanar(const Ray<double>& ray, const Triangle3& triangle) {
  const Point3 zero;
  return edge_sides(ray.origin, {zero, ray.direction}, triangle).all_zero();
}

/// Bounds the error of `first_hit`, as a length. It grows as the ray comes nearer to grazing, up to
/// the triangle's size.
double hit_error(const Ray<double>& ray, const Triangle3& triangle) {
  const double rounding = kDoubleSlack * farthest_corner(ray, triangle);
  if (is_coplanar(ray, triangle)) return rounding;
  const double side_b = norm(triangle.b - triangle.a);
  const double side_c = norm(triangle.c - triangle.a);
  const double facing = abs(dot(area_normal(triangle), normalized(ray.direction)));
  return rounding + min(rounding * side_b * side_c * reciprocal(facing), side_b + side_c);
}

/// Where a ray that first meets a triangle at `first` leaves it.
double last_hit(const Ray<double>& ray, const Triangle3& triangle, double first) {
  double last = first;
  for (int k = 0; k < 3 && is_coplanar(ray, triangle); ++k) {
    const double t = coplanar_hit(ray, triangle[k], triangle[next_corner(k)]);
    if (t < kInfinity<double>) last = max(last, t);
  }
  return last;
}

struct IndexedTriangle {
  Triangle3 triangle;
  std::int32_t index;
};

/// The triangles that pass through the point of `ray` at `t`, by index. Those seen edge-on are left
/// out. `slack` becomes how far they may be from it.
std::vector<IndexedTriangle> triangles_at(TriangleSearch search, const Ray<double>& ray, double t,
                                          double& slack) {
  const Point3 point = ray.origin + ray.direction * t;
  std::vector<IndexedTriangle> found;
  // Starting from the point spares the search of all that lies before it.
  search({point, ray.direction}, Collector(0), [&](const Triangle3& triangle, std::int32_t index) {
    const double tolerance =
        min(hit_error(ray, triangle), kRayTie * farthest_corner(ray, triangle)) +
        kDoubleSlack * sum_norm(point);
    const double distance = norm(nearest_to_origin(shifted(triangle, -point)));
    if (distance > tolerance || is_coplanar(ray, triangle)) return;
    found.push_back({triangle, index});
    slack = max(slack, tolerance);
  });
  std::ranges::sort(found, {}, &IndexedTriangle::index);
  return found;
}

}  // namespace

std::vector<RayHit<double>> ends_of_union(std::vector<RayStretch> stretches, double max_t) {
  std::ranges::sort(stretches, {}, [](const RayStretch& stretch) {
    return std::tuple(stretch.first.hit.t, stretch.first.hit.triangle);
  });
  const auto is_beyond = [](const RoughHit& later, const RoughHit& earlier) {
    return later.hit.t - later.error > earlier.hit.t + earlier.error;
  };
  std::vector<RayHit<double>> ends;
  for (auto next = stretches.begin(); next != stretches.end();) {
    RayStretch joined = *next;
    bool has_length = false;
    for (; next != stretches.end() && !is_beyond(next->first, joined.last); ++next) {
      has_length = has_length || is_beyond(next->last, next->first);
      if (next->last.hit.t > joined.last.hit.t) joined.last = next->last;
    }
    if (joined.first.hit && joined.first.hit.t <= max_t) ends.push_back(joined.first.hit);
    if (joined.last.hit && joined.last.hit.t <= max_t && (has_length || !joined.first.hit))
      ends.push_back(joined.last.hit);
  }
  return ends;
}

RayHit<double> visible_hit(TriangleSearch search, const Ray<double>& ray,
                           const RayHit<double>& hit) {
  double slack = 0;
  const std::vector<IndexedTriangle> tied = triangles_at(search, ray, hit.t, slack);
  if (tied.empty()) return hit;

  // A parallel ray, a little way into the first triangle, meets it or whichever hides it.
  const Point3 way = normalized(ray.direction);
  const Point3 to_center = centroid(tied[0].triangle) - ray.origin;
  const Point3 across = to_center - way * dot(to_center, way);
  const Ray<double> beside = {
      ray.origin + normalized(across) * min(kTieSidestep * slack, norm(across)), ray.direction};
  ClosestCollector<const IndexedTriangle*> nearest;
  for (const IndexedTriangle& one : tied) nearest.add(&one, first_hit(beside, one.triangle));
  const auto& [triangle, index] = nearest.hit != nullptr ? *nearest.hit : tied[0];
  return triangle_hit(ray, hit.t, triangle, index);
}

std::vector<RayHit<double>> triangle_crossings(TriangleSearch search, const Ray<double>& ray,
                                               double max_t) {
  std::vector<RayStretch> stretches;
  search(ray, Collector(max_t), [&](const Triangle3& triangle, std::int32_t index) {
    const double t = first_hit(ray, triangle);
    if (t == kInfinity<double>) return;
    const double error = hit_error(ray, triangle) / norm(ray.direction);
    stretches.push_back({{triangle_hit(ray, t, triangle, index), error},
                         {triangle_hit(ray, last_hit(ray, triangle, t), triangle, index), error}});
  });
  std::vector<RayHit<double>> crossings = ends_of_union(stretches, max_t);
  if (crossings.size() < stretches.size()) {
    for (RayHit<double>& crossing : crossings) crossing = visible_hit(search, ray, crossing);
  }
  return crossings;
}

}  // namespace abut::detail
