// The manifolds of two shapes, where either is a composite. All are in any order.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

#include <span>

namespace abut::detail {

class LocalPair;

Manifolds composite_contacts(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request);

/// A `Surface` and a bounded convex shape, by way of a `Lift` where there is one.
Manifolds surface_convex_contacts(const ShapeRef& mesh, const ShapeRef& convex,
                                  const ContactsRequest& request);

/// The manifolds of each of `bodies` with `b`, where the seams between those bodies give none. `b`
/// must be bounded, and no shape may hold a line.
std::vector<Manifolds> joint_contacts(std::span<const ShapeRef> bodies, const ShapeRef& b,
                                      const ContactsRequest& request);

/// Puts manifolds in order of the children and triangles that they name.
void sort_by_pieces(Manifolds& manifolds);

/// If the shapes only touch, but on opposite sides, one place where they do. It is in the pair's
/// frame.
std::optional<Distance<double>> exact_fit(const LocalPair& pair);

}  // namespace abut::detail
