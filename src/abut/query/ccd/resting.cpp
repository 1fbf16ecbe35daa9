#include <abut/query/ccd/first_contact.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// Each rest costs a cast for every piece that is hit. With fewer, more pieces may count.
constexpr std::size_t kMostRests = 16;

/// Whether the lift of `rest` also parts the pieces of `other`, with half of its room to spare.
bool covers(const Rest& rest, const Rest& other) {
  const auto lift = [](const RestLevels<double>& levels) { return levels.margin - levels.deepest; };
  const double room = other.levels.base - other.levels.deepest;
  return lift(rest.levels) * dot(rest.normal, other.normal) >= lift(other.levels) - room / 2;
}

/// Whether a connected part of `inner` starts in the `Inside` of `outer` or of one of its pieces.
bool encloses_seed(const ShapeRef& outer, const ShapeRef& inner) {
  return may_enclose(outer) &&
         outer.visit(
             [](const HeldConvex auto& /*convex*/) { return false; },
             [&](const Surface& /*surface*/) { return enclosed_seed(inner, outer).has_value(); },
             [&](const Composite& /*composite*/) {
               AnyCollector<std::int32_t> holder(0);
               for_pieces_near(outer, inner, holder,
                               [&](std::int32_t index, const ShapeRef& piece) {
                                 if (encloses_seed(piece, inner)) holder.add(index);
                               });
               return holder.hit || enclosed_seed(inner, outer);
             });
}

/// Whether one shape is too deep in the other for the lifts of their pieces to get it out.
bool is_buried(const ShapeRef& body, const ShapeRef& ground, const Rests& rests) {
  const auto is_enclosed = [&](const Vec3<double>& lift) {
    const ShapeRef moved = {ground.shape, {ground.pose.position + lift, ground.pose.rotation}};
    return encloses_seed(moved, body) || encloses_seed(body, moved);
  };
  Vec3<double> all;
  for (const Rest& rest : rests) all += rest.normal * (rest.levels.margin - rest.levels.deepest);
  return is_enclosed({}) && is_enclosed(all);
}

/// The contact of a body that is `is_buried`: that of the two whole shapes, once they are parted.
FirstContact<double> buried_first_contact(const SweptShape& body, const SweptShape& ground,
                                          const RestingQuery& query, double limit) {
  const Distance<double> start = pair_distance(body.at(0), ground.at(0));
  if (!is_finite(start.distance)) return {0, start};
  const double rounding = kDoubleSlack * (sum_norm(start.point_a) + resting_size(ground.shape));
  const RestLevels<double> levels(start.distance, query.margin, query.size, rounding);
  Pose<double> pose = ground.shape.pose;
  pose.position +=
      inverse(ground.motion.start.rotation) * start.normal * (query.margin - levels.deepest);
  const SweptShape lifted = {{ground.shape.shape, pose}, ground.motion};
  if (!is_finite(pose.position) || pair_intersects(body.at(0), lifted.at(0), {query.margin}))
    return {0, start};
  FirstContact<double> first = whole_first_contact(body, lifted, {{0, 1, query.margin}});
  if (!first.hit()) return first;
  // Take back the time in which the body used up its room, and the lift from the ground's point.
  const double speed = dot(body.motion.travel - ground.motion.travel, first.gap.normal);
  const double room = (levels.base - levels.deepest) * dot(start.normal, first.gap.normal);
  if (speed > 0 && room > 0) first.time = max(first.time - room / speed, 0);
  const Pose<double> now = ground.motion.at(first.time);
  first.gap.point_b -= now.rotation * (pose.position - ground.shape.pose.position);
  return first.time <= limit ? first : FirstContact<double>{};
}

void gather(const SweptShape& body, const SweptShape& ground, double margin, double size,
            Rests& found) {
  const RestingQuery query = {ground.motion, margin, size, found, &found};
  pair_first_contact(body, ground, {{0, 0, resting_reach(margin, size)}, &query});
}

/// The size of the smaller shape, or 0 if both are unbounded.
double smaller_size(double a, double b) { return is_finite(min(a, b)) ? min(a, b) : 0; }

}  // namespace

void Rests::add(const Rest& rest) {
  if (std::ranges::any_of(kept_, [&](const Rest& kept) { return covers(kept, rest); })) return;
  std::erase_if(kept_, [&](const Rest& kept) { return covers(rest, kept); });
  const auto is_shallower = [&](const Rest& kept) { return kept.levels.base > rest.levels.base; };
  kept_.insert(std::ranges::find_if(kept_, is_shallower), rest);
  if (kept_.size() > kMostRests) kept_.pop_back();
}

double resting_size(const ShapeRef& shape) {
  return shape.visit([](const AnyProxy<double>& proxy) { return bounding_radius(proxy); },
                     [](const Unbounded auto& /*convex*/) { return kInfinity<double>; },
                     [](const Composite& composite) {
                       const Aabb<double> own = composite.local_bounds();
                       if (is_empty(own)) return 0.0;
                       return is_bounded(own) ? sum_norm(half_extents(own)) : kInfinity<double>;
                     });
}

void gather_rests(const MovingShapeRef& body, const MovingShapeRef& ground, double margin,
                  Rests& found) {
  const Motion<double> own(body.start, body.start, body.start.position);
  const Motion<double> other(ground.start, ground.start, body.start.position);
  gather({body.shape, own}, {ground.shape, other}, margin,
         smaller_size(resting_size(body.shape), resting_size(ground.shape)), found);
}

FirstContact<double> resting_first_contact(const SweptShape& a, const SweptShape& b,
                                           const TimeInterval& whole, const Rests* shared) {
  const double size_a = resting_size(a.shape);
  const double size_b = resting_size(b.shape);
  const double size = smaller_size(size_a, size_b);
  // The larger shape is the ground, so that the lifts turn with a floor and not with a wheel.
  const bool is_swapped = shared == nullptr && size_a > size_b;
  const SweptShape& body = is_swapped ? b : a;
  const SweptShape& ground = is_swapped ? a : b;
  Rests own;
  if (shared == nullptr && !is_one_pair(a.shape, b.shape))
    gather(body, ground, whole.margin, size, own);
  const RestingQuery query = {ground.motion, whole.margin, size, shared != nullptr ? *shared : own};
  if (!is_buried(body.at(0), ground.at(0), query.rests))
    return whole_first_contact(a, b, {whole, &query});
  FirstContact<double> first = buried_first_contact(body, ground, query, whole.limit);
  if (is_swapped) first.gap = mirrored(first.gap);
  return first;
}

}  // namespace abut::detail
