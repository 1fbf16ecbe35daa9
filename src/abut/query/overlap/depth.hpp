// The signed distance of overlapping shapes, where either is a composite.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// The distance of `Depth::kWhole`, from that of `Depth::kPieces`. It is the same if both shapes
/// are convex or either is unbounded, unless that one is ground.
Distance<double> whole_depth(const ShapeRef& a, const ShapeRef& b,
                             const Distance<double>& of_pieces);

}  // namespace abut::detail
