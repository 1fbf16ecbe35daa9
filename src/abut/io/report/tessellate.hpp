// Geometry that exists only to be drawn.
#pragma once

#include <abut/io/model.hpp>
#include <abut/query/shape.hpp>

namespace abut::detail {

struct Drawing : Geometry {
  /// The points of clouds.
  std::vector<Vec3<double>> dots;
  /// With more vertices and triangles than this, it takes no further piece of a shape.
  std::size_t most_elements = SIZE_MAX;
};

/// Appends what looks like `shape`. One that has no end is cut off around `scene`.
void tessellate(const ShapeRef& shape, const Aabb<double>& scene, Drawing& out);

/// Appends the two ends of the line along which two triangles that meet do so.
void add_crossing(const Triangle<double>& s, const Triangle<double>& t,
                  std::vector<Vec3<double>>& ends);

}  // namespace abut::detail
