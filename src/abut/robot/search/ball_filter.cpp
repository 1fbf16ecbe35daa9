#include <abut/robot/search/ball_filter.hpp>

namespace abut::detail {
namespace {

/// From the obstacle's core to each point.
ABUT_INLINE Floats squared_distance(const Obstacle& obstacle, const Vec3<Floats>& point) {
  const Pose<Floats> pose = in_all_lanes(obstacle.pose_f32);
  return obstacle.core_f32.squared_distance(along(pose.rotation, point - pose.position));
}

}  // namespace

Margins::Margins(const RobotData& robot, double world_margin, double self_margin)
    : world(robot.covers.size(), rounded_up(world_margin)),
      self(robot.self_pairs.size(), rounded_up(self_margin)) {}

BallFilter::BallFilter(const Surroundings& surroundings)
    : around_(surroundings),
      frames_(around_.robot.kinematics.frames.size()),
      placed_(around_.robot.covers.size()),
      candidates_(placed_.size() * around_.obstacles.size() + around_.robot.self_pairs.size()) {}

void BallFilter::place(const LaneRows& rows) {
  around_.robot.lane_kinematics.place(rows, frames_.data());
  for (std::int32_t index = 0; index < std::ssize(placed_); ++index) {
    const LinkCover& own = cover(index);
    const Pose<Floats> pose = frames_[own.frame];
    PlacedCover& placed = placed_[index];
    placed.center = pose * in_all_lanes<Floats>(own.bound.center);
    for (int k = 0; k < kCoverBalls; ++k)
      placed.balls[k] = pose * in_all_lanes<Floats>(own.balls[k].center);
  }
}

unsigned BallFilter::place(const JointRows& q, std::size_t first, std::size_t count) {
  LaneRows rows;
  for (std::size_t lane = 0; lane < rows.size(); ++lane)
    rows[lane] = around_.robot.kinematics.row(q, first + std::min(lane, count - 1));
  place(rows);
  return lanes_below(static_cast<int>(std::min(count, rows.size())));
}

// Each pair is written to the list, and counted only if it is near: a branch would be mispredicted.
std::span<const Candidate> BallFilter::candidates(unsigned lanes, const Margins& margins,
                                                  bool with_crowd) {
  count_ = 0;
  crowd_.clear();
  // The links that are far from the base collide most often, so they come first.
  for (auto index = static_cast<std::int32_t>(placed_.size()); index-- > 0;) {
    if (around_.is_crowded && with_crowd) add_from_crowd(index, lanes, margins.world[index]);
    add_listed(index, lanes, margins.world[index]);
  }
  const std::span<const IndexPair> pairs = around_.robot.self_pairs;
  if (candidates_.size() < count_ + pairs.size()) candidates_.resize(count_ + pairs.size());
  for (std::int32_t index = 0; index < std::ssize(pairs); ++index) {
    const auto [a, b] = pairs[index];
    const float reach =
        cover(a).bound.radius + cover(b).bound.radius + margins.self[index] + around_.error;
    const Floats distance2 = squared_norm(placed_[a].center - placed_[b].center);
    const unsigned near = lanes & bits(distance2 <= Floats(square(reach)));
    candidates_[count_] = {a, b, index, near};
    count_ += near != 0 ? 1 : 0;
  }
  return {candidates_.data(), count_};
}

void BallFilter::add_listed(std::int32_t index, unsigned lanes, float margin) {
  const Vec3<Floats> center = placed_[index].center;
  const float radius = cover(index).bound.radius + margin;
  const std::uint64_t mask = around_.mask_of(cover(index));
  Candidate* next = candidates_.data() + count_;
  std::int32_t other = 0;
  for (const Obstacle& obstacle : around_.obstacles) {
    const float reach = radius + obstacle.core_f32.radius + obstacle.error;
    const unsigned near = lanes & bits(squared_distance(obstacle, center) <= Floats(square(reach)));
    *next = {index, other++, kNoIndex, near};
    next += both(near != 0, (obstacle.layer & mask) != 0) ? 1 : 0;
  }
  count_ = next - candidates_.data();
}

void BallFilter::add_from_crowd(std::int32_t index, unsigned lanes, float margin) {
  for (const int lane : LanesOf(lanes)) {
    around_.search_near(cover(index), center(index, lane), Collector(margin),
                        [&](const Obstacle& found) {
                          if (candidates_.size() == count_) candidates_.resize(2 * count_ + 1);
                          candidates_[count_++] = {index, static_cast<std::int32_t>(crowd_.size()),
                                                   kNoIndex, 1U << lane};
                          crowd_.push_back(found);
                        });
  }
}

GapBounds BallFilter::bounds(const Candidate& candidate) const {
  return candidate.is_self() ? self_bounds(candidate.cover, candidate.other)
                             : world_bounds(candidate.cover, obstacle(candidate.other));
}

GapBounds BallFilter::world_bounds(std::int32_t index, const Obstacle& obstacle) const {
  const BallCover& balls = cover(index).balls;
  GapBounds gap;
  for (int k = 0; k < kCoverBalls; ++k) {
    const Floats distance = sqrt(squared_distance(obstacle, placed_[index].balls[k]));
    gap.lower = min(gap.lower, distance - balls[k].outer);
    gap.upper = min(gap.upper, distance - balls[k].inner);
  }
  const float radius = obstacle.core_f32.radius;
  const bool is_tight = obstacle.fit == Collider::Fit::kCore;
  return {gap.lower - (radius + obstacle.error),
          gap.upper - (is_tight ? radius - obstacle.error : -kInfinity<float>)};
}

GapBounds BallFilter::self_bounds(std::int32_t a, std::int32_t b) const {
  const BallCover& first = cover(a).balls;
  const BallCover& second = cover(b).balls;
  GapBounds gap;
  for (int i = 0; i < kCoverBalls; ++i) {
    const Vec3<Floats> center = placed_[a].balls[i];
    GapBounds from_center;
    for (int k = 0; k < kCoverBalls; ++k) {
      const Floats distance = norm(placed_[b].balls[k] - center);
      from_center.lower = min(from_center.lower, distance - second[k].outer);
      from_center.upper = min(from_center.upper, distance - second[k].inner);
    }
    gap.lower = min(gap.lower, from_center.lower - first[i].outer);
    gap.upper = min(gap.upper, from_center.upper - first[i].inner);
  }
  return {gap.lower - around_.error, gap.upper + around_.error};
}

std::span<const Collider> BallFilter::other_colliders(const Candidate& candidate) const {
  if (candidate.is_self()) return cover(candidate.other).colliders;
  return {&static_cast<const Collider&>(obstacle(candidate.other)), 1};
}

RobotCollision BallFilter::collision(const Candidate& candidate) const {
  const std::int32_t link = cover(candidate.cover).link;
  if (candidate.is_self()) return {true, link, cover(candidate.other).link};
  return {true, link, kNoIndex, obstacle(candidate.other).id};
}

}  // namespace abut::detail
