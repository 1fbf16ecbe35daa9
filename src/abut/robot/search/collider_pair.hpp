// Two colliders at poses in `double`. `float` GJK on their hulls finds the nearest triangles, and
// the library's own kernels measure them.
#pragma once

#include <abut/robot/search/hull_pair.hpp>

namespace abut::detail {

/// Directions and points are in the frame of the robot's base, unless they are in `float`.
class ColliderPair : public HullPair {
 public:
  /// Each collider comes with the pose of its joint frame.
  ColliderPair(const Collider& first, const Pose<double>& frame_a, const Collider& second,
               const Pose<double>& frame_b);

  /// The `pose` of each.
  Pose<double> pose_a;
  Pose<double> pose_b;

  ShapeRef shape_a() const { return a.at(frame_a_); }
  ShapeRef shape_b() const { return b.at(frame_b_); }
  ShapeRef hull_a() const { return a.hull_at(frame_a_); }
  ShapeRef hull_b() const { return b.hull_at(frame_b_); }

  /// Whether the covers of both come down to convex pieces that are exact.
  bool has_pieces() const {
    return a.fit != Collider::Fit::kLoose && b.fit != Collider::Fit::kLoose;
  }
  static bool is_leaf(HullNodes nodes) { return is_leaf(nodes.a) && is_leaf(nodes.b); }

  /// The triangle of each node that its nearest point lies on, or `kNoIndex` if that point spans a
  /// hollow or is not known. A collider with no hulls is its own piece 0.
  IndexPair nearest_pieces(HullNodes nodes, const HullGap& gap) const;
  static bool are_found(IndexPair pieces) { return pieces.a != kNoIndex && pieces.b != kNoIndex; }
  /// It stops at 0.
  Distance<double> piece_distance(IndexPair pieces) const;

  /// The distance between the corners, edges or faces that GJK ended on, which is quicker to find.
  /// Infinity if they are not known, or do not seem apart.
  Distance<double> feature_distance(const HullGap& gap) const;

  /// The gap along a unit vector, in full precision.
  double gap_along(HullNodes nodes, const Vec3<double>& axis) const;
  /// A distance that is within this of such a gap is the least of its nodes.
  double proof_tolerance() const {
    return (a.is_curved || b.is_curved ? kCurvedHullGapProof : kHullGapProof) * size();
  }

  /// Halves a node of a pair that is not a leaf. One whose nearest piece is not found goes first.
  std::array<HullNodes, 2> split(HullNodes nodes, IndexPair pieces) const;

 private:
  ColliderPair(const Collider& first, const Pose<double>& frame_a, const Pose<double>& first_pose,
               const Collider& second, const Pose<double>& frame_b,
               const Pose<double>& second_pose);

  static bool is_leaf(const HullNode* node) { return node == nullptr || node->is_leaf(); }

  const Pose<double>& frame_a_;
  const Pose<double>& frame_b_;
};

}  // namespace abut::detail
