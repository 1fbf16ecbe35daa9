// A convex hull as plain arrays, which host and device code read alike.
//
// The support function does no hill climbing. A direction is mapped to a cell of an octahedron,
// and the few vertices that can win in that cell are compared in lanes.
#pragma once

#include <abut/math/lane_sets.hpp>
#include <abut/math/tolerances.hpp>

#include <cstdint>

namespace abut::detail {

/// Four vertices, one to a lane.
template <class Real>
struct VertexBlock {
  Real x[4];
  Real y[4];
  Real z[4];
  std::int32_t vertex[4];
};
using HullBlock = VertexBlock<double>;

/// A polygon of the surface, anticlockwise from outside. Its plane touches the hull, and its
/// vertices may lie up to `kFaceFlatness` below that.
struct HullFace {
  Vec3<double> normal;
  double offset;       // of the plane from the origin
  std::int32_t first;  // in `HullView::rings`
  std::int32_t count;

  ABUT_INLINE Vec3<double> project(const Vec3<double>& vertex) const {
    return vertex + normal * (offset - dot(normal, vertex));
  }
};

/// A vector in each of four lanes.
struct HullVectors {
  double x[4];
  double y[4];
  double z[4];

  template <class Wide>
  ABUT_INLINE Vec3<Wide> load() const {
    return {Wide::load(x), Wide::load(y), Wide::load(z)};
  }
};

/// Four of the faces at one vertex, one to a lane. Spare lanes repeat the last.
struct HullCorners {
  HullVectors normals;
  /// The unit directions to the vertices before and after this one on the face's boundary. Both are
  /// zero, and both neighbours the vertex itself, if it lies within the face or only beside it.
  HullVectors edges[2];
  std::int32_t neighbours[2][4];
  std::int32_t faces[4];
};

struct HullView {
  const Vec3<double>* vertices = nullptr;
  std::int32_t vertex_count = 0;

  /// Directions fall into cells, `resolution` squared on each half of an octahedron. The blocks
  /// from `cell_starts[cell]` hold every vertex that can be the farthest for that cell. With a
  /// resolution of 0 there is one cell.
  std::int32_t resolution = 0;
  const std::int32_t* cell_starts = nullptr;
  const HullBlock* blocks = nullptr;
  /// `blocks`, rounded. Only the copy of a hull on a GPU has them.
  const VertexBlock<float>* float_blocks = nullptr;

  const HullFace* faces = nullptr;
  const std::int32_t* rings = nullptr;
  const std::int32_t* corner_starts = nullptr;  // for each vertex, and one more
  const HullCorners* corners = nullptr;

  Vec3<double> center;  // a point inside
  Vec3<double> reach;   // the half extents of a box about `center` that holds the hull
  double radius = 0;    // of the ball about `center` that does
};

/// Seen along z, each half of the octahedron is a square, with its rows along x + y and x − y.
template <class Real>
ABUT_INLINE int direction_cell(const Vec3<Real>& direction, int resolution) {
  const Real size = sum_norm(direction);
  const Real half = static_cast<Real>(resolution) / 2;
  const Real scale = half * kCellShrink<Real> / (size + kLeastDivisor<Real>);
  if (!(size < kInfinity<Real>)) return 0;
  const int row = static_cast<int>((direction.x + direction.y) * scale + half);
  const int column = static_cast<int>((direction.x - direction.y) * scale + half);
  return (int{direction.z < 0} * resolution + row) * resolution + column;
}

struct BlockLane {
  int block;
  int lane;
};

/// Where `values(block)`, which are lanes, is least among `count` blocks. There is at least one.
template <class Values>
ABUT_INLINE BlockLane least_of_blocks(int count, const Values& values) {
  using Wide = decltype(values(0));
  Wide best = values(0);
  Wide best_block = 0;
  Wide block_number = 0;
  for (int k = 1; k < count; ++k) {
    const Wide candidate = values(k);
    block_number = block_number + 1;
    best_block = select(candidate < best, block_number, best_block);
    best = min(best, candidate);
  }
  const int lane = least_lane(best);
  return {static_cast<int>(best_block[lane]), lane};
}

template <class Real>
struct HullVertex {
  Vec3<Real> point;
  std::int32_t index;
};

/// The blocks that hold the vertex farthest along a direction. `Wide` has four lanes.
template <class Wide>
struct HullCandidates {
  using Real = ScalarOf<Wide>;

  const VertexBlock<Real>* blocks;
  int count;
  Vec3<Wide> against;

  ABUT_INLINE HullCandidates(const HullView& hull, const Vec3<Real>& direction)
      : against(in_all_lanes<Wide>(-direction)) {
    const int cell = hull.resolution == 0 ? 0 : direction_cell(direction, hull.resolution);
    if constexpr (std::is_same_v<Real, float>) {
      blocks = hull.float_blocks + hull.cell_starts[cell];
    } else {
      blocks = hull.blocks + hull.cell_starts[cell];
    }
    count = hull.cell_starts[cell + 1] - hull.cell_starts[cell];
  }

  ABUT_INLINE Wide depths(int k) const {
    const VertexBlock<Real>& block = blocks[k];
    return dot(Vec3<Wide>{Wide::load(block.x), Wide::load(block.y), Wide::load(block.z)}, against);
  }
};

template <class Wide, class Real>
ABUT_INLINE HullVertex<Real> farthest_vertex(const HullView& hull, const Vec3<Real>& direction) {
  const HullCandidates<Wide> candidates(hull, direction);
  const auto [best, lane] =
      least_of_blocks(candidates.count, [&](int k) ABUT_LAMBDA { return candidates.depths(k); });
  const VertexBlock<Real>& block = candidates.blocks[best];
  return {{block.x[lane], block.y[lane], block.z[lane]}, block.vertex[lane]};
}

/// The dot product of `direction` and the farthest vertex, which is found sooner than the vertex.
template <class Wide>
ABUT_INLINE double greatest_height(const HullView& hull, const Vec3<double>& direction) {
  const HullCandidates<Wide> candidates(hull, direction);
  Wide depths = min(candidates.depths(0), candidates.depths(candidates.count - 1));
  for (int k = 1; k < candidates.count - 1; ++k) depths = min(depths, candidates.depths(k));
  return -least(depths)[0];
}

}  // namespace abut::detail
