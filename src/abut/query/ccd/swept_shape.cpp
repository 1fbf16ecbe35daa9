#include <abut/query/ccd/swept_shape.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::detail {
namespace {

double widest_separation(const Motion<double>& a, const Motion<double>& b,
                         const TimeInterval& interval) {
  return max(norm(a.position_at(interval.from) - b.position_at(interval.from)),
             norm(a.position_at(interval.to) - b.position_at(interval.to)));
}

}  // namespace

double arm_of(const SweptShape& shape) {
  const Aabb<double> box = loose_bounds(shape.shape);
  return is_empty(box) ? 0 : norm(max(abs(box.min), abs(box.max)));
}

Aabb<double> carried_box(const MovingShapeRef& moving) {
  const Aabb<double> first = loose_bounds({moving.shape.shape, moving.start * moving.shape.pose});
  if (moving.start.rotation == moving.end.rotation || is_empty(first)) return first;
  const Motion<double> motion(moving.start, moving.end, {});
  const double arm = arm_of({moving.shape, motion});
  const Aabb<double> ball = grown(Aabb<double>{moving.start.position, moving.start.position}, arm);
  return is_finite(arm) ? intersection(ball, grown(first, arm * motion.angle)) : ball;
}

double path_bend(const Motion<double>& own, double arm, const Motion<double>& frame,
                 const TimeInterval& interval) {
  // The centrifugal and Coriolis parts of the origin's acceleration, and that of the turn about it.
  double acceleration =
      (squared_norm(own.spin() - frame.spin()) + norm(cross(own.spin(), frame.spin()))) * arm;
  if (frame.angle > 0) {
    acceleration += frame.angle * (frame.angle * widest_separation(own, frame, interval) +
                                   2 * norm(own.travel - frame.travel));
  }
  return acceleration * (1 + kSkewSlack) * square(interval.to - interval.from) / 8;
}

RelativeMotion::RelativeMotion(const SweptShape& shape, const SweptShape& frame,
                               const TimeInterval& interval)
    : start(inverse(frame.at(interval.from).pose) * shape.at(interval.from).pose),
      end(inverse(frame.at(interval.to).pose) * shape.at(interval.to).pose) {
  const Motion<double>& own = shape.motion;
  const Motion<double>& other = frame.motion;
  const double arm = arm_of(shape);
  bend = path_bend(own, arm, other, interval);
  turn = norm(own.spin() - other.spin()) * (interval.to - interval.from);
  rounding = kDoubleSlack *
             (arm + sum_norm(frame.shape.pose.position) + sum_norm(shape.shape.pose.position) +
              sum_norm(own.start.position) + sum_norm(other.start.position) + sum_norm(own.travel) +
              sum_norm(other.travel) + sum_norm(start.position));
}

Box<double> proxy_box(const SweptShape& unbounded, const SweptShape& other,
                      const TimeInterval& interval) {
  const Motion<double>& own = unbounded.motion;
  const Vec3<double> center =
      inverse(own.at(interval.from)) * other.motion.position_at(interval.from);
  const double speed = norm(other.motion.travel - own.travel) +
                       own.angle * widest_separation(own, other.motion, interval);
  const double radius = speed * (interval.to - interval.from) + arm_of(other) + interval.margin;
  return box_around(unbounded.shape, center, radius).box;
}

SweptBox swept_box(const SweptShape& shape, const SweptShape& frame, const TimeInterval& interval) {
  const RelativeMotion motion(shape, frame, interval);
  const auto [box, radius] = box_around({shape.shape.shape, {}});
  // The box's centre keeps near a straight line, and its corners swing about the centre.
  const double swing = motion.turn * norm(box.half_extents);
  return {{transformed(box, motion.start),
           radius + interval.margin + motion.bend + swing + motion.rounding},
          motion.end * box.center - motion.start * box.center,
          interval.from,
          interval.to};
}

}  // namespace abut::detail
