// Separating axes for boxes, triangles and tetrahedra, four axes at a time and without branches.
// The widest gap is the signed distance where it is negative, and a lower bound elsewhere.
//
// Both shapes are projected on each axis as it was computed, so an inaccurate axis can only be a
// poor choice and never gives a false gap.
#pragma once

#include <abut/narrow/refine_depth.hpp>

namespace abut::detail {

template <class Wide>
struct Interval {
  Wide low;
  Wide high;
};

/// The extent of a shape under `height`, a linear map from a vector to lanes.
template <class Real, class Height>
ABUT_INLINE auto extent(const Box<Real>& box, const Height& height) {
  const auto middle = height(box.center);
  const auto half = abs(height(box.axes.x)) * box.half_extents.x +
                    abs(height(box.axes.y)) * box.half_extents.y +
                    abs(height(box.axes.z)) * box.half_extents.z;
  return Interval<std::remove_const_t<decltype(middle)>>{middle - half, middle + half};
}

template <Simplicial Shape, class Height>
ABUT_INLINE auto extent(const Shape& shape, const Height& height) {
  using Wide = decltype(height(shape.a));
  const Wide a = height(shape.a);
  const Wide b = height(shape.b);
  const Wide c = height(shape.c);
  if constexpr (OneOf<Shape, Triangle>) {
    return Interval<Wide>{min(a, b, c), max(a, b, c)};
  } else {
    const Wide d = height(shape.d);
    return Interval<Wide>{min(min(a, b), min(c, d)), max(max(a, b), max(c, d))};
  }
}

template <class Shape, class Wide>
ABUT_INLINE Interval<Wide> extent_along(const Shape& shape, const Vec3<Wide>& axes) {
  return extent(shape, [&](const auto& v) ABUT_LAMBDA { return dot(axes, in_all_lanes<Wide>(v)); });
}

/// A shape's face normals and edge directions in lanes. Spare lanes repeat others. A tetrahedron's
/// last two edges alternate in `more_edges`.
template <class Wide>
struct Directions {
  Vec3<Wide> normals;
  Vec3<Wide> edges;
  Vec3<Wide> more_edges = {};
};

template <bool kCareful, class Wide>
ABUT_INLINE Vec3<Wide> axis_across(const Vec3<Wide>& e, const Vec3<Wide>& f) {
  if constexpr (kCareful) {
    return stable_cross(e, f);
  } else {
    return cross(e, f);
  }
}

template <class Wide, bool kCareful, class Shape>
ABUT_INLINE Directions<Wide> directions(const Shape& s) {
  if constexpr (OneOf<Shape, Box>) {
    const Vec3<Wide> axes = in_lanes<Wide>(s.axes.x, s.axes.y, s.axes.z, s.axes.z);
    return {axes, axes};
  } else if constexpr (OneOf<Shape, Triangle>) {
    const Vec3<Wide> edges = in_lanes<Wide>(s.b - s.a, s.c - s.b, s.a - s.c, s.a - s.c);
    return {axis_across<kCareful>(edges, in_lanes<Wide>(s.c - s.b, s.a - s.c, s.b - s.a, s.b - s.a)), edges};
  } else {
    // The edges a-b, b-c, c-d and d-a, each with a diagonal, span the four faces.
    const Vec3<Wide> edges = in_lanes<Wide>(s.b - s.a, s.c - s.b, s.d - s.c, s.a - s.d);
    const Vec3<Wide> diagonals = in_lanes<Wide>(s.c - s.a, s.d - s.b, s.c - s.a, s.d - s.b);
    return {axis_across<kCareful>(edges, diagonals), edges, diagonals};
  }
}

/// Keeps the best axis that it is offered. If not `kWantsAxis`, only whether one shows a gap.
template <class Wide, bool kWantsAxis>
class AxisContest {
 public:
  using Real = ScalarOf<Wide>;

  /// Gaps above `cutoff`, which is positive, settle the matter.
  ABUT_INLINE explicit AxisContest(Real cutoff) : cutoff2_(square(cutoff)) {}

  ABUT_INLINE void offer(const Vec3<Wide>& axes, const Interval<Wide>& a, const Interval<Wide>& b) {
    const Wide ahead = b.low - a.high;
    const Wide behind = a.low - b.high;
    const Wide gap = max(ahead, behind);
    const Wide length2 = dot(axes, axes);
    // The signed square of the gap per unit length, which needs no root.
    const Wide score = select(length2 > Wide(kTiny<Real>), gap * (abs(gap) / length2), Wide(-kInfinity<Real>));
    if constexpr (kWantsAxis) {
      axes_ = select(score > scores_, axes * copy_sign(Wide(1), ahead - behind), axes_);
    }
    scores_ = max(scores_, score);
  }

  ABUT_INLINE bool is_settled() const { return bits(scores_ > Wide(cutoff2_)) != 0; }

  /// With no usable axis, the gap is -infinity. Beyond the cut-off it is infinity.
  ABUT_INLINE Trial<Real> winner() const {
    const int lane = least_lane(-scores_);
    const Real score = scores_[lane];
    if (score > cutoff2_) return {{}, kInfinity<Real>};
    const Real gap = copy_sign(sqrt(abs(score)), score);
    if constexpr (kWantsAxis) {
      return {normalized(lane_of(axes_, lane)), gap};
    } else {
      return {{}, gap};
    }
  }

 private:
  Real cutoff2_;
  Wide scores_ = -kInfinity<Real>;
  Vec3<Wide> axes_;
};

/// `shape` in the frame of `box`.
template <class Shape, class Real>
ABUT_INLINE Shape seen_from(const Box<Real>& box, const Shape& shape) {
  return transformed(shape, Pose<Real>{-along(box.axes, box.center), transposed(box.axes)});
}

/// In the box's frame, an axis across one of its edges is just two coordinates of the other edge,
/// and so is exact.
template <class Wide, bool kWantsAxis, bool kCareful, class Real, class Shape>
ABUT_INLINE Trial<Real> widest_axis(const Box<Real>& box, const Shape& other, Real cutoff) {
  const Shape local = seen_from(box, other);
  const Directions<Wide> of_other = directions<Wide, kCareful>(local);
  const Vec3<Wide> half = in_all_lanes<Wide>(box.half_extents);
  AxisContest<Wide, kWantsAxis> contest(cutoff);
  const auto offer_face = [&](const Vec3<Wide>& axes) ABUT_LAMBDA {
    const Wide radius = dot(abs(axes), half);
    contest.offer(axes, {-radius, radius}, extent_along(local, axes));
  };
  const auto offer_edges = [&](const Vec3<Wide>& edges) ABUT_LAMBDA {
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const int i = (k + 1) % 3;
      const int j = (k + 2) % 3;
      Vec3<Wide> axes;
      axes[i] = -edges[j];
      axes[j] = edges[i];
      const Wide radius = abs(edges[j]) * half[i] + abs(edges[i]) * half[j];
      contest.offer(axes, {-radius, radius}, extent(local, [&](const Vec3<Real>& v) ABUT_LAMBDA {
                      return edges[i] * v[j] - edges[j] * v[i];
                    }));
    }
  };
  offer_face({Wide::of(1, 0, 0, 0), Wide::of(0, 1, 0, 0), Wide::of(0, 0, 1, 1)});
  offer_face(of_other.normals);
  if (contest.is_settled()) return {{}, kInfinity<Real>};
  offer_edges(of_other.edges);
  if constexpr (OneOf<Shape, Tetrahedron>) offer_edges(of_other.more_edges);
  const Trial<Real> winner = contest.winner();
  return {box.axes * winner.direction, winner.gap};
}

template <class Wide, bool kWantsAxis, bool kCareful, Simplicial A, Simplicial B, class Real>
ABUT_INLINE Trial<Real> widest_axis(const A& a, const B& b, Real cutoff) {
  const Directions<Wide> of_a = directions<Wide, kCareful>(a);
  const Directions<Wide> of_b = directions<Wide, kCareful>(b);
  AxisContest<Wide, kWantsAxis> contest(cutoff);
  const auto offer = [&](const Vec3<Wide>& axes) ABUT_LAMBDA {
    contest.offer(axes, extent_along(a, axes), extent_along(b, axes));
  };
  offer(of_a.normals);
  offer(of_b.normals);
  if (contest.is_settled()) return {{}, kInfinity<Real>};
  constexpr int kEdges = OneOf<A, Triangle> ? 3 : 6;
  for (int k = 0; k < kEdges; ++k) {
    const Vec3<Real> edge = k < 4 ? lane_of(of_a.edges, k) : lane_of(of_a.more_edges, k - 4);
    offer(axis_across<kCareful>(in_all_lanes<Wide>(edge), of_b.edges));
  }
  if constexpr (OneOf<B, Tetrahedron>) {
    ABUT_UNROLL
    for (int k = 0; k < kEdges; k += 2) {  // two edges of A at a time, against B's last two
      const Vec3<Wide>& source = k < 4 ? of_a.edges : of_a.more_edges;
      const Vec3<Real> first = lane_of(source, k % 4);
      const Vec3<Real> second = lane_of(source, k % 4 + 1);
      offer(axis_across<kCareful>(in_lanes<Wide>(first, first, second, second), of_b.more_edges));
    }
  }
  return contest.winner();
}

}  // namespace abut::detail
