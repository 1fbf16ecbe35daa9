// Random robots and worlds, and plain answers about them from the verbs on single shapes.
#pragma once

#include "support/common.hpp"

namespace abut::test {

using Values = std::vector<double>;

/// The poses of the links, from the definition of each joint. Parents come before their children.
std::vector<P> plain_link_poses(const Robot& robot, const Values& q);

/// A tree of links with every kind of joint and shape, among bodies of every kind. The seed also
/// chooses the scale, how far from the origin it stands, and whether the world is crowded.
struct RobotScene {
  explicit RobotScene(int seed);

  Random random;
  double scale;
  Robot robot;
  World world;
  std::vector<std::uint64_t> link_masks;

  Values configuration();

  struct Gaps {
    /// For each link.
    Values world;
    Values self;
  };
  /// They heed `link_masks`.
  Gaps plain_gaps(const Values& q, bool depth = false) const;
};

}  // namespace abut::test
