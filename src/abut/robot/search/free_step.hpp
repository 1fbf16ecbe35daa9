// One step of conservative advancement for two colliders: how long they surely stay apart.
//
// An axis that is fixed to the second collider separates two convex pieces. Along it, the first
// closes in no faster than its fastest point does now, plus what its acceleration can add.
#pragma once

#include <abut/robot/model/motion_bound.hpp>
#include <abut/robot/search/collider_pair.hpp>

namespace abut::detail {

/// How the first collider moves relative to the second.
struct PairMotion {
  Twist twist;
  MotionBound bound;
  double margin;
  /// They are in contact once the gap is this near to the margin, unless it is widening.
  double tolerance;
  /// The robot's.
  double size;
};

struct FreeStep {
  /// 0 if they are in contact.
  double time;
  /// Whether one could slip into the other through a hole in its mesh, and so touch no triangle.
  /// The step is then short, and the caller must test its end.
  bool may_enter = false;
};

/// At most `limit`. They must not overlap.
FreeStep free_step(const ColliderPair& pair, const PairMotion& relative, double limit);

}  // namespace abut::detail
