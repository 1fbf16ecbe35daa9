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

#include <abut/narrow/curved/round_core.hpp>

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

/// The piece of a support function that is a corner, and the share of the ellipsoid on it.
struct CornerPiece {
  Vec3<double> point;
  double share = 0;
};

template <class Proxy>
ABUT_INLINE CornerPiece corner_piece(const Proxy& proxy, int number) {
  if constexpr (std::is_same_v<Proxy, RoundCore>) {
    return {proxy.center + proxy.half * (2 * number - 1), proxy.share_at(number)};
  } else {
    return {core_corner(proxy, number)};
  }
}

/// The number of the highest piece along `direction`, where the ellipsoid reaches `bulge` along it.
template <class Proxy>
ABUT_INLINE int highest_piece(const Proxy& proxy, const Vec3<double>& direction, double bulge) {
  if constexpr (std::is_same_v<Proxy, RoundCore>) {
    return int{2 * dot(proxy.half, direction) > (1 - proxy.tip_share) * bulge};
  } else if constexpr (OneOf<Proxy, HullProxy>) {
    return farthest_vertex<Doubles>(*proxy.hull, along(proxy.pose.rotation, direction)).index;
  } else if constexpr (OneOf<Proxy, Box>) {
    const Vec3<double> local = along(proxy.axes, direction);
    return int{local.x > 0} + 2 * int{local.y > 0} + 4 * int{local.z > 0};
  } else {
    const auto at = [&](int k) ABUT_LAMBDA { return core_corner(proxy, k); };
    return least_lane(
        dot(in_lanes<Doubles>(at(0), at(1), at(2), at(3)), in_all_lanes<Doubles>(-direction)));
  }
}

/// The support point of an ellipsoid about the origin, and its extent, along a direction.
struct Bulge {
  Vec3<double> point;
  double extent = 0;
  double inverse = 0;

  Bulge() = default;
  ABUT_INLINE Bulge(const Mat3<double>& arms, const Vec3<double>& direction) {
    const Vec3<double> reaches = along(arms, direction);
    const double extent2 = squared_norm(reaches) + kUnderflowBound;
    extent = sqrt(extent2);
    inverse = extent * (1 / extent2);
    point = arms * reaches * inverse;
  }
};

template <class Proxy>
ABUT_INLINE Vec3<double> support_of(const Proxy& proxy, const Vec3<double>& direction) {
  Bulge bulge;
  if constexpr (std::is_same_v<Proxy, RoundCore>) bulge = Bulge(proxy.arms, direction);
  const CornerPiece piece = corner_piece(proxy, highest_piece(proxy, direction, bulge.extent));
  return piece.point + bulge.point * piece.share;
}

/// A vector, and a matrix by its columns, in the plane across the axis.
struct Across {
  double x = 0;
  double y = 0;

  friend Across operator+(Across a, Across b) { return {a.x + b.x, a.y + b.y}; }
  friend Across operator-(Across a, Across b) { return {a.x - b.x, a.y - b.y}; }
  friend Across operator*(Across a, double factor) { return {a.x * factor, a.y * factor}; }
  friend double dot(Across a, Across b) { return a.x * b.x + a.y * b.y; }
  friend double cross(Across a, Across b) { return a.x * b.y - a.y * b.x; }
};

struct AcrossMap {
  Across x;
  Across y;

  static AcrossMap outer(Across v) { return {v * v.x, v * v.y}; }
  friend AcrossMap operator+(AcrossMap a, AcrossMap b) { return {a.x + b.x, a.y + b.y}; }
  friend AcrossMap operator-(AcrossMap a, AcrossMap b) { return {a.x - b.x, a.y - b.y}; }
  friend AcrossMap operator*(AcrossMap m, double factor) { return {m.x * factor, m.y * factor}; }
  friend Across operator*(AcrossMap m, Across v) { return m.x * v.x + m.y * v.y; }

  /// Of a symmetric one.
  double least_eigenvalue() const {
    return (x.x + y.y) / 2 - sqrt(square((x.x - y.y) / 2) + square(x.y));
  }
};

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
    constexpr int kMostSteps = 10;
    for (int k = 0; k < count_; ++k) weights_[k] = 1.0 / count_;
    for (int step = 0; step < kMostSteps; ++step) {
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

/// The axis of a disk of `round`, if the other core's support point is over that disk. The support
/// function has a kink there, at which Newton's method fails. `toward` is about the way to `other`.
template <class Other>
ABUT_INLINE std::optional<StationaryAxis> over_disk(const RoundCore& round, const Other& other,
                                                    const Vec3<double>& toward, double noise) {
  const double cosine = dot(round.disk_axis, toward);
  if (square(cosine) <= (1 - kNearDiskAxis) * squared_norm(toward)) return {};
  // The axes of a pose may be a little skewed, so the disk's own normal is taken.
  const Vec3<double> area = cross(round.arms.x, round.arms.y);
  const Vec3<double> normal = normalized(area, {}) * copy_sign(1.0, dot(area, toward));
  const CornerPiece cap = corner_piece(round, int{dot(round.half, normal) > 0});
  const Vec3<double> point = support_of(other, -normal);
  const double gap = dot(point - cap.point, normal);
  const Vec3<double> foot = point - normal * gap;
  const double room = round.longest_arm * cap.share * (1 - kSkewSlack) - norm(foot - cap.point);
  if (!(room > 0) || normal == Vec3<double>{}) return {};
  return StationaryAxis{{gap, normal, noise, true, foot},
                        {room / kBasinSines[0], room / kBasinSines[1]}};
}

}  // namespace abut::detail
