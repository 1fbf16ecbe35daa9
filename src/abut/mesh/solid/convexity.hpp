#pragma once

#include <abut/mesh/rigid/triangle_bvh.hpp>
#include <abut/shapes/convex_hull.hpp>

namespace abut::detail {

/// The hull of a closed mesh, if that has a volume and every triangle lies on its surface to within
/// `kFaceFlatness`. The mesh is then a convex solid.
std::optional<ConvexHull> filled_hull(const TriangleBvh& surface);

}  // namespace abut::detail
