// What a `Robot` is made of. The terms are those of URDF.
#pragma once

#include <abut/query/shape.hpp>

#include <string>
#include <utility>
#include <vector>

namespace abut {

/// A rigid part of a `Robot`, as in URDF.
struct Link {
  std::string name;
  /// The link's collision shapes, in the link's frame. Each must be bounded.
  std::vector<Shape> shapes = {};
};

/// The motion that a `Joint` allows, as in URDF.
enum class JointType : std::uint8_t {
  /// No motion, and no value in a configuration.
  kFixed,
  /// A right-handed turn about the axis, in radians.
  kRevolute,
  /// A right-handed turn about the axis, in radians, with no limits.
  kContinuous,
  /// A slide along the axis, in units of length.
  kPrismatic,
  /// Motion across the axis, with three values: along the x and y of `Mat3::from_z(axis)`, and then
  /// the yaw about the axis.
  kPlanar,
  /// Free motion, with six values: x, y and z, and then the yaw, pitch and roll of Rz Ry Rx.
  kFloating,
};

/// The range of a joint's value, in radians or units of length. It is for planners to read, and no
/// query enforces it.
struct JointLimits {
  double lower = -detail::kInfinity<double>;
  double upper = detail::kInfinity<double>;
};

/// A rule that makes a joint's value `multiplier` times that of another joint, plus `offset`.
struct Mimic {
  /// The name of the joint to follow.
  std::string joint;
  double multiplier = 1;
  double offset = 0;
};

/// A connection between two links of a `Robot`, as in URDF.
struct Joint {
  std::string name;
  JointType type = JointType::kFixed;
  /// The name of the link that is nearer to the root.
  std::string parent;
  /// The name of the link that the joint moves.
  std::string child;
  /// The child's frame in the parent's, while the joint's value is 0.
  Pose<double> origin = {};
  /// The axis of motion, in the child's frame, of any length but zero.
  Vec3<double> axis = {0, 0, 1};
  /// The range of a revolute or prismatic joint.
  JointLimits limits = {};
  /// The joint that this one follows, if any, for a revolute, continuous or prismatic joint. Such a
  /// joint has no value in a configuration. A fixed one ignores it.
  std::optional<Mimic> mimic = {};
};

/// The names of two links.
using LinkPair = std::pair<std::string, std::string>;

/// Options for the constructor of `Robot`.
struct RobotOptions {
  /// The pairs of links that never collide. By default, those that a joint connects and those that
  /// cannot move relative to each other.
  std::optional<std::vector<LinkPair>> excluded = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

namespace detail {

inline bool has_limits(JointType type) {
  return type == JointType::kRevolute || type == JointType::kPrismatic;
}

/// The word for it in URDF.
std::string_view to_string(JointType type);
/// Throws `Error` for any other word.
JointType joint_type_called(std::string_view word);

}  // namespace detail
}  // namespace abut
