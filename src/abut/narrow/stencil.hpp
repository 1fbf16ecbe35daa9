// The stencil of a vertex and a face, or of two edges: their Minkowski difference, which is a
// triangle or a parallelogram. The features touch where it holds the origin.
#pragma once

#include <abut/math/predicates.hpp>
#include <abut/math/tolerances.hpp>
#include <abut/shapes/nearest.hpp>

namespace abut {

/// The kind of a pair of features, which says how its four vertex indices are laid out.
///
/// The kind names the pair that was tested, wherever that is nearest. `FeatureType` says, for each
/// side, whether the nearest point is on a vertex, an edge or a face.
enum class FeatureKind : std::uint8_t {
  kVertexFace,  ///< the vertex, then the face's three
  kEdgeEdge,    ///< the ends of the first edge, then those of the second
  kRigid,       ///< up to three vertices of a deformable, against a rigid shape
};

namespace detail {

/// A stencil holds each point of the second feature less each point of the first. Its corners are
/// at (u, v) = (0, 0), (1, 0), (0, 1) and, for two edges, (1, 1). For a face the last repeats the
/// third.
struct Stencil {
  Point3 corners[4];

  static ABUT_INLINE Stencil of(FeatureKind kind, const Point3 (&x)[4]) {
    if (kind == FeatureKind::kVertexFace)
      return {{x[1] - x[0], x[2] - x[0], x[3] - x[0], x[3] - x[0]}};
    return {{x[2] - x[0], x[2] - x[1], x[3] - x[0], x[3] - x[1]}};
  }

  ABUT_INLINE Point3 along_u() const { return corners[1] - corners[0]; }
  ABUT_INLINE Point3 along_v() const { return corners[2] - corners[0]; }
};

/// The point of a stencil that is nearest to the origin.
struct StencilPoint {
  Point3 point;
  double u = 0;
  double v = 0;
  /// The corners of the side that is nearest. They are equal if its nearest point is an end.
  int from = 0;
  int to = 0;
  /// The nearest point of that side.
  Point3 on_side;
};

ABUT_HOST_DEVICE inline StencilPoint nearest_in(FeatureKind kind, const Stencil& stencil) {
  StencilPoint best;
  double best2 = kInfinity<double>;
  const auto try_side = [&](int from, int to) ABUT_LAMBDA {
    const Edge<double> side(stencil.corners[from], stencil.corners[to]);
    const double t = side.nearest_t(-side.start);
    const Point3 point = t == 1 ? stencil.corners[to] : side.at(t);
    if (!(squared_norm(point) < best2)) return;
    best2 = squared_norm(point);
    best = {point,
            (from & 1) + t * ((to & 1) - (from & 1)),
            (from >> 1) + t * ((to >> 1) - (from >> 1)),
            t == 1 ? to : from,
            t == 0 ? from : to,
            point};
  };
  try_side(0, 1);
  try_side(0, 2);
  if (kind == FeatureKind::kVertexFace) {
    try_side(1, 2);
  } else {
    try_side(1, 3);
    try_side(2, 3);
  }

  // So that the corner across from the nearest side has no weight at all.
  if (kind == FeatureKind::kVertexFace && best.from == 1 && best.to == 2) best.v = 1 - best.u;

  const Edge<double> base(stencil.corners[0], stencil.corners[1]);
  const Point3 rise = base.across(stencil.along_v());
  const double v = -dot(base.across(base.start), rise) * reciprocal(squared_norm(rise));
  const double u = base.share(-base.start - stencil.along_v() * v);
  const Point3 inner = base.at(u) + stencil.along_v() * v;
  const double farthest = kind == FeatureKind::kVertexFace ? u + v : max(u, v);
  if (u > 0 && v > 0 && farthest < 1 && squared_norm(inner) < best2) {
    best.point = inner;
    best.u = u;
    best.v = v;
  }
  return best;
}

/// The unit direction from the first feature to the second. Across a gap that is too small to show
/// it, this is the normal of the stencil that agrees with `hint`.
ABUT_HOST_DEVICE inline Point3 stencil_normal(const Stencil& stencil, const Point3& nearest,
                                              const Point3& hint) {
  const Point3 u = stencil.along_u();
  const Point3 v = stencil.along_v();
  if (max_norm(nearest) > kStencilNoisyGap * (max_norm(u) + max_norm(v)))
    return normalized(nearest);
  if (!(hint == Point3{})) return hint;
  const Point3 longer = squared_norm(u) > squared_norm(v) ? u : v;
  const Point3 normal = normalized(stable_cross(u, v), perpendicular(normalized(longer)));
  return dot(normal, nearest) < 0 ? -normal : normal;
}

/// Weights whose sum over the four vertices is the point (u, v) of their stencil.
template <class Real>
ABUT_INLINE void stencil_weights(FeatureKind kind, Real u, Real v, Real* weights) {
  const bool has_face = kind == FeatureKind::kVertexFace;
  weights[0] = has_face ? Real(-1) : u - 1;
  weights[1] = has_face ? max(1 - u - v, Real(0)) : 0 - u;
  weights[2] = has_face ? u : 1 - v;
  weights[3] = v;
}

}  // namespace detail
}  // namespace abut
