// The supporting face: the vertex, edge or polygon that a proxy shows in a direction. Contacts are
// clipped from those of the two shapes.
#pragma once

#include <abut/math/lane_sets.hpp>
#include <abut/narrow/proxy/convex_proxy.hpp>

namespace abut::detail {

/// One point, two, or a convex polygon that is anticlockwise about `normal`. The points lie on the
/// proxy's surface, convex radius included.
template <class Real, int kCapacity>
struct SupportingFace {
  Scratch<Vec3<Real>, kCapacity> points;
  /// A corner has one id in all the faces of its shape.
  std::uint32_t ids[kCapacity];
  int count = 0;
  /// The outward unit normal and the id of a polygon.
  Vec3<Real> normal;
  std::uint32_t face_id = 0;

  // NOLINTNEXTLINE(modernize-use-equals-default): that one would let `T()` clear the arrays.
  ABUT_INLINE SupportingFace() {}

  /// A face that does not fit is left empty.
  static ABUT_INLINE constexpr bool fits(int corners) { return corners <= kCapacity; }

  ABUT_INLINE void add(const Vec3<Real>& point, int id) {
    points[count] = point;
    ids[count++] = id;
  }

  ABUT_INLINE void add_edge(const Vec3<Real>& p, int p_id, const Vec3<Real>& q, int q_id) {
    add(p, p_id);
    add(q, q_id);
  }

  /// The id of the vertex, edge or face where the sides `near_sides` meet. It is the same from any
  /// face of the shape. Side `k` is the edge that starts at corner `k`, or that end of a segment.
  ABUT_INLINE std::uint32_t id_at(unsigned near_sides) const {
    constexpr std::uint32_t kEdge = 1U << 30;
    constexpr std::uint32_t kFace = 2U << 30;
    const unsigned starts =
        count > 2 ? near_sides & ((near_sides << 1) | (near_sides >> (count - 1))) : near_sides;
    // Which of the three it is cannot be predicted, so they are picked from an array.
    const int k = count > 2 ? first_lane(near_sides | 1U << (count - 1)) : 0;
    const std::uint32_t p = ids[k];
    const std::uint32_t q = ids[(k + 1) * int{k + 1 < count}];
    const std::uint32_t features[] = {kFace | face_id,
                                      kEdge | ((min(p, q) * 32771 + max(p, q)) & (kEdge - 1)),
                                      ids[first_lane(starts | 1U << (count - 1))]};
    return features[int{either(count <= 2, near_sides != 0)} + int{starts != 0}];
  }

  /// Repeats the first point in the spare places of a face of four, so that it loads into lanes
  /// whatever its count.
  ABUT_INLINE void pad() {
    if constexpr (kCapacity == 4) {
      for (int k = count; k < 4; ++k) points[k] = points[0];
    }
  }
};

/// `face`, which has at most four corners.
template <class Real, int kCapacity>
ABUT_INLINE SupportingFace<Real, 4> as_four(const SupportingFace<Real, kCapacity>& face) {
  SupportingFace<Real, 4> four;
  ABUT_UNROLL
  for (int k = 0; k < 4; ++k) {
    const int from = k * int{k < face.count};
    four.points[k] = face.points[from];
    four.ids[k] = face.ids[from];
  }
  four.count = face.count;
  four.normal = face.normal;
  four.face_id = face.face_id;
  return four;
}

/// The most corners of a face that are used. A face with more keeps some, evenly spaced.
inline constexpr int kMaxCorners = 32;

/// The room that any supporting face of a proxy needs.
template <class Proxy>
inline constexpr int kFaceCapacity =
    OneOf<Proxy, Sphere, Capsule> || Polyhedral<Proxy> ? 4 : kMaxCorners;

}  // namespace abut::detail
