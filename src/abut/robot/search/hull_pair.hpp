// GJK in `float` between the convex covers of two colliders. A lower bound is the gap along an axis
// that was tried, so it holds however poorly the search went.
#pragma once

#include <abut/robot/cover/collider.hpp>

namespace abut::detail {

/// A node of each collider's hulls, or null for one that has none.
struct NodePair {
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

class HullPair {
 public:
  /// It borrows the colliders. `b_in_a` relates their `pose`s, and may err by `pose_error`.
  HullPair(const Collider& first, const Collider& second, const Pose<float>& b_in_a,
           float pose_error);

  const Collider& a;
  const Collider& b;

  NodePair roots() const { return {a.root(), b.root()}; }
  /// A lower bound on the distance that takes no search.
  float rough_gap() const;
  /// A first guess at the axis.
  Vec3<float> heading() const;
  /// How far a lower bound may fall short of a gap because of rounding.
  float error() const { return error_; }
  float size() const { return size_; }

  HullGap gap(NodePair nodes, const Vec3<float>& heading, const GapLimits& limits) const;

 private:
  class Minkowski;

  Pose<float> b_in_a_;
  float size_;
  float error_;
};

/// `b` as seen from `a`, which is rigid to rounding.
template <class Real>
Pose<Real> relative_pose(const Pose<Real>& a, const Pose<Real>& b) {
  return {along(a.rotation, b.position - a.position), along(a.rotation, b.rotation)};
}

}  // namespace abut::detail
