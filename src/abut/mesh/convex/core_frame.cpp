#include <abut/mesh/convex/core_frame.hpp>

namespace abut::detail {

CoreFrame::CoreFrame(const TreeExtent& tree, const Pose<double>& tree_pose, const BoxedCore& shape,
                     const Pose<double>& shape_pose)
    : radius_(shape.radius), core_(shape, 1) {
  const Mat3<double> back = inverse(tree_pose.rotation);
  center_ =
      back * (shape_pose.position - tree_pose.position + shape_pose.rotation * shape.box.center);
  axes_ = back * (shape_pose.rotation * shape.box.axes);
  const Vec3<double> offset = center_ - tree.center;
  const double span = tree.radius + sum_norm(offset);
  scale_ = 1 / (max(shape.size(), kLeastShapeShare * span) + kLeastPadding);
  core_ = ConvexCore(shape, scale_);
  const Mat3<double> turn = transposed(axes_);
  turn_ = cast<float>(turn);
  to_core_ = cast<float>(Mat3<double>{turn.x * scale_, turn.y * scale_, turn.z * scale_});
  offset_ = cast<float>(offset);

  const double places = sum_norm(tree_pose.position) + sum_norm(shape_pose.position) +
                        sum_norm(shape.box.center) + sum_norm(center_);
  shape_error_ = scaled(kSkewSlack * shape.size() + kDoubleSlack * places + kLeastPadding);
  node_error_ = scaled(tree.padding + kFloatSlack * span);

  core_bounds_ = {offset_, offset_};
  if (core_.is_point()) return;

  // The core's extents along the tree's axes, forwards in lanes 0 to 2 and backwards in 4 to 6.
  const auto both_ways = [](const Vec3<double>& axis) ABUT_LAMBDA {
    const Vec3<float> v = cast<float>(axis);
    const float values[] = {v.x, v.y, v.z, v.z, -v.x, -v.y, -v.z, -v.z};
    return Floats::from_each([&](int lane) ABUT_LAMBDA { return values[lane]; });
  };
  const Floats extents =
      core_.extent({both_ways(axes_.x), both_ways(axes_.y), both_ways(axes_.z)}, 0x77) *
      static_cast<float>(1 / scale_);
  core_bounds_ = {offset_ - Vec3<float>{extents[4], extents[5], extents[6]},
                  offset_ + Vec3<float>{extents[0], extents[1], extents[2]}};
}

Floats CoreFrame::box_gaps(const Box<Floats>& box, unsigned lanes, float limit) const {
  const Vec3<Floats> center = from_tree(box.center);
  const Mat3<Floats> axes = splat<Floats>(turn_) * box.axes;
  const Vec3<Floats> half = box.half_extents * scaled(1);
  const auto extent_along = [&](const Vec3<Floats>& direction)
                                ABUT_LAMBDA { return dot(abs(along(axes, direction)), half); };
  const Floats error = node_error_ + sum_norm(half) * kSkewSlack;

  // The axes of the volume, and those of the core's box.
  const Vec3<Floats> seen_from_volume = along(axes, center);
  const Mat3<Floats> tilt = abs(axes);
  Floats gap =
      sqrt(max(gap_length2(abs(seen_from_volume) - half - along(tilt, core_.half_extents())),
               gap_length2(abs(center) - tilt * half - core_.half_extents())));
  lanes &= bits(gap - error <= Floats(limit));
  if (core_.is_point() || lanes == 0) return gap - error;

  // The way from the core to the volume's centre.
  const Vec3<Floats> heading = core_.heading_to(center);
  gap = max(gap, dot(center, heading) - extent_along(heading) - core_.extent(heading, lanes));
  return gap - error;
}

}  // namespace abut::detail
