#pragma once

#include <abut/robot/cover/link_cover.hpp>
#include <abut/robot/model/lane_kinematics.hpp>
#include <abut/robot/robot.hpp>

#include <set>

namespace abut::detail {

/// What a `Robot` shares among its copies, wherever their bases are.
struct RobotData {
  /// It takes over the covers of `earlier`, whose links must be the first of these.
  RobotData(std::vector<Link> all_links, std::vector<Joint> all_joints, const RobotOptions& options,
            const RobotData* earlier);
  RobotData(const RobotData&) = delete;
  RobotData& operator=(const RobotData&) = delete;
  ~RobotData() = default;

  std::vector<Link> links;
  std::vector<Joint> joints;
  std::vector<std::string> link_names;
  LinkTree tree;
  Kinematics kinematics;
  LaneKinematics lane_kinematics;
  /// Pairs of links, with the lesser index first.
  std::set<IndexPair> excluded;

  /// Of the links that have shapes, in order.
  std::vector<std::shared_ptr<const LinkCover>> covers;
  /// The pairs of covers that may collide.
  std::vector<IndexPair> self_pairs;
  /// No point of a link is farther from the base while the prismatic joints are at 0.
  double size = 0;

 private:
  void exclude(std::span<const LinkPair> pairs);
  void cover_links(const RobotData* earlier, Executor* executor);
  void measure();
};

}  // namespace abut::detail
