#pragma once

#include <abut/mesh/front_data.hpp>
#include <abut/mesh/queries.hpp>

namespace abut::detail {

/// One tree against another, by the guide's front or route if it has one.
template <class TreeA, class TreeB, class Frames, class Search>
void traverse_guided(const TreeA& a, const TreeB& b, const Frames& frames, Search& search,
                     const Guide& guide) {
  const auto follow = [&](PairSteps& steps) {
    guide.front->follow(steps, Search::kSquared, Search::kOrdered);
  };
  const Route by_front = follow;
  traverse_pair(a, b, frames, search, guide.front != nullptr ? &by_front : guide.route);
}

/// One node's part of a tree against itself.
template <class AnyTree, class Frames, class Search>
void traverse_own_node(const AnyTree& tree, Child node, const Frames& same, Search& search,
                       FrontData* front) {
  if (front == nullptr) return traverse_siblings(tree, tree.node(node), same, search);
  SteppedTraversal steps(tree, tree, same, search);
  front->follow_siblings(steps, node / kNodesPerTask, node % kNodesPerTask, node,
                         tree.node(node).children);
}

}  // namespace abut::detail
