// Searches among boxes in double, which may be infinite, through a tree in float.
#pragma once

#include <abut/broad/partition.hpp>
#include <abut/bvh/build/dynamic_tree.hpp>
#include <abut/bvh/traverse/regions.hpp>
#include <abut/shapes/results.hpp>

#include <map>

namespace abut::detail {

/// The tree only filters: a search may also test boxes that miss by a rounding.
class BoxTree {
 public:
  /// `boxes` is indexed by id. An empty box is absent.
  void rebuild(std::span<const Aabb<double>> boxes, Executor* executor);
  void update(std::span<const std::int32_t> changed, std::span<const Aabb<double>> boxes,
              Executor* executor);

  /// Gives `visit` pairs of the index of a region and the id of a box that meets it, many at a
  /// time, until it returns false. Regions are not empty.
  void search_each(std::span<const Aabb<double>> regions,
                   FunctionRef<bool(std::span<const IndexPair>)> visit) const;

  /// Tests the boxes within the collector's bound of `region`, roughly nearest first.
  void search_near(const Aabb<double>& region, const Collector& collector,
                   CandidateTest test) const;

  /// Tests the boxes that `region` meets as it moves by `direction` times up to the collector's
  /// bound, roughly earliest first. The region is bounded.
  void search_along(const Aabb<double>& region, const Vec3<double>& direction,
                    const Collector& collector, CandidateTest test) const;

 private:
  Aabb<float> admit(const Aabb<double>& box);

  DynamicTree tree_;
  /// The tree's boxes are measured from `origin_`, and no coordinate of them exceeds `size_`.
  Vec3<double> origin_;
  float size_ = 0;
  /// These would swell every node above them.
  std::map<std::int32_t, Aabb<double>> unbounded_;
};

}  // namespace abut::detail
