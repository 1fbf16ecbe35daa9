// A convex shape as the searches of a tree see it: in `float`, in the frame of that shape, against
// eight volumes at once. Every gap is a lower bound, so the searches only filter.
#pragma once

#include <abut/bvh/traverse/pruning.hpp>
#include <abut/narrow/lanes/convex_core.hpp>

namespace abut::detail {

/// The volumes of a tree are measured from `center`, lie within `radius` of it, and are right to
/// within `padding`.
struct TreeExtent {
  Vec3<double> center;
  double radius = 0;
  double padding = 0;
};

class CoreFrame {
 public:
  CoreFrame(const TreeExtent& tree, const Pose<double>& tree_pose, const BoxedCore& shape,
            const Pose<double>& shape_pose);

  const ConvexCore& core() const { return core_; }
  /// A length of the world in the unit of the search.
  float scaled(double length) const { return static_cast<float>(length * scale_); }
  /// The gap from the core beyond which a piece is surely farther than `bound` from the shape, but
  /// for the error of its own coordinates.
  float limit_for(double bound) const {
    return scaled(bound + radius_) * (1 + kSkewSlack) + shape_error_;
  }
  /// A vector of the search in the tree's frame and unit.
  Vec3<double> to_tree(const Vec3<float>& v) const { return axes_ * cast<double>(v) / scale_; }
  Vec3<double> direction_in_tree(const Vec3<float>& v) const { return axes_ * cast<double>(v); }
  /// The core's centre in the tree's frame, and the map for points that are measured from there.
  const Vec3<double>& center() const { return center_; }
  ABUT_INLINE Vec3<Floats> to_core(const Vec3<Floats>& v) const {
    return splat<Floats>(to_core_) * v;
  }
  /// For points that are measured from the centre of the tree. They are right to `node_error`.
  ABUT_INLINE Vec3<Floats> from_tree(const Vec3<Floats>& points) const {
    return to_core(points - in_all_lanes<Floats>(offset_));
  }
  float node_error() const { return node_error_; }

  /// From the centre of the tree: a box around all that is within `limit` of the core.
  Aabb<float> region(float limit) const {
    return grown(core_bounds_, static_cast<float>((limit + node_error_) / scale_));
  }
  /// The gap from the core's bounds to each box.
  ABUT_INLINE Floats rough_gaps(const Aabb<Floats>& boxes) const {
    return sqrt(gap_length2(axis_gaps(boxes, splat<Floats>(core_bounds_)) * scaled(1))) -
           node_error_;
  }
  /// The gap from the core to each box of `lanes`. One that is beyond `limit` may be rougher.
  Floats box_gaps(const Box<Floats>& box, unsigned lanes, float limit) const;
  /// The rough gaps, made tight if any of `lanes` is within `limit`.
  ABUT_INLINE Floats gaps_to(const Aabb<Floats>& boxes, unsigned lanes, float limit) const {
    const Floats gaps = rough_gaps(boxes);
    lanes &= bits(gaps <= Floats(limit));
    if (lanes == 0 || core_.is_point()) return gaps;
    return max(gaps, box_gaps(as_box(boxes), lanes, limit));
  }

 protected:
  /// The core's box in the tree's frame.
  Vec3<double> center_;
  Mat3<double> axes_;
  double radius_;
  double scale_;
  ConvexCore core_;
  /// From the tree's frame to the core's, and the same with the scale.
  Mat3<float> turn_;
  Mat3<float> to_core_;
  /// From the centre of the tree, in the tree's unit.
  Vec3<float> offset_;
  Aabb<float> core_bounds_;
  /// Bound the errors in the places of the shape and of the tree's volumes.
  float shape_error_;
  float node_error_;
};

}  // namespace abut::detail
