// The structs of the C interface, to and from those of C++.
#pragma once

#include "call.hpp"

#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

namespace abut::c {

using Vec = Vec3<double>;

// These are read in place, across the line.
static_assert(sizeof(AbutVec3) == sizeof(Vec) && sizeof(AbutBodyPair) == sizeof(BodyPair));
static_assert(sizeof(AbutPose) == sizeof(Pose<double>) &&
              offsetof(AbutPose, axes) == offsetof(Pose<double>, rotation));
static_assert(sizeof(AbutMove) == sizeof(BodyMove) &&
              offsetof(AbutMove, pose) == offsetof(BodyMove, pose));
static_assert(sizeof(AbutContact) == sizeof(Contact<double>) &&
              offsetof(AbutContact, id) == offsetof(Contact<double>, id));
static_assert(sizeof(AbutManifold) == sizeof(Manifold<double>) &&
              offsetof(AbutManifold, contacts) == offsetof(Manifold<double>, contacts) &&
              offsetof(AbutManifold, child_b) == offsetof(Manifold<double>, child_b));

/// Sees `count` items of C++ in an array of C.
template <class T, class Given>
std::span<const T> view(const Given* items, std::size_t count, const char* name) {
  if (count > 0) required(items, name);
  // A negative count, from a language without size_t, must not be taken for a length.
  if (count > limits::kTriangles)
    throw Error(std::string(name) + " has " + std::to_string(count) + " items, and the limit is " +
                std::to_string(limits::kTriangles));
  return {reinterpret_cast<const T*>(items), count};
}

template <class T, class Given>
std::vector<T> copy(const Given* items, std::size_t count, const char* name) {
  const std::span<const T> seen = view<T>(items, count, name);
  return {seen.begin(), seen.end()};
}

template <class Options>
Options or_defaults(const Options* options) {
  return options != nullptr ? *options : Options{};
}

inline Vec from_c(const AbutVec3& v) { return {v.x, v.y, v.z}; }
inline Ray<double> from_c(const AbutRay& ray) {
  return {from_c(ray.origin), from_c(ray.direction)};
}
inline Pose<double> from_c(const AbutPose* pose) {
  return pose != nullptr ? std::bit_cast<Pose<double>>(*pose) : Pose<double>{};
}
inline Executor* from_c(AbutExecutor* executor) { return reinterpret_cast<Executor*>(executor); }
inline const Shape& from_c(const AbutShape* shape) {
  return required(reinterpret_cast<const Shape*>(shape), "a shape");
}
inline Placed<Shape> from_c(const AbutPlaced& placed) {
  return at(from_c(placed.shape), from_c(placed.pose));
}
inline Moving<Shape> from_c(const AbutMoving& shape) {
  return moving(from_c(shape.shape), from_c(shape.start),
                from_c(shape.end != nullptr ? shape.end : shape.start));
}
inline ContactOptions from_c(const AbutContactOptions& options) {
  return {.margin = options.margin,
          .max_contacts = options.max_contacts != 0 ? options.max_contacts : kMaxContacts,
          .reduce = options.reduce};
}

inline AbutVec3 to_c(const Vec& v) { return {v.x, v.y, v.z}; }
inline AbutPose to_c(const Pose<double>& pose) { return std::bit_cast<AbutPose>(pose); }
inline AbutIndexPair to_c(IndexPair pair) { return {pair.a, pair.b}; }
inline AbutBodyId to_c(BodyId id) { return id.value; }
inline AbutBodyPair to_c(BodyPair pair) { return {pair.a.value, pair.b.value}; }

inline AbutDistance to_c(const Distance<double>& gap) {
  return {gap.distance,   to_c(gap.point_a), to_c(gap.point_b), to_c(gap.normal), gap.error_bound,
          gap.triangle_a, gap.triangle_b,    gap.child_a,       gap.child_b};
}

inline AbutManifold to_c(const Manifold<double>& manifold) {
  AbutManifold same;
  std::memcpy(&same, &manifold, sizeof same);
  return same;
}

inline AbutImpact to_c(const Impact<double>& impact) {
  return {impact.hit,         impact.converged,    impact.time,
          to_c(impact.point), to_c(impact.normal), impact.triangle_a,
          impact.triangle_b,  impact.child_a,      impact.child_b};
}

inline AbutRayHit to_c(const RayHit<double>& hit) {
  return {hit.hit, hit.t, to_c(hit.normal), hit.triangle, hit.child};
}

inline AbutSurfacePoint to_c(const SurfacePoint<double>& found) {
  return {to_c(found.point), found.distance, to_c(found.normal), found.triangle, found.child};
}

inline AbutBodyImpact to_c(const BodyImpact& impact) {
  return {impact.body.value, to_c(static_cast<const Impact<double>&>(impact))};
}

inline AbutBodyRayHit to_c(const BodyRayHit& hit) {
  return {hit.body.value, to_c(static_cast<const RayHit<double>&>(hit))};
}

inline AbutBodyContact to_c(const BodyContact& contact) {
  return {contact.a.value, contact.b.value,
          reinterpret_cast<const AbutManifold*>(contact.manifolds.data()),
          contact.manifolds.size()};
}

/// Writes the list `find()`, as far as there is room.
template <class T, class Find>
AbutStatus answer_list(T* items, std::size_t capacity, std::size_t* count, const Find& find) {
  return answer_rows(Room<T>{items, capacity, count}, find,
                     [](const auto& list, std::size_t index) { return to_c(list[index]); });
}

}  // namespace abut::c
