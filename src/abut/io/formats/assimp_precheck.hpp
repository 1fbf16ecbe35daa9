// Holds COLLADA and FBX to the limits before Assimp sees them, since it recurses and allocates as
// they say, and refuses the geometry that it would pass over in silence.
#pragma once

#include <string_view>

namespace abut::detail {

void precheck_collada(std::string_view text);
void precheck_fbx(std::string_view bytes);

inline bool is_binary_fbx(std::string_view bytes) {
  return bytes.starts_with("Kaydara FBX Binary");
}

}  // namespace abut::detail
