#include <abut/deform/pairs/feature_tree.hpp>
#include <abut/runtime/sort.hpp>

namespace abut::detail {
namespace {

/// The boxes of a block whose features have `kCorners` corners.
template <int kCorners>
ABUT_INLINE Aabb<Floats> block_boxes(const FeatureBlock& block, const RoundedVertex* vertices,
                                     Floats slack) {
  const auto corner = [&](int k) ABUT_LAMBDA {
    return VertexLanes::gather(vertices,
                               [&](int lane) ABUT_LAMBDA { return block.corners[k][lane]; });
  };
  auto [low, thickness] = corner(0);
  Vec3<Floats> high = low;
  ABUT_UNROLL
  for (int k = 1; k < kCorners; ++k) {
    const VertexLanes other = corner(k);
    low = min(low, other.points);
    high = max(high, other.points);
    thickness = max(thickness, other.thickness);
  }
  // Spare lanes get boxes that meet nothing.
  const Floats inside_out = -kInfinity<float>;
  return grown(Aabb<Floats>{low, high},
               select(Floats::from_bits(block.used()), thickness + slack, inside_out));
}

template <int kCorners>
ABUT_INLINE void fit(MovingBox<Floats>& boxes, const FeatureBlock& block, const VertexPaths& paths,
                     Floats slack) {
  boxes.start = block_boxes<kCorners>(block, paths.rounded_start(), slack);
  boxes.end = block_boxes<kCorners>(block, paths.rounded_end(), slack);
}

template <int kCorners>
ABUT_INLINE void fit(Aabb<Floats>& boxes, const FeatureBlock& block, const VertexPaths& paths,
                     Floats slack) {
  boxes = block_boxes<kCorners>(block, paths.rounded_start(), slack);
  if (paths.moves()) boxes = merge(boxes, block_boxes<kCorners>(block, paths.rounded_end(), slack));
}

template <template <class> class Volume>
struct NearFaceSearch {
  static constexpr bool kOrdered = false;
  float limit;
  Box<Floats> box;
  const FeatureTree<Volume>& tree;
  std::vector<std::int32_t> found;

  ABUT_INLINE Floats keys(const Aabb<Floats>& volumes) const {
    return distance2_bound(as_box(volumes), box);
  }
  ABUT_INLINE Floats keys(const MovingBox<Floats>& volumes) const {
    return keys(merge(volumes.start, volumes.end));
  }
  void leaf(int index) {
    const std::int32_t faces = tree.groups.leaves[index].faces;
    const FeatureBlock& block = tree.groups.blocks[faces];
    for (const int lane : LanesOf(block.used() & bits(keys(tree.boxes[faces]) < Floats(limit))))
      found.push_back(block.ids[lane]);
  }
};

}  // namespace

template <template <class> class Volume>
FeatureTree<Volume>::FeatureTree(const FeatureGroups& feature_groups,
                                 const VertexPaths& vertex_paths, double padding,
                                 Executor* executor)
    : groups(feature_groups),
      paths(vertex_paths),
      boxes(groups.blocks.size()),
      block_bounds(groups.blocks.size()) {
  const auto slack =
      static_cast<float>(padding * (1 + kFloatSlack) + kFloatSlack * paths.radius + kLeastPadding);
  static_cast<Tree<Volume>&>(*this) = merge_tree(groups.layout, executor, [&](int index) {
    const LeafBlocks& leaf = groups.leaves[index];
    fit<3>(boxes[leaf.faces], groups.blocks[leaf.faces], paths, slack);
    for (std::int32_t block = leaf.vertices(); block < leaf.edges; ++block)
      fit<1>(boxes[block], groups.blocks[block], paths, slack);
    for (std::int32_t block = leaf.edges; block < leaf.end; ++block)
      fit<2>(boxes[block], groups.blocks[block], paths, slack);
    for (std::int32_t block = leaf.faces; block < leaf.end; ++block)
      block_bounds[block] = merge_lanes(boxes[block], lanes_below(kWidth));
    return block_bounds[leaf.faces];
  });
}

template <template <class> class Volume>
std::vector<std::int32_t> faces_near(const FeatureTree<Volume>& tree, const Box<double>& box,
                                     double distance) {
  const Box<double> local = {box.center - tree.paths.center, box.half_extents, box.axes};
  const double padding =
      kSkewSlack * (distance + sum_norm(local.center) + sum_norm(local.half_extents)) +
      kFloatSlack * tree.paths.radius + kDoubleSlack * sum_norm(tree.paths.center) + kLeastPadding;
  NearFaceSearch<Volume> search = {
      square(static_cast<float>(distance + padding)), splat<Floats>(local), tree, {}};
  traverse(tree, search);
  sort_polling(search.found);
  return std::move(search.found);
}

template struct FeatureTree<Aabb>;
template struct FeatureTree<MovingBox>;
template std::vector<std::int32_t> faces_near(const FeatureTree<Aabb>&, const Box<double>&, double);
template std::vector<std::int32_t> faces_near(const FeatureTree<MovingBox>&, const Box<double>&,
                                              double);

}  // namespace abut::detail
