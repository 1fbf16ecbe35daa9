// Whether a robot collides. Balls decide most pairs, hulls clear most of the rest, and what remains
// is tested on the shapes themselves.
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
  const auto collide = [&](const Candidate& candidate, unsigned lanes) {
    for (const int lane : LanesOf(lanes)) found[lane] = filter_.collision(candidate);
    open &= ~lanes;
  };

  const std::span<const Candidate> candidates = filter_.candidates(open, margins_);
  undecided_.resize(candidates.size());
  std::size_t count = 0;
  for (Candidate candidate : candidates) {
    if ((candidate.lanes &= open) == 0) continue;
    const GapBounds gap = filter_.bounds(candidate);
    const double margin = margin_of(candidate);
    const auto within = static_cast<float>(margin * (1 - kSkewSlack));
    collide(candidate, candidate.lanes & bits(gap.upper <= Floats(within)));
    candidate.lanes &= bits(gap.lower <= Floats(rounded_up(margin)));
    undecided_[count] = candidate;
    count += candidate.lanes != 0 ? 1 : 0;
  }

  // The hulls go first for all pairs, which leaves few configurations that need `double` poses.
  touching_.clear();
  for (const Candidate& candidate : std::span(undecided_).first(count)) {
    for (const int lane : LanesOf(candidate.lanes & open)) compare_hulls(candidate, lane);
  }
  std::ranges::sort(touching_, {},
                    [](const Touch& touch) { return std::pair(touch.lane, touch.order); });
  int placed = -1;
  for (const auto& [candidate, a, b, lane, order] : touching_) {
    if ((open >> lane & 1) == 0) continue;
    poll_interrupt();
    const Kinematics& kinematics = around_.robot.kinematics;
    if (std::exchange(placed, lane) != lane)
      kinematics.place(kinematics.row(q, first + lane), frames_);
    if (pair_intersects(a->at(frames_[filter_.cover(candidate->cover).frame]),
                        b->at(frames_[filter_.other_frame(*candidate)]), {margin_of(*candidate)}))
      collide(*candidate, 1U << lane);
  }
}

void CollisionSearch::compare_hulls(const Candidate& candidate, int lane) {
  const LinkCover& cover = filter_.cover(candidate.cover);
  const Pose<float> frame = filter_.frame(cover.frame, lane);
  const Pose<float> other_frame =
      relative_pose(frame, filter_.frame(filter_.other_frame(candidate), lane));
  const float margin = rounded_up(margin_of(candidate));
  for (const Collider& b : filter_.other_colliders(candidate)) {
    const Pose<float> pose = other_frame * b.pose_f32;
    for (const Collider& a : cover.colliders) {
      const HullPair pair(a, b, relative_pose(a.pose_f32, pose), filter_.error(candidate));
      if (pair.rough_gap() > margin) continue;
      if (pair.gap(pair.roots(), pair.heading(), {margin, margin}).lower > margin) continue;
      touching_.push_back({&candidate, &a, &b, lane, touching_.size()});
    }
  }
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
