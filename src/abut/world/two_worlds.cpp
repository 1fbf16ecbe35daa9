#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/sort.hpp>
#include <abut/world/two_worlds.hpp>
#include <abut/world/world_data.hpp>

namespace abut::detail {
namespace {

/// Calls `test(pair, a, b)` for each pair whose boxes are within the collector's bound.
template <class Test>
void search_between(const World& first, const World& second, const Collector& collector,
                    const Test& test) {
  const BodyStore& own = first.data().store;
  const BodyStore& others = second.data().store;
  const BoxTree& tree = others.boxes.tree();
  // The bodies that are nearest to the other world come first, and lower the bound for the rest.
  Aabb<double> region = Aabb<double>::empty();
  for (const Aabb<double>& box : others.boxes.boxes()) region = merge(region, box);
  if (is_empty(region)) return;
  own.boxes.tree().search_near(region, collector, [&](std::int32_t i) {
    poll_interrupt_at(i);
    tree.search_near(own.boxes.boxes()[i], collector, [&](std::int32_t j) {
      test(BodyPair{own.traits(i).id, others.traits(j).id}, own.placed(i).ref(),
           others.placed(j).ref());
    });
  });
}

}  // namespace

std::vector<BodyPair> colliding_between(const World& first, const World& second, bool any) {
  AnyCollector<BodyPair> one(0);
  std::vector<BodyPair> pairs;
  search_between(first, second, one, [&](BodyPair pair, const ShapeRef& a, const ShapeRef& b) {
    if (!pair_intersects(a, b)) return;
    require_count(pairs.size() + 1, limits::kBodyPairs, "pairs of bodies");
    pairs.push_back(pair);
    if (any) one.add(pair);
  });
  sort_polling(pairs);
  return pairs;
}

BodyPairDistance closest_between(const World& first, const World& second) {
  ClosestCollector<BodyPairDistance> nearest(kInfinity<double>);
  search_between(first, second, nearest, [&](BodyPair pair, const ShapeRef& a, const ShapeRef& b) {
    const Distance<double> gap =
        pair_distance(a, b, {.max_distance = nearest.bound(), .depth = Depth::kNone});
    nearest.add({gap, pair.a, pair.b}, gap.distance, pair_rank(index_of(pair.a), index_of(pair.b)),
                gap.error_bound);
  });
  return nearest.hit;
}

}  // namespace abut::detail
