// Where a deformable's triangles pass through each other.
#include <abut/mesh/deformable/deformable_data.hpp>
#include <abut/mesh/search/fans.hpp>
#include <abut/mesh/search/self_search.hpp>
#include <abut/mesh/search/traversal_hints.hpp>
#include <abut/narrow/triangle/filter.hpp>
#include <abut/narrow/triangle/neighbours.hpp>

namespace abut::detail {
namespace {

bool meet_exactly(const DeformableData& body, IndexPair pair) {
  const Corners& a = body.topology->elements[pair.a];
  const Corners& b = body.topology->elements[pair.b];
  const Triangle3 s = body.triangle(a);
  const Triangle3 t = body.triangle(b);
  return !has_zero_area(s) && !has_zero_area(t) &&
         self_intersect(s, t, [&](int i, int j) { return a[i] == b[j]; });
}

class SelfSearch {
 public:
  static constexpr bool kOrdered = false;
  static constexpr bool kSquared = false;
  float limit;

  SelfSearch(const DeformableData& body, bool skip_neighbors, FunctionRef<void(IndexPair)> report)
      : limit(static_cast<float>(body.padding())),
        body_(body),
        skip_neighbors_(skip_neighbors),
        report_(report),
        scale_(static_cast<float>(1 / body.radius)),
        error_(static_cast<float>(body.padding() / body.radius)) {}

  ABUT_INLINE Floats keys(const auto& volumes, const auto& other) const {
    return volume_gap(volumes, other);
  }
  float padding() const { return limit; }

  template <template <class> class Volume>
  ABUT_OUTLINE void leaves(Slot<Volume> a, Slot<Volume> b) {
    const int index_a = leaf_index(a.child());
    const int index_b = leaf_index(b.child());
    const ElementLeaf& first = body_.tree.leaf(index_a);
    const ElementLeaf& second = body_.tree.leaf(index_b);
    const Aabb<Floats> boxes_a = bounds(first.triangles);
    const Aabb<Floats> boxes_b = bounds(second.triangles);
    // Rounding keeps the order of coordinates, so these boxes need no padding.
    Aabb<Floats> around_b;
    if constexpr (std::is_same_v<Volume<float>, Aabb<float>>) {
      around_b = b.template volume<Floats>();
    } else {
      around_b = splat<Floats>(merge_lanes(boxes_b, lanes_below(kWidth)));
    }
    // The candidates of all lanes are gathered first, as a branch on each would often be missed.
    std::uint64_t candidates = 0;
    for (const int i : LanesOf(first.faces & bits(boxes_meet(boxes_a, around_b)))) {
      unsigned open = second.faces & bits(boxes_meet(boxes_b, get_lane<Floats>(boxes_a, i)));
      if (skip_neighbors_) open &= ~second.indices.neighbors_of(first.indices, i);
      candidates |= std::uint64_t{open} << (kWidth * i);
    }
    if (index_a == index_b) candidates &= kAboveDiagonal;
    if (candidates != 0) decide(index_a, index_b, candidates);
  }

 private:
  static constexpr std::uint64_t kAboveDiagonal = 0x0080'C0E0'F0F8'FCFE;

  ABUT_OUTLINE void decide(int index_a, int index_b, std::uint64_t candidates) const {
    const ElementLeaf& first = body_.tree.leaf(index_a);
    const ElementLeaf& second = body_.tree.leaf(index_b);
    const auto scaled = [&](const Triangle<Floats>& t) ABUT_LAMBDA {
      return map_corners(t, [&](const auto& p) ABUT_LAMBDA { return p * scale_; });
    };
    const Triangle<Floats> many = scaled(second.triangles);
    const Slab<Floats> slabs = slab_around(many, error_);
    while (candidates != 0) {
      ++counter_;
      const int i = std::countr_zero(candidates) / kWidth;
      const unsigned lanes = candidates >> (kWidth * i) & lanes_below(kWidth);
      candidates ^= std::uint64_t{lanes} << (kWidth * i);
      const Triangle<Floats> one = scaled(get_lane<Floats>(first.triangles, i));
      const unsigned neighbors =
          skip_neighbors_ ? 0 : lanes & second.indices.neighbors_of(first.indices, i);
      auto [open, certain] =
          sift_triangles(one, slab_around(one, error_), many, slabs, error_, lanes & ~neighbors);
      if (neighbors != 0)
        open |= neighbors & ~fan_apart(one, first.indices, i, many, second.indices);
      for (const int j : LanesOf(open)) {
        const IndexPair pair = {body_.tree.items(index_a)[i], body_.tree.items(index_b)[j]};
        if (((certain & ~neighbors) >> j & 1) != 0 || meet_exactly(body_, pair)) report_(pair);
      }
    }
  }

  /// The neighbours of `one` that surely meet it only in what they share: seen along its normal,
  /// their other corners are all outside one of its edges that holds every shared corner.
  ABUT_INLINE unsigned fan_apart(const Triangle<Floats>& one, const CornerLanes& own, int lane,
                                 const Triangle<Floats>& many, const CornerLanes& others) const {
    const Vec3<Floats> normal = area_normal(one);
    unsigned apart = 0;
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const int next = next_corner(k);
      const Vec3<Floats> along = one[next] - one[k];
      const Vec3<Floats> outward = cross(along, normal);
      unsigned all_clear = lanes_below(kWidth);
      ABUT_UNROLL
      for (int c = 0; c < 3; ++c) {
        const Vec3<Floats> offset = many[c] - one[k];
        // This is a volume with any fixed normal, so only the edge and the corner carry errors.
        const Floats noise =
            error_ * sum_norm(normal) * (sum_norm(along) + sum_norm(offset) + error_) * 4 +
            kTiny<float>;
        const Ints corner = others.corners[c];
        all_clear &= bits(dot(offset, outward) > noise) |
                     bits(either(corner == Ints(own.corners[k][lane]),
                                 corner == Ints(own.corners[next][lane])));
      }
      const Vec3<Floats> inward = one[next_corner(next)] - one[k];
      apart |= all_clear &
               bits(-dot(inward, outward) >
                    error_ * sum_norm(normal) * (sum_norm(along) + sum_norm(inward) + error_) * 4 +
                        kTiny<float>);
    }
    return apart;
  }

  const DeformableData& body_;
  bool skip_neighbors_;
  FunctionRef<void(IndexPair)> report_;
  Floats scale_;
  Floats error_;
  TriangleCounter counter_;
};

}  // namespace

std::vector<IndexPair> deformable_self_pairs(const DeformableData& body, bool skip_neighbors,
                                             Front* front, Executor* executor) {
  if (front == nullptr && body.topology->has_large_fans) {
    const auto triangles = std::span(body.topology->elements).first(body.topology->triangle_count);
    const auto test = [&](std::int32_t i, std::int32_t j) {
      const bool are_neighbors =
          std::ranges::find_first_of(triangles[i], triangles[j]) != triangles[i].end();
      return !(skip_neighbors && are_neighbors) && meet_exactly(body, {i, j});
    };
    return search_with_fans(body.vertices, triangles, test, executor);
  }
  return collect_self_pairs(TreeState(body, executor), body.tree.node_count(), front, executor,
                            [&](Child node, FrontData* kept, FunctionRef<void(IndexPair)> report) {
                              SelfSearch search(body, skip_neighbors, report);
                              body.with_tree([&](const auto& tree) {
                                traverse_own_node(tree, node, SameFrame{}, search, kept);
                              });
                            });
}

}  // namespace abut::detail
