#pragma once

#include <abut/bvh/piece_tree.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

/// A piece lies within this box, and within `radius` of the box's centre.
struct PieceVolume {
  Box<double> box;
  double radius = 0;
};

/// A `PieceTree` with tight volumes around its pieces, which is searched against another such tree.
class PiecePairTree {
 public:
  /// It borrows `tree`, which must have no unbounded piece.
  PiecePairTree(const PieceTree& tree, FunctionRef<PieceVolume(std::int32_t)> volume_of);

  /// Calls `test` once for each pair of a piece of this and one of `other` that may be within the
  /// collector's bound, roughly nearest first. `pose` takes the other's frame to this one's, and
  /// places its points to within `rounding`.
  void search(const PiecePairTree& other, const Pose<double>& pose, double rounding,
              const Collector& collector, FunctionRef<void(IndexPair)> test) const;

 private:
  class Search;

  struct LeafVolumes {
    Box<Floats> boxes;
    Floats radii;
    unsigned used;
  };

  const PieceTree& tree_;
  Buffer<LeafVolumes> leaves_;
};

}  // namespace abut::detail
