// What the queries on a `Robot` take and give. Links are named by their index in `link_names`.
#pragma once

#include <abut/world/bodies.hpp>

namespace abut {

/// A batch of configurations of a `Robot`.
struct JointRows {
  /// The configurations, one after the other, each with a value for each of `Robot::joint_names`.
  std::span<const double> values;
  /// The number of configurations.
  std::size_t count = 0;
};

/// Options for `Robot::any_collision` and `Robot::time_of_impact`.
struct RobotMarginOptions {
  /// The distance within which a link and a body of the world collide.
  double margin = 0;
  /// The distance within which two links collide.
  double self_margin = 0;
  /// The layers that the links meet: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// A mask for each link, or none. A body's `layer` must then have a bit in common with that too.
  std::span<const std::uint64_t> link_masks = {};
  /// The bodies that the query leaves out.
  std::span<const BodyId> ignore = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// Options for `Robot::distances`.
struct RobotDistanceOptions {
  /// The cut-off: beyond it a distance is infinity, which is quicker to find.
  double max_distance = detail::kInfinity<double>;
  /// Whether to find penetration depths, as negative distances. If not, distances stop at 0, which
  /// is quicker, and the points, the normal and the gradient of an overlap are zero.
  bool depth = true;
  /// Whether every link gets a distance. If not, only the link nearest to the world and the two
  /// links nearest to each other do, which is much quicker.
  bool each_link = true;
  /// The layers that the links meet: a body counts if its `layer` has a bit in common with this.
  std::uint64_t mask = kAllLayers;
  /// A mask for each link, or none. A body's `layer` must then have a bit in common with that too.
  std::span<const std::uint64_t> link_masks = {};
  /// The bodies that the query leaves out.
  std::span<const BodyId> ignore = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// Options for `Robot::contains`.
struct RobotPointOptions {
  /// The distance from a link within which a point counts as contained.
  double margin = 0;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// The result of `Robot::any_collision`: some `link` that collides, with either `other_link` or
/// `body`.
struct RobotCollision {
  bool hit = false;
  /// The index in `Robot::link_names` of a link that collides, or `kNoIndex` if there is no hit.
  std::int32_t link = kNoIndex;
  /// The link that `link` collides with, or `kNoIndex`.
  std::int32_t other_link = kNoIndex;
  /// The body of the world that `link` collides with, or the default id.
  BodyId body = {};

  explicit operator bool() const { return hit; }
};

/// The result of `Robot::time_of_impact`: the first contact on a straight line in joint space,
/// which runs from time 0 to time 1.
struct RobotImpact : RobotCollision {
  /// The time of contact, never later than the true one. Infinity if the line is proved free.
  double time = detail::kInfinity<double>;
  /// False if the search was cut short. The line is then free until `time`, and unknown beyond.
  bool converged = true;
};

/// What is nearest to each link, in the world's frame: `point_b = point_a + distance * normal`.
/// Each array but `gradient` has an entry for each link, configuration by configuration.
struct LinkDistances {
  /// The signed distances: negative in overlap. Infinity where nothing is within `max_distance`;
  /// the vectors are then zero.
  std::vector<double> distance;
  /// The witness points on the links.
  std::vector<Vec3<double>> point_a;
  /// The witness points on the nearest body or other link.
  std::vector<Vec3<double>> point_b;
  /// The unit vectors from each link to the nearest body or other link.
  std::vector<Vec3<double>> normal;
  /// The most by which each distance may differ from the true one.
  std::vector<double> error_bound;
  /// The nearest other link, in `RobotDistances::self`. Otherwise `kNoIndex`.
  std::vector<std::int32_t> other_link;
  /// The nearest body, in `RobotDistances::world`. Otherwise the default id.
  std::vector<BodyId> body;
  /// The derivative of each distance by each of `Robot::joint_names`. That of entry `i` by joint
  /// `j` is at `i * joint_count + j`.
  std::vector<double> gradient;
};

/// The result of `Robot::distances`.
struct RobotDistances {
  /// The distance from each link to the nearest body of the world.
  LinkDistances world;
  /// The distance from each link to the nearest other link that it may collide with.
  LinkDistances self;
};

}  // namespace abut
