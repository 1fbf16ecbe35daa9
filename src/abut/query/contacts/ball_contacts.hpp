// The contacts of a ball whose centre is outside a solid. They are the points of the surface that
// are locally nearest to that centre, so the pair need not be parted first.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// None unless `surface` has a `LeafSource`, and `convex` is such a ball away from any wall.
std::optional<Manifolds> ball_contacts(const ShapeRef& surface, const ShapeRef& convex,
                                       const ContactsRequest& request);

}  // namespace abut::detail
