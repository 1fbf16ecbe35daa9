// The cells of the table of pairs that serve any composite, which comes first.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

// A composite and any shape, piece by piece.
bool pieces_intersect(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request);
Distance<double> pieces_distance(const ShapeRef& a, const ShapeRef& b,
                                 const DistanceRequest& request);

// A `Surface` and a convex shape, triangle by triangle.
bool surface_intersects(const ShapeRef& surface, const ShapeRef& convex,
                        const IntersectRequest& request);
Distance<double> surface_distance(const ShapeRef& surface, const ShapeRef& convex,
                                  const DistanceRequest& request);

}  // namespace abut::detail
