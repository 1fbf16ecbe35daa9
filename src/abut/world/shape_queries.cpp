// A shape or a ray against the bodies of a world. Among equal answers, the least id wins, so that
// they do not depend on the shape of the tree.
#include <abut/narrow/ray/ray_arguments.hpp>
#include <abut/query/ccd/resting.hpp>
#include <abut/world/body_filter.hpp>
#include <abut/world/world_data.hpp>

#include <algorithm>

namespace abut {
namespace detail {
namespace {

/// Calls `test(id, body)` for a candidate, unless the query's options hide it.
template <class Options, class Test>
auto if_visible(const BodyStore& store, const Options& options, const Test& test) {
  return [&store, filter = BodyFilter(store, options), &test](std::int32_t index) {
    if (filter.sees(index)) test(store.traits(index).id, store.placed(index).ref());
  };
}

template <class Options, class Test>
void search_bodies_near(const BodyStore& store, const ShapeRef& shape, const Options& options,
                        const Collector& collector, const Test& test) {
  require_rigid(shape.pose, "the pose");
  const Aabb<double> region = padded(loose_bounds(shape), 0);
  const auto visit = if_visible(store, options, test);
  if (!is_empty(region)) store.boxes.tree().search_near(region, collector, visit);
}

MovingShapeRef standing(const ShapeRef& body) { return {{body.shape, {}}, body.pose, body.pose}; }

/// Where a shape rests at its start, on all bodies together, so that it slides across their seams.
Rests rests_of(const BodyStore& store, const MovingShapeRef& shape,
               const WorldMarginOptions& options) {
  const ShapeRef start = {shape.shape.shape, shape.start * shape.shape.pose};
  const Collector near(resting_reach(options.margin, resting_size(start)));
  const Aabb<double> region = padded(loose_bounds(start), 0);
  std::vector<std::int32_t> indices;
  const BodyFilter filter(store, options);
  if (!is_empty(region)) {
    store.boxes.tree().search_near(region, near, [&](std::int32_t index) {
      if (filter.sees(index)) indices.push_back(index);
    });
  }
  // Which rests are kept depends on their order, which must not depend on the tree.
  std::ranges::sort(indices, {}, [&](std::int32_t index) { return store.traits(index).id; });
  Rests rests;
  for (const std::int32_t index : indices)
    gather_rests(shape, standing(store.placed(index).ref()), options.margin, rests);
  return rests;
}

/// Calls `use` with the impact on each body that `shape` may touch within the collector's bound.
template <class Use>
void sweep_bodies(const BodyStore& store, const MovingShapeRef& shape,
                  const WorldMarginOptions& options, const Collector& collector, const Use& use) {
  require_rigid(shape.start, "the start");
  require_rigid(shape.end, "the end");
  require_length(options.margin, "margin");
  const Rests rests = options.skip_separating ? rests_of(store, shape, options) : Rests();
  const auto test = [&](BodyId id, const ShapeRef& body) {
    const ImpactRequest request = {options.margin, options.skip_separating, collector.bound(),
                                   &rests};
    use({pair_time_of_impact(shape, standing(body), request), id});
  };
  const auto visit = if_visible(store, options, test);
  const Aabb<double> box = padded(carried_box(shape), options.margin);
  if (is_bounded(box)) {
    store.boxes.tree().search_along(box, shape.end.position - shape.start.position, collector,
                                    visit);
  } else if (!is_empty(box)) {
    search_bodies_near(store, shape.shape, options, Collector(), test);
  }
}

}  // namespace

std::vector<BodyId> world_overlapping(const WorldData& world, const ShapeRef& shape,
                                      const WorldMarginOptions& options) {
  require_length(options.margin, "margin");
  AllCollector<BodyId> found(options.margin);
  search_bodies_near(world.store, shape, options, found, [&](BodyId id, const ShapeRef& body) {
    if (pair_intersects(shape, body, {options.margin})) found.add(id);
  });
  std::ranges::sort(found.hits);
  return std::move(found.hits);
}

BodyDistance world_closest_body(const WorldData& world, const ShapeRef& shape,
                                const WorldDistanceOptions& options) {
  require_cutoff(options.max_distance, "max_distance");
  ClosestCollector<BodyDistance> nearest(options.max_distance);
  search_bodies_near(world.store, shape, options, nearest, [&](BodyId id, const ShapeRef& body) {
    const Distance<double> gap = pair_distance(
        shape, body, {.max_distance = nearest.bound(), .depth = depth_if(options.depth)});
    nearest.add({gap, id}, gap.distance, id.value, gap.error_bound);
  });
  return nearest.hit;
}

BodyImpact world_cast(const WorldData& world, const MovingShapeRef& shape,
                      const WorldMarginOptions& options) {
  ClosestCollector<BodyImpact> earliest(1);
  sweep_bodies(world.store, shape, options, earliest, [&](const BodyImpact& impact) {
    earliest.add(impact, impact.time, impact.body.value);
  });
  return earliest.hit;
}

std::vector<BodyImpact> world_cast_all(const WorldData& world, const MovingShapeRef& shape,
                                       const WorldMarginOptions& options) {
  AllCollector<BodyImpact> found(1);
  sweep_bodies(world.store, shape, options, found, [&](const BodyImpact& impact) {
    if (impact.hit) found.add(impact);
  });
  std::ranges::sort(found.hits, {},
                    [](const BodyImpact& impact) { return std::pair(impact.time, impact.body); });
  return std::move(found.hits);
}

}  // namespace detail

BodyRayHit World::raycast(const Ray<double>& ray, const WorldRayOptions& options) const {
  using namespace detail;
  require_ray(ray, options.max_t);
  ClosestCollector<BodyRayHit> first(options.max_t);
  const auto test = [&](BodyId id, const ShapeRef& body) {
    const RayHit<double> hit = shape_raycast(body, ray, first.bound());
    first.add({hit, id}, hit.t, id.value);
  };
  const BodyStore& store = data_->store;
  store.boxes.tree().search_along({ray.origin, ray.origin}, ray.direction, first,
                                  if_visible(store, options, test));
  return first.hit;
}

std::vector<BodyRayHit> World::raycast_all(const Ray<double>& ray,
                                           const WorldRayOptions& options) const {
  using namespace detail;
  require_ray(ray, options.max_t);
  AllCollector<BodyRayHit> found(options.max_t);
  const auto test = [&](BodyId id, const ShapeRef& body) {
    for (const RayHit<double>& hit : shape_raycast_all(body, ray, options.max_t))
      found.add({hit, id});
    require_count(found.hits.size(), limits::kPairs, "crossings");
  };
  const BodyStore& store = data_->store;
  store.boxes.tree().search_along({ray.origin, ray.origin}, ray.direction, found,
                                  if_visible(store, options, test));
  std::ranges::stable_sort(found.hits, {},
                           [](const BodyRayHit& hit) { return std::pair(hit.t, hit.body); });
  return std::move(found.hits);
}

}  // namespace abut
