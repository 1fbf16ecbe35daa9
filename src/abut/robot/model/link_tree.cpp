#include <abut/robot/model/link_tree.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

constexpr std::string_view kJointWords[] = {"fixed",     "revolute", "continuous",
                                            "prismatic", "planar",   "floating"};

constexpr const char* kLoopAdvice =
    ". A robot must be a tree: leave out one joint of the loop, and give the others values that "
    "keep it closed";

template <class Named>
auto indices_by_name(std::span<const Named> items, const std::string& kind) {
  std::map<std::string, std::int32_t, std::less<>> indices;
  for (const Named& item : items) {
    if (item.name.empty()) throw Error("a " + kind + " has no name");
    if (!indices.emplace(item.name, static_cast<std::int32_t>(indices.size())).second)
      throw Error("two " + kind + "s are called " + quoted_name(item.name));
  }
  return indices;
}

}  // namespace

std::string quoted_name(std::string_view name) { return '"' + std::string(name) + '"'; }

std::string_view to_string(JointType type) { return kJointWords[static_cast<int>(type)]; }

JointType joint_type_called(std::string_view word) {
  const auto* const found = std::ranges::find(kJointWords, word);
  if (found != std::end(kJointWords)) return static_cast<JointType>(found - kJointWords);
  throw Error("the type " + quoted_name(word) +
              " is not one of fixed, revolute, continuous, prismatic, planar and floating");
}

LinkTree::LinkTree(std::span<const Link> links, std::span<const Joint> joints) {
  if (links.empty()) throw Error("the robot has no links");
  require_count(links.size(), limits::kLinks, "links");
  links_ = indices_by_name(links, "link");
  joints_ = indices_by_name(joints, "joint");
  nodes_.resize(links.size());
  std::vector<std::vector<std::int32_t>> children(links.size());
  for (std::int32_t index = 0; index < std::ssize(joints); ++index) {
    connect(joints, index);
    children[link_index(joints[index].parent)].push_back(link_index(joints[index].child));
  }

  std::vector<std::int32_t> pending;
  for (std::int32_t link = 0; link < std::ssize(links); ++link) {
    if (nodes_[link].parent == kNoIndex) pending.push_back(link);
  }
  if (pending.size() > 1) {
    throw Error("the links " + quoted_name(links[pending[0]].name) + " and " +
                quoted_name(links[pending[1]].name) +
                " both have no parent. A robot has one root: connect them with a fixed joint");
  }
  while (!pending.empty()) {
    order_.push_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[order_.back()].rbegin(), children[order_.back()].rend());
  }
  if (order_.size() < links.size()) refuse_loop(links);
}

void LinkTree::connect(std::span<const Joint> joints, std::int32_t index) {
  const Joint& joint = joints[index];
  for (const std::string* end : {&joint.parent, &joint.child}) {
    if (!links_.contains(*end)) {
      throw Error("joint " + quoted_name(joint.name) + " names the link " + quoted_name(*end) +
                  ", which does not exist");
    }
  }
  Node& child = nodes_[link_index(joint.child)];
  if (child.joint != kNoIndex) {
    throw Error("the joints " + quoted_name(joints[child.joint].name) + " and " +
                quoted_name(joint.name) + " both lead to the link " + quoted_name(joint.child) +
                ", which makes a loop" + kLoopAdvice);
  }
  child = {link_index(joint.parent), index};
}

void LinkTree::refuse_loop(std::span<const Link> links) const {
  std::int32_t link = 0;
  while (std::ranges::find(order_, link) != order_.end()) ++link;
  // The ancestors of a link that the root does not reach end in a loop.
  for (std::size_t step = 0; step < links.size(); ++step) link = nodes_[link].parent;
  throw Error("the link " + quoted_name(links[link].name) + " is in a loop of joints" +
              kLoopAdvice);
}

std::int32_t LinkTree::link_index(std::string_view name) const {
  const auto found = links_.find(name);
  if (found == links_.end()) throw Error("there is no link " + quoted_name(name));
  return found->second;
}

std::int32_t LinkTree::joint_index(std::string_view name) const {
  const auto found = joints_.find(name);
  if (found == joints_.end()) throw Error("there is no joint " + quoted_name(name));
  return found->second;
}

}  // namespace abut::detail
