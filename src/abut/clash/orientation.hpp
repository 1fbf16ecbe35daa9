#pragma once

#include <abut/mesh/mesh.hpp>

namespace abut::detail {

/// The mesh's triangles, each wound anticlockwise from outside as far as that can be told.
std::vector<Corners> oriented_triangles(const Mesh& mesh);

/// Whether the winding number is near 1 just behind most of the area of a mesh with holes.
bool encloses_a_region(const Mesh& mesh);

}  // namespace abut::detail
