#pragma once
namespace abut::detail {
// Overlaps of composite shapes. Lengths are shares of the smaller shape's size.

/// The search for a depth keeps shapes this far apart, so that no rounding leaves them touching.
inline constexpr double kDepthSkin = 1e-11;
inline constexpr double kCurvedDepthSkin = 1e-8;

/// Contacts are found with the shapes this far apart. A seam with a smaller step or crack is flush.
inline constexpr double kContactSkin = 1e-6;

/// The search looks for no other way out that is shorter by less than this share.
inline constexpr double kDepthOptimality = 0.04;
inline constexpr double kWholeContactOptimality = 0.1;
inline constexpr double kContactOptimality = 0.5;

/// A descent ends once it gains less than this share of the move.
inline constexpr double kLeastDescent = 1e-9;

/// Two pieces still touch across a gap of this share of the move.
inline constexpr double kTouchAfterMove = 1e-7;

/// A move that parts two shapes leaves them apart for this much farther: a length, and a share of
/// the move.
inline constexpr double kOvershoot = 5e-5;
inline constexpr double kOvershootShare = 1.0 / 512;

/// Planes whose normals span less than this, squared, have no common line or point.
inline constexpr double kIndependentPlanes = 1e-20;

/// Shapes may be jammed if parting them takes this many times the depth of their deepest pieces.
inline constexpr double kJamRatio = 4;

/// Beyond this cosine, a normal surely leads away from a face.
inline constexpr double kSurelyOutward = 0.99;

/// How well the normal between two pieces is known: for polytopes, spheres and capsules, and for
/// curved shapes.
inline constexpr double kPieceNormalError = 1e-7;
inline constexpr double kCurvedPieceNormalError = 1e-3;

/// A contact is dropped if a surface rises from it more steeply than this, as a sine: there is then
/// a nearer one. The second figure is for contacts that are on no face.
inline constexpr double kMostRiseAtFace = 0.09;
inline constexpr double kMostRiseAtEdge = 0.03;

/// An edge whose faces bend by less than this sine is flat.
inline constexpr double kFlatCrease = 1e-7;

/// The step, as a share of a piece's size, by which its slope is measured.
inline constexpr double kSlopeStep = 1e-3;

/// Manifolds whose normals are within 5° are merged.
inline constexpr double kMergedCosine = 0.9961946980917455;

/// In a merged manifold, a point must span this much more than an earlier one to take its place.
inline constexpr double kMergedHysteresis = 1.001;

/// A merged manifold may lose this much depth, as a share of its width.
inline constexpr double kMergedDepthLoss = 1e-5;
}  // namespace abut::detail
