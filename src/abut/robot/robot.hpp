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
  /// Builds a robot whose root link is at the origin. Throws `Error` unless the joints make one
  /// tree of the links.
  Robot(std::vector<Link> links, std::vector<Joint> joints, const RobotOptions& options = {});

  /// A copy shares the data. A move copies too, so that no robot is ever left without data.
  Robot(const Robot&) = default;
  Robot& operator=(const Robot&) = default;
  ~Robot() = default;

  /// The links, as they were given.
  std::span<const Link> links() const;
  /// The joints, as they were given, including those that are fixed or mimic another.
  std::span<const Joint> joints() const;
  /// The pairs of links that never collide.
  std::vector<LinkPair> excluded() const;
  /// The pose of the root link in the world.
  const Pose<double>& base() const { return base_; }

  /// The name of each of `links`. Results name a link by its index here.
  std::span<const std::string> link_names() const;
  /// The name of each value of a configuration: the joints that move and mimic no other, in the
  /// order of `joints`. A planar or floating one has several, such as "base/x" and "base/yaw".
  std::span<const std::string> joint_names() const;
  /// The range of each of `joint_names`, which is infinite where there is none. No query enforces
  /// it.
  std::span<const JointLimits> limits() const;
  /// The index of a link in `link_names`. Throws `Error` if there is no such link.
  std::int32_t link_index(std::string_view name) const;

  /// A copy of this robot whose base is moved on by `pose`.
  Robot at(const Pose<double>& pose) const;
  /// A copy of this robot with one more link, called `name`, which is fixed to `link` and has
  /// `shape` in that one's frame. It collides with the world, and with all links but `link`, those
  /// fixed to it, and those of `touching`.
  Robot attached(const std::string& name, const Shape& shape, const std::string& link,
                 const std::vector<std::string>& touching = {}) const;

  /// The pose of each link in the world, in the configuration `q`.
  std::vector<Pose<double>> link_poses(std::span<const double> q) const;
  /// The pose of each link in the world for a batch, configuration by configuration.
  std::vector<Pose<double>> link_poses(const JointRows& q, const PointOptions& options = {}) const;

  /// Some link that is within the margin of a body of `world`, or of another link, in the
  /// configuration `q`. `world` may be null.
  RobotCollision any_collision(std::span<const double> q, const World* world,
                               const RobotMarginOptions& options = {}) const;
  /// Some pair that collides, for each configuration of a batch.
  std::vector<RobotCollision> any_collision(const JointRows& q, const World* world,
                                            const RobotMarginOptions& options = {}) const;

  /// The signed distance from each link to the nearest body of `world` and to the nearest other
  /// link, with the gradients by `q`. `world` may be null.
  RobotDistances distances(std::span<const double> q, const World* world,
                           const RobotDistanceOptions& options = {}) const;
  /// The signed distances of each link for a batch, configuration by configuration.
  RobotDistances distances(const JointRows& q, const World* world,
                           const RobotDistanceOptions& options = {}) const;

  /// The first collision on the straight line in joint space from `start` to `end`. It is never
  /// late, and angles are not wrapped. `world` may be null.
  RobotImpact time_of_impact(std::span<const double> start, std::span<const double> end,
                             const World* world, const RobotMarginOptions& options = {}) const;
  /// The first collision on each line from a row of `start` to the same row of `end`.
  std::vector<RobotImpact> time_of_impact(const JointRows& start, const JointRows& end,
                                          const World* world,
                                          const RobotMarginOptions& options = {}) const;

  /// Whether each point, in the world's frame, is within the margin of a link, as 1 or 0. A point
  /// that is not finite, such as a hole in a depth image, gives 0.
  std::vector<std::uint8_t> contains(std::span<const double> q,
                                     std::span<const Vec3<double>> points,
                                     const RobotPointOptions& options = {}) const;
  /// Whether each point is within the margin of a link for a batch, as 1 or 0, configuration by
  /// configuration.
  std::vector<std::uint8_t> contains(const JointRows& q, std::span<const Vec3<double>> points,
                                     const RobotPointOptions& options = {}) const;

  /// For the library's own use.
  const detail::RobotData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::RobotData> data_;
  Pose<double> base_;
};

}  // namespace abut
