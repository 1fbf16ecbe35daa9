// What a mesh was made with, for code that is built without the SIMD flags and so may not see its
// data.
#pragma once

#include <abut/mesh/mesh.hpp>

namespace abut::detail {

/// `MeshOptions::solid`, as it was given.
std::optional<bool> requested_solid(const Mesh& mesh);

}  // namespace abut::detail
