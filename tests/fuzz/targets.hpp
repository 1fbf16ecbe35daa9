// Each aborts if the library is wrong about its input.
#pragma once

#include <string>
#include <string_view>

namespace abut::fuzz {

void convex_pair(std::string_view bytes);
void triangle_pair(std::string_view bytes);
void mesh_overlap(std::string_view bytes);
void field_pair(std::string_view bytes);
void casts(std::string_view bytes);
void robot_queries(std::string_view bytes);
void deformable_step(std::string_view bytes);
/// False if there is no such format.
bool reader(std::string_view format, const std::string& bytes);

}  // namespace abut::fuzz
