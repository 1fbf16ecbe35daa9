#pragma once

#include <abut/robot/search/ball_filter.hpp>

namespace abut::detail {

void require_margins(const RobotMarginOptions& options);

/// It belongs to one thread, and borrows its arguments.
class CollisionSearch {
 public:
  CollisionSearch(const Surroundings& around, BallFilter& filter,
                  const RobotMarginOptions& options);

  /// Tests up to eight rows of `q` from `first`. Where one is free, `found` stays as it is.
  void run(const JointRows& q, std::size_t first, std::span<RobotCollision> found);

  double margin_of(const RobotPair& candidate) const {
    return candidate.is_self() ? options_.self_margin : options_.margin;
  }

 private:
  /// `rows` starts with the configuration of the first lane.
  unsigned colliding_lanes(const RobotPair& candidate, const double* rows);

  const Surroundings& around_;
  BallFilter& filter_;
  const RobotMarginOptions& options_;
  Margins margins_;
  Buffer<RobotPair> undecided_;
  /// The lane that the frames are of. Few need them in `double`.
  int placed_ = kNoIndex;
  std::vector<Pose<double>> frames_;
};

}  // namespace abut::detail
