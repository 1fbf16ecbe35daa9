// Every tolerance is a ratio: of a length to the size of the shapes, or of two unit vectors.
#pragma once

#include <abut/math/scalar.hpp>

namespace abut::detail {

/// How far a pose's axes may be from unit length and from right angles.
inline constexpr float kRigidTolerance = 1e-6F;

/// Covers the change in a length, and the skew of a box, that two such poses can cause together.
inline constexpr float kSkewSlack = 32 * kRigidTolerance;

/// Covers a chain of `float` operations on coordinates of at most 1: 32 roundings.
inline constexpr float kFloatSlack = 0x1p-19F;

/// The same for `double`.
inline constexpr double kDoubleSlack = 0x1p-48;

/// The least padding of a `float` filter, as a length. Its square does not underflow.
inline constexpr float kLeastPadding = 1e-18F;

/// The rounding in a convex query. Shapes nearer than this count as touching.
template <class Real>
inline constexpr Real kNoise = by_precision<Real>(4 * FLT_EPSILON, 8 * DBL_EPSILON);

/// Across a gap below this, the direction between the nearest points is too noisy to be the normal.
template <class Real>
inline constexpr Real kTouching = by_precision<Real>(0x1p-19F, 0x1p-42);

/// Iteration on a curved shape stops once its bounds on the distance are this close.
template <class Real>
inline constexpr Real kCurvedAccuracy = by_precision<Real>(0x1p-18F, 0x1p-31);

/// Within this of contact, nearly parallel edges can mislead the quick form of SAT.
template <class Real>
inline constexpr Real kNearContact = by_precision<Real>(1e-3F, 1e-5);

/// A corner that is this much deeper than the others holds the deepest point, although rounding may
/// have tilted the normal.
template <class Real>
inline constexpr Real kClearLead = by_precision<Real>(1e-2F, 2e-4);

/// The error of a point of a `RoughPair`, with room for that of a plane through three.
inline constexpr float kRoughPointError = 0x1p-20F;

/// The error of a gap in a `RoughPair`, whose heights give up their last five bits.
inline constexpr float kRoughSlack = 0x1p-16F;

/// Triangles of a hull that are this close to one plane form one face.
inline constexpr double kFaceFlatness = 1e-6;

/// A contact this near to an edge or a vertex, as a share of the smaller face, lies on it.
inline constexpr float kFeatureTolerance = 1e-3F;

/// A face whose normal has less than this along the contact normal is seen edge-on.
inline constexpr float kEdgeOn = 0.05F;

}  // namespace abut::detail
