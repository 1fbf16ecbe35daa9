#include <abut/broad/box_tree.hpp>
#include <abut/bvh/traverse/pruning.hpp>
#include <abut/bvh/traverse/traverse_many.hpp>
#include <abut/bvh/volumes/box_path.hpp>
#include <abut/math/tolerances.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// The median of some of the centres, which a few remote boxes do not move.
Vec3<double> typical_center(std::span<const std::int32_t> ids,
                            std::span<const Aabb<double>> boxes) {
  constexpr std::size_t kSamples = 15;
  Vec3<double> center;
  for (int k = 0; k < 3 && !ids.empty(); ++k) {
    std::array<double, kSamples> values = {};
    for (std::size_t i = 0; i < kSamples; ++i)
      values[i] = centroid(boxes[ids[i * ids.size() / kSamples]])[k];
    std::ranges::sort(values);
    center[k] = values[kSamples / 2];
  }
  return center;
}

/// Tests the boxes of the tree whose `key(volumes)` is within the bound.
template <class Key, class ToKey>
void search_boxes(const Tree<Aabb>& tree, const Key& key, const ToKey& to_key,
                  const Collector& collector, CandidateTest test) {
  const auto test_leaf = [&](std::int32_t id, auto& pruning) {
    test(id);
    pruning.follow_bound();
  };
  PrunedSearch search(collector, to_key, key, test_leaf);
  traverse(tree, search);
}

}  // namespace

Aabb<float> BoxTree::admit(const Aabb<double>& box) {
  const Aabb<float> near = to_float(box, origin_);
  size_ = max(size_, max_norm(near.min), max_norm(near.max));
  return near;
}

void BoxTree::rebuild(std::span<const Aabb<double>> boxes, Executor* executor) {
  std::vector<std::int32_t> ids;
  unbounded_.clear();
  for (std::int32_t id = 0; id < std::ssize(boxes); ++id) {
    if (is_bounded(boxes[id])) {
      ids.push_back(id);
    } else if (!is_empty(boxes[id])) {
      unbounded_.emplace(id, boxes[id]);
    }
  }
  origin_ = typical_center(ids, boxes);
  size_ = 0;
  Buffer<Aabb<float>> near(boxes.size());
  for (const std::int32_t id : ids) near[id] = admit(boxes[id]);
  tree_.build(ids, near, executor);
}

void BoxTree::update(std::span<const std::int32_t> changed, std::span<const Aabb<double>> boxes,
                     Executor* executor) {
  constexpr std::size_t kNudgesPerTask = 256;
  Buffer<std::uint8_t> is_placed(changed.size());
  parallel_each(executor, changed.size(), kNudgesPerTask, [&](std::size_t i) {
    const Aabb<double>& box = boxes[changed[i]];
    is_placed[i] = is_bounded(box) && tree_.try_nudge(changed[i], to_float(box, origin_));
  });
  std::vector<std::int32_t> displaced;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (is_placed[i] != 0) continue;
    const std::int32_t id = changed[i];
    const bool bounded = is_bounded(boxes[id]);
    if (bounded && tree_.try_move(id, admit(boxes[id]))) continue;
    displaced.push_back(id);
    if (tree_.is_worn_after(displaced.size())) return rebuild(boxes, executor);
  }
  for (const std::int32_t id : displaced) {
    tree_.remove(id);
    unbounded_.erase(id);
    if (is_bounded(boxes[id])) {
      tree_.insert(id, admit(boxes[id]));
    } else if (!is_empty(boxes[id])) {
      unbounded_.emplace(id, boxes[id]);
    }
  }
}

void BoxTree::search_each(std::span<const Aabb<double>> regions,
                          FunctionRef<bool(std::span<const IndexPair>)> visit) const {
  Buffer<Aabb<float>> near(regions.size());
  std::vector<IndexPair> pairs;
  for (std::int32_t index = 0; index < std::ssize(regions); ++index) {
    near[index] = to_float(regions[index], origin_);
    for (const auto& [id, box] : unbounded_) {
      if (boxes_meet(box, regions[index])) pairs.push_back({index, id});
    }
  }
  if (!visit(pairs)) return;
  const auto meets = [&](std::int32_t index, const Aabb<Floats>& volumes) ABUT_LAMBDA {
    return bits(boxes_meet(volumes, splat<Floats>(near[index])));
  };
  traverse_many(tree_.tree(), static_cast<std::int32_t>(regions.size()), meets, visit);
}

void BoxTree::search_near(const Aabb<double>& region, const Collector& collector,
                          CandidateTest test) const {
  const Aabb<float> near = to_float(region, origin_);
  // A box that matters is within the bound of the region, so its rounding is as the region's.
  float magnitude = 0;
  for (int k = 0; k < 3; ++k) {
    for (const float end : {near.min[k], near.max[k]})
      magnitude = max(magnitude, abs(end) < kFar ? abs(end) : 0);
  }
  const auto key = [wide = splat<Floats>(near)](const Aabb<Floats>& volumes)
                       ABUT_LAMBDA { return gap_length2(axis_gaps(volumes, wide)); };
  const auto to_key = [padding = kFloatSlack * magnitude + kLeastPadding](double bound) {
    return square(static_cast<float>(bound) * (1 + kFloatSlack) + padding);
  };
  for (const auto& [id, box] : unbounded_) {
    const double gap = max_component(axis_gaps(box, region));
    if (!collector.is_done() &&
        !(gap >
          (collector.bound() + kSkewSlack * (magnitude + max_norm(origin_))) * (1 + kSkewSlack)))
      test(id);
  }
  search_boxes(tree_.tree(), key, to_key, collector, test);
}

void BoxTree::search_along(const Aabb<double>& region, const Vec3<double>& direction,
                           const Collector& collector, CandidateTest test) const {
  const double speed = max_norm(direction);
  if (speed < kTiny<double>) return search_near(region, Collector(0), test);
  const Vec3<float> start = cast<float>(centroid(region) - origin_);
  const Vec3<float> extent = cast<float>(half_extents(region));
  // Other errors grow with the distance, and so become a share of the times.
  const float padding = kFloatSlack * (max_norm(start) + max_norm(extent)) + kSlabRayTilt * size_ +
                        kLeastPadding + static_cast<float>(kDoubleSlack * max_norm(origin_));
  const SlabRay<Floats> ray =
      splat<Floats>(slab_ray(start, cast<float>(direction / speed), extent + uniform(padding)));
  const auto key = [&](const Aabb<Floats>& volumes)
                       ABUT_LAMBDA { return entry(volumes, ray, Floats(1 + kFloatSlack)); };
  const auto to_key = [&](double bound) {
    return static_cast<float>(bound * speed) * (1 + kFloatSlack) + padding;
  };
  if (!unbounded_.empty()) {
    const double place = max_norm(centroid(region)) + size_;
    const BoxPath path({centroid(region), direction},
                       half_extents(region) + uniform(padding + kSkewSlack * place), place);
    for (const auto& [id, box] : unbounded_) {
      if (path.clip({0, collector.bound() * (1 + kSkewSlack)}, box)) test(id);
    }
  }
  search_boxes(tree_.tree(), key, to_key, collector, test);
}

}  // namespace abut::detail
