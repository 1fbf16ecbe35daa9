// The traversals. Each is steered by a search, which has:
//
//   kOrdered     whether to visit children by rising key
//   limit        children whose key is not below it are skipped. It may fall; -infinity stops all
//   keys(...)    a key for each child of a node
//
// and a function that takes the leaves that remain.
#pragma once

#include <abut/bvh/tree.hpp>

namespace abut::detail {

inline constexpr float kStop = -kInfinity<float>;

/// Calls `visit(lane)` for each of `lanes` whose key is below `limit`, which `visit` may lower.
template <bool kOrdered, class Visit>
ABUT_INLINE void for_each_below(Floats keys, unsigned lanes, const float& limit,
                                const Visit& visit) {
  while ((lanes &= bits(keys < Floats(limit))) != 0) {
    int lane = first_lane(lanes);
    if (kOrdered && !std::has_single_bit(lanes)) {
      const Floats open = select(Floats::from_bits(lanes), keys, Floats(kInfinity<float>));
      lane = first_lane(bits(open == least(open)));
    }
    lanes &= ~(1U << lane);
    visit(lane);
  }
}

/// Calls `search.leaf(index)`, with keys from `search.keys(volumes)`.
template <template <class> class Volume, class Search>
void traverse(const Tree<Volume>& tree, Search& search, Child from) {
  const Node<Volume>& node = tree.nodes[from];
  const Floats keys = search.keys(node.volumes);
  const auto visit = [&](int lane) ABUT_LAMBDA {
    const Child child = node.children[lane];
    is_leaf(child) ? search.leaf(leaf_index(child)) : traverse(tree, search, child);
  };
  for_each_below<Search::kOrdered>(keys, node.used(), search.limit, visit);
}

template <template <class> class Volume, class Search>
ABUT_INLINE void traverse(const Tree<Volume>& tree, Search& search) {
  // Testing the root's children costs the same as testing the root.
  traverse(tree, search, max(tree.root().child(), 0));
}

/// The maps between the frames of two trees, repeated in every lane.
struct RelativePose {
  Pose<Floats> b_to_a;
  Pose<Floats> a_to_b;
};

/// One tree against another. It calls `search.leaves(a, b)` with two slots, and takes keys from
/// `search.keys(volumes, box)`: the children of one tree against a box of the other. A search
/// that must know which tree those are in also has `keys_in_b`.
template <template <class> class VolumeA, template <class> class VolumeB, class Search>
class PairTraversal {
 public:
  PairTraversal(const Tree<VolumeA>& a, const Tree<VolumeB>& b, const RelativePose& pose,
                Search& search)
      : a_(a), b_(b), pose_(pose), search_(search) {}

  void run() {
    if (!b_.empty()) open_a(a_.nodes[0], b_.root());
  }

  /// Searches below two slots, opening the larger.
  ABUT_INLINE void descend(Slot<VolumeA> a, Slot<VolumeB> b) {
    const Child child_a = a.child();
    const Child child_b = b.child();
    if (is_leaf(child_a) && is_leaf(child_b)) {
      search_.leaves(a, b);
    } else if (either(is_leaf(child_b), both(!is_leaf(child_a), a.size2() > b.size2()))) {
      open_a(a_.nodes[child_a], b);
    } else {
      open_b(a, b_.nodes[child_b]);
    }
  }

 private:
  ABUT_OUTLINE void open_a(const Node<VolumeA>& node, Slot<VolumeB> b) {
    const Floats keys = search_.keys(node.volumes, moved(b.template box<Floats>(), pose_.b_to_a));
    for_each_below<Search::kOrdered>(keys, node.used(), search_.limit,
                                     [&](int lane) ABUT_LAMBDA { descend({&node, lane}, b); });
  }

  ABUT_OUTLINE void open_b(Slot<VolumeA> a, const Node<VolumeB>& node) {
    const Box<Floats> box = moved(a.template box<Floats>(), pose_.a_to_b);
    Floats keys;
    if constexpr (requires { search_.keys_in_b(node.volumes, box); }) {
      keys = search_.keys_in_b(node.volumes, box);
    } else {
      keys = search_.keys(node.volumes, box);
    }
    for_each_below<Search::kOrdered>(keys, node.used(), search_.limit,
                                     [&](int lane) ABUT_LAMBDA { descend(a, {&node, lane}); });
  }

  const Tree<VolumeA>& a_;
  const Tree<VolumeB>& b_;
  const RelativePose& pose_;
  Search& search_;
};

/// The part of a tree's traversal against itself that starts at `node`: each pair of its children,
/// and each of its leaves against itself. All nodes together give every pair of leaves once.
template <template <class> class Volume, class Search>
void traverse_siblings(const Tree<Volume>& tree, const Node<Volume>& node, Search& search) {
  const RelativePose same;
  PairTraversal pairs(tree, tree, same, search);
  for (const int first : LanesOf(node.used())) {
    const Slot<Volume> slot = {&node, first};
    if (is_leaf(slot.child())) search.leaves(slot, slot);
    for_each_below<Search::kOrdered>(search.keys(node.volumes, slot.template box<Floats>()),
                                     node.used() & ~lanes_below(first + 1), search.limit,
                                     [&](int second) { pairs.descend(slot, {&node, second}); });
  }
}

}  // namespace abut::detail
