// A convex hull as plain arrays, which host and device code read alike.
#pragma once

#include <abut/math/lane_sets.hpp>

#include <cstdint>

namespace abut::detail {

/// Four vertices, one to a lane.
struct HullBlock {
  double x[4];
  double y[4];
  double z[4];
  std::int32_t vertex[4];
};

/// A flat polygon of the surface, anticlockwise from outside.
struct HullFace {
  Vec3<double> normal;
  std::int32_t first;  // in `HullView::rings`
  std::int32_t count;
};

/// A face at a vertex, with the vertices before and after that one on its outline. Both are the
/// vertex itself if it lies within the face.
struct HullCorner {
  std::int32_t face;
  std::int32_t before;
  std::int32_t after;
};

struct HullView {
  const Vec3<double>* vertices = nullptr;
  std::int32_t vertex_count = 0;

  /// Directions fall into cells, `resolution` squared on each side of a cube. The blocks from
  /// `cell_starts[cell]` hold every vertex that can be the farthest for that cell. With a
  /// resolution of 0 there is one cell.
  std::int32_t resolution = 0;
  const std::int32_t* cell_starts = nullptr;
  const HullBlock* blocks = nullptr;

  const HullFace* faces = nullptr;
  const std::int32_t* rings = nullptr;
  const std::int32_t* corner_starts = nullptr;  // for each vertex, and one more
  const HullCorner* corners = nullptr;

  Vec3<double> center;  // a point inside
  Vec3<double> reach;   // from there, along each axis either way
};

ABUT_INLINE int direction_cell(const Vec3<double>& direction, int resolution) {
  const Vec3<double> size = abs(direction);
  const int axis =
      int{both(size.y > size.x, size.y >= size.z)} + 2 * int{size.z > max(size.x, size.y)};
  const double cycle[] = {direction.x, direction.y, direction.z, direction.x, direction.y};
  const double half = 0.5 * resolution;
  const double scale = half * (1 - 1e-12) / max(max_component(size), 1e-300);
  const int side = 2 * axis + int{cycle[axis] < 0};
  const int cell =
      (side * resolution + static_cast<int>(cycle[axis + 1] * scale + half)) * resolution +
      static_cast<int>(cycle[axis + 2] * scale + half);
  return max_component(size) < kInfinity<double> ? clamp(cell, 0, 6 * resolution * resolution - 1)
                                                 : 0;
}

struct HullVertex {
  Vec3<double> point;
  std::int32_t index;
};

/// The vertex farthest along `direction`. `Wide` has four lanes of double.
template <class Wide>
ABUT_INLINE HullVertex farthest_vertex(const HullView& hull, const Vec3<double>& direction) {
  const int cell = hull.resolution == 0 ? 0 : direction_cell(direction, hull.resolution);
  const Vec3<Wide> against = in_all_lanes<Wide>(-direction);
  const auto depth = [&](const HullBlock& block) ABUT_LAMBDA {
    return dot(Vec3<Wide>{Wide::load(block.x), Wide::load(block.y), Wide::load(block.z)}, against);
  };
  const HullBlock* const blocks = hull.blocks + hull.cell_starts[cell];
  const int count = hull.cell_starts[cell + 1] - hull.cell_starts[cell];
  Wide best = depth(blocks[0]);
  Wide best_block = 0;
  Wide block_number = 0;
  for (int k = 1; k < count; ++k) {
    const Wide candidate = depth(blocks[k]);
    block_number = block_number + 1;
    best_block = select(candidate < best, block_number, best_block);
    best = min(best, candidate);
  }
  const int lane = least_lane(best);
  const HullBlock& block = blocks[static_cast<int>(best_block[lane])];
  return {{block.x[lane], block.y[lane], block.z[lane]}, block.vertex[lane]};
}

}  // namespace abut::detail
