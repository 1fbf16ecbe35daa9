// The first stages of every query, on eight configurations at once: one ball around each link
// finds the candidate pairs, and the link's ball cover then bounds their distances.
#pragma once

#include <abut/robot/search/surroundings.hpp>

namespace abut::detail {

/// A link and what it may collide with.
struct RobotPair {
  /// The index of a cover.
  std::int32_t cover;
  /// That of another cover, or of an obstacle.
  std::int32_t other;
  /// The index in `self_pairs`, or `kNoIndex` for an obstacle.
  std::int32_t self_pair;
  /// The configurations in which they are near.
  unsigned lanes;

  bool is_self() const { return self_pair != kNoIndex; }
};

/// The distance of a pair is between these, or else it is negative and `lower` is too.
struct GapBounds {
  Floats lower = kInfinity<float>;
  Floats upper = kInfinity<float>;
};

/// How near each cover must be to an obstacle, and each self pair to each other, to be a candidate.
struct Margins {
  std::vector<float> world;
  std::vector<float> self;

  Margins(const RobotData& robot, double world_margin, double self_margin);
};

/// `length` in `float`, and no less even after some rounding.
inline float rounded_up(double length) { return static_cast<float>(length * (1 + kSkewSlack)); }

/// It belongs to one thread, and borrows `surroundings`.
class BallFilter {
 public:
  explicit BallFilter(const Surroundings& surroundings);

  /// Places `count` rows of `q` from `first`, and returns their lanes.
  unsigned place(const JointRows& q, std::size_t first, std::size_t count);

  /// The pairs that may be within their margins in some of `lanes`. They are valid until the next
  /// call. Those with the bodies of a crowded world are among them only `with_crowd`.
  std::span<const RobotPair> candidates(unsigned lanes, const Margins& margins,
                                        bool with_crowd = true);
  /// They hold in the candidate's lanes, and may be loose beyond `cutoff`.
  GapBounds bounds(const RobotPair& candidate, Floats cutoff) const;

  const LinkCover& cover(std::int32_t index) const { return *around_.robot.covers[index]; }
  const NearBody& obstacle(std::int32_t index) const {
    return around_.is_crowded ? crowd_[index] : around_.obstacles[index];
  }
  /// Those of the other party, and the joint frame that they are fixed to.
  std::span<const Collider> other_colliders(const RobotPair& candidate) const;
  std::int32_t other_frame(const RobotPair& candidate) const {
    return candidate.is_self() ? cover(candidate.other).frame : 0;
  }
  /// Bounds the rounding of the pair's distance in `float`.
  float error(const RobotPair& candidate) const {
    return candidate.is_self() ? around_.error : obstacle(candidate.other).error;
  }
  RobotCollision collision(const RobotPair& candidate) const;

  const Pose<Floats>& frame(std::int32_t index) const { return frames_[index]; }
  Vec3<float> center(std::int32_t index, int lane) const {
    return lane_of(placed_[index].center, lane);
  }

 private:
  /// A cover's bound, and the centres of its balls.
  struct PlacedCover {
    Vec3<Floats> center;
    Floats radius;
    /// That, and its margin for the world.
    Floats reach;
    Vec3<Floats> balls[kCoverBalls];
  };

  void add_from_crowd(std::int32_t index, unsigned lanes, float margin);
  GapBounds world_bounds(std::int32_t index, const NearBody& obstacle) const;
  GapBounds self_bounds(const RobotPair& pair, Floats cutoff) const;

  const Surroundings& around_;
  Buffer<Pose<Floats>> frames_;
  Buffer<PlacedCover> placed_;
  std::vector<RobotPair> candidates_;
  std::vector<NearBody> crowd_;
};

}  // namespace abut::detail
