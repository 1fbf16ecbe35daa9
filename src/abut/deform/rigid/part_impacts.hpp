// Which of a deformable's vertices, edges and faces stand for its impacts with a rigid shape.
#pragma once

#include <abut/deform/rigid/rigid_pairs.hpp>

namespace abut::detail {

/// The first contact of a face, an edge or a vertex with the shape. Any thread may call it.
using FirstContactOf = FunctionRef<FeatureContact(const Corners&)>;

/// Adds each vertex that touches the shape, and each edge or face that does so before its rim.
void add_part_impacts(const RigidPairing& pairing, FirstContactOf first_contact, Executor* executor,
                      FeatureCollector& out);

}  // namespace abut::detail
