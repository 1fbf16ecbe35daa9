// Lets something other than recursion choose the order of a tree-against-tree traversal. It sees
// the traversal one step at a time, and knows nothing of the volumes or the search.
#pragma once

#include <abut/bvh/traverse.hpp>

namespace abut::detail {

/// A slot of each tree, as its node's index times `kWidth` plus its lane. The roots are 0 and 0.
struct Places {
  std::int32_t a = 0;
  std::int32_t b = 0;
};

/// The pairs that come of opening one slot of a pair.
struct Opening {
  Places places;
  Child node = 0;
  bool in_a = true;
  std::uint8_t used = 0;
  /// The lanes in which both slots are leaves.
  std::uint8_t leaves = 0;

  Places child(int lane) const {
    return in_a ? Places{node * kWidth + lane, places.b} : Places{places.a, node * kWidth + lane};
  }
};

class PairSteps {
 public:
  /// The opening that holds only the pair of roots.
  virtual Opening start() const = 0;
  /// For a pair that is not two leaves.
  virtual Opening open(Places places) const = 0;
  /// For each pair, a length that its contents are at least apart. It may be negative.
  virtual Floats gaps(const Opening& opening) = 0;
  /// Pairs whose gap is not below this are of no interest. -infinity once the search is over.
  virtual float reach() const = 0;
  /// Returns a gap that may be better than that of their volumes.
  virtual float leaves(Places places) = 0;
  /// Each in its own tree's frame.
  virtual std::pair<Box<float>, Box<float>> boxes(Places places) const = 0;

 protected:
  ~PairSteps() = default;
};

using Route = FunctionRef<void(PairSteps&)>;

/// Its search also has `kSquared`, which says whether its keys are squared distances, and
/// `padding`, which bounds their error. Its `leaves` may return a gap between their contents.
template <class TreeA, class TreeB, class Frames, class Search>
class SteppedTraversal final : public PairSteps {
 public:
  SteppedTraversal(const TreeA& a, const TreeB& b, const Frames& frames, Search& search)
      : a_(a), b_(b), search_(search), traversal_(a, b, frames, search) {}

  Opening start() const override { return opening_of({}, true, 0); }

  Opening open(Places places) const override {
    const bool in_a = traversal_.opens_a(slot_a(places), slot_b(places));
    return opening_of(places, in_a, in_a ? slot_a(places).child() : slot_b(places).child());
  }

  Floats gaps(const Opening& opening) override {
    const Floats keys = opening.in_a
                            ? traversal_.keys_in_a(a_.node(opening.node), slot_b(opening.places))
                            : traversal_.keys_in_b(slot_a(opening.places), b_.node(opening.node));
    return (Search::kSquared ? sqrt(keys) : keys) - search_.padding();
  }

  float reach() const override {
    return search_.limit < 0 ? kStop
                             : (Search::kSquared ? sqrt(search_.limit) : search_.limit) -
                                   search_.padding() + kLeastPadding;
  }

  float leaves(Places places) override {
    const auto compare = [&] { return search_.leaves(slot_a(places), slot_b(places)); };
    if constexpr (std::is_void_v<decltype(compare())>) {
      compare();
      return kStop;
    } else {
      return compare() - search_.padding();
    }
  }

  std::pair<Box<float>, Box<float>> boxes(Places places) const override {
    return {slot_a(places).template box<float>(), slot_b(places).template box<float>()};
  }

 private:
  using Traversal = PairTraversal<TreeA, TreeB, Frames, Search>;

  typename Traversal::SlotA slot_a(Places places) const {
    return {&a_.node(places.a / kWidth), places.a % kWidth};
  }
  typename Traversal::SlotB slot_b(Places places) const {
    return {&b_.node(places.b / kWidth), places.b % kWidth};
  }

  Opening opening_of(Places places, bool in_a, Child node) const {
    const Ints children = in_a ? a_.node(node).children : b_.node(node).children;
    const Child other = in_a ? slot_b(places).child() : slot_a(places).child();
    const unsigned used = other == 0 ? 0 : bits(children == Ints(0)) ^ lanes_below(kWidth);
    return {places, node, in_a, static_cast<std::uint8_t>(used),
            static_cast<std::uint8_t>(is_leaf(other) ? bits(children < Ints(0)) : 0)};
  }

  const TreeA& a_;
  const TreeB& b_;
  Search& search_;
  Traversal traversal_;
};

/// One tree against another, by `route` if there is one.
template <class TreeA, class TreeB, class Frames, class Search>
void traverse_pair(const TreeA& a, const TreeB& b, const Frames& frames, Search& search,
                   const Route* route) {
  if (route == nullptr) return PairTraversal(a, b, frames, search).run();
  SteppedTraversal steps(a, b, frames, search);
  (*route)(steps);
}

}  // namespace abut::detail
