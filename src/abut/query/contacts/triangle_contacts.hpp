// Contacts of two rigid meshes triangle by triangle, as FCL gives them and trimesh's users read
// them. They tell where the meshes meet, and are no use to a solver: `contacts` is for that.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

struct TriangleContact {
  /// `kNoIndex` stands for a whole solid.
  IndexPair triangles;
  Vec3<double> point;
  /// From the first mesh to the second.
  Vec3<double> normal;
  /// Not negative.
  double depth = 0;
};

/// The contacts of two meshes that intersect, in order of their triangles. There is at least one.
///
/// A convex solid counts as one piece, and any other mesh as its triangles. Two triangles have a
/// contact at the deepest corner of the one that is less far behind the other's plane, or two if
/// two corners are as deep. Other pieces have one, midway between their witness points.
std::vector<TriangleContact> triangle_contacts(const ShapeRef& a, const ShapeRef& b);

/// The distance of two meshes that intersect: minus the depth for two convex solids, and otherwise
/// 0, at a point that they have in common.
Distance<double> overlap_distance(const ShapeRef& a, const ShapeRef& b);

}  // namespace abut::detail
