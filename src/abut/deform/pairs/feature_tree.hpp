// The tree over a deformable's faces, with the boxes of their edges and vertices, for one search.
#pragma once

#include <abut/bvh/traverse/traverse.hpp>
#include <abut/deform/pairs/vertex_paths.hpp>

namespace abut::detail {

/// At any time of a step, the points are in the box that lies as far from `start` to `end`.
template <class Real>
struct MovingBox {
  Aabb<Real> start;
  Aabb<Real> end;
};

template <class A, class B, class Visit>
ABUT_INLINE void zip_fields(MovingBox<A>& a, const MovingBox<B>& b, const Visit& visit) {
  zip_fields(a.start, b.start, visit);
  zip_fields(a.end, b.end, visit);
}

template <class Real>
ABUT_INLINE Box<Real> as_box(const MovingBox<Real>& box) {
  return as_box(box.start);
}

template <class Real>
ABUT_INLINE MovingBox<Real> shifted(const MovingBox<Real>& box, const Vec3<Real>& offset) {
  return {shifted(box.start, offset), shifted(box.end, offset)};
}

ABUT_INLINE MovingBox<float> merge_lanes(const MovingBox<Floats>& boxes, unsigned used) {
  return {merge_lanes(boxes.start, used), merge_lanes(boxes.end, used)};
}

/// The time at which two boxes first meet, or infinity.
ABUT_INLINE Floats meeting_time(const Aabb<Floats>& a, const Aabb<Floats>& b) {
  return select(boxes_meet(a, b), Floats(0), Floats(kInfinity<float>));
}

ABUT_INLINE Floats meeting_time(const MovingBox<Floats>& a, const MovingBox<Floats>& b) {
  Window<Floats> window;
  ABUT_UNROLL
  for (int k = 0; k < 3; ++k) {
    window.clip_gap(a.start.min[k] - b.start.max[k], a.end.min[k] - b.end.max[k]);
    window.clip_gap(b.start.min[k] - a.start.max[k], b.end.min[k] - a.end.max[k]);
  }
  return window.first();
}

/// The lanes in which no one side parts two boxes throughout. It takes no division.
ABUT_INLINE unsigned may_meet(const Aabb<Floats>& a, const Aabb<Floats>& b) {
  return bits(boxes_meet(a, b));
}

ABUT_INLINE unsigned may_meet(const MovingBox<Floats>& a, const MovingBox<Floats>& b) {
  const Vec3<Floats> ahead = min(a.start.min - b.start.max, a.end.min - b.end.max);
  const Vec3<Floats> behind = min(b.start.min - a.start.max, b.end.min - a.end.max);
  return bits(max_component(max(ahead, behind)) <= Floats(0));
}

/// An `Aabb` holds a feature throughout the step, and a `MovingBox` follows it.
template <template <class> class Volume>
struct FeatureTree : Tree<Volume> {
  struct alignas(64) BlockBoxes : Volume<Floats> {};

  /// Boxes are grown by `padding`, by the thickness and by their rounding. They are measured from
  /// the centre of the paths.
  FeatureTree(const FeatureGroups& feature_groups, const VertexPaths& vertex_paths, double padding,
              Executor* executor);

  ABUT_INLINE void prefetch_leaf(int leaf) const {
    for (std::int32_t block = groups.leaves[leaf].faces; block < groups.leaves[leaf].end; ++block) {
      prefetch(boxes[block]);
      prefetch(groups.blocks[block]);
    }
  }

  const FeatureGroups& groups;
  const VertexPaths& paths;
  /// For each block of the groups: the boxes of its features, and one around them all. Those of
  /// spare lanes are empty.
  Buffer<BlockBoxes> boxes;
  Buffer<Volume<float>> block_bounds;
};

/// The faces whose boxes may come within `distance` of `box`, in order.
template <template <class> class Volume>
std::vector<std::int32_t> faces_near(const FeatureTree<Volume>& tree, const Box<double>& box,
                                     double distance);

}  // namespace abut::detail
