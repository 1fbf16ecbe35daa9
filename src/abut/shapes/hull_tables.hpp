// Builds the arrays that a `HullView` points to.
#pragma once

#include <abut/shapes/hull_surface.hpp>
#include <abut/shapes/hull_view.hpp>

namespace abut::detail {

struct SupportTable {
  std::int32_t resolution = 0;
  std::vector<std::int32_t> cell_starts;
  std::vector<HullBlock> blocks;
};

SupportTable support_table(std::span<const Vec3<double>> vertices);

struct FaceTable {
  std::vector<HullFace> faces;
  std::vector<std::int32_t> rings;
  std::vector<std::int32_t> corner_starts;
  std::vector<HullCorner> corners;
};

/// Joins the triangles into flat polygons. `size` is that of the hull.
FaceTable face_table(const HullSurface& surface, double size);

}  // namespace abut::detail
