// The first contact on a straight line in joint space. The line is cut into intervals, eight to a
// register. A pair is free over an interval if its balls are farther apart in the middle than the
// pair can move from there. The other pairs go through their intervals by conservative advancement.
#include <abut/robot/queries/collision.hpp>
#include <abut/robot/search/free_step.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {
namespace {

/// How far a link may move from the middle of an interval, as a share of the robot's size.
constexpr double kIntervalTravel = 1.0 / 24;
constexpr int kMostGroups = 512;

/// A search is cut short after this many steps.
constexpr int kMostAdvances = 100'000;

class ImpactSearch {
 public:
  ImpactSearch(const Surroundings& around, const RobotMarginOptions& options)
      : robot_(around.robot),
        options_(options),
        tolerance_(kJointSpaceContact * robot_.size + kTouching<double> * around.reach),
        filter_(around),
        collisions_(around, filter_, options),
        margins_(robot_, 0, 0),
        motions_(robot_.covers.size() + robot_.self_pairs.size()),
        samples_(kWidth * robot_.kinematics.names.size()) {}

  RobotImpact run(const JointLine& line) {
    RobotImpact impact;
    RobotCollision at_start;
    collisions_.run({{line.start, robot_.kinematics.names.size()}, 1}, 0, {&at_start, 1});
    if (at_start) return {at_start, 0};

    const int groups = cut_into_intervals(line);
    steps_ = 0;
    for (int group = 0; group < groups && !impact.hit; ++group) {
      find_open_pairs(line, group * kWidth);
      impact = advance(line, group * kWidth);
    }
    return impact;
  }

 private:
  /// Which of a pair is taken to move, and how fast.
  struct Motion {
    MotionBound bound;
    bool is_other_moving = false;
  };

  /// A pair that is free until `time`, and in the intervals that its lanes leave out.
  struct OpenPair {
    RobotPair candidate;
    double time;
  };

  MotionBound bound_of(const JointLine& line, std::int32_t index, std::int32_t frame) const {
    const LinkCover& cover = filter_.cover(index);
    const Vec3<double> center = cast<double>(cover.bound.center);
    return line.bound({center, cover.bound.radius + kFloatSlack * sum_norm(center)}, cover.frame,
                      frame);
  }

  /// Returns the number of groups of eight.
  int cut_into_intervals(const JointLine& line) {
    const std::size_t covers = robot_.covers.size();
    for (std::size_t index = 0; index < covers; ++index)
      motions_[index] = {bound_of(line, static_cast<std::int32_t>(index), 0)};
    for (std::size_t index = 0; index < robot_.self_pairs.size(); ++index) {
      const auto [a, b] = robot_.self_pairs[index];
      const MotionBound of_a = bound_of(line, a, filter_.cover(b).frame);
      const MotionBound of_b = bound_of(line, b, filter_.cover(a).frame);
      motions_[covers + index] = of_b.speed < of_a.speed ? Motion{of_b, true} : Motion{of_a};
    }
    double fastest = 0;
    for (const Motion& motion : motions_) fastest = max(fastest, motion.bound.speed);
    const double wanted = fastest * reciprocal(2 * kWidth * kIntervalTravel * robot_.size);
    const int groups = 1 + static_cast<int>(min(wanted, kMostGroups - 1.0));
    intervals_ = groups * kWidth;

    const auto widened = [&](double margin, std::size_t index) {
      return rounded_up(margin + motions_[index].bound.speed / (2 * intervals_));
    };
    for (std::size_t index = 0; index < covers; ++index)
      margins_.world[index] = widened(options_.margin, index);
    for (std::size_t index = 0; index < margins_.self.size(); ++index)
      margins_.self[index] = widened(options_.self_margin, covers + index);
    return groups;
  }

  double start_of(int interval) const { return static_cast<double>(interval) / intervals_; }

  void find_open_pairs(const JointLine& line, int first) {
    const std::size_t joints = robot_.kinematics.names.size();
    for (int lane = 0; lane < kWidth; ++lane)
      line.configuration_at((first + lane + 0.5) / intervals_, samples_.data() + lane * joints);
    open_.clear();
    const unsigned all = filter_.place({samples_, kWidth}, 0, kWidth);
    for (RobotPair pair : filter_.candidates(all, margins_)) {
      const float margin =
          pair.is_self() ? margins_.self[pair.self_pair] : margins_.world[pair.cover];
      pair.lanes &= bits(filter_.bounds(pair, margin).lower <= Floats(margin));
      if (pair.lanes != 0) open_.push_back({pair, start_of(first + first_lane(pair.lanes))});
    }
  }

  /// Always advances the pair that is farthest behind, so that the first contact found is the first
  /// there is.
  RobotImpact advance(const JointLine& line, int first) {
    const auto is_later = [](const OpenPair& a, const OpenPair& b) { return a.time > b.time; };
    std::ranges::make_heap(open_, is_later);
    placed_time_ = -1;
    while (!open_.empty()) {
      std::ranges::pop_heap(open_, is_later);
      auto& [pair, time] = open_.back();
      place_at(line, time);
      const double end = start_of(first + static_cast<int>(std::bit_width(pair.lanes)));
      const double limit = end - time;
      const auto [step, may_enter] = free_step_of(line, pair, limit);
      if (may_enter) place_at(line, time + step);
      if (step == 0 || (may_enter && collides(pair))) return {filter_.collision(pair), time};
      if (step >= limit) {
        open_.pop_back();
        continue;
      }
      if (++steps_ > kMostAdvances) return {filter_.collision(pair), time, false};
      time = std::nextafter(time + step, 0.0);
      while (time >= start_of(first + first_lane(pair.lanes) + 1) &&
             !std::has_single_bit(pair.lanes))
        pair.lanes &= pair.lanes - 1;
      time = max(time, start_of(first + first_lane(pair.lanes)));
      std::ranges::push_heap(open_, is_later);
    }
    return {};
  }

  void place_at(const JointLine& line, double time) {
    if (std::exchange(placed_time_, time) == time) return;
    line.configuration_at(time, samples_.data());
    robot_.kinematics.place(samples_.data(), frames_);
  }

  bool collides(const RobotPair& pair) const {
    const LinkCover& cover = filter_.cover(pair.cover);
    return std::ranges::any_of(filter_.other_colliders(pair), [&](const Collider& b) {
      return std::ranges::any_of(cover.colliders, [&](const Collider& a) {
        return pair_intersects(a.at(frames_[cover.frame]), b.at(frames_[filter_.other_frame(pair)]),
                               {collisions_.margin_of(pair)});
      });
    });
  }

  FreeStep free_step_of(const JointLine& line, const RobotPair& pair, double limit) const {
    const Motion& motion =
        motions_[pair.is_self() ? robot_.covers.size() + pair.self_pair : pair.cover];
    if (motion.bound.speed == 0) return {limit};
    std::span<const Collider> moving = filter_.cover(pair.cover).colliders;
    std::span<const Collider> resting = filter_.other_colliders(pair);
    IndexPair frames = {filter_.cover(pair.cover).frame, filter_.other_frame(pair)};
    if (motion.is_other_moving) {
      std::swap(moving, resting);
      std::swap(frames.a, frames.b);
    }
    const PairMotion relative = {line.twist(frames.a, frames.b, frames_), motion.bound,
                                 collisions_.margin_of(pair), tolerance_, robot_.size};
    FreeStep least = {limit};
    for (const Collider& b : resting) {
      poll_interrupt();
      for (const Collider& a : moving) {
        const FreeStep own =
            free_step({a, frames_[frames.a], b, frames_[frames.b]}, relative, least.time);
        least = {own.time, least.may_enter || own.may_enter};
        if (least.time == 0) return least;
      }
    }
    return least;
  }

  const RobotData& robot_;
  const RobotMarginOptions& options_;
  double tolerance_;
  BallFilter filter_;
  CollisionSearch collisions_;
  Margins margins_;
  /// For each cover against the world, and then for each self pair.
  std::vector<Motion> motions_;
  int intervals_ = 0;
  int steps_ = 0;
  std::vector<double> samples_;
  std::vector<OpenPair> open_;
  std::vector<Pose<double>> frames_;
  double placed_time_ = -1;
};

}  // namespace
}  // namespace detail

RobotImpact Robot::time_of_impact(std::span<const double> start, std::span<const double> end,
                                  const World* world, const RobotMarginOptions& options) const {
  return time_of_impact(JointRows{start, 1}, JointRows{end, 1}, world, options)[0];
}

std::vector<RobotImpact> Robot::time_of_impact(const JointRows& start, const JointRows& end,
                                               const World* world,
                                               const RobotMarginOptions& options) const {
  using namespace detail;
  constexpr std::size_t kRowsPerTask = 8;
  require_margins(options);
  require_same_size(start.count, "start", end.count, "end");
  const Kinematics& kinematics = data_->kinematics;
  const double first_travel = kinematics.checked_travel(start, "start");
  const double travel = max(first_travel, kinematics.checked_travel(end, "end"));
  const Surroundings around(*this, world, options, travel, options.margin);
  std::vector<RobotImpact> impacts(start.count);
  parallel_chunks(options.executor, start.count, kRowsPerTask, [&](auto begin, auto last) {
    ImpactSearch search(around, options);
    for (std::size_t row = begin; row < last; ++row)
      impacts[row] = search.run({kinematics, kinematics.row(start, row), kinematics.row(end, row)});
  });
  return impacts;
}

}  // namespace abut
