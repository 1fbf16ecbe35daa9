#include <abut/robot/search/ball_filter.hpp>

namespace abut::detail {
namespace {

/// Calls `use(index, near)` for each index below `count` for which `test` holds in some of `lanes`.
/// Many are tested before any is used, since a branch on each would be mispredicted.
template <class Test, class Use>
ABUT_INLINE void for_each_near(std::int32_t count, unsigned lanes, const Test& test,
                               const Use& use) {
  constexpr int kRun = 32;
  for (std::int32_t first = 0; first < count; first += kRun) {
    unsigned near[kRun];
    unsigned found = 0;
    for (int k = 0; k < min(count - first, kRun); ++k) {
      near[k] = lanes & bits(test(first + k));
      found |= unsigned{near[k] != 0} << k;
    }
    for (const int k : LanesOf(found)) use(first + k, near[k]);
  }
}

}  // namespace

Margins::Margins(const RobotData& robot, double world_margin, double self_margin)
    : world(robot.covers.size(), rounded_up(world_margin)),
      self(robot.self_pairs.size(), rounded_up(self_margin)) {}

BallFilter::BallFilter(const Surroundings& surroundings)
    : around_(surroundings),
      frames_(around_.robot.kinematics.frames.size()),
      placed_(around_.robot.covers.size()) {
  candidates_.reserve(4 * placed_.size());
}

unsigned BallFilter::place(const JointRows& q, std::size_t first, std::size_t count) {
  LaneRows rows;
  for (std::size_t lane = 0; lane < rows.size(); ++lane)
    rows[lane] = around_.robot.kinematics.row(q, first + std::min(lane, count - 1));
  around_.robot.lane_kinematics.place(rows, frames_.data());
  for (std::int32_t index = 0; index < std::ssize(placed_); ++index) {
    const LinkCover& own = cover(index);
    const Pose<Floats> pose = frames_[own.frame];
    PlacedCover& placed = placed_[index];
    placed.radius = own.bound.radius;
    placed.center = pose * in_all_lanes<Floats>(own.bound.center);
    for (int k = 0; k < kCoverBalls; ++k)
      placed.balls[k] = pose * in_all_lanes<Floats>(own.balls[k].center);
  }
  return lanes_below(static_cast<int>(std::min(count, rows.size())));
}

std::span<const RobotPair> BallFilter::candidates(unsigned lanes, const Margins& margins,
                                                  bool with_crowd) {
  candidates_.clear();
  crowd_.clear();
  const auto covers = static_cast<std::int32_t>(placed_.size());
  for (std::int32_t index = 0; index < covers; ++index)
    placed_[index].reach = placed_[index].radius + margins.world[index];
  for (std::int32_t other = 0; other < std::ssize(around_.obstacles); ++other) {
    const NearBody& obstacle = around_.obstacles[other];
    const Pose<Floats> pose = in_all_lanes(obstacle.pose_f32);
    const RoundedCore<float> core = obstacle.core_f32;
    const Floats radius = core.radius + obstacle.error;
    for_each_near(
        covers, lanes,
        [&](std::int32_t index) ABUT_LAMBDA {
          const PlacedCover& placed = placed_[index];
          return core.squared_distance(along(pose.rotation, placed.center - pose.position)) <=
                 square(placed.reach + radius);
        },
        [&](std::int32_t index, unsigned near) {
          if ((obstacle.layer & around_.mask_of(cover(index))) != 0)
            candidates_.push_back({index, other, kNoIndex, near});
        });
  }
  for (std::int32_t index = 0; around_.is_crowded && with_crowd && index < covers; ++index)
    add_from_crowd(index, lanes, margins.world[index]);

  const std::span<const IndexPair> pairs = around_.robot.self_pairs;
  for_each_near(
      static_cast<std::int32_t>(pairs.size()), lanes,
      [&](std::int32_t index) ABUT_LAMBDA {
        const PlacedCover& a = placed_[pairs[index].a];
        const PlacedCover& b = placed_[pairs[index].b];
        return squared_norm(a.center - b.center) <=
               square(a.radius + b.radius + (margins.self[index] + around_.error));
      },
      [&](std::int32_t index, unsigned near) {
        candidates_.push_back({pairs[index].a, pairs[index].b, index, near});
      });
  return candidates_;
}

void BallFilter::add_from_crowd(std::int32_t index, unsigned lanes, float margin) {
  for (const int lane : LanesOf(lanes)) {
    around_.search_near(
        cover(index), center(index, lane), Collector(margin), [&](const NearBody& found) {
          candidates_.push_back(
              {index, static_cast<std::int32_t>(crowd_.size()), kNoIndex, 1U << lane});
          crowd_.push_back(found);
        });
  }
}

GapBounds BallFilter::bounds(const RobotPair& candidate, Floats cutoff) const {
  return candidate.is_self() ? self_bounds(candidate, cutoff)
                             : world_bounds(candidate.cover, obstacle(candidate.other));
}

GapBounds BallFilter::world_bounds(std::int32_t index, const NearBody& obstacle) const {
  const BallCover& balls = cover(index).balls;
  const Pose<Floats> pose = in_all_lanes(obstacle.pose_f32);
  GapBounds gap;
  for (int k = 0; k < kCoverBalls; ++k) {
    const Vec3<Floats> center = along(pose.rotation, placed_[index].balls[k] - pose.position);
    const Floats distance = sqrt(obstacle.core_f32.squared_distance(center));
    gap.lower = min(gap.lower, distance - balls[k].outer);
    gap.upper = min(gap.upper, distance - balls[k].inner);
  }
  const float radius = obstacle.core_f32.radius;
  const bool is_tight = obstacle.fit == Collider::Fit::kCore;
  return {gap.lower - (radius + obstacle.error),
          gap.upper - (is_tight ? radius - obstacle.error : -kInfinity<float>)};
}

GapBounds BallFilter::self_bounds(const RobotPair& pair, Floats cutoff) const {
  // Most balls of the larger link are clear of the whole of the smaller one.
  const bool is_larger = cover(pair.cover).bound.radius > cover(pair.other).bound.radius;
  const std::int32_t a = is_larger ? pair.cover : pair.other;
  const std::int32_t b = is_larger ? pair.other : pair.cover;
  const BallCover& first = cover(a).balls;
  const BallCover& second = cover(b).balls;
  GapBounds gap;
  unsigned near = 0;
  for (int i = 0; i < kCoverBalls; ++i) {
    const Floats rough =
        norm(placed_[b].center - placed_[a].balls[i]) - placed_[b].radius - first[i].outer;
    const Floats::Mask is_near = rough <= cutoff + around_.error;
    gap.lower = min(gap.lower, select(is_near, Floats(kInfinity<float>), rough));
    near |= unsigned{(bits(is_near) & pair.lanes) != 0} << i;
  }
  for (const int i : LanesOf(near)) {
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

std::span<const Collider> BallFilter::other_colliders(const RobotPair& candidate) const {
  if (candidate.is_self()) return cover(candidate.other).colliders;
  return {&static_cast<const Collider&>(obstacle(candidate.other)), 1};
}

RobotCollision BallFilter::collision(const RobotPair& candidate) const {
  const std::int32_t link = cover(candidate.cover).link;
  if (candidate.is_self()) return {true, link, cover(candidate.other).link};
  return {true, link, kNoIndex, obstacle(candidate.other).id};
}

}  // namespace abut::detail
