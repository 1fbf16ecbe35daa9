// Faces that are stored more than once, as exporters store those that have two sides.
#pragma once

#include <abut/mesh/rigid/triangle_bvh.hpp>
#include <abut/mesh/solid/shells.hpp>

namespace abut::detail {

/// 0 for the triangles of the surplus copies, or empty if there are none. The copies of a polygon
/// may be split into triangles differently. A wall between two solids keeps a copy for each.
FaceSigns single_faces(const TriangleBvh& surface, const Shells& shells);

}  // namespace abut::detail
