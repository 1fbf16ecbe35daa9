// What the queries on a `Robot` take and give. Links are named by their index in `link_names`.
#pragma once

#include <abut/world/bodies.hpp>

namespace abut {

/// A batch of `count` configurations, one after the other.
struct JointRows {
  std::span<const double> values;
  std::size_t count = 0;
};

// A link meets the bodies whose `layer` has a bit in common with `mask`, and with the link's entry
// in `link_masks` unless that is empty. Those that `ignore` lists are left out.

/// For `any_collision` and `time_of_impact`.
struct RobotMarginOptions {
  /// A link and a body this far apart still collide.
  double margin = 0;
  /// The same for two links.
  double self_margin = 0;
  std::uint64_t mask = kAllLayers;
  std::span<const std::uint64_t> link_masks = {};
  std::span<const BodyId> ignore = {};
  Executor* executor = nullptr;
};

struct RobotDistanceOptions {
  /// Beyond this a distance is infinity, which is quicker to find.
  double max_distance = detail::kInfinity<double>;
  /// Without it, distances stop at 0, which is quicker. The points, the normal and the gradient of
  /// an overlap are then zero.
  bool depth = true;
  /// Without it, only the link nearest to the world and the two links nearest to each other get a
  /// distance, which is much quicker.
  bool each_link = true;
  std::uint64_t mask = kAllLayers;
  std::span<const std::uint64_t> link_masks = {};
  std::span<const BodyId> ignore = {};
  Executor* executor = nullptr;
};

struct RobotPointOptions {
  /// Points this far from a link count as within it.
  double margin = 0;
  Executor* executor = nullptr;
};

/// Some pair that collides: `link`, and either `other_link` or `body`.
struct RobotCollision {
  bool hit = false;
  std::int32_t link = kNoIndex;
  std::int32_t other_link = kNoIndex;
  BodyId body = {};

  explicit operator bool() const { return hit; }
};

/// The first contact on a straight line in joint space, which runs from time 0 to time 1.
struct RobotImpact : RobotCollision {
  /// Never later than the true one. Infinity if the line is proved free.
  double time = detail::kInfinity<double>;
  /// False if the search was cut short. The line is then free until `time`, and unknown beyond.
  bool converged = true;
};

/// What is nearest to each link, in the world's frame: `point_b = point_a + distance * normal`.
/// Each array has an entry for each link, configuration by configuration.
struct LinkDistances {
  /// Negative in overlap. Infinity where nothing is within the cut-off; the vectors are then zero.
  std::vector<double> distance;
  /// On the link, and on the other party.
  std::vector<Vec3<double>> point_a;
  std::vector<Vec3<double>> point_b;
  std::vector<Vec3<double>> normal;
  std::vector<double> error_bound;
  /// The other party is one of these two.
  std::vector<std::int32_t> other_link;
  std::vector<BodyId> body;
  /// The derivative of each distance by each joint, with the joints running fastest.
  std::vector<double> gradient;
};

struct RobotDistances {
  LinkDistances world;
  LinkDistances self;
};

}  // namespace abut
