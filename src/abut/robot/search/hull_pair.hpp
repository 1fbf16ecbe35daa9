// GJK in `float` between the convex covers of two colliders. A lower bound is the gap along an axis
// that was tried, so it holds however poorly the search went.
#pragma once

#include <abut/robot/cover/collider.hpp>

namespace abut::detail {

/// A node of each collider's hulls, or null for one that has none.
struct HullNodes {
  const HullNode* a;
  const HullNode* b;
};

struct HullGap {
  float lower = -kInfinity<float>;
  /// A unit vector from the first to the second, in the first's frame. The gap along it is `lower`.
  Vec3<float> axis;
  /// Whether the search found the vertices of each mesh that span the nearest points. Some of them
  /// may repeat.
  bool has_vertices = false;
  Corners on_a = {};
  Corners on_b = {};
};

/// When a search may stop.
struct GapLimits {
  /// Once the gap is surely above this,
  float cutoff;
  /// or seems to be below this,
  float enough = 0;
  /// or is known to within this share.
  float precision = 0;
};

// These three take one pose, or one in each lane.

/// `b` as seen from `a`, which is rigid to rounding.
template <class Value>
ABUT_INLINE Pose<Value> relative_pose(const Pose<Value>& a, const Pose<Value>& b) {
  return {along(a.rotation, b.position - a.position), along(a.rotation, b.rotation)};
}

/// From the ball around `a` to the core of `b`.
template <class Value>
ABUT_INLINE Value ball_to_core(const Collider& a, const Collider& b, const Pose<Value>& b_in_a) {
  return sqrt(b.core_f32.squared_distance(along(b_in_a.rotation, b_in_a.position))) -
         (a.size + b.core_f32.radius);
}

/// Between the smaller collider's centre and the larger one's box, of any length.
template <class Value>
ABUT_INLINE Vec3<Value> first_heading(const Collider& a, const Collider& b,
                                      const Pose<Value>& b_in_a) {
  const auto away_from = [](const RoundedCore<float>& core, const Vec3<Value>& point) ABUT_LAMBDA {
    const auto half = in_all_lanes<Value>(core.half_extents + Vec3<float>{core.disc, core.disc, 0});
    // The box is a little soft, so that a point inside it has a way out too.
    return point - min(max(point, -half), half) * Value(1 - 0x1p-10F);
  };
  if (a.size > b.size) return away_from(a.core_f32, b_in_a.position);
  return b_in_a.rotation * away_from(b.core_f32, along(b_in_a.rotation, b_in_a.position));
}

class HullPair {
 public:
  /// It borrows the colliders. `b_in_a` relates their `pose`s, and may err by `pose_error`.
  HullPair(const Collider& first, const Collider& second, const Pose<float>& b_in_a,
           float pose_error)
      : a(first),
        b(second),
        b_in_a_(b_in_a),
        size_(a.size + b.size + sum_norm(b_in_a.position) + kLeastPadding),
        error_(kSkewSlack * size_ + pose_error) {}

  const Collider& a;
  const Collider& b;

  HullNodes roots() const { return {a.root(), b.root()}; }
  /// A lower bound on the distance that takes no search.
  float rough_gap() const { return ball_to_core(a, b, b_in_a_) - error_; }
  /// A first guess at the axis.
  Vec3<float> heading() const { return normalized(first_heading(a, b, b_in_a_)); }
  /// How far a lower bound may fall short of a gap because of rounding.
  float error() const { return error_; }
  float size() const { return size_; }

  HullGap gap(HullNodes nodes, const Vec3<float>& heading, const GapLimits& limits) const;

 private:
  class Minkowski;

  Pose<float> b_in_a_;
  float size_;
  float error_;
};

}  // namespace abut::detail
