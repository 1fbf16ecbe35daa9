#pragma once

#include <abut/shapes/round.hpp>

#include <span>

namespace abut::detail {

/// The smallest sphere around some points, of which there is at least one.
Sphere<double> enclosing_sphere(std::span<const Vec3<double>> points);

}  // namespace abut::detail
