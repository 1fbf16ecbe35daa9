// What a `Robot` is made of. The terms are those of URDF.
#pragma once

#include <abut/query/shape.hpp>

#include <string>
#include <utility>
#include <vector>

namespace abut {

struct Link {
  std::string name;
  /// In the link's frame. Each must be bounded.
  std::vector<Shape> shapes = {};
};

enum class JointType : std::uint8_t {
  kFixed,
  kRevolute,
  kContinuous,  ///< revolute, with no limits
  kPrismatic,
  /// Three values: the x and y of `Mat3::from_z(axis)`, and then the yaw about it.
  kPlanar,
  /// Six values: x, y and z, and then the yaw, pitch and roll of Rz Ry Rx.
  kFloating,
};

/// Limits are for planners to read. No query enforces them.
struct JointLimits {
  double lower = -detail::kInfinity<double>;
  double upper = detail::kInfinity<double>;
};

/// Makes a joint's value `multiplier` times that of another `joint`, plus `offset`.
struct Mimic {
  std::string joint;
  double multiplier = 1;
  double offset = 0;
};

struct Joint {
  std::string name;
  JointType type = JointType::kFixed;
  std::string parent;
  std::string child;
  /// The child's frame in the parent's, while the joint's value is 0.
  Pose<double> origin = {};
  /// In the child's frame, of any length but zero.
  Vec3<double> axis = {0, 0, 1};
  /// For a revolute or prismatic joint.
  JointLimits limits = {};
  /// For a revolute, continuous or prismatic joint. A fixed one ignores it.
  std::optional<Mimic> mimic = {};
};

/// The names of two links.
using LinkPair = std::pair<std::string, std::string>;

struct RobotOptions {
  /// The pairs of links that never collide. By default, those that a joint connects and those that
  /// cannot move relative to each other.
  std::optional<std::vector<LinkPair>> excluded = {};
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
