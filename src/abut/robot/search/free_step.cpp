#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/robot/search/free_step.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {
namespace {

/// A step need not be the longest, so GJK stops once the gap is known to within this share.
constexpr float kStepPrecision = 0.02F;

/// A hull that spans a hollow is opened if it allows less than this share of the limit.
constexpr double kShortStep = 0.25;

/// A gap below this many times the rounding of `float` is measured in `double`.
constexpr double kNarrowGap = 4;

/// A gap below this share of the tolerance is a contact even if it is widening.
constexpr double kClosedGap = 1.0 / 64;

/// The gaps above which a ball and a hull stand in for a collider, as shares of its size.
constexpr double kNearShare = 0.25;
constexpr double kHullShare = 0.01;

class StepSearch {
 public:
  StepSearch(const ColliderPair& pair, const PairMotion& relative, double limit)
      : pair_(pair), motion_(relative), limit_(limit), step_(limit) {}

  FreeStep run() {
    if (step_at_any_angle(pair_.rough_gap()) >= step_) return {step_};
    descend(pair_.roots(), pair_.heading(), true);
    if (step_ <= outside_) return {step_};
    const float holed = max(has_holes(pair_.shape_a()) ? pair_.a.size : 0,
                            has_holes(pair_.shape_b()) ? pair_.b.size : 0);
    if (holed == 0) return {step_};
    const double creeping = kHoleStep * max(motion_.size, holed) / motion_.bound.speed;
    return outside_ >= creeping ? FreeStep{outside_} : FreeStep{min(step_, creeping), true};
  }

 private:
  /// The time in which a point that closes in at `speed` cannot use up `gap`. A step aims short of
  /// the margin, so that it ends within the tolerance and not in an overlap.
  double time_to_close(double gap, double speed) const {
    gap -= motion_.margin;
    if (!(gap > 0)) return 0;
    gap -= min(gap, motion_.tolerance) / 2;
    const auto [top_speed, acceleration] = motion_.bound;
    const double final_speed = sqrt(square(speed) + 2 * acceleration * gap);
    if (speed > 0) return max(2 * gap / (speed + final_speed), gap / top_speed);
    return acceleration > 0 ? max((final_speed - speed) / acceleration, gap / top_speed)
                            : kInfinity<double>;
  }

  double step_at_any_angle(double gap) const {
    const Twist& twist = motion_.twist;
    return time_to_close(
        gap, norm(twist.at(pair_.pose_a.position)) +
                 norm(twist.angular) * (pair_.a.size - pair_.a.core.radius) * (1 + kSkewSlack));
  }

  double step_along(const HullNode* node, const Vec3<double>& axis, double gap) const {
    if (!(gap > motion_.margin)) return 0;
    const Twist& twist = motion_.twist;
    const Vec3<double> fastest = along(pair_.pose_a.rotation, cross(axis, twist.angular));
    return time_to_close(
        gap, dot(twist.at(pair_.pose_a.position), axis) + pair_.a.height(node, fastest));
  }

  double farthest_that_matters() const {
    return motion_.margin + motion_.tolerance + motion_.bound.speed * step_;
  }

  void descend(HullNodes nodes, const Vec3<float>& heading, bool is_root) {
    const auto cutoff = static_cast<float>(farthest_that_matters());
    const HullGap hulls = pair_.gap(nodes, heading, {cutoff, 0, kStepPrecision});
    const Vec3<double> axis = pair_.pose_a.rotation * cast<double>(hulls.axis);
    double own = hulls.lower > cutoff ? step_ : step_along(nodes.a, axis, hulls.lower);
    if (is_root) outside_ = own;
    if (own >= step_) return;

    const bool is_wide = hulls.lower - motion_.margin > kNarrowGap * pair_.error();
    if (is_wide && own >= kShortStep * limit_) return shorten_to(own);
    if (!pair_.has_pieces()) {
      // A box often fits a floor or a wall exactly, so its gap is worth measuring in full.
      outside_ = own = max(own, step_along(nodes.a, axis, pair_.gap_along(nodes, axis)));
      if (own >= step_) return;
      const double by_the_verb = step_by_the_verb();
      return shorten_to(by_the_verb == 0 ? 0 : max(own, by_the_verb));
    }
    const IndexPair pieces = pair_.nearest_pieces(nodes, hulls);
    if (ColliderPair::are_found(pieces)) {
      if (is_wide) return shorten_to(own);
      const Distance<double> gap = pair_.piece_distance(pieces);
      if (is_contact(gap)) return shorten_to(0);
      const double across = pair_.gap_along(nodes, gap.normal);
      own = max(own, step_along(nodes.a, gap.normal, across));
      if (ColliderPair::is_leaf(nodes))
        return shorten_to(max(own, step_at_any_angle(gap.distance - gap.error_bound)));
      if (own >= step_ || across - motion_.margin > (gap.distance - motion_.margin) / 2)
        return shorten_to(own);
    }
    poll_interrupt();
    for (const HullNodes half : pair_.split(nodes, pieces)) {
      if (step_ > 0) descend(half, hulls.axis, false);
    }
  }

  /// With no hulls to go by, any other piece may be as near as the nearest, in any direction.
  /// Searches cost more the farther they reach and the finer the shape, so a ball around the
  /// smaller collider goes first, and hulls next.
  double step_by_the_verb() {
    const bool is_a_smaller = pair_.a.size <= pair_.b.size;
    const float size = is_a_smaller ? pair_.a.size : pair_.b.size;
    const double near = motion_.margin + motion_.tolerance + kNearShare * size;
    const auto gap_of = [&](const ShapeRef& a, const ShapeRef& b, double cutoff) {
      Distance<double> gap = pair_distance(a, b, {.max_distance = cutoff, .depth = Depth::kNone});
      if (!is_finite(gap.distance)) gap.distance = cutoff;
      return gap;
    };
    const auto by_covers = [&](double gap) {
      const double own = step_at_any_angle(gap);
      if (!has_holes(pair_.hull_a()) && !has_holes(pair_.hull_b())) outside_ = max(outside_, own);
      return own;
    };
    const auto least_of = [](const Distance<double>& gap) {
      return gap.distance - gap.error_bound;
    };

    const AnyShape ball = AnyProxy<double>(Sphere<double>{
        (is_a_smaller ? pair_.pose_a : pair_.pose_b).position, size * (1 + kSkewSlack)});
    double cutoff = farthest_that_matters();
    const double of_ball =
        least_of(gap_of(is_a_smaller ? pair_.hull_b() : pair_.hull_a(), {ball, {}}, cutoff));
    if (of_ball >= min(near, cutoff)) return by_covers(of_ball);
    cutoff = min(cutoff, near + kNearShare * size);
    if (pair_.a.hulls != nullptr || pair_.b.hulls != nullptr) {
      const double of_hulls = least_of(gap_of(pair_.hull_a(), pair_.hull_b(), cutoff));
      const double own = by_covers(of_hulls);
      if (of_hulls >= min(cutoff, motion_.margin + motion_.tolerance + kHullShare * size))
        return own;
    }
    const Distance<double> gap = gap_of(pair_.shape_a(), pair_.shape_b(), cutoff);
    return gap.distance < cutoff && is_contact(gap) ? 0 : step_at_any_angle(least_of(gap));
  }

  bool is_contact(const Distance<double>& gap) const {
    const double room = gap.distance - gap.error_bound - motion_.margin;
    const bool closes = dot(motion_.twist.at(gap.point_a), gap.normal) >= 0;
    return room <= motion_.tolerance * (closes ? 1 : kClosedGap);
  }

  void shorten_to(double own) { step_ = min(step_, own); }

  const ColliderPair& pair_;
  const PairMotion& motion_;
  double limit_;
  /// The least so far.
  double step_;
  /// How long the convex covers of the whole colliders stay apart.
  double outside_ = 0;
};

}  // namespace

FreeStep free_step(const ColliderPair& pair, const PairMotion& relative, double limit) {
  return StepSearch(pair, relative, limit).run();
}

}  // namespace abut::detail
