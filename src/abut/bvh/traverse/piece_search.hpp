// Finds the pieces near a box, along a ray and along a sweep. Meshes, deformables and compounds all
// use these searches. They only filter, roughly nearest first; the caller's test decides.
#pragma once

#include <abut/bvh/traverse/pruning.hpp>

namespace abut::detail {

/// Up to 8 pieces, one to a lane.
struct LeafPieces {
  const LeafItems& items;
  unsigned used;
};

/// A tree over pieces, whose volumes are measured from `center` and lie within `radius` of it. It
/// also has `with_tree(use)` for its best tree, and `with_boxes(use)` for its best tree of boxes.
template <class Body>
concept PieceBvh = requires(const Body& body, int leaf) {
  { body.center } -> std::convertible_to<Vec3<double>>;
  { body.radius } -> std::convertible_to<double>;
  { body.search_padding() } -> std::same_as<double>;  // bounds the error of a volume
  { body.aabb_tree() };
  { body.leaf_pieces(leaf) } -> std::same_as<LeafPieces>;
  { body.piece_boxes(leaf) } -> std::same_as<Aabb<Floats>>;
  typename Body::LeafCounter;
};

/// Calls `test(index)` for each piece of a leaf whose key is within the bound.
template <PieceBvh Body, class ToKey>
ABUT_INLINE void test_pieces(const Body& body, int leaf, Floats keys, Pruning<ToKey>& pruning,
                             CandidateTest test) {
  const LeafPieces pieces = body.leaf_pieces(leaf);
  pruning.test_lanes(keys, pieces.used, [&](int lane) ABUT_LAMBDA { test(pieces.items[lane]); });
}

/// The squared distances from a box to volumes that are measured from `center`, and are right to
/// within `error`.
struct NearKeys {
  Box<Floats> box;
  bool is_point;
  SquaredDistanceKey to_key;

  ABUT_INLINE NearKeys(const RoundedBox& region, const Vec3<double>& center, double error)
      : box(splat<Floats>(shifted(region.box, -center))),
        is_point(region.box.half_extents == Vec3<double>{}),
        to_key{region.radius * (1 + kSkewSlack) + error +
               kFloatSlack * sum_norm(region.box.center - center) +
               kSkewSlack * sum_norm(region.box.half_extents)} {}

  ABUT_INLINE Floats operator()(const auto& volumes) const {
    return is_point ? volume_distance2(volumes, box.center) : volume_distance2(volumes, box);
  }
};

/// The shares of a sweep at which it reaches such volumes, which lie within `radius` of `center`.
struct SweepKeys {
  Box<Floats> box;
  Vec3<Floats> travel;
  Floats padding;

  ABUT_INLINE SweepKeys(const SweptBox& region, const Vec3<double>& center, double radius,
                        double error)
      : box(splat<Floats>(shifted(region.start.box, -center))),
        travel(splat<Floats>(region.travel)) {
    const Vec3<double> offset = region.start.box.center - center;
    const double size = radius + norm(region.start.box.half_extents) + region.start.radius +
                        sum_norm(offset) + sum_norm(offset + region.travel);
    padding = static_cast<float>(region.start.radius + error + (kFloatSlack + kSkewSlack) * size);
  }

  ABUT_INLINE Floats operator()(const auto& volumes) const {
    return first_approach(as_box(volumes), box, travel, padding);
  }
};

/// A body may give tighter keys than its pieces' boxes do, with `piece_distances2(leaf, box)`.
template <PieceBvh Body>
void search_near(const Body& body, const RoundedBox& region, const Collector& collector,
                 CandidateTest test) {
  const NearKeys near(region, body.center, body.search_padding());
  const Box<Floats>& box = near.box;
  const VolumeCounter volume_counter;
  const typename Body::LeafCounter leaf_counter;
  const auto node_keys = [&](const auto& volumes) ABUT_LAMBDA {
    ++volume_counter;
    return near(volumes);
  };
  const auto test_leaf = [&](int leaf, auto& pruning) {
    ++leaf_counter;
    if constexpr (requires { body.piece_distances2(leaf, box); }) {
      test_pieces(body, leaf, body.piece_distances2(leaf, box), pruning, test);
    } else {
      test_pieces(body, leaf, near(body.piece_boxes(leaf)), pruning, test);
    }
  };
  PrunedSearch search(collector, near.to_key, node_keys, test_leaf);
  body.with_tree([&](const auto& tree) { traverse(tree, search); });
}

template <PieceBvh Body>
void search_ray(const Body& body, const RoundedRay& region, const Collector& collector,
                CandidateTest test) {
  const TreeRay ray({region.ray, region.radius + body.search_padding()}, body.center, body.radius);
  const auto node_keys = [&](const Aabb<Floats>& boxes)
                             ABUT_LAMBDA { return ray.entry_into(boxes); };
  const auto test_leaf = [&](int leaf, auto& pruning) {
    test_pieces(body, leaf, node_keys(body.piece_boxes(leaf)), pruning, test);
  };
  PrunedSearch search(collector, ray.to_key, node_keys, test_leaf);
  traverse(body.aabb_tree(), search);
}

template <PieceBvh Body>
void search_sweep(const Body& body, const SweptBox& region, const Collector& collector,
                  CandidateTest test) {
  const SweepKeys sweep(region, body.center, body.radius, body.search_padding());
  const auto node_keys = [&](const auto& volumes) ABUT_LAMBDA { return sweep(volumes); };
  const auto test_leaf = [&](int leaf, auto& pruning) {
    test_pieces(body, leaf, node_keys(body.piece_boxes(leaf)), pruning, test);
  };
  PrunedSearch search(collector, TimeShareKey{region.from, region.to}, node_keys, test_leaf);
  body.with_boxes([&](const auto& tree) { traverse(tree, search); });
}

}  // namespace abut::detail
