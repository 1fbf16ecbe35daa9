// The signed distance of overlapping shapes, where either is a composite.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// Whether the depth of two shapes is more than the table of pairs gives. It is not if both are
/// convex or either is unbounded.
bool needs_depth_search(const ShapeRef& a, const ShapeRef& b);

/// For shapes that are known to intersect. None if they do so only by rounding.
std::optional<Distance<double>> penetration_depth(const ShapeRef& a, const ShapeRef& b);

}  // namespace abut::detail
