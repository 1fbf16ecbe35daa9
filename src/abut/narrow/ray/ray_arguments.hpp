// What every ray query does with its ray before it searches.
#pragma once

#include <abut/runtime/validate.hpp>
#include <abut/shapes/linear.hpp>

namespace abut::detail {

inline void require_ray(const Ray<double>& ray, double max_t) {
  require_coordinates(ray.origin, "the ray's origin");
  require_coordinates(ray.direction, "the ray's direction");
  require_cutoff(max_t, "max_t");
}

/// `ray` in the own frame of a shape that is at `pose`, with the same parameter.
ABUT_INLINE Ray<double> local_ray(const Pose<double>& pose, const Ray<double>& ray) {
  const Mat3<double> back = inverse(pose.rotation);
  return {back * (ray.origin - pose.position), back * ray.direction};
}

}  // namespace abut::detail
