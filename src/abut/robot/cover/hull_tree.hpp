// A binary tree of convex hulls over a mesh's triangles (compare Ehmann and Lin, 2001). Where the
// nearest point of a hull lies on the mesh, it is the nearest of all the triangles in that hull. So
// a search stops at the root wherever the mesh is convex, and goes down only into its hollows.
#pragma once

#include <abut/query/shape.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/runtime/lazy.hpp>
#include <abut/shapes/hull/hull_tables.hpp>
#include <abut/shapes/results.hpp>

#include <map>
#include <mutex>

namespace abut::detail {

/// A point of a hull, and the vertex of the mesh that it is.
struct CoverPoint {
  Vec3<float> point;
  std::int32_t vertex = kNoIndex;
};

/// Its points are measured from the centre of the mesh's bounds.
struct HullNode {
  std::vector<std::int32_t> triangles;
  /// The hull's vertices, in both precisions.
  std::vector<HullBlockF32> blocks;
  std::vector<HullVectors> precise;
  /// The longest side of the box around them.
  double width = 0;
  Lazy<std::unique_ptr<HullNode[]>> halves;

  bool is_leaf() const { return triangles.size() == 1; }

  static ABUT_INLINE Floats heights(const HullBlockF32& block, const Vec3<Floats>& direction) {
    return dot({Floats::load(block.x), Floats::load(block.y), Floats::load(block.z)}, direction);
  }

  /// Scanning all vertices is as quick as a table of directions, and needs far less of the cache.
  ABUT_INLINE CoverPoint support(const Vec3<float>& direction) const {
    const Vec3<Floats> against = in_all_lanes<Floats>(-direction);
    const auto [best, lane] =
        least_of_blocks(static_cast<int>(blocks.size()),
                        [&](int k) ABUT_LAMBDA { return heights(blocks[k], against); });
    const HullBlockF32& block = blocks[best];
    return {{block.x[lane], block.y[lane], block.z[lane]}, block.vertex[lane]};
  }

  /// The most that any point has along `direction`.
  double height(const Vec3<double>& direction) const;
};

/// The hull of a whole mesh, as a shape.
struct WholeHull {
  Shape shape;
  /// All that is deeper than this in the hull is in the mesh too. It may be infinite.
  double dent;
};

/// Only its root is built at once. Any number of threads may search it, and so build the rest.
class HullTree {
 public:
  /// The mesh has a triangle.
  explicit HullTree(const Mesh& mesh);

  const HullNode& root() const { return root_; }
  /// The two children of a node that is not a leaf.
  const HullNode* halves(const HullNode& node) const;

  /// These two are in the mesh's own frame.
  Triangle<double> triangle(std::int32_t index) const;
  std::vector<Vec3<double>> hull_vertices() const;
  /// A triangle that has all three of these vertices, of which some may repeat; or `kNoIndex`.
  std::int32_t triangle_with(const Corners& vertices) const;
  /// As the nodes have it.
  Vec3<double> vertex(std::int32_t index) const { return vertices_[index] - center_; }
  const WholeHull& whole() const;

 private:
  void fill(HullNode& node, std::vector<std::int32_t> triangles) const;
  /// Puts the first half of some triangles first, and returns its size.
  std::size_t order_for_split(std::vector<std::int32_t>& triangles) const;

  Mesh mesh_;
  std::span<const Vec3<double>> vertices_;
  Vec3<double> center_;
  /// Equal vertices have one index here.
  std::vector<Corners> welded_;
  /// The triangles at vertex `v` are those of `fans_` from `fan_starts_[v]` to the next start.
  std::vector<std::int32_t> fan_starts_;
  std::vector<std::int32_t> fans_;
  HullNode root_;
  Lazy<WholeHull> whole_;
};

/// Gives all copies of a mesh one tree. Any number of threads may ask.
class SharedHullTrees {
 public:
  std::shared_ptr<const HullTree> tree_of(const Mesh& mesh);

 private:
  std::mutex lock_;
  std::map<const MeshData*, Lazy<std::shared_ptr<const HullTree>>> trees_;
};

}  // namespace abut::detail
