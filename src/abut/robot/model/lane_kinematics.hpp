// Forward kinematics in `float`, with one configuration in each lane. A frame's rounding is within
// `kFloatSlack` of the robot's reach for each joint from the base.
#pragma once

#include <abut/robot/model/kinematics.hpp>
#include <abut/runtime/lanes.hpp>

#include <numbers>

namespace abut::detail {

using LaneRows = std::array<const double*, kWidth>;

ABUT_INLINE Pose<Floats> in_all_lanes(const Pose<float>& pose) {
  const auto& [x, y, z] = pose.rotation;
  return {in_all_lanes<Floats>(pose.position),
          {in_all_lanes<Floats>(x), in_all_lanes<Floats>(y), in_all_lanes<Floats>(z)}};
}

ABUT_INLINE Pose<float> lane_of(const Pose<Floats>& pose, int lane) {
  const auto& [x, y, z] = pose.rotation;
  return {lane_of(pose.position, lane), {lane_of(x, lane), lane_of(y, lane), lane_of(z, lane)}};
}

/// The sine of at most a quarter turn either way. The series errs by under 6e-8.
ABUT_INLINE Floats sine_of_turns(Floats turns) {
  const Floats x = turns * (2 * std::numbers::pi_v<float>);
  const Floats s = x * x;
  const Floats tail = s * (s * (s * (-1.F / 39916800) + 1.F / 362880) - 1.F / 5040) + 1.F / 120;
  return x + x * s * (s * tail - 1.F / 6);
}

class LaneKinematics {
 public:
  /// It borrows `kinematics`.
  explicit LaneKinematics(const Kinematics& kinematics) : frames_(kinematics.frames) {
    origins_.reserve(frames_.size());
    for (const JointFrame& frame : frames_) origins_.push_back(cast<float>(frame.origin));
  }

  /// Writes a pose for each frame.
  void place(const LaneRows& rows, Pose<Floats>* poses) const {
    poses[0] = in_all_lanes(Pose<float>{});
    for (std::size_t index = 1; index < frames_.size(); ++index) {
      const JointFrame& frame = frames_[index];
      const Pose<Floats> start = poses[frame.parent] * in_all_lanes(origins_[index]);
      const auto& [x, y, z] = start.rotation;
      if (frame.turns) {
        const Floats turns = turns_of(frame, rows);
        const Floats sine = copy_sign(sine_of_turns(min(abs(turns), 0.5F - abs(turns))), turns);
        const Floats cosine = sine_of_turns(0.25F - abs(turns));
        poses[index] = {start.position, {x * cosine + y * sine, y * cosine - x * sine, z}};
      } else {
        const Floats slide = Floats::from_each(
            [&](int lane) ABUT_LAMBDA { return static_cast<float>(frame.value(rows[lane])); });
        poses[index] = {start.position + z * slide, start.rotation};
      }
    }
  }

 private:
  /// From -1/2 to 1/2. Whole turns are taken off in `double`, so a large angle loses nothing.
  static ABUT_INLINE Floats turns_of(const JointFrame& frame, const LaneRows& rows) {
    return Floats::from_each([&](int lane) ABUT_LAMBDA {
      const double turns = frame.value(rows[lane]) * (std::numbers::inv_pi / 2);
      return static_cast<float>(turns - std::rint(turns));
    });
  }

  std::span<const JointFrame> frames_;
  std::vector<Pose<float>> origins_;
};

}  // namespace abut::detail
