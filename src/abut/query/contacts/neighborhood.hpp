#pragma once

#include <abut/query/contacts/lift.hpp>
#include <abut/query/overlap/local_pair.hpp>
#include <abut/query/overlap/parting.hpp>

namespace abut::detail {

/// A pair of pieces, as it was last measured.
struct NearPair {
  PiecePair pieces;
  Vec3<double> move;
  PieceGap gap;

  /// Takes the gap to a move that only goes on along its normal, where the witnesses stay as they
  /// are. Returns whether `to` is one.
  bool slide_to(const Vec3<double>& to) {
    const Vec3<double> step = to - move;
    const double ahead = dot(step, gap.normal);
    if (gap.distance == kInfinity<double> ||
        squared_norm(step - gap.normal * max(ahead, 0)) > square(kAlongNormal * ahead))
      return false;
    gap.distance += ahead;
    move = to;
    return true;
  }

  const PieceGap& gap_at(const Vec3<double>& to) {
    if (!slide_to(to)) gap = gap_after(pieces, move = to, kInfinity<double>, gap.normal);
    return gap;
  }
};

/// A box around where two pieces can meet, if the second moves by at most `reach`.
inline Aabb<double> zone_of(PiecePair pair, double reach) {
  return intersection(grown(pair.a->bounds(), reach), grown(pair.b->bounds(), reach));
}

/// Measures pairs at `move`. Those beyond `cutoff` may get an infinite gap.
void measure(std::span<NearPair> pairs, const Vec3<double>& move, double cutoff);

/// All pairs of pieces that are within `reach` after the move `center`. No other pair can meet
/// while the second shape stays within `reach` of there.
class Neighborhood {
 public:
  Neighborhood() = default;
  /// If it comes on more than `most` candidates, it gives up and is left empty.
  Neighborhood(const LocalPair& pair, const Vec3<double>& center, double reach,
               std::size_t most = SIZE_MAX);
  /// Some triangles of the first shape, a surface, with the second, which is convex. They are not
  /// measured yet.
  Neighborhood(const LocalPair& pair, std::span<const Lift::Near> triangles);
  Neighborhood(Neighborhood&&) = default;
  Neighborhood& operator=(Neighborhood&&) = default;
  ~Neighborhood() = default;

  /// Makes `move` the centre, with the same pairs.
  void measure_at(const Vec3<double>& move);

  bool has_given_up = false;
  /// The deepest comes first. Their pieces last as long as the neighbourhood.
  std::vector<NearPair> pairs;
  /// The least gap at the centre.
  double nearest = kInfinity<double>;

 private:
  void put_deepest_first();

  std::vector<Piece> pieces_;
};

/// The obstacle that some pairs of a neighbourhood make by themselves.
class PatchObstacle final : public Obstacle {
 public:
  PatchObstacle(std::span<NearPair> pairs, double skin) : pairs_(pairs), skin_(skin) {}

  std::optional<PiecePair> blocker(const Vec3<double>& move) override;
  bool allows(const Parting& parting) override {
    return meet_outside(parting.touch, parting.move, skin_);
  }

 private:
  std::span<NearPair> pairs_;
  double skin_;
};

/// For each box, the first of those that it is joined to by a chain of boxes that meet. Boxes
/// that are apart by less than their size may be joined too.
std::vector<std::int32_t> connected_boxes(std::span<const Aabb<double>> boxes);

}  // namespace abut::detail
