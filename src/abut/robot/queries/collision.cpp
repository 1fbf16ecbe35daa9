// Whether a robot collides. Balls decide most pairs, hulls clear most of the rest, and what remains
// is tested on the shapes themselves.
#include <abut/narrow/lanes/convex_core.hpp>
#include <abut/robot/queries/collision.hpp>
#include <abut/robot/search/hull_pair.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {

CollisionSearch::CollisionSearch(const Surroundings& around, BallFilter& filter,
                                 const RobotMarginOptions& options)
    : around_(around),
      filter_(filter),
      options_(options),
      margins_(around.robot, options.margin, options.self_margin) {}

void CollisionSearch::run(const JointRows& q, std::size_t first, std::span<RobotCollision> found) {
  unsigned open = filter_.place(q, first, found.size());
  const auto collide = [&](const RobotPair& candidate, unsigned lanes) {
    for (const int lane : LanesOf(lanes)) found[lane] = filter_.collision(candidate);
    open &= ~lanes;
  };

  const std::span<const RobotPair> candidates = filter_.candidates(open, margins_);
  undecided_.resize(candidates.size());
  std::size_t count = 0;
  for (RobotPair candidate : candidates) {
    candidate.lanes &= open;
    if (candidate.lanes == 0) continue;
    const double margin = margin_of(candidate);
    const GapBounds gap = filter_.bounds(candidate, rounded_up(margin));
    const auto within = static_cast<float>(margin * (1 - kSkewSlack));
    collide(candidate, candidate.lanes & bits(gap.upper <= Floats(within)));
    candidate.lanes &= bits(gap.lower <= Floats(rounded_up(margin)));
    undecided_[count] = candidate;
    count += candidate.lanes != 0 ? 1 : 0;
  }

  placed_ = kNoIndex;
  for (RobotPair candidate : std::span(undecided_).first(count)) {
    candidate.lanes &= open;
    if (candidate.lanes != 0)
      collide(candidate, colliding_lanes(candidate, around_.robot.kinematics.row(q, first)));
  }
}

unsigned CollisionSearch::colliding_lanes(const RobotPair& candidate, const double* rows) {
  const Kinematics& kinematics = around_.robot.kinematics;
  const LinkCover& cover = filter_.cover(candidate.cover);
  const std::int32_t other_frame = filter_.other_frame(candidate);
  const Pose<Floats> between =
      relative_pose(filter_.frame(cover.frame), filter_.frame(other_frame));
  const float margin = rounded_up(margin_of(candidate));
  const float error = filter_.error(candidate);
  unsigned open = candidate.lanes;
  for (const Collider& b : filter_.other_colliders(candidate)) {
    poll_interrupt();
    const Pose<Floats> pose = between * in_all_lanes(b.pose_f32);
    for (const Collider& a : cover.colliders) {
      const Pose<Floats> b_in_a = relative_pose(in_all_lanes(a.pose_f32), pose);
      const unsigned near = open & bits(ball_to_core(a, b, b_in_a) <= Floats(margin + 2 * error));
      if (near == 0) continue;
      const Vec3<Floats> heading = unit_or_less(first_heading(a, b, b_in_a));
      for (const int lane : LanesOf(near)) {
        const HullPair pair(a, b, lane_of(b_in_a, lane), error);
        if (pair.gap(pair.roots(), lane_of(heading, lane), {margin, margin}).lower > margin)
          continue;
        if (std::exchange(placed_, lane) != lane)
          kinematics.place(rows + lane * kinematics.names.size(), frames_);
        if (pair_intersects(a.at(frames_[cover.frame]), b.at(frames_[other_frame]),
                            {margin_of(candidate)}))
          open &= ~(1U << lane);
      }
    }
  }
  return candidate.lanes & ~open;
}

void require_margins(const RobotMarginOptions& options) {
  require_length(options.margin, "margin");
  require_length(options.self_margin, "self_margin");
}

namespace {

void find_collisions(const Robot& robot, const JointRows& q, const World* world,
                     const RobotMarginOptions& options, double travel, RobotCollision* found) {
  constexpr std::size_t kRowsPerTask = 256;
  require_margins(options);
  const Surroundings around(robot, world, options, travel, options.margin);
  parallel_chunks(options.executor, q.count, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    BallFilter filter(around);
    CollisionSearch search(around, filter, options);
    for (std::size_t row = begin; row < end; row += kWidth)
      search.run(q, row, {found + row, std::min<std::size_t>(end - row, kWidth)});
  });
}

}  // namespace
}  // namespace detail

RobotCollision Robot::any_collision(std::span<const double> q, const World* world,
                                    const RobotMarginOptions& options) const {
  const double travel = data_->kinematics.checked_travel({q, 1}, "q");
  RobotCollision found;
  detail::find_collisions(*this, {q, 1}, world, options, travel, &found);
  return found;
}

std::vector<RobotCollision> Robot::any_collision(const JointRows& q, const World* world,
                                                 const RobotMarginOptions& options) const {
  const double travel = data_->kinematics.checked_travel(q, "q");
  std::vector<RobotCollision> found(q.count);
  detail::find_collisions(*this, q, world, options, travel, found.data());
  return found;
}

}  // namespace abut
