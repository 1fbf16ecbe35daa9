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

/// A triangle's plane and those that stand on its edges, moved out by `reach`.
struct Prism {
  Slab<Floats> face;
  std::array<Vec3<Floats>, 3> outward;
  std::array<Floats, 3> offsets;

  Prism() = default;
  ABUT_INLINE Prism(const Triangle<Floats>& t, Floats reach)
      : face(slab_along(t, area_normal(t), reach)) {
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      outward[k] = cross(t[next_corner(k)] - t[k], face.normal);
      offsets[k] = slab_along(t, outward[k], reach).high;
    }
  }

  /// One lane in all.
  ABUT_INLINE Prism operator[](int lane) const {
    Prism one;
    one.face = {get_lane<Floats>(face.normal, lane), face.low[lane], face.high[lane]};
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      one.outward[k] = get_lane<Floats>(outward[k], lane);
      one.offsets[k] = offsets[k][lane];
    }
    return one;
  }

  ABUT_INLINE unsigned excludes(const Triangle<Floats>& t) const {
    Floats::Mask is_out = outside(face, t);
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k)
      is_out = either(is_out, min_component(heights(t, outward[k])) > offsets[k]);
    return bits(is_out);
  }
};

/// Keys are gaps between volumes.
struct MarginSearch {
  static constexpr bool kOrdered = false;
  float limit;
  const PairFrame& frame;
  const Collector& collector;
  FunctionRef<void(IndexPair)> visit;

  ABUT_INLINE Floats keys(const auto& volumes, const auto& other) const {
    return volume_gap(volumes, other);
  }

  template <class SlotA, class SlotB>
  void leaves(SlotA a, SlotB b) {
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
    const Prism prisms_a(pair.a, reach);
    const Prism prisms_b(pair.b, reach);
    for (const int i : LanesOf(near_a)) {
      const unsigned near =
          near_b & ~(prisms_b.excludes(get_lane<Floats>(pair.a, i)) | prisms_a[i].excludes(pair.b));
      for (const int j : LanesOf(near))
        visit({frame.a.leaf_triangles[index_a][i], frame.b.leaf_triangles[index_b][j]});
    }
    if (collector.is_done()) limit = -kInfinity<float>;
  }
};

}  // namespace

void search_triangle_pairs(MeshView a, MeshView b, const Collector& collector,
                           FunctionRef<void(IndexPair)> visit) {
  const PairFrame frame(PosedMesh(a, "the first pose"), PosedMesh(b, "the second pose"));
  MarginSearch search = {static_cast<float>(collector.bound()) * (1 + kSkewSlack) + frame.padding,
                         frame, collector, visit};
  frame.a.with_trees(frame.b, [&](const auto& x, const auto& y) {
    PairTraversal(x, y, frame.trees, search).run();
  });
}

}  // namespace abut::detail
