// Balls that stand in for a link. They decide only what they prove: the outer ones that the link is
// clear of something, and the inner ones that it is not.
#pragma once

#include <abut/runtime/function_ref.hpp>
#include <abut/shapes/aabb.hpp>

#include <array>

namespace abut::detail {

inline constexpr int kCoverBalls = 8;

struct CoverBall {
  Vec3<float> center;
  /// The balls of this radius together hold all of the link.
  float outer = 0;
  /// The ball of this radius lies within the link. If it is negative, the link has a point that far
  /// from the centre.
  float inner = 0;
};

using BallCover = std::array<CoverBall, kCoverBalls>;

/// A signed distance, which may understate a depth.
using DistanceField = FunctionRef<double(const Vec3<double>&)>;

/// The outer balls cover the solid of `outer`, which is within `box`. The inner ones fit `inner`.
BallCover cover_with_balls(const Aabb<double>& box, DistanceField outer, DistanceField inner);

}  // namespace abut::detail
