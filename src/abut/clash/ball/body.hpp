// One of the two bodies of the search for an inscribed ball, and what it rules out of a cell.
#pragma once

#include <abut/clash/ball/polytope.hpp>
#include <abut/query/dispatch/any_shape.hpp>
#include <abut/runtime/lanes.hpp>

#include <unordered_map>

namespace abut::detail {

class Solid;

/// The ranges of something's projections on four directions.
struct Projections {
  Doubles low = kInfinity<double>;
  Doubles high = -kInfinity<double>;

  Projections(const ConvexCell& cell, const Vec3<Doubles>& directions);
  Projections(const Triangle<double>& triangle, const Vec3<Doubles>& directions);

  Doubles gaps_to(const Projections& other) const {
    return max(low - other.high, other.low - high);
  }

 private:
  void add(const Vec3<double>& point, const Vec3<Doubles>& directions);
};

/// A triangle and the prism over it.
struct Prism {
  Triangle<double> triangle;
  /// Unit vectors: its normal, then the outward normal of each edge. Zero if it has no area.
  Vec3<Doubles> directions;
  Projections extents;
  /// For its front and its back: whether the solid was found beyond it, so that it is not tried as
  /// a supporting plane again.
  mutable std::array<bool, 2> is_backed = {};

  explicit Prism(const Triangle<double>& corners);
};

/// The triangles of a surface that may be near a cell.
struct NearTriangles {
  /// It has all that are within this of the cell. 0 if they are too many to list.
  double reach = 0;
  std::vector<const Prism*> prisms = {};
  bool is_wholly_inside = false;
};

/// The radius to rule out, and how thin a piece of a cell may be lost or passed over.
struct BallGoal {
  double radius = 0;
  double slack = 0;
};

/// A convex shape or a `Surface`, which it borrows. Places are measured from `origin`.
class BallBody {
 public:
  BallBody(const ShapeRef& own, const Vec3<double>& origin);

  const ShapeRef& shape;
  const bool is_convex;

  SurfacePoint<double> nearest_to(const Vec3<double>& point) const;
  bool contains(const Vec3<double>& point) const;

  /// The inside of a mesh with holes also ends where it has no triangles.
  bool has_holes() const { return with_holes_ != nullptr; }

  // The rest is for a surface.

  Triangle<double> triangle(std::int32_t index) const;
  /// Cuts the cell to its bounds, less `radius` on each side.
  void clip_to_bounds(ConvexCell& cell, double radius) const;
  /// Lists the triangles within `radius` of a box, unless there are too many.
  void gather(const Box<double>& box, double radius, NearTriangles& near);

  /// A point of the cell that is in the solid after `shift`, if any is. No triangle may cross the
  /// shifted cell.
  std::optional<Vec3<double>> inner_point(const ConvexCell& cell,
                                          const Vec3<double>& shift = {}) const;

  /// Cuts off the points that are within the goal of a supporting plane of the near triangles, if
  /// the outside lies beyond that plane. That settles a flat face whole, however it is tessellated.
  bool clip_by_supporting_planes(ConvexCell& cell, const NearTriangles& near,
                                 const BallGoal& goal) const;

 private:
  /// Whether the solid holds what lies above a plane and within the goal of the cell. No triangle
  /// may cross that region, and it may not be empty.
  bool is_solid_above(const ConvexCell& cell, const Plane<double>& plane,
                      const BallGoal& goal) const;

  Vec3<double> origin_;
  const Solid* with_holes_ = nullptr;
  std::unordered_map<std::int32_t, Prism> prisms_;
};

}  // namespace abut::detail
