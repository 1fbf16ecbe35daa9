// Moving shapes and their pieces, with bounds on how they move.
#pragma once

#include <abut/query/impact.hpp>

namespace abut::detail {

/// A shape that is carried by a motion. Its pose is in the moving frame.
struct SweptShape {
  ShapeRef shape;
  const Motion<double>& motion;

  ShapeRef at(double time) const { return {shape.shape, motion.at(time) * shape.pose}; }
};

struct RestingQuery;

struct TimeInterval : CastInterval<double> {
  /// Null without `skip_separating`.
  const RestingQuery* resting = nullptr;

  TimeInterval until(double time) const { return {{from, to, margin, min(limit, time)}, resting}; }
  /// No later contact is of interest.
  double last() const { return min(to, limit); }
};

/// How one bounded shape moves in the own frame of another over an interval.
struct RelativeMotion {
  Pose<double> start;
  Pose<double> end;
  /// No point strays farther from the straight line between its two places.
  double bend;
  /// The angle that it turns by is at most this.
  double turn;
  /// Bounds the rounding of a point that `start` or `end` maps.
  double rounding;

  RelativeMotion(const SweptShape& shape, const SweptShape& frame, const TimeInterval& interval);
};

/// How far a point within `arm` of the origin of `own` may stray from the straight line between its
/// two places, as seen from `frame`.
double path_bend(const Motion<double>& own, double arm, const Motion<double>& frame,
                 const TimeInterval& interval);

/// No point of a shape is farther from the origin of its motion. It may be infinite.
double arm_of(const SweptShape& shape);

/// A box that holds a moving shape at all times, if it moves along with the shape's origin.
Aabb<double> carried_box(const MovingShapeRef& moving);

/// A box that stands for an unbounded convex shape, as far as the bounded `other` can tell. It is
/// in the shape's moving frame.
Box<double> proxy_box(const SweptShape& unbounded, const SweptShape& other,
                      const TimeInterval& interval);

/// The box around a bounded shape as it sweeps through the own frame of another, out to the margin.
SweptBox swept_box(const SweptShape& shape, const SweptShape& frame, const TimeInterval& interval);

}  // namespace abut::detail
