#pragma once

#include <abut/mesh/queries.hpp>
#include <abut/query/options.hpp>
#include <abut/shapes/placed.hpp>

namespace abut {
namespace detail {

inline MeshView view(const Mesh& mesh) { return {&mesh.data(), nullptr}; }
inline MeshView view(const Placed<Mesh>& placed) { return {&placed.shape.data(), &placed.pose}; }

inline MeshView view(const PlacedRef<Mesh>& placed) { return {&placed.shape.data(), &placed.pose}; }

template <class S>
concept MeshLike = requires(const S& shape) { view(shape); };

}  // namespace detail

inline Aabb<double> bounds(const Placed<Mesh>& placed) {
  return detail::mesh_bounds(detail::view(placed));
}

/// Whether `a` and `b` touch, overlap or are within the margin.
template <detail::MeshLike A, detail::MeshLike B>
bool intersects(const A& a, const B& b, const IntersectOptions& options = {}) {
  return detail::meshes_intersect(detail::view(a), detail::view(b), options.margin);
}

template <detail::MeshLike A, detail::MeshLike B>
Distance<double> distance(const A& a, const B& b, const DistanceOptions& options = {}) {
  return detail::mesh_distance(detail::view(a), detail::view(b), options.max_distance);
}

/// Every pair of a triangle of `a` and one of `b` that meet, sorted.
template <detail::MeshLike A, detail::MeshLike B>
std::vector<IndexPair> intersecting_triangles(const A& a, const B& b,
                                              const TrianglePairOptions& /*options*/ = {}) {
  return detail::mesh_pairs(detail::view(a), detail::view(b));
}

/// Every pair of triangles that meet anywhere but in the corners and edge they share, sorted.
/// Triangles of zero area are in no pair.
inline std::vector<IndexPair> self_intersections(const Mesh& mesh,
                                                 const SelfIntersectionOptions& options = {}) {
  return detail::mesh_self_pairs(mesh.data(), options.executor);
}

template <detail::MeshLike S>
RayHit<double> raycast(const S& shape, const Ray<double>& ray, const RaycastOptions& options = {}) {
  return detail::mesh_raycast(detail::view(shape), ray, options.max_t);
}

template <detail::MeshLike S>
SurfacePoint<double> closest_point(const S& shape, const Vec3<double>& point,
                                   const PointOptions& /*options*/ = {}) {
  return detail::mesh_closest_point(detail::view(shape), point);
}

template <detail::MeshLike S>
double signed_distance(const S& shape, const Vec3<double>& point,
                       const PointOptions& /*options*/ = {}) {
  return detail::mesh_signed_distance(detail::view(shape), point);
}

template <detail::MeshLike S>
bool contains(const S& shape, const Vec3<double>& point, const PointOptions& /*options*/ = {}) {
  return detail::mesh_contains(detail::view(shape), point);
}

}  // namespace abut
