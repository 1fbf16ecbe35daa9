// Which way the triangles of a mesh with holes face.
#pragma once

#include <abut/mesh/solid/solid.hpp>

namespace abut::detail {

/// Turns over the triangles that are wound against the rest, as far as that can be told, and
/// returns whether there were any. `signs` may be empty, and has no -1 yet.
bool wind_alike(const TriangleBvh& surface, FaceSigns& signs);

/// Whether the winding number is near 1 just behind most of the area of a mesh with holes.
bool encloses_a_region(const TriangleBvh& surface, const Solid& solid);

}  // namespace abut::detail
