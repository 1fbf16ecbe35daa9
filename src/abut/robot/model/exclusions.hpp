// The pairs of links that a robot leaves out by default.
#pragma once

#include <abut/robot/description.hpp>

namespace abut::detail {

/// The links with shapes that only fixed joints lie between. Both functions throw `Error` unless
/// the joints make a tree.
std::vector<LinkPair> rigid_pairs(std::span<const Link> links, std::span<const Joint> joints);

/// The links with shapes that a joint connects. Links with no shapes may lie between them, if at
/// most one joint there moves.
std::vector<LinkPair> adjacent_pairs(std::span<const Link> links, std::span<const Joint> joints);

}  // namespace abut::detail
