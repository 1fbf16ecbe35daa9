#include <abut/robot/model/motion_bound.hpp>

namespace abut::detail {
namespace {

/// Carries a ball from joint to joint, and widens it to hold all that each joint sweeps it through.
class BallSweep {
 public:
  BallSweep(const JointLine& line, const Sphere<double>& ball) : line_(line), ball_(ball) {}

  MotionBound bound;

  /// From frame `a` up to the common ancestor, and from there down to frame `b`.
  void carry(std::int32_t a, std::int32_t b) {
    const std::span<const JointFrame> frames = line_.kinematics.frames;
    for (; a > b; a = frames[a].parent) {
      sweep(frames[a], 1);
      ball_.center = frames[a].origin * ball_.center;
    }
    if (a == b) return;
    carry(a, frames[b].parent);
    ball_.center = along(frames[b].origin.rotation, ball_.center - frames[b].origin.position);
    sweep(frames[b], -1);
  }

 private:
  void sweep(const JointFrame& frame, double sign) {
    const double from = frame.value(line_.start);
    const double to = frame.value(line_.end);
    const double rate = abs(to - from);
    if (!frame.turns) {
      ball_.center.z += sign * (from + to) / 2;
      ball_.radius += rate / 2;
      bound.speed += rate;
      return;
    }
    ball_.radius += sqrt(square(ball_.center.x) + square(ball_.center.y));
    ball_.center.x = ball_.center.y = 0;
    // The turn adds a centripetal term, and a Coriolis term on the motion so far.
    bound.acceleration += rate * (rate * ball_.radius + 2 * bound.speed);
    bound.speed += rate * ball_.radius;
  }

  const JointLine& line_;
  Sphere<double> ball_;
};

}  // namespace

MotionBound JointLine::bound(const Sphere<double>& ball, std::int32_t a, std::int32_t b) const {
  BallSweep sweep(*this, ball);
  sweep.carry(a, b);
  return {sweep.bound.speed * (1 + kSkewSlack), sweep.bound.acceleration * (1 + kSkewSlack)};
}

Twist JointLine::twist(std::int32_t a, std::int32_t b, std::span<const Pose<double>> poses) const {
  Twist sum;
  kinematics.for_each_twist(a, b, poses, [&](const JointFrame& frame, const Twist& unit) {
    const double rate = end[frame.variable] - start[frame.variable];
    sum = {sum.linear + unit.linear * rate, sum.angular + unit.angular * rate};
  });
  return sum;
}

}  // namespace abut::detail
