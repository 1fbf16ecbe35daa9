// A convex polytope that is cut by planes (Powell and Abel, 2015).
#pragma once

#include <abut/shapes/box.hpp>
#include <abut/shapes/triangle.hpp>

#include <vector>

namespace abut::detail {

/// Every vertex has three edges, and a cut keeps or drops each vertex, so no rounding can spoil its
/// connectivity. Vertices may coincide, and it may be flat.
class ConvexCell {
 public:
  struct Vertex {
    Vec3<double> point;
    /// For each edge, in turn around the vertex: 4 times the vertex at its other end, plus its
    /// place among that one's edges.
    std::array<std::int32_t, 3> twins;
  };

  ConvexCell() = default;
  explicit ConvexCell(const Aabb<double>& box);
  explicit ConvexCell(const Triangle<double>& triangle);

  bool empty() const { return vertices_.empty(); }
  const std::vector<Vertex>& vertices() const { return vertices_; }
  Vec3<double> center() const;
  /// A vertex that lies farthest along `direction`.
  const Vec3<double>& support(const Vec3<double>& direction) const;

  /// Keeps the points `x` with `dot(normal, x) <= level`.
  void clip(const Vec3<double>& normal, double level);
  /// As `clip`, and returns the rest.
  ConvexCell split(const Vec3<double>& normal, double level);

 private:
  /// A prism between two polygons.
  void join_ends(std::int32_t corners);

  std::vector<Vertex> vertices_;
};

}  // namespace abut::detail
