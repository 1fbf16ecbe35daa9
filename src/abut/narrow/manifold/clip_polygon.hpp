#pragma once

#include <abut/narrow/manifold/supporting_face.hpp>

namespace abut::detail {

/// The part of an edge, from 0 to 1, that is inside some sides. It is empty if `enter > leave`.
template <class Wide>
struct EdgePart {
  Wide enter = 0;
  Wide leave = 1;

  /// The edge's ends are inside another side by `start` and `end`.
  ABUT_INLINE void clip(const Wide& start, const Wide& end) {
    const Wide t = start / (start - end);
    const auto ends_outside = end < Wide(0);
    enter = max(enter, select(start < Wide(0), select(ends_outside, Wide(2), t), Wide(0)));
    leave = min(leave, select(ends_outside, t, Wide(1)));
  }
};

/// A supporting face, projected along the contact normal, which is the z of `frame`. Its edges are
/// in lanes, four to a block. A side is a half-plane that bounds it: one at each edge of a polygon,
/// and one at each end of a segment. The face must not be degenerate.
template <class Wide, int kCapacity>
struct ClipPolygon {
  using Real = ScalarOf<Wide>;
  static constexpr int kBlocks = kCapacity / 4;

  struct Block {
    Vec3<Wide> from;
    Vec3<Wide> to;
    /// A point is inside a side by `side.x * x + side.y * y + side.z`.
    Vec3<Wide> side;
  };

  const SupportingFace<Real, kCapacity>& face;
  int count;
  Scratch<Block, kBlocks> blocks;
  /// The face's height over a point is `slope.x * x + slope.y * y + slope.z`.
  Vec3<Real> slope;
  Real longest_edge;

  ABUT_INLINE ClipPolygon(const SupportingFace<Real, kCapacity>& source, const Mat3<Real>& frame)
      : face(source), count(source.count) {
    const Vec3<Real> normal = along(frame, face.normal);
    const Mat3<Wide> axes = {in_all_lanes<Wide>(frame.x), in_all_lanes<Wide>(frame.y),
                             in_all_lanes<Wide>(frame.z)};
    Wide longest = 0;
    for (int index = 0; index < block_count(); ++index) {
      // Corners past the last repeat the first, which closes the polygon and leaves spare lanes
      // with edges of no length.
      const auto project = [&](int first) ABUT_LAMBDA {
        const auto at = [&](int k)
                            ABUT_LAMBDA { return face.points[kBlocks == 1 || k < count ? k : 0]; };
        return along(axes, in_lanes<Wide>(at(first), at(first + 1), at(first + 2), at(first + 3)));
      };
      Block& block = blocks[index];
      block.from = project(4 * index);
      if constexpr (kBlocks == 1) {
        block.to = rotated<1>(block.from);
      } else {
        block.to = project(4 * index + 1);
      }
      const Vec3<Wide> edge = block.to - block.from;
      const Wide length = sqrt(edge.x * edge.x + edge.y * edge.y);
      const Wide scale = reciprocal(length) * (count > 2 ? copy_sign(Real(1), normal.z) : 1);
      const Wide x = (count > 2 ? -edge.y : edge.x) * scale;
      const Wide y = (count > 2 ? edge.x : edge.y) * scale;
      // Every point is inside the side of a spare lane.
      const auto is_used = Wide::indices() < Wide(static_cast<Real>(count - 4 * index));
      block.side = {x, y,
                    select(is_used, -(x * block.from.x + y * block.from.y), Wide(kInfinity<Real>))};
      longest = max(longest, length);
    }
    longest_edge = greatest(longest)[0];

    const Vec3<Real> first = corner(0);
    if (count > 2) {
      slope = normal * (-1 / normal.z);
    } else {
      slope = side(0) * ((blocks[0].to.z[0] - first.z) * reciprocal(longest_edge));
    }
    slope.z = first.z - slope.x * first.x - slope.y * first.y;
  }

  ABUT_INLINE int block_count() const { return kBlocks == 1 ? 1 : max((count + 3) / 4, 1); }
  ABUT_INLINE unsigned lanes_of_block(int index) const {
    return lanes_below(min(count - 4 * index, 4));
  }
  ABUT_INLINE Vec3<Real> corner(int k) const { return lane_of(blocks[k / 4].from, k % 4); }
  ABUT_INLINE Vec3<Real> side(int k) const { return lane_of(blocks[k / 4].side, k % 4); }

  ABUT_INLINE Wide height_over(const Vec3<Wide>& point) const {
    return point.x * slope.x + point.y * slope.y + slope.z;
  }

  /// The sides that a point is within `tolerance` of, or outside.
  ABUT_INLINE unsigned sides_near(Real x, Real y, Real tolerance) const {
    unsigned near_sides = 0;
    for (int index = 0; index < block_count(); ++index) {
      const Vec3<Wide>& sides = blocks[index].side;
      near_sides |= bits(sides.x * x + sides.y * y + sides.z <= Wide(tolerance)) << (4 * index);
    }
    return near_sides;
  }

  ABUT_INLINE std::uint32_t id_at(unsigned near_sides) const { return face.id_at(near_sides); }
};

}  // namespace abut::detail
