#include <abut/mesh/rigid/pair_frame.hpp>

namespace abut::detail {
namespace {

/// The slab along `axis` that holds all within `reach` of `t`. Any axis will do, so its rounding
/// does not matter.
ABUT_INLINE Slab<Floats> slab_along(const Triangle<Floats>& t, const Vec3<Floats>& axis,
                                    Floats reach) {
  const Vec3<Floats> height = heights(t, axis);
  // The square of a very short axis underflows.
  const Floats padding = reach * norm(axis) + kLeastPadding;
  return {axis, min_component(height) - padding, max_component(height) + padding};
}

/// The lanes in which `other` is more than `reach` outside an edge of `t`.
ABUT_INLINE unsigned beyond_edges(const Triangle<Floats>& t, const Vec3<Floats>& normal,
                                  const Triangle<Floats>& other, Floats reach) {
  unsigned lanes = 0;
  ABUT_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Vec3<Floats> outward = cross(t[next_corner(k)] - t[k], normal);
    const Floats gap = max(gap_along(t, other, outward) - kLeastPadding, Floats(0));
    lanes |= bits(gap * gap > reach * reach * squared_norm(outward) + kTiny<float>);
  }
  return lanes;
}

/// Keys are gaps between volumes.
struct MarginSearch {
  static constexpr bool kOrdered = false;
  float limit;
  const PairFrame& frame;
  FunctionRef<void(IndexPair)> visit;

  ABUT_INLINE Floats keys(const auto& volumes, const auto& other) const {
    return volume_gap(volumes, other);
  }

  template <class SlotA, class SlotB>
  void leaves(SlotA a, SlotB b) const {
    const int index_a = leaf_index(a.child());
    const int index_b = leaf_index(b.child());
    const TriangleLeaf& leaf_a = frame.a.leaves[index_a];
    const TriangleLeaf& leaf_b = frame.b.leaves[index_b];
    const unsigned near_a =
        leaf_a.used & bits(max_component(frame.gaps_in_a(leaf_a, b)) < Floats(limit));
    const unsigned near_b =
        leaf_b.used & bits(max_component(frame.gaps_in_b(leaf_b, a)) < Floats(limit));
    if (near_a == 0 || near_b == 0) return;
    const LeafPair pair(frame, leaf_a, leaf_b);
    const Floats reach = limit / pair.size + 2 * pair.error;
    const Slab<Floats> slabs_a = slab_along(pair.a, area_normal(pair.a), reach);
    const Slab<Floats> slabs_b = slab_along(pair.b, area_normal(pair.b), reach);
    const Aabb<Floats> boxes_b = grown(bounds(pair.b), reach);
    for (const int i : LanesOf(near_a)) {
      const Triangle<Floats> one = get_lane<Floats>(pair.a, i);
      const Slab<Floats> slab = {get_lane<Floats>(slabs_a.normal, i), slabs_a.low[i],
                                 slabs_a.high[i]};
      const unsigned near = near_b & bits(boxes_meet(bounds(one), boxes_b)) &
                            ~bits(either(outside(slab, pair.b), outside(slabs_b, one)));
      if (near == 0) continue;
      for (const int j : LanesOf(near & ~beyond_edges(one, slab.normal, pair.b, reach)))
        visit({frame.a.leaf_triangles[index_a][i], frame.b.leaf_triangles[index_b][j]});
    }
  }
};

}  // namespace

void search_triangle_pairs(MeshView a, MeshView b, double margin,
                           FunctionRef<void(IndexPair)> visit) {
  const PairFrame frame(PosedMesh(a, "the first pose"), PosedMesh(b, "the second pose"));
  MarginSearch search = {static_cast<float>(margin) * (1 + kSkewSlack) + frame.padding, frame,
                         visit};
  frame.a.with_trees(frame.b, [&](const auto& x, const auto& y) {
    PairTraversal(x, y, frame.trees, search).run();
  });
}

}  // namespace abut::detail
