#pragma once

#include <abut/shapes/hull/hull_view.hpp>
#include <abut/shapes/triangle.hpp>

#include <memory>
#include <span>
#include <vector>

namespace abut {

/// The convex hull of some points, which may be repeated, coplanar or collinear. It never changes,
/// and copies share their data.
class ConvexHull {
 public:
  /// Builds the hull. Throws `Error` if there is no point, or one is not finite.
  explicit ConvexHull(const std::vector<Vec3<double>>& points);

  /// A copy shares the data. A move copies too, so that no hull is ever left without data.
  ConvexHull(const ConvexHull&) = default;
  ConvexHull& operator=(const ConvexHull&) = default;
  ~ConvexHull() = default;

  /// The given points that are corners of the hull, in their order.
  std::span<const Vec3<double>> vertices() const {
    return {view_->vertices, static_cast<std::size_t>(view_->vertex_count)};
  }

  /// The surface, as indices into `vertices`, anticlockwise from outside. A flat hull has both
  /// sides, and a straight one none.
  std::span<const Corners> triangles() const;

  /// For the library's own use.
  const detail::HullView& view() const { return *view_; }

 private:
  std::shared_ptr<const detail::HullView> view_;
};

/// The point of `hull` farthest along `direction`.
Vec3<double> support(const ConvexHull& hull, const Vec3<double>& direction);

/// The volume that a hull encloses.
double volume(const ConvexHull& hull);
/// The surface area of a hull. A flat hull counts one side.
double area(const ConvexHull& hull);
/// The centroid of a hull's volume; or of its area or length, where that is all it has.
Vec3<double> centroid(const ConvexHull& hull);

}  // namespace abut
