#include <abut/mesh/rigid/pair_frame.hpp>

namespace abut::detail {
namespace {

/// The slabs along a triangle's normal and across its edges that hold all within a reach of it.
/// Any axes would do, so their rounding does not matter.
template <class Real>
struct Prism {
  std::array<Slab<Real>, 4> slabs;

  Prism() = default;
  ABUT_INLINE Prism(const Triangle<Real>& t, Real reach) {
    const Vec3<Real> normal = area_normal(t);
    ABUT_UNROLL
    for (int k = 0; k < 4; ++k) {
      const Vec3<Real> axis = k == 3 ? normal : cross(t[next_corner(k)] - t[k], normal);
      const Vec3<Real> height = heights(t, axis);
      // The square of a very short axis underflows.
      const Real padding = reach * norm(axis) + Real(kLeastPadding);
      slabs[k] = {axis, min_component(height) - padding, max_component(height) + padding};
    }
  }

  /// One of them, in all lanes.
  ABUT_INLINE Prism lane(int index) const {
    Prism one;
    ABUT_UNROLL
    for (int k = 0; k < 4; ++k) {
      const auto& [axis, low, high] = slabs[k];
      one.slabs[k] = {get_lane<Real>(axis, index), low[index], high[index]};
    }
    return one;
  }

  ABUT_INLINE auto excludes(const Triangle<Real>& t) const {
    return either(either(outside(slabs[0], t), outside(slabs[1], t)),
                  either(outside(slabs[2], t), outside(slabs[3], t)));
  }
};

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
    const Prism<Floats> prisms_a(pair.a, reach);
    const Prism<Floats> prisms_b(pair.b, reach);
    const Aabb<Floats> boxes_b = grown(bounds(pair.b), reach);
    for (const int i : LanesOf(near_a)) {
      const Triangle<Floats> one = get_lane<Floats>(pair.a, i);
      unsigned near = near_b & bits(boxes_meet(bounds(one), boxes_b));
      if (near == 0 || (near &= ~bits(prisms_b.excludes(one))) == 0) continue;
      for (const int j : LanesOf(near & ~bits(prisms_a.lane(i).excludes(pair.b))))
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
