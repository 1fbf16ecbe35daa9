#include <abut/robot/model/exclusions.hpp>
#include <abut/robot/model/link_tree.hpp>

namespace abut::detail {

std::vector<LinkPair> rigid_pairs(std::span<const Link> links, std::span<const Joint> joints) {
  const LinkTree tree(links, joints);
  std::vector<LinkPair> pairs;
  // Each rigid group is named by its link nearest to the root.
  std::vector<std::int32_t> group_of(links.size());
  std::vector<std::vector<std::int32_t>> members(links.size());
  for (const std::int32_t link : tree.depth_first()) {
    const auto [parent, joint] = tree.node(link);
    const bool is_fixed = joint != kNoIndex && joints[joint].type == JointType::kFixed;
    group_of[link] = is_fixed ? group_of[parent] : link;
    if (links[link].shapes.empty()) continue;
    for (const std::int32_t other : members[group_of[link]])
      pairs.emplace_back(links[other].name, links[link].name);
    members[group_of[link]].push_back(link);
  }
  return pairs;
}

std::vector<LinkPair> adjacent_pairs(std::span<const Link> links, std::span<const Joint> joints) {
  const LinkTree tree(links, joints);
  std::vector<LinkPair> pairs;
  for (const std::int32_t link : tree.depth_first()) {
    if (links[link].shapes.empty()) continue;
    int moving = 0;
    for (LinkTree::Node up = tree.node(link); up.parent != kNoIndex; up = tree.node(up.parent)) {
      moving += int{joints[up.joint].type != JointType::kFixed};
      if (links[up.parent].shapes.empty()) continue;
      if (moving <= 1) pairs.emplace_back(links[up.parent].name, links[link].name);
      break;
    }
  }
  return pairs;
}

}  // namespace abut::detail
