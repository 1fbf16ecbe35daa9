// How the joints connect the links, by index.
#pragma once

#include <abut/robot/description.hpp>

#include <map>

namespace abut::detail {

std::string quoted_name(std::string_view name);

class LinkTree {
 public:
  /// Throws `Error` unless names are unique, and the joints make one tree of the links.
  LinkTree(std::span<const Link> links, std::span<const Joint> joints);

  struct Node {
    /// Both are `kNoIndex` for the root.
    std::int32_t parent = kNoIndex;
    std::int32_t joint = kNoIndex;
  };

  const Node& node(std::int32_t link) const { return nodes_[link]; }
  /// Depth first from the root, with siblings in the order of their joints.
  std::span<const std::int32_t> depth_first() const { return order_; }

  /// These throw `Error` if there is none of that name.
  std::int32_t link_index(std::string_view name) const;
  std::int32_t joint_index(std::string_view name) const;

 private:
  using Indices = std::map<std::string, std::int32_t, std::less<>>;

  void connect(std::span<const Joint> joints, std::int32_t index);
  void refuse_loop(std::span<const Link> links) const;

  Indices links_;
  Indices joints_;
  std::vector<Node> nodes_;
  std::vector<std::int32_t> order_;
};

}  // namespace abut::detail
