#pragma once

#include <abut/robot/description.hpp>
#include <abut/robot/results.hpp>
#include <abut/world/world.hpp>

namespace abut {

namespace detail {
struct RobotData;
}

/// A tree of links and joints, and collision queries in its joint space. It never changes, copies
/// share their data, and any number of threads may query it.
///
/// A configuration `q` has a value for each of `joint_names`, in radians or units of length. In
/// each query, a null `world` leaves only the robot's own links to collide.
class Robot {
 public:
  /// Throws `Error` unless the joints make one tree of the links.
  Robot(std::vector<Link> links, std::vector<Joint> joints, const RobotOptions& options = {});

  // Moving copies, so that no robot is ever left without data.
  Robot(const Robot&) = default;
  Robot& operator=(const Robot&) = default;
  ~Robot() = default;

  /// As they were given.
  std::span<const Link> links() const;
  std::span<const Joint> joints() const;
  /// The pairs of links that never collide.
  std::vector<LinkPair> excluded() const;
  /// The pose of the root link in the world.
  const Pose<double>& base() const { return base_; }

  std::span<const std::string> link_names() const;
  /// The joints that move and mimic no other, in the order of `joints`. A planar or floating one
  /// has a name for each of its values, such as "base/x" and "base/yaw".
  std::span<const std::string> joint_names() const;
  std::span<const JointLimits> limits() const;
  /// Throws `Error` if there is no such link.
  std::int32_t link_index(std::string_view name) const;

  /// The same robot, moved by `pose`.
  Robot at(const Pose<double>& pose) const;
  /// This robot with one more link, which is fixed to `link` and has `shape` in that one's frame.
  /// It collides with all links but `link` and those of `touching`.
  Robot attached(const std::string& name, const Shape& shape, const std::string& link,
                 const std::vector<std::string>& touching = {}) const;

  /// The pose of each link in the world, configuration by configuration.
  std::vector<Pose<double>> link_poses(std::span<const double> q) const;
  std::vector<Pose<double>> link_poses(const JointRows& q, const PointOptions& options = {}) const;

  RobotCollision any_collision(std::span<const double> q, const World* world,
                               const RobotMarginOptions& options = {}) const;
  std::vector<RobotCollision> any_collision(const JointRows& q, const World* world,
                                            const RobotMarginOptions& options = {}) const;

  RobotDistances distances(std::span<const double> q, const World* world,
                           const RobotDistanceOptions& options = {}) const;
  RobotDistances distances(const JointRows& q, const World* world,
                           const RobotDistanceOptions& options = {}) const;

  /// Follows the straight line from `start` to `end`. Angles are not wrapped.
  RobotImpact time_of_impact(std::span<const double> start, std::span<const double> end,
                             const World* world, const RobotMarginOptions& options = {}) const;
  std::vector<RobotImpact> time_of_impact(const JointRows& start, const JointRows& end,
                                          const World* world,
                                          const RobotMarginOptions& options = {}) const;

  /// 1 for each point that is within the margin of a link, and 0 for the rest, configuration by
  /// configuration. A point that is not finite, such as a hole in a depth image, gives 0.
  std::vector<std::uint8_t> contains(std::span<const double> q,
                                     std::span<const Vec3<double>> points,
                                     const RobotPointOptions& options = {}) const;
  std::vector<std::uint8_t> contains(const JointRows& q, std::span<const Vec3<double>> points,
                                     const RobotPointOptions& options = {}) const;

  /// For the library's own use.
  const detail::RobotData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::RobotData> data_;
  Pose<double> base_;
};

}  // namespace abut
