// The convex pieces of two shapes, and what can be asked of one pair of them while the second shape
// is moved. All is in the frame of a `LocalPair`.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

struct PieceName {
  /// Its body, where a side is several.
  std::int32_t body = 0;
  std::int32_t child = kNoIndex;
  std::int32_t triangle = kNoIndex;
  /// A hash of the indices on the way down to it, which tells apart the pieces of nested compounds.
  std::uint64_t path = 0;
};

constexpr std::uint64_t mixed_hash(std::uint64_t hash, std::uint64_t value) {
  hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

/// A bounded convex piece, with a thickness around it.
struct Piece {
  AnyShape shape;
  double thickness = 0;
  PieceName name;
  /// The surface or deformable that it is an element of, if any, and the pose of that.
  const Composite* owner = nullptr;
  const Surface* surface = nullptr;
  Pose<double> pose = {};

  const AnyProxy<double>& core() const { return std::get<AnyProxy<double>>(shape); }
  bool is_triangle() const { return core().holds<Triangle<double>>(); }
  const Triangle<double>& triangle() const { return core().get<Triangle<double>>(); }

  Aabb<double> bounds() const;
  /// The most that any point of it has along a unit direction.
  double extent_along(const Vec3<double>& direction) const;
  /// As `Surface::outward_normal`, for a triangle of one.
  Vec3<double> outward_normal() const;
  /// Whether it is a triangle that may only be left on its outward side.
  bool has_front() const;
  const Ground* ground() const { return surface != nullptr ? surface->ground() : nullptr; }
  bool is_at_border() const { return ground() != nullptr && ground()->is_at_border(name.triangle); }
  bool leads_down(const Vec3<double>& away) const {
    return ground() != nullptr && dot(pose.rotation.z, away) < -kPieceNormalError;
  }
  /// False if it is ground, and going `away` from it would be no way out. The way out is up; or
  /// sideways at a hole, for a shape whose middle is not underground.
  bool lets_out(const Vec3<double>& away) const;
};

struct PiecePair {
  const Piece* a = nullptr;
  const Piece* b = nullptr;

  bool is_same(const PiecePair& other) const {
    return a->name.path == other.a->name.path && b->name.path == other.b->name.path;
  }
  bool are_bare_triangles() const {
    return a->is_triangle() && b->is_triangle() && a->thickness + b->thickness == 0;
  }
  /// About the size of the larger piece.
  double size() const { return max(bounding_radius(a->core()), bounding_radius(b->core())); }
  bool is_curved() const { return detail::is_curved(a->core()) || detail::is_curved(b->core()); }
};

/// A signed distance, with the normal from the first piece to the second.
struct PieceGap {
  double distance = kInfinity<double>;
  Vec3<double> normal;
  Vec3<double> point_a;
  double error = 0;
};

/// The half-space of moves `x` with `dot(normal, x) >= offset`. They all part `pair`.
struct Clearing {
  Vec3<double> normal;
  double offset = 0;
  PiecePair pair;

  double slack(const Vec3<double>& move) const { return dot(normal, move) - offset; }
};

/// The gap of a pair, with its second piece moved by `move`. Infinity beyond `cutoff`. A unit
/// `hint` that is near to its normal may save time.
PieceGap gap_after(PiecePair pair, const Vec3<double>& move, double cutoff = kInfinity<double>,
                   const Vec3<double>& hint = {});

/// The moves that put the pieces at least `skin` apart along a unit `normal`.
Clearing clearing_along(PiecePair pair, const Vec3<double>& normal, double skin);

/// The clearing that a ray of moves reaches first. It starts at `move`, where the pair overlaps.
Clearing clearing_on_ray(PiecePair pair, const Vec3<double>& move, const Vec3<double>& direction,
                         double skin);

/// Whether a pair that is about `skin` apart after `move` faces the right way: with neither piece
/// inside the solid that the other bounds, behind a one-sided sheet, or beside ground.
bool meet_outside(const Clearing& touch, const Vec3<double>& move, double skin);

}  // namespace abut::detail
