// Bounds on how fast a link moves relative to another along a straight line in joint space, which
// count only the joints between the two (Schwarzer, Saha and Latombe, 2005).
#pragma once

#include <abut/robot/model/kinematics.hpp>

namespace abut::detail {

/// Both hold for every point of a link, throughout the motion, with time running from 0 to 1.
struct MotionBound {
  double speed = 0;
  double acceleration = 0;
};

/// It borrows its arguments.
struct JointLine {
  const Kinematics& kinematics;
  const double* start;
  const double* end;

  void configuration_at(double time, double* q) const {
    for (std::size_t k = 0; k < kinematics.names.size(); ++k)
      q[k] = start[k] + time * (end[k] - start[k]);
  }

  /// For a ball that is fixed to frame `a`, as it is seen from frame `b`.
  MotionBound bound(const Sphere<double>& ball, std::int32_t a, std::int32_t b) const;
  /// The velocity of frame `a` relative to frame `b`, when the frames are at `poses`.
  Twist twist(std::int32_t a, std::int32_t b, std::span<const Pose<double>> poses) const;
};

}  // namespace abut::detail
