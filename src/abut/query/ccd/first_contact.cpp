#include <abut/query/ccd/first_contact.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/pair_table.hpp>

namespace abut::detail {
namespace {

FirstContact<double> plain_first_contact(const SweptShape& a, const SweptShape& b,
                                         const CastInterval<double>& interval) {
  if (a.motion.is_straight() && b.motion.is_straight()) {
    const FirstContact<double> first = straight_contact(
        posed(a.shape.proxy(), a.at(interval.from).pose, b.shape.proxy(), b.at(interval.from).pose),
        a.motion.travel, b.motion.travel, interval);
    if (first.converged) return first;
  }
  return advance(RigidBody(a), b, interval);
}

/// Whether a pair counts depends on its whole motion, whichever interval it was found in.
FirstContact<double> resting_piece_contact(const SweptShape& body, const SweptShape& ground,
                                           const TimeInterval& interval) {
  const RestingQuery& query = *interval.resting;
  if (query.found != nullptr) {
    if (table_intersects(body.at(0), ground.at(0), interval.margin, nullptr))
      RestingPair(RigidBody(body), ground, query).gather(*query.found);
    return {};
  }
  const FirstContact<double> first =
      plain_first_contact(body, ground, {0, 1, query.margin, interval.last()});
  if (!first.hit()) return first;
  const FirstContact<double> counted =
      RestingPair(RigidBody(body), ground, query).judge(first, [&](const SweptShape& lifted) {
        return plain_first_contact(body, lifted, {0, 1, query.margin});
      });
  return counted.time <= interval.last() ? counted : FirstContact<double>{};
}

bool move_as_one(const Motion<double>& a, const Motion<double>& b) {
  return a.spin() == b.spin() && a.travel == b.travel &&
         cross(a.spin(), a.start.position - b.start.position) == Vec3<double>{};
}

}  // namespace

FirstContact<double> convex_first_contact(const SweptShape& a, const SweptShape& b,
                                          const TimeInterval& interval) {
  if (interval.resting == nullptr) return plain_first_contact(a, b, interval);
  if (&interval.resting->ground == &b.motion) return resting_piece_contact(a, b, interval);
  FirstContact<double> first = resting_piece_contact(b, a, interval);
  first.gap = mirrored(first.gap);
  return first;
}

/// Two unbounded shapes have no bound on their speed if one turns against the other. If neither
/// does, they stay apart along their normal until its gap has closed.
FirstContact<double> unbounded_first_contact(const SweptShape& a, const SweptShape& b,
                                             const TimeInterval& interval) {
  if (interval.resting != nullptr && interval.resting->found != nullptr) return {};
  const bool is_rigid = move_as_one(a.motion, b.motion);
  const bool turns = a.motion.angle + b.motion.angle > 0 && !is_rigid;
  const Vec3<double> travel = a.motion.travel - b.motion.travel;
  FirstContact<double> now = {interval.from};
  for (int step = 0;; ++step) {
    now.gap = table_distance(a.at(now.time), b.at(now.time), kInfinity<double>, nullptr);
    const double noise = now.gap.error_bound + kDoubleSlack * (sum_norm(travel) + interval.margin);
    const double excess = now.gap.distance - interval.margin - noise;
    const double speed = dot(travel, now.gap.normal);
    if (excess <= noise) {
      // Without a gap, there is no side to leave by.
      const bool is_leaving = is_rigid || (!turns && now.gap.distance > noise && speed <= noise);
      return interval.resting != nullptr && is_leaving ? FirstContact<double>{} : now;
    }
    if (turns || step == kMaxAdvances) return {now.time, now.gap, false};
    if (speed * (interval.to - now.time) < excess) return {};
    now.time += excess / speed;
  }
}

FirstContact<double> pieces_first_contact(const SweptShape& a, const SweptShape& b,
                                          const TimeInterval& interval) {
  const Composite& composite = a.shape.composite();
  ClosestCollector<FirstContact<double>> earliest(interval.last());
  const auto visit = [&](std::int32_t index, const ShapeRef& piece) {
    FirstContact<double> first =
        pair_first_contact({piece, a.motion}, b, interval.until(earliest.bound()));
    composite.name_piece(index, first.gap.child_a, first.gap.triangle_a);
    earliest.add(first, first.time);
  };
  if (is_finite(arm_of(b))) {
    composite.search_sweep(swept_box(b, a, interval), earliest, [&](std::int32_t index) {
      composite.with_piece(index, a.shape.pose,
                           [&](const ShapeRef& piece) { visit(index, piece); });
    });
  } else {
    for_each_piece(composite, a.shape.pose, earliest, visit);
  }
  return earliest.hit;
}

FirstContact<double> proxy_box_first_contact(const SweptShape& a, const SweptShape& b,
                                             const TimeInterval& interval) {
  if (!is_finite(arm_of(a))) return pieces_first_contact(a, b, interval);  // one is unbounded too
  // Pairs that rest are judged over the whole motion, so the box must last for all of it.
  const TimeInterval span =
      interval.resting != nullptr ? TimeInterval{{0, 1, interval.margin}} : interval;
  return pair_first_contact(a, {{AnyProxy<double>(proxy_box(b, a, span)), {}}, b.motion}, interval);
}

}  // namespace abut::detail
