// What URDF and SRDF have in common: a <robot> element, and attributes that hold names and numbers.
#pragma once

#include <abut/io/parse/xml.hpp>
#include <abut/math/vec3.hpp>

#include <optional>
#include <string>
#include <vector>

namespace abut::detail {

/// Throws `Error` unless the root is a <robot> in which xacro has nothing left to expand.
pugi::xml_document parse_robot_xml(std::string bytes);

// With no `fallback`, these throw an `Error` if the attribute is missing.

std::string text_of(pugi::xml_node element, const char* attribute);
std::vector<double> numbers_of(pugi::xml_node element, const char* attribute, std::size_t count);
double number_of(pugi::xml_node element, const char* attribute,
                 std::optional<double> fallback = {});
Vec3<double> vector_of(pugi::xml_node element, const char* attribute,
                       const std::optional<Vec3<double>>& fallback = {});

}  // namespace abut::detail
