#pragma once

#include <abut/mesh/pair_frame.hpp>

namespace abut::detail {

/// Some pair of triangles that meet, if any do.
std::optional<IndexPair> any_meeting_pair(const Placement& a, const Placement& b,
                                          const PairFrame& frame, const Guide& guide);

/// The guide's last triangles, if it has any that these meshes do.
std::optional<IndexPair> last_pair(const PairFrame& frame, const Guide& guide);

std::optional<Vec3<double>> enclosed_vertex(const Placement& inner, const Placement& outer);

}  // namespace abut::detail
