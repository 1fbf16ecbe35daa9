// Units of length, as `Part::unit` names them.
#pragma once

#include <abut/clash/check.hpp>

namespace abut::detail {

/// The name of the unit that is so many metres long. Empty for 0.
std::string unit_name(double metres);

/// That of the first part that has one, or empty.
std::string unit_of(std::span<const Part> parts);

/// Scales the parts whose unit is not `unit_of(parts)`. Those that share a mesh still share it.
void unify_units(std::span<Part> parts, Executor* executor);

}  // namespace abut::detail
