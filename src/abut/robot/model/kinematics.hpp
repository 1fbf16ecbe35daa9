// Forward kinematics. Fixed joints are folded away, which leaves a frame for each degree of freedom
// that turns about its own z, or slides along it. Frame 0 is the base, and all poses are in it.
#pragma once

#include <abut/robot/model/link_tree.hpp>
#include <abut/robot/results.hpp>

namespace abut::detail {

struct JointFrame {
  /// It comes before its children.
  std::int32_t parent = kNoIndex;
  /// In the parent's frame, at the value 0.
  Pose<double> origin;
  bool turns = false;
  /// Which number of a configuration drives it.
  std::int32_t variable = 0;
  double multiplier = 1;
  double offset = 0;

  double value(const double* q) const { return multiplier * q[variable] + offset; }
};

/// The velocity of a rigid motion: the point `p` moves by `linear + cross(angular, p)`.
struct Twist {
  Vec3<double> linear;
  Vec3<double> angular;

  Vec3<double> at(const Vec3<double>& point) const { return linear + cross(angular, point); }
};

/// A pose that is rigid to rounding, so that a long chain of them stays so. One that already is
/// stays as it is.
Pose<double> orthonormalized(const Pose<double>& pose);

class Kinematics {
 public:
  /// Throws `Error` for a joint whose numbers or mimic are not valid.
  Kinematics(const LinkTree& tree, std::span<const Joint> joints);

  /// Where a link is fixed.
  struct Mount {
    std::int32_t frame = 0;
    Pose<double> pose;
  };

  std::vector<JointFrame> frames;
  /// For each link.
  std::vector<Mount> mounts;
  /// For each number of a configuration.
  std::vector<std::string> names;
  std::vector<JointLimits> limits;
  /// The most frames from the base to a link.
  int depth = 0;

  const double* row(const JointRows& q, std::size_t index) const {
    return q.values.data() + index * names.size();
  }

  /// Throws `Error` unless `q`, which is called `what`, holds valid configurations. Returns a bound
  /// on how far the prismatic joints carry any link in them.
  double checked_travel(const JointRows& q, std::string_view what) const;

  /// Gives `poses` one for each frame.
  void place(const double* q, std::vector<Pose<double>>& poses) const;

  /// Calls `visit(frame, twist)` for each frame that moves frame `a` relative to frame `b`. The
  /// twist is that of `a`, for a unit speed of the frame's variable.
  template <class Visit>
  void for_each_twist(std::int32_t a, std::int32_t b, std::span<const Pose<double>> poses,
                      const Visit& visit) const {
    while (a != b) {
      std::int32_t& later = a > b ? a : b;
      const JointFrame& frame = frames[later];
      const Vec3<double> axis = poses[later].rotation.z * (a > b ? 1 : -1) * frame.multiplier;
      visit(frame, frame.turns ? Twist{cross(poses[later].position, axis), axis} : Twist{axis, {}});
      later = frame.parent;
    }
  }

 private:
  /// Returns the first variable of each joint, or `kNoIndex` if it has none of its own.
  std::vector<std::int32_t> name_variables(std::span<const Joint> joints);
  /// `drive` has the variable, the multiplier and the offset.
  Mount add_frames(const Joint& joint, const Mount& parent, JointFrame drive);
};

}  // namespace abut::detail
