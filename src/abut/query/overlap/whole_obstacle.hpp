#pragma once

#include <abut/query/overlap/local_pair.hpp>
#include <abut/query/overlap/parting.hpp>

#include <deque>

namespace abut::detail {

/// All that two shapes put in each other's way, found in their trees for each move.
class WholeObstacle final : public Obstacle {
 public:
  /// With `fronts`, a one-sided sheet may only be left at its front.
  WholeObstacle(const LocalPair& pair, double skin, bool fronts)
      : pair_(pair), skin_(skin), fronts_(fronts) {}

  /// The pieces of the result last as long as the obstacle. `options` need no skin, limit or
  /// directions.
  PartingResult part(PartingOptions options);

  std::optional<PiecePair> blocker(const Vec3<double>& move) override {
    return pair_within(move, 0);
  }
  std::optional<PiecePair> wall_at(const Vec3<double>& move) override {
    return pair_within(move, 2 * skin_);
  }
  std::optional<double> enclosed_for(const Vec3<double>& move,
                                     const Vec3<double>& direction) override;
  bool allows(const Parting& parting) override;
  double lower_bound(const Parting& parting) override;

 private:
  std::optional<PiecePair> pair_within(const Vec3<double>& move, double margin);

  const LocalPair& pair_;
  double skin_;
  bool fronts_;
  std::deque<Piece> pieces_;
};

/// The distance of two single convex solids, either of which may be a mesh. None for other shapes.
std::optional<Distance<double>> convex_solids_distance(const LocalPair& pair, double cutoff);

}  // namespace abut::detail
