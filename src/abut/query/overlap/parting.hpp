// The search for a short translation that parts two shapes.
//
// Each pair of pieces blocks a convex set of moves, its Minkowski difference. The search looks for
// the nearest move outside all of them. It knows the shapes only by asking which pair blocks a
// move.
#pragma once

#include <abut/query/overlap/piece.hpp>

namespace abut::detail {

/// A move after which the shapes are apart, and about a skin from each other at `touch.pair`.
struct Parting {
  Vec3<double> move;
  Clearing touch;
};

/// The moves that leave two shapes overlapping.
class Obstacle {
 public:
  /// Some pair that overlaps after `move`. It lasts as long as the obstacle. Pairs that are less
  /// than half the skin apart may count.
  virtual std::optional<PiecePair> blocker(const Vec3<double>& move) = 0;
  /// If no pair blocks `move` but one shape is inside the other: how far it may go on along
  /// `direction` and still be.
  virtual std::optional<double> enclosed_for(const Vec3<double>& /*move*/,
                                             const Vec3<double>& /*direction*/) {
    return {};
  }
  /// A pair that is within two skins after `move`. A point with no size passes through a wall
  /// without ever being blocked by it.
  virtual std::optional<PiecePair> wall_at(const Vec3<double>& /*move*/) { return {}; }
  /// Whether a parting leaves the shapes on the right sides of each other.
  virtual bool allows(const Parting& parting) = 0;
  /// A length that no parting falls short of, learnt from one that was found.
  virtual double lower_bound(const Parting& parting) {
    return -gap_after(parting.touch.pair, {}).distance;
  }

 protected:
  ~Obstacle() = default;
};

struct PartingOptions {
  double skin = 0;
  /// No longer move is wanted.
  double limit = kInfinity<double>;
  /// No other way out is looked for that is shorter by less than this share.
  double optimality = 0;
  /// How many other directions are tried for a shorter way out. With none, the search goes only the
  /// way that the overlapping pairs themselves point, and may find nothing.
  int samples = 0;
  /// If it is not 0, the shapes stay apart for this much farther along the move, where they can.
  double overshoot = 0;
  /// It is known that no shorter move parts the shapes.
  double lower_bound = 0;
  /// A direction that is worth a try, or zero.
  Vec3<double> hint = {};
  /// Zero, or a step that parts the shapes if it is taken often enough.
  Vec3<double> way_up = {};
  /// The first directions that are sampled. Made things tend to come apart along their own axes.
  Mat3<double> axes = {};
};

struct PartingResult {
  /// None if there is none within the limit, or if the shapes do not overlap.
  std::optional<Parting> best;
  /// No move that is shorter than this parts the shapes.
  double lower_bound = 0;
};

PartingResult find_parting(Obstacle& obstacle, const PartingOptions& options);

/// The parting along `step`, some multiple of which must be free. None if the shapes do not
/// overlap.
std::optional<Parting> find_straight_parting(Obstacle& obstacle, const Vec3<double>& step,
                                             double skin);

}  // namespace abut::detail
