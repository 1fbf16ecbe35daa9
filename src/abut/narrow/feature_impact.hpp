// When a vertex first meets a face, or an edge an edge, as each vertex moves in a straight line.
// The result is a `FeatureImpact`.
#pragma once

#include <abut/narrow/ccd/feature_result.hpp>
#include <abut/narrow/ccd/vf_ee_ccd.hpp>

namespace abut {

/// Options for `vertex_face_impact` and `edge_edge_impact`.
struct FeatureImpactOptions {
  /// The distance within which the features are in contact.
  double thickness = 0;
};

/// The first contact of a vertex and a triangle whose points each move in a straight line. `x`
/// holds the vertex and the face's three corners at time 0, then all four at time 1. The search
/// never misses, takes bounded time, assumes finite input, and runs in device code too.
ABUT_INLINE FeatureImpact vertex_face_impact(const Vec3<double> (&x)[8],
                                             const FeatureImpactOptions& options = {}) {
  return detail::packed_impact(FeatureKind::kVertexFace, x, options.thickness);
}

/// The first contact of two edges whose ends each move in a straight line. `x` holds the ends of
/// the first edge and of the second at time 0, then all four at time 1. The search never misses,
/// takes bounded time, assumes finite input, and runs in device code too.
ABUT_INLINE FeatureImpact edge_edge_impact(const Vec3<double> (&x)[8],
                                           const FeatureImpactOptions& options = {}) {
  return detail::packed_impact(FeatureKind::kEdgeEdge, x, options.thickness);
}

}  // namespace abut
