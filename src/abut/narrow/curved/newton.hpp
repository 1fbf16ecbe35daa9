// The axis of widest gap between two cores, by Newton's method on their support functions.
//
// The gap along an axis is the least of some smooth pieces, each a corner of A with a corner of B.
// Up to three pieces are active at the answer, and the method keeps a list of them, as an
// active-set method does. It converges quadratically, where GJK and EPA on a curved surface only
// halve the angle in each step.
//
// The work is done in a frame whose z is the first guess. The axis is (x, y, 1) there, and lengths
// are shares of the pair's size.
#pragma once

#include <abut/narrow/curved/across.hpp>
#include <abut/narrow/curved/support_pieces.hpp>

#include <optional>

namespace abut::detail {

/// An axis at which the gap is stationary, with witness points that differ by the gap along it.
struct StationaryAxis {
  Separation<double> separation;
  /// Along an axis at the angle θ from this one, the gap is at most `distance * cos θ`, less
  /// `bend * sin² θ` across curved surfaces and `ridge * sin θ` across edges. These are the least
  /// `bend + ridge / sin θ` of any direction, for the two angles of `kBasinSines`. They are only
  /// found for an overlap.
  double stiffness[2] = {};
};

inline constexpr double kBasinSines[] = {1, 0.25};

template <class A>
class AxisNewton {
 public:
  using Pair = ConvexPair<Lanes, A, RoundCore>;

  /// `guess` is an axis from A to B, and `gap` about the gap that it leads to, as a share.
  ABUT_INLINE AxisNewton(const Pair& pair, const Vec3<double>& guess, double gap)
      : pair_(pair), frame_(Mat3<double>::from_z(guess)), gap_(gap) {
    const double scale = 1 / pair.size;
    to_frame_ = {frame_.x * scale, frame_.y * scale, frame_.z * scale};
    if constexpr (kIsRoundA) round_a_ = Round(pair.a, to_frame_, scale);
    round_b_ = Round(pair.b, to_frame_, scale);
  }

  /// Makes a piece active from the start, unless it is already.
  ABUT_INLINE void start_with(int on_a, int on_b) {
    if (is_active(on_a, on_b)) return;
    pieces_[count_++] = piece_of(on_a, on_b);
  }

  /// None if it does not converge.
  ABUT_INLINE std::optional<StationaryAxis> run() {
    constexpr int kMostIterations = 10;
    for (int k = 0; k < count_; ++k) weights_[k] = 1.0 / count_;
    for (int step = 0; step < kMostIterations; ++step) {
      const Vec3<double> axis = {slope_.x, slope_.y, 1};
      if constexpr (kIsRoundA) round_a_.bulge = Bulge(round_a_.arms, axis);
      round_b_.bulge = Bulge(round_b_.arms, axis);
      for (int k = 0; k < count_; ++k) place(pieces_[k]);
      if (step > 0) {
        const Vec3<double> witness = weighted([](const Piece& piece) { return piece.point; });
        const Across stray = offset(witness);
        const double error = abs(stray.x) + abs(stray.y);
        gap_ = witness.z;
        if (error <= kCurvedAccuracy<double> / 4) {
          const double excess = height(witness - lowest_piece(axis).point);
          if (excess <= kCurvedAccuracy<double> / 4) return answer(axis, witness, error, excess);
        }
      }
      if (!solve_step()) return {};
      slope_ = slope_ + turn_;
    }
    return {};
  }

 private:
  static constexpr bool kIsRoundA = std::is_same_v<A, RoundCore>;

  struct Round {
    Mat3<double> arms;
    AcrossMap spread;
    double longest_arm = 0;
    Bulge bulge;

    Round() = default;
    ABUT_INLINE Round(const RoundCore& core, const Mat3<double>& to_frame, double scale)
        : arms(along(to_frame, core.arms)),
          spread(AcrossMap::outer(across(arms.x)) + AcrossMap::outer(across(arms.y)) +
                 AcrossMap::outer(across(arms.z))),
          longest_arm(core.longest_arm * scale + kLeastPadding) {}

    /// How fast the support point slides as the axis turns, times the extent.
    ABUT_INLINE AcrossMap sliding() const { return spread - AcrossMap::outer(across(bulge.point)); }
    ABUT_INLINE AcrossMap curvature_radii(double share) const {
      return sliding() * (share * min(bulge.inverse, 1 / (kLeastBulge * longest_arm)));
    }
  };

  struct Piece {
    int on_a;
    int on_b;
    double share_a;
    double share_b;
    Vec3<double> corners;  // that of B, less that of A
    Vec3<double> point;    // of the Minkowski difference, for the axis as it is
  };

  static ABUT_INLINE Across across(const Vec3<double>& v) { return {v.x, v.y}; }
  ABUT_INLINE double height(const Vec3<double>& v) const { return dot(across(v), slope_) + v.z; }
  /// How far a point is off the axis.
  ABUT_INLINE Across offset(const Vec3<double>& v) const { return across(v) - slope_ * v.z; }

  ABUT_INLINE bool is_active(int on_a, int on_b) const {
    bool found = false;
    for (int k = 0; k < count_; ++k)
      found |= both(pieces_[k].on_a == on_a, pieces_[k].on_b == on_b);
    return found;
  }

  ABUT_INLINE Piece piece_of(int on_a, int on_b) const {
    const CornerPiece a = corner_piece(pair_.a, on_a);
    const CornerPiece b = corner_piece(pair_.b, on_b);
    return {on_a, on_b, a.share, b.share, along(to_frame_, b.point - a.point), {}};
  }

  ABUT_INLINE void place(Piece& piece) const {
    piece.point = piece.corners - round_b_.bulge.point * piece.share_b;
    if constexpr (kIsRoundA) piece.point -= round_a_.bulge.point * piece.share_a;
  }

  /// The support point against `axis`, with the ellipsoids' points as they are.
  ABUT_INLINE Piece lowest_piece(const Vec3<double>& axis) const {
    const Vec3<double> direction = frame_ * axis;
    const auto extent = [&](const Round& round) {
      return dot(round.bulge.point, axis) * pair_.size;
    };
    Piece lowest = piece_of(highest_piece(pair_.a, direction, extent(round_a_)),
                            highest_piece(pair_.b, -direction, extent(round_b_)));
    place(lowest);
    return lowest;
  }

  template <class Field>
  ABUT_INLINE auto weighted(const Field& field) const {
    auto sum = field(pieces_[0]) * weights_[0];
    for (int k = 1; k < count_; ++k) sum = sum + field(pieces_[k]) * weights_[k];
    return sum;
  }

  /// How fast the witness point's offset falls as the axis turns.
  ABUT_INLINE AcrossMap jacobian() const {
    AcrossMap radii = round_b_.curvature_radii(weighted([](auto& p) { return p.share_b; }));
    if constexpr (kIsRoundA)
      radii = radii + round_a_.curvature_radii(weighted([](auto& p) { return p.share_a; }));
    return {radii.x + slope_ * dot(slope_, radii.x) + Across{gap_, 0},
            radii.y + slope_ * dot(slope_, radii.y) + Across{0, gap_}};
  }

  /// The turn that keeps the active pieces level and brings their weighted point onto the axis.
  /// Returns false where the gap has no maximum that way.
  ABUT_INLINE bool solve_active(const AcrossMap& rate) {
    const Vec3<double>& first = pieces_[0].point;
    const Across start = offset(first);
    if (count_ == 1) {
      const double determinant = cross(rate.x, rate.y);
      turn_ = Across{cross(start, rate.y), cross(rate.x, start)} * (1 / determinant);
      weights_[0] = 1;
      return min(determinant, rate.x.x) > 0;
    }
    const Vec3<double> e = pieces_[1].point - first;
    const Across along_e = offset(e);
    if (count_ == 2) {
      const Across leveling = across(e) * (-height(e) / dot(across(e), across(e)));
      const Across free = {-e.y, e.x};
      const double firmness = cross(along_e, rate * free);
      turn_ = leveling + free * (cross(along_e, start - rate * leveling) / firmness);
      weights_[1] = dot(along_e, rate * turn_ - start) * (1 / dot(along_e, along_e));
      weights_[0] = 1 - weights_[1];
      return firmness > 0;
    }
    const Vec3<double> f = pieces_[2].point - first;
    const Across along_f = offset(f);
    const double area = cross(across(e), across(f));
    turn_ = (Across{-f.y, f.x} * height(e) + Across{e.y, -e.x} * height(f)) * (1 / area);
    const Across target = rate * turn_ - start;
    const double per_area = 1 / cross(along_e, along_f);
    weights_[1] = cross(target, along_f) * per_area;
    weights_[2] = cross(along_e, target) * per_area;
    weights_[0] = 1 - weights_[1] - weights_[2];
    return is_finite(weights_[0]);
  }

  /// One step, on the right pieces: one with a negative weight leaves, and a lower one enters.
  ABUT_INLINE bool solve_step() {
    constexpr int kMostPivots = 6;
    const AcrossMap rate = jacobian();
    for (int pivot = 0; pivot < kMostPivots; ++pivot) {
      if (!solve_active(rate)) return false;
      int lightest = 0;
      for (int k = 1; k < count_; ++k) lightest = weights_[k] < weights_[lightest] ? k : lightest;
      if (weights_[lightest] < -kNoise<double>) {
        pieces_[lightest] = pieces_[--count_];
        continue;
      }
      const Vec3<double> next = {slope_.x + turn_.x, slope_.y + turn_.y, 1};
      const Piece lowest = lowest_piece(next);
      if (dot(pieces_[0].point - lowest.point, next) <= kTouching<double>) return true;
      pieces_[count_ < 3 ? count_++ : leaving_for(lowest.point)] = lowest;
    }
    return false;
  }

  /// The ratio test: which of three pieces runs out of weight first as a fourth takes it over.
  ABUT_INLINE int leaving_for(const Vec3<double>& point) const {
    const auto from = [&](int k) { return offset(pieces_[k % 3].point - point); };
    const double side = cross(from(1) - from(0), from(2) - from(0));
    const auto speed = [&](int k) {
      return cross(from(k + 1), from(k + 2)) * side / (abs(weights_[k]) + kLeastPadding);
    };
    return largest_axis(Vec3<double>{speed(0), speed(1), speed(2)});
  }

  ABUT_INLINE StationaryAxis answer(const Vec3<double>& axis, const Vec3<double>& witness,
                                    double stray, double excess) const {
    const double shrink = 1 / norm(axis);
    Vec3<double> on_a = weighted([&](auto& p) { return corner_piece(pair_.a, p.on_a).point; });
    if constexpr (kIsRoundA) {
      on_a += frame_ * round_a_.bulge.point *
              (weighted([](auto& p) { return p.share_a; }) * pair_.size);
    }
    const double distance = (dot(witness, axis) - excess) * shrink * pair_.size;
    const double error = (stray + abs(excess)) * pair_.size + pair_.touching();
    StationaryAxis found = {{distance, frame_ * axis * shrink, error, true, on_a}};
    if (distance < 0) find_stiffness(witness, square(shrink), found);
    return found;
  }

  /// A support function is at least any blend of its pieces. Half of this one is the witness's own,
  /// and half is whichever active piece is highest.
  ABUT_OUTLINE void find_stiffness(const Vec3<double>& witness, double shrink2,
                                   StationaryAxis& found) const {
    const auto bend_of = [&](const Round& round, const auto& share) {
      double least = 1;
      for (int k = 0; k < count_; ++k) least = min(least, share(pieces_[k]));
      return round.sliding() * ((weighted(share) + least) / (4 * round.longest_arm));
    };
    AcrossMap bend = bend_of(round_b_, [](auto& p) { return p.share_b; });
    if constexpr (kIsRoundA) bend = bend + bend_of(round_a_, [](auto& p) { return p.share_a; });
    AcrossMap ridge = {};
    if (count_ == 2) {
      const Vec3<double> edge = pieces_[1].point - pieces_[0].point;
      ridge = AcrossMap::outer(across(edge)) * (min(weights_[0], weights_[1]) / (2 * norm(edge)));
    } else if (count_ == 3) {
      double clear2 = kInfinity<double>;
      for (int k = 0; k < 3; ++k) {
        const Vec3<double>& from = pieces_[k].point;
        clear2 = min(
            clear2,
            squared_norm(Edge<double>(from, pieces_[(k + 1) % 3].point).across(witness - from)));
      }
      ridge = AcrossMap{{1, 0}, {0, 1}} * (sqrt(clear2) * shrink2 / 2);
    }
    // Each form is zero along the axis, so its part across z understates it across the axis.
    for (int k = 0; k < 2; ++k)
      found.stiffness[k] = (bend + ridge * (1 / kBasinSines[k])).least_eigenvalue() * pair_.size;
  }

  const Pair& pair_;
  Mat3<double> frame_;
  Mat3<double> to_frame_;
  Round round_a_;
  Round round_b_;
  Scratch<Piece, 3> pieces_;
  double weights_[3] = {};
  int count_ = 0;
  /// The axis, and the step that was last found for it.
  Across slope_;
  Across turn_;
  double gap_;
};

}  // namespace abut::detail
