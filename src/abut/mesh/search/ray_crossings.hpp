// Where a ray crosses a surface that is made of pieces. Several pieces may report one crossing, at
// values of `t` that differ by rounding.
#pragma once

#include <abut/bvh/traverse/collector.hpp>
#include <abut/narrow/ray/ray_arguments.hpp>
#include <abut/narrow/triangle/ray.hpp>
#include <abut/runtime/function_ref.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

/// A hit whose `t` is known to within `error`.
struct RoughHit {
  RayHit<double> hit;
  double error = 0;
};

/// A stretch of a ray that lies in or on some pieces. An end that is no crossing has no hit.
struct RayStretch {
  RoughHit first;
  RoughHit last;
};

/// The ends of the union of `stretches`, in order and up to `max_t`. Two ends that are within their
/// errors of each other are one crossing.
std::vector<RayHit<double>> ends_of_union(std::vector<RayStretch> stretches, double max_t);

using TriangleTest = FunctionRef<void(const Triangle3&, std::int32_t index)>;
/// Tests every triangle that is within rounding of a ray, up to the collector's bound.
using TriangleSearch = FunctionRef<void(const Ray<double>&, const Collector&, TriangleTest)>;

/// The hit at `t`, with a normal of any length that faces the ray.
inline RayHit<double> triangle_hit(const Ray<double>& ray, double t, const Triangle3& triangle,
                                   std::int32_t index) {
  const Point3 normal = area_normal(triangle);
  if (normal == Point3{}) return {true, t, -ray.direction, index};
  return {true, t, normal * copy_sign(1.0, -dot(normal, ray.direction)), index};
}

/// `hit`, but on a triangle that is in plain view from the ray's side, where several meet at it. A
/// ray that grazes a ridge also touches the back of the far slope.
RayHit<double> visible_hit(TriangleSearch search, const Ray<double>& ray,
                           const RayHit<double>& hit);

/// Every crossing up to `max_t`, nearest first. The direction is not zero.
std::vector<RayHit<double>> triangle_crossings(TriangleSearch search, const Ray<double>& ray,
                                               double max_t);

inline bool is_near_unit_length(double length) { return length > 1e-6 && length < 1e6; }

/// A power of two that brings `length` near 1, so that scaling by it changes no direction.
inline double unit_scale(double length) {
  return is_near_unit_length(length) ? 1 : std::ldexp(1.0, -max(std::ilogb(length), -1000));
}

/// A ray in the frame of a placed surface, with a direction of an ordinary length.
struct LocalRay {
  Ray<double> ray;
  double max_t;
  /// Turns its parameter into that of the ray in the world.
  double scale = 1;

  ABUT_INLINE LocalRay(const Pose<double>* pose, const Ray<double>& given, double farthest)
      : ray(given), max_t(farthest) {
    if (!is_near_unit_length(max_norm(given.direction))) [[unlikely]]
      rescale();
    max_t = min(max_t, DBL_MAX);
    if (pose != nullptr) ray = local_ray(*pose, ray);
  }

 private:
  ABUT_OUTLINE void rescale() {
    if (ray.direction == Point3{}) {  // it is a point: any ray from there that goes no distance
      ray.direction = {0, 0, -1};
      max_t = 0;
    }
    scale = unit_scale(max_norm(ray.direction));
    ray.direction = ray.direction * scale;
    max_t /= scale;
  }
};

inline const Pose<double>* unless_identity(const Pose<double>* pose) {
  return pose != nullptr && !(*pose == Pose<double>{}) ? pose : nullptr;
}

/// The nearest of the triangles that have been tested exactly.
struct FirstCrossing {
  ClosestCollector<RayHit<double>> nearest;
  double runner_up = kInfinity<double>;

  void test(const Ray<double>& ray, const Triangle3& triangle, std::int32_t index) {
    const double t = first_hit(ray, triangle);
    runner_up = min(runner_up, max(t, nearest.hit.t));
    if (t <= nearest.bound()) nearest.add(triangle_hit(ray, t, triangle, index), t, index);
  }
};

}  // namespace abut::detail
