#include <abut/mesh/search/leaf_source.hpp>

namespace abut::detail {
namespace {

/// The bounds of a box that is measured from the centre of a tree, grown by `reach`.
Aabb<float> float_bounds(const Box<double>& box, double reach) {
  const Aabb<double> around = grown(bounds(box), min(reach, double{FLT_MAX} / 2));
  return {cast<float>(around.min), cast<float>(around.max)};
}

}  // namespace

void LeafSource::search(const RoundedBox& region, const Collector& collector,
                        CandidateTest test) const {
  const NearKeys near(region, extent.center, extent.padding);
  const auto test_leaf = [&](const TriangleLeaf& leaf, Ints indices, auto& pruning) {
    Box<Floats> box = near.box;
    box.center -= splat<Floats>(leaf.origin - extent.center);
    pruning.test_lanes(gap_length2(axis_gaps(box, leaf.triangles)), leaf.used,
                       [&](int lane) ABUT_LAMBDA { test(indices[lane]); });
  };
  PrunedLeafSearch search(collector, near.to_key, near, test_leaf);
  if (!walk(float_bounds(shifted(region.box, -extent.center), sqrt(max(search.limit, 0.F))),
            search))
    search_long(region, collector, test);
}

void LeafSource::search(const SweptBox& region, const Collector& collector,
                        CandidateTest test) const {
  const SweepKeys sweep(region, extent.center, extent.radius, extent.padding);
  const auto test_leaf = [&](const TriangleLeaf& leaf, Ints indices, auto& pruning) {
    const Vec3<Floats> origin = splat<Floats>(leaf.origin - extent.center);
    pruning.test_lanes(sweep(bounds(shifted(leaf.triangles, origin))), leaf.used,
                       [&](int lane) ABUT_LAMBDA { test(indices[lane]); });
  };
  PrunedLeafSearch search(collector, TimeShareKey{region.from, region.to}, sweep, test_leaf);
  const Box<double> start = shifted(region.start.box, -extent.center);
  if (!walk(merge(float_bounds(start, sweep.padding[0]),
                  float_bounds(shifted(start, region.travel), sweep.padding[0])),
            search))
    search_long(region, collector, test);
}

}  // namespace abut::detail
