// What queries return. Everything is in the world frame.
#pragma once

#include <abut/math/vec3.hpp>
#include <abut/runtime/limits.hpp>

#include <cstdint>

namespace abut {

/// The index in a result where there is no triangle or child to name.
inline constexpr std::int32_t kNoIndex = -1;

/// The result of `distance`: how far apart two shapes are, in the world's frame.
/// `point_b = point_a + distance * normal`.
template <class Real>
struct Distance {
  /// The signed distance, which is at most 0 where the shapes intersect. It is infinity beyond
  /// `max_distance` or for an empty shape, and then the other fields keep their defaults.
  Real distance = detail::kInfinity<Real>;
  /// The witness point on the first shape.
  Vec3<Real> point_a = {};
  /// The witness point on the second shape.
  Vec3<Real> point_b = {};
  /// A unit vector from the first shape to the second.
  Vec3<Real> normal = {};
  /// The most by which `distance` may differ from the true one.
  Real error_bound = 0;
  /// The triangle of the first shape that `point_a` lies on, or `kNoIndex`.
  std::int32_t triangle_a = kNoIndex;
  /// The triangle of the second shape that `point_b` lies on, or `kNoIndex`.
  std::int32_t triangle_b = kNoIndex;
  /// The first shape's child, cell or cloud point that `point_a` lies on, or `kNoIndex`.
  std::int32_t child_a = kNoIndex;
  /// The second shape's child, cell or cloud point that `point_b` lies on, or `kNoIndex`.
  std::int32_t child_b = kNoIndex;
};

/// One point of a manifold.
template <class Real>
struct Contact {
  /// The point on the second shape's surface, in the world's frame. That on the first's is
  /// `position - penetration * normal`.
  Vec3<Real> position = {};
  /// The signed distance at this point, along the normal: negative in overlap.
  Real penetration = 0;
  /// A feature id for warm starting, which stays the same while the same vertex, edge or face of
  /// each shape touch.
  std::uint64_t id = 0;
};

/// The most contacts that a `Manifold` holds.
inline constexpr int kMaxContacts = limits::kContacts;

/// A contact manifold: where two convex shapes, or two triangles or children of larger ones, touch.
/// A range-for visits its contacts, and it has none if the shapes are more than the margin apart.
template <class Real>
struct Manifold {
  /// A unit vector from the first shape to the second.
  Vec3<Real> normal = {};
  /// The number of contacts, from 0 to `kMaxContacts`.
  int count = 0;
  union {
    /// Only the first `count` have a value. Clearing the rest would cost as much as a query.
    Contact<Real> contacts[kMaxContacts];
  };
  /// The triangle of the first shape that is in contact, or `kNoIndex`.
  std::int32_t triangle_a = kNoIndex;
  /// The triangle of the second shape that is in contact, or `kNoIndex`.
  std::int32_t triangle_b = kNoIndex;
  /// The first shape's child, cell or cloud point that is in contact, or `kNoIndex`.
  std::int32_t child_a = kNoIndex;
  /// The second shape's child, cell or cloud point that is in contact, or `kNoIndex`.
  std::int32_t child_b = kNoIndex;

  ABUT_INLINE Manifold() {}  // NOLINT(modernize-use-equals-default): that one would be deleted

  ABUT_INLINE const Contact<Real>* begin() const { return contacts; }
  ABUT_INLINE const Contact<Real>* end() const { return contacts + count; }
  /// Whether there is any contact.
  ABUT_INLINE explicit operator bool() const { return count > 0; }
};

/// The result of `span_inside`: the part of a line, ray or segment that is in a shape, by its own
/// parameter `t`.
template <class Real>
struct Span {
  bool hit = false;  ///< whether any part is in the shape
  Real enter = 0;    ///< the least `t` in the shape
  Real exit = 0;     ///< the greatest `t` in the shape

  ABUT_INLINE explicit operator bool() const { return hit; }
};

/// The result of `crossing`: where a line, ray or segment passes through a flat shape.
template <class Real>
struct Crossing {
  bool hit = false;
  /// The parameter of the line, ray or segment at `point`.
  Real t = 0;
  Vec3<Real> point = {};

  ABUT_INLINE explicit operator bool() const { return hit; }
};

/// The result of `closest_point`: the point of a surface that is nearest to a query point, in the
/// world's frame. The query point is at `point + distance * normal`.
template <class Real>
struct SurfacePoint {
  Vec3<Real> point = {};
  /// The distance to the query point, which is never negative. Infinity for an empty shape.
  Real distance = detail::kInfinity<Real>;
  /// A unit vector towards the query point. If that is on the surface, the surface's normal.
  Vec3<Real> normal = {};
  /// The triangle that `point` lies on, or `kNoIndex`.
  std::int32_t triangle = kNoIndex;
  /// The child, cell or cloud point that `point` lies on, or `kNoIndex`.
  std::int32_t child = kNoIndex;
};

/// A place where a ray meets a surface, in the world's frame.
template <class Real>
struct RayHit {
  bool hit = false;
  /// The hit is at `origin + t * direction`. `t` is infinity for a miss.
  Real t = detail::kInfinity<Real>;
  /// The surface's unit normal, on the side that the ray comes from.
  Vec3<Real> normal = {};
  /// The triangle that was hit, or `kNoIndex`.
  std::int32_t triangle = kNoIndex;
  /// The child, cell or cloud point that was hit, or `kNoIndex`.
  std::int32_t child = kNoIndex;

  ABUT_INLINE explicit operator bool() const { return hit; }
};

/// The result of `time_of_impact`: the first contact in a motion that runs from time 0 to time 1,
/// in the world's frame.
template <class Real>
struct Impact {
  /// Whether the shapes come into contact, or the search was cut short before it could tell.
  bool hit = false;
  /// The time of contact, never later than the true one. Infinity if there is no hit.
  Real time = detail::kInfinity<Real>;
  /// The point of contact on the second shape's surface, at `time`.
  Vec3<Real> point = {};
  /// A unit vector from the first shape to the second.
  Vec3<Real> normal = {};
  /// False if the search was cut short. The motion is then free until `time`, and unknown beyond.
  bool converged = true;
  /// The triangle of the first shape that makes contact, or `kNoIndex`.
  std::int32_t triangle_a = kNoIndex;
  /// The triangle of the second shape that makes contact, or `kNoIndex`.
  std::int32_t triangle_b = kNoIndex;
  /// The first shape's child, cell or cloud point that makes contact, or `kNoIndex`.
  std::int32_t child_a = kNoIndex;
  /// The second shape's child, cell or cloud point that makes contact, or `kNoIndex`.
  std::int32_t child_b = kNoIndex;

  ABUT_INLINE explicit operator bool() const { return hit; }
};

/// Two indices, such as a triangle of the first mesh and one of the second. Pairs sort by `a`, then
/// by `b`.
struct IndexPair {
  std::int32_t a = kNoIndex;
  std::int32_t b = kNoIndex;

  friend ABUT_INLINE constexpr bool operator==(IndexPair x, IndexPair y) {
    return x.a == y.a && x.b == y.b;
  }
  friend ABUT_INLINE constexpr bool operator<(IndexPair x, IndexPair y) {
    return x.key() < y.key();
  }

 private:
  ABUT_INLINE constexpr std::int64_t key() const { return std::int64_t{a} * 0x100000000 + b; }
};

}  // namespace abut
