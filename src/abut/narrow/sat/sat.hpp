// The separating axis test (SAT) for boxes, triangles and tetrahedra, four axes at a time and
// without branches. The axes are the face normals and the cross products of an edge of each shape
// (Gottschalk, Lin and Manocha, "OBBTree: A Hierarchical Structure for Rapid Interference
// Detection", 1996). The widest gap is the signed distance where it is negative, and a lower bound
// elsewhere.
//
// Both shapes are projected on each axis as it was computed, so an inaccurate axis can only be a
// poor choice and never gives a false gap. The careful form (`kCareful`) takes cross products that
// stay accurate between nearly parallel edges, and the quick form takes plain ones.
#pragma once

#include <abut/math/plain_lanes.hpp>
#include <abut/narrow/proxy/convex_pair.hpp>

namespace abut::detail {

/// The projection of a shape on an axis.
template <class Wide>
struct Interval {
  Wide low;
  Wide high;
};

/// A shape as four vectors, one to a lane, so that it moves between frames in one step: the axes
/// and centre of a box, or the corners of a tetrahedron. A triangle repeats its first corner.
template <class Wide, Polyhedral Shape>
struct Packed {
  using Real = ScalarOf<Wide>;
  static constexpr bool kIsBox = OneOf<Shape, Box>;

  Vec3<Wide> vectors;
  const Shape& shape;

  ABUT_INLINE explicit Packed(const Shape& s) : shape(s) {
    if constexpr (kIsBox) {
      vectors = in_lanes<Wide>(s.axes.x, s.axes.y, s.axes.z, s.center);
    } else {
      vectors = in_lanes<Wide>(s.a, s.b, s.c, s[OneOf<Shape, Triangle> ? 0 : 3]);
    }
  }

  ABUT_INLINE void shift(const Vec3<Real>& step) {
    vectors += in_all_lanes<Wide>(step) * (kIsBox ? Wide::of(0, 0, 0, 1) : Wide(1));
  }
  ABUT_INLINE void turn(const Mat3<Real>& rotation) {
    vectors = in_all_lanes<Wide>(rotation.x) * vectors.x +
              in_all_lanes<Wide>(rotation.y) * vectors.y +
              in_all_lanes<Wide>(rotation.z) * vectors.z;
  }

  ABUT_INLINE Vec3<Wide> everywhere(int k) const { return in_all_lanes<Wide>(lane_of(vectors, k)); }

  /// The extent under `height`, a linear map from a vector to a number in each lane.
  template <class Height>
  ABUT_INLINE Interval<Wide> extent(const Height& height) const {
    const Wide a = height(everywhere(0));
    const Wide b = height(everywhere(1));
    const Wide c = height(everywhere(2));
    if constexpr (OneOf<Shape, Triangle>) return {min(a, b, c), max(a, b, c)};
    const Wide d = height(everywhere(3));
    if constexpr (kIsBox) {
      const Wide half = dot(abs(Vec3<Wide>{a, b, c}), in_all_lanes<Wide>(shape.half_extents));
      return {d - half, d + half};
    } else {
      return {min(min(a, b), min(c, d)), max(max(a, b), max(c, d))};
    }
  }

  ABUT_INLINE Interval<Wide> extent_along(const Vec3<Wide>& axes) const {
    return extent([&](const Vec3<Wide>& v) ABUT_LAMBDA { return dot(axes, v); });
  }

  /// Four edges. Any spare lane is zero, which is no axis.
  ABUT_INLINE Vec3<Wide> edges() const {
    return kIsBox ? select(Wide::indices() < Wide(3), vectors, Vec3<Wide>{})
                  : rotated<1>(vectors) - vectors;
  }
  /// The other two edges of a tetrahedron, twice over.
  ABUT_INLINE Vec3<Wide> diagonals() const { return rotated<2>(vectors) - vectors; }

  template <bool kCareful>
  ABUT_INLINE Vec3<Wide> normals() const {
    return kIsBox ? edges() : across<kCareful>(edges(), diagonals());
  }

  template <bool kCareful>
  static ABUT_INLINE Vec3<Wide> across(const Vec3<Wide>& e, const Vec3<Wide>& f) {
    return kCareful ? stable_cross(e, f) : cross(e, f);
  }
};

/// A judge is offered every axis, with both shapes' projections. This one keeps the widest gap.
template <class Wide>
class WidestAxis {
 public:
  using Real = ScalarOf<Wide>;

  /// Once a gap is above `enough`, which is positive, the remaining axes may be skipped.
  ABUT_INLINE explicit WidestAxis(Real enough) : enough2_(square(enough)) {}

  ABUT_INLINE void offer(const Vec3<Wide>& axes, const Interval<Wide>& a, const Interval<Wide>& b) {
    const Wide ahead = b.low - a.high;
    const Wide behind = a.low - b.high;
    const Wide gap = max(ahead, behind);
    const Wide length2 = dot(axes, axes);
    // The signed square of the gap per unit length, which needs no root.
    const Wide score =
        select(length2 > Wide(kTiny<Real>), gap * (abs(gap) / length2), Wide(-kInfinity<Real>));
    axes_ = select(score > scores_, axes * copy_sign(Wide(1), ahead - behind), axes_);
    scores_ = max(scores_, score);
  }

  ABUT_INLINE bool is_settled(bool /*much_is_left*/) const {
    return bits(scores_ > Wide(enough2_)) != 0;
  }

  ABUT_INLINE bool has_gap_above(Real gap) const { return bits(scores_ > Wide(square(gap))) != 0; }

  /// With no usable axis, the gap is -infinity.
  ABUT_INLINE AxisGap<Real> winner() const {
    const Vec3<Wide> units = axes_ * (Wide(1) / sqrt(dot(axes_, axes_) + Wide(kTiny<Real>)));
    const int lane = least_lane(-scores_);
    return {lane_of(units, lane), copy_sign(sqrt(abs(scores_[lane])), scores_[lane])};
  }

 private:
  Real enough2_;
  Wide scores_ = -kInfinity<Real>;
  Vec3<Wide> axes_;
};

/// A GPU runs lanes in turn anyway, and would spill registers to keep a winner for each.
template <class Real>
class WidestAxis<PlainLanes<Real, 4>> : public WidestAxis<PlainLanes<Real, 1>> {
  using One = PlainLanes<Real, 1>;
  using Four = PlainLanes<Real, 4>;

 public:
  using WidestAxis<One>::WidestAxis;

  ABUT_INLINE void offer(const Vec3<Four>& axes, const Interval<Four>& a, const Interval<Four>& b) {
    ABUT_UNROLL
    for (int k = 0; k < 4; ++k) {
      WidestAxis<One>::offer({axes.x[k], axes.y[k], axes.z[k]}, {a.low[k], a.high[k]},
                             {b.low[k], b.high[k]});
    }
  }
};

/// A judge that notes only whether some gap is above `far_gap`, and whether none is above
/// `near_gap`. The sum of an axis's components stands in for its length, which saves a division.
template <class Wide>
class AxisVerdict {
 public:
  using Real = ScalarOf<Wide>;

  ABUT_INLINE AxisVerdict(Real near_gap, Real far_gap) : near_(near_gap), far_(far_gap) {}

  ABUT_INLINE void offer(const Vec3<Wide>& axes, const Interval<Wide>& a, const Interval<Wide>& b) {
    const Wide gap = max(b.low - a.high, a.low - b.high);
    above_far_ = max(above_far_, gap - sum_norm(axes) * far_);
    above_near_ = max(above_near_, gap - sum_norm(axes) * near_);
  }

  /// Stopping costs a branch that cannot be predicted, so it pays only before a long way.
  ABUT_INLINE bool is_settled(bool much_is_left) const { return much_is_left && is_far(); }
  ABUT_INLINE bool is_far() const { return bits(above_far_ > Wide(0)) != 0; }
  ABUT_INLINE bool is_near() const { return bits(above_near_ > Wide(0)) == 0; }

 private:
  Real near_;
  Real far_;
  Wide above_far_ = 0;
  Wide above_near_ = 0;
};

/// Offers the axes of a box with extents `half` and of `other`, which is in the box's frame. There,
/// an axis across one of the box's edges is just two coordinates of the other edge, and so is
/// exact.
template <bool kCareful, class Wide, class Shape, class Judge>
ABUT_INLINE void offer_box_axes(const Vec3<Wide>& half, const Packed<Wide, Shape>& other,
                                Judge& judge) {
  const auto offer_faces = [&](const Vec3<Wide>& axes) ABUT_LAMBDA {
    const Wide radius = dot(abs(axes), half);
    judge.offer(axes, {-radius, radius}, other.extent_along(axes));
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
      judge.offer(axes, {-radius, radius}, other.extent([&](const Vec3<Wide>& v) ABUT_LAMBDA {
        return edges[i] * v[j] - edges[j] * v[i];
      }));
    }
  };
  offer_faces({Wide::of(1, 0, 0, 0), Wide::of(0, 1, 0, 0), Wide::of(0, 0, 1, 1)});
  offer_faces(other.template normals<kCareful>());
  if (judge.is_settled(false)) return;
  offer_edges(other.edges());
  if constexpr (OneOf<Shape, Tetrahedron>) offer_edges(other.diagonals());
}

template <class Wide, class A, class B, class Judge>
ABUT_INLINE_ON_HOST void offer_extents(const Packed<Wide, A>& a, const Packed<Wide, B>& b,
                                       const Vec3<Wide>& axes, Judge& judge) {
  judge.offer(axes, a.extent_along(axes), b.extent_along(axes));
}

/// Offers the axes of two triangles or tetrahedra in one frame: faces first, then pairs of edges.
template <bool kCareful, class Wide, class A, class B, class Judge>
ABUT_INLINE void offer_simplex_axes(const Packed<Wide, A>& a, const Packed<Wide, B>& b,
                                    Judge& judge) {
  const auto offer = [&](const Vec3<Wide>& axes) ABUT_LAMBDA { offer_extents(a, b, axes, judge); };
  const auto offer_across = [&](const Vec3<Wide>& e, const Vec3<Wide>& f) ABUT_LAMBDA {
    offer(Packed<Wide, A>::template across<kCareful>(e, f));
  };
  static_assert(OneOf<A, Triangle> || OneOf<B, Tetrahedron>);
  offer(a.template normals<kCareful>());
  offer(b.template normals<kCareful>());
  if (judge.is_settled(true)) return;
  // Rotating B's lanes past A's pairs every edge with every other.
  constexpr int kPasses = OneOf<A, Tetrahedron> ? 4 : OneOf<B, Tetrahedron> ? 2 : 1;
  ABUT_UNROLL_ON_HOST
  for (int pass = 0; pass < kPasses; ++pass) {
    const Vec3<Wide> of_a = pass < 2 ? a.edges() : a.diagonals();
    Vec3<Wide> of_b = pass % 2 == 0 ? b.edges() : b.diagonals();
    if (pass == 3) of_b = select(Wide::indices() < Wide(2), of_b, rotated<1>(of_b));
    const int turns = pass == 0 ? 4 : pass == 3 ? 1 : 2;
    ABUT_UNROLL_ON_HOST
    for (int k = 0; k < turns; ++k, of_b = rotated<1>(of_b)) offer_across(of_a, of_b);
  }
}

/// Offers `judge` every axis of a pair in which any box comes first. They are in A's own frame, or
/// in that of its axes if it is a box.
template <class Wide, bool kCareful, class A, class B, class Real, class Judge>
ABUT_INLINE void offer_axes(const A& a, const Pose<Real>& pose_a, const B& b,
                            const Pose<Real>& pose_b, Judge& judge) {
  Packed<Wide, B> other(b);
  other.turn(pose_b.rotation);
  other.shift(pose_b.position - pose_a.position);
  other.turn(transposed(pose_a.rotation));
  if constexpr (OneOf<A, Box>) {
    other.shift(-a.center);
    other.turn(transposed(a.axes));
    offer_box_axes<kCareful>(in_all_lanes<Wide>(a.half_extents), other, judge);
  } else {
    offer_simplex_axes<kCareful>(Packed<Wide, A>(a), other, judge);
  }
}

/// The axis from A to B with the widest gap, or else one whose gap is above `enough`. A gap above
/// `beyond` comes back as infinity, with no axis.
template <class Wide, bool kCareful, class A, class B, class Real>
ABUT_INLINE_ON_HOST AxisGap<Real> separating_axis(const A& a, const Pose<Real>& pose_a, const B& b,
                                                  const Pose<Real>& pose_b, Real enough,
                                                  Real beyond) {
  if constexpr (OneOf<B, Box> && !OneOf<A, Box>) {
    const AxisGap<Real> found =
        separating_axis<Wide, kCareful>(b, pose_b, a, pose_a, enough, beyond);
    return {-found.direction, found.gap};
  } else {
    WidestAxis<Wide> judge(enough);
    offer_axes<Wide, kCareful>(a, pose_a, b, pose_b, judge);
    if (judge.has_gap_above(beyond)) return {{}, kInfinity<Real>};
    AxisGap<Real> found = judge.winner();
    if constexpr (OneOf<A, Box>) found.direction = a.axes * found.direction;
    return {pose_a.rotation * found.direction, found.gap};
  }
}

/// Whether a shape is clearly more than a line, even once its corners have moved by `noise`.
template <Polyhedral Shape, class Real>
ABUT_INLINE bool has_breadth(const Shape& s, Real noise) {
  if constexpr (OneOf<Shape, Box>) {
    return true;  // its axes are given, whatever its extents
  } else {
    const Real ab2 = squared_norm(s.b - s.a);
    const Real ac2 = squared_norm(s.c - s.a);
    return both(min(ab2, ac2) > square(noise * (1 / kNearContact<Real>)),
                squared_norm(cross(s.b - s.a, s.c - s.a)) > kNearContact<Real> * ab2 * ac2);
  }
}

}  // namespace abut::detail
