// The verbs where a mesh, a compound or a run-time `Shape` takes part. They work in double, and
// throw `Error` for bad input. query/typed.hpp has the same verbs for typed convex shapes.
#pragma once

#include <abut/mesh/rigid/queries.hpp>
#include <abut/query/shape.hpp>

namespace abut {
namespace detail {

template <class S>
concept Dynamic = ShapeLike<S> && !Typed<S>;

template <class A, class B>
concept DynamicPair = ShapeLike<A> && ShapeLike<B> && !(Typed<A> && Typed<B>);

template <class S>
concept MeshLike = std::is_same_v<Bare<S>, Mesh>;

template <class S>
concept MaybeConvex = Typed<S> || std::is_same_v<Bare<S>, Shape>;

/// Calls `use` with a view of a typed mesh, which skips the run-time choice of shape.
template <MeshLike S, class Use>
auto with_view(const S& shape, const Use& use) {
  if constexpr (std::is_same_v<S, Mesh>) {
    return use(MeshView{&shape.data(), nullptr});
  } else {
    const Pose<double>& pose = pose_of<double>(shape);
    return use(MeshView{&shape.shape.data(), &pose});
  }
}

}  // namespace detail

/// Whether two shapes touch, overlap or are within the margin, where either is a mesh, a compound,
/// a `Shape` or the like. A shape wholly inside a solid intersects it.
///
/// Like every verb on such shapes, it works in `double` and throws `Error` for bad input.
template <class A, class B>
  requires detail::DynamicPair<A, B>
bool intersects(const A& a, const B& b, const IntersectOptions& options = {}) {
  return detail::with_refs(a, b, [&](auto& x, auto& y) { return any_intersects(x, y, options); });
}

/// The signed distance between two shapes, where either is a mesh, a compound, a `Shape` or the
/// like, with the witness points and the normal from `a` to `b`. Where bounded shapes overlap,
/// moving `b` by `-distance * normal` parts them; unless both are convex, that move is only locally
/// shortest.
template <class A, class B>
  requires detail::DynamicPair<A, B>
Distance<double> distance(const A& a, const B& b, const DistanceOptions& options = {}) {
  return detail::with_refs(a, b, [&](auto& x, auto& y) { return any_distance(x, y, options); });
}

/// The contact manifold of two convex shapes, where either is a `Shape`. Throws `Error` unless both
/// are convex and the pair has a manifold; use `contacts` for meshes and compounds.
template <detail::MaybeConvex A, detail::MaybeConvex B>
  requires detail::DynamicPair<A, B>
Manifold<double> contact(const A& a, const B& b, const ContactOptions& options = {}) {
  return detail::with_refs(a, b, [&](auto& x, auto& y) { return any_contact(x, y, options); });
}

/// The contact manifolds of two shapes of any type: one for each pair of triangles or children
/// within the margin, unless `reduce` merges them. They are in order of the children and triangles
/// that they name, and their normals point from `a` to `b`.
template <detail::ShapeLike A, detail::ShapeLike B>
std::vector<Manifold<double>> contacts(const A& a, const B& b, const ContactOptions& options = {}) {
  return detail::with_refs(a, b, [&](auto& x, auto& y) { return any_contacts(x, y, options); });
}

/// Every pair of a triangle of `a` and one of `b` that meet, sorted. The test is exact. Throws
/// `Error` unless each shape is a mesh or a deformable.
template <detail::Dynamic A, detail::Dynamic B>
std::vector<IndexPair> intersecting_triangles(const A& a, const B& b,
                                              const TrianglePairOptions& options = {}) {
  return detail::with_refs(
      a, b, [&](auto& x, auto& y) { return any_intersecting_triangles(x, y, options); });
}

/// Every pair of a mesh's triangles that meet anywhere but in the corners and edge they share,
/// sorted. The test is exact, and triangles of zero area are in no pair.
inline std::vector<IndexPair> self_intersections(const Mesh& mesh,
                                                 const SelfIntersectionOptions& options = {}) {
  const detail::StatsScope counting(options.stats);
  return detail::mesh_self_pairs(mesh.data(), options.skip_neighbors, options.front,
                                 options.executor);
}

/// Every pair of a deformable's triangles that meet anywhere but in the corners and edge they share
/// by index, sorted. Thickness, loose edges and particles play no part.
inline std::vector<IndexPair> self_intersections(const Deformable& body,
                                                 const SelfIntersectionOptions& options = {}) {
  const detail::StatsScope counting(options.stats);
  return detail::deformable_self_pairs(body.data(), options.skip_neighbors, options.front,
                                       options.executor);
}

/// Where `ray` first meets the surface of a mesh, a compound, a `Shape` or the like, from outside
/// or inside.
template <detail::Dynamic S>
RayHit<double> raycast(const S& shape, const Ray<double>& ray, const RaycastOptions& options = {}) {
  if constexpr (detail::MeshLike<S>) {
    return detail::with_view(shape,
                             [&](auto view) { return mesh_raycast(view, ray, options.max_t); });
  } else {
    return detail::with_ref(shape,
                            [&](const auto& ref) { return any_raycast(ref, ray, options.max_t); });
  }
}

/// Every place where `ray` crosses or touches the surface, nearest first. Each normal faces the
/// ray. A shared edge or vertex of a mesh is one crossing, and each child of a compound has its
/// own.
template <detail::ShapeLike S>
std::vector<RayHit<double>> raycast_all(const S& shape, const Ray<double>& ray,
                                        const RaycastOptions& options = {}) {
  return detail::with_ref(
      shape, [&](const auto& ref) { return any_raycast_all(ref, ray, options.max_t); });
}

/// The point on the surface of a mesh, a compound, a `Shape` or the like that is nearest to
/// `point`, also from inside.
template <detail::Dynamic S>
SurfacePoint<double> closest_point(const S& shape, const Vec3<double>& point,
                                   const PointOptions& /*options*/ = {}) {
  if constexpr (detail::MeshLike<S>) {
    return detail::with_view(shape, [&](auto view) { return mesh_closest_point(view, point); });
  } else {
    return detail::with_ref(shape, [&](const auto& ref) { return any_closest_point(ref, point); });
  }
}

/// The distance from `point` to the surface of a mesh, a compound, a `Shape` or the like: negative
/// inside a solid, and behind a `Plane`.
template <detail::Dynamic S>
double signed_distance(const S& shape, const Vec3<double>& point,
                       const PointOptions& /*options*/ = {}) {
  return detail::with_ref(shape, [&](const auto& ref) { return any_signed_distance(ref, point); });
}

/// Whether `point` is in or on a mesh, a compound, a `Shape` or the like.
template <detail::Dynamic S>
bool contains(const S& shape, const Vec3<double>& point, const PointOptions& /*options*/ = {}) {
  return detail::with_ref(shape, [&](const auto& ref) { return any_contains(ref, point); });
}

/// The smallest axis-aligned box around a mesh, a compound or the like, or `Aabb::empty()` if there
/// is nothing in it.
template <class S>
  requires detail::Dynamic<S> && (!Convex<S>)
Aabb<double> bounds(const S& shape) {
  return detail::with_ref(shape, detail::any_bounds);
}

// A `Shape` has a support function too, but may not be convex. The next two take precedence.

/// The smallest axis-aligned box around a `Shape` at its pose, whether it is convex or not.
inline Aabb<double> bounds(const Shape& shape) { return detail::any_bounds(shape.ref()); }
/// The smallest axis-aligned box around a placed `Shape`, whether it is convex or not.
inline Aabb<double> bounds(const Placed<Shape>& placed) {
  return detail::with_ref(placed, detail::any_bounds);
}

}  // namespace abut
