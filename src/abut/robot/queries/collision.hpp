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

  double margin_of(const Candidate& candidate) const {
    return candidate.is_self() ? options_.self_margin : options_.margin;
  }

 private:
  /// Two colliders whose hulls are within the margin.
  struct Touch {
    const Candidate* candidate;
    const Collider* a;
    const Collider* b;
    int lane;
    std::size_t order;
  };

  void compare_hulls(const Candidate& candidate, int lane);

  const Surroundings& around_;
  BallFilter& filter_;
  const RobotMarginOptions& options_;
  Margins margins_;
  Buffer<Candidate> undecided_;
  std::vector<Touch> touching_;
  std::vector<Pose<double>> frames_;
};

}  // namespace abut::detail
