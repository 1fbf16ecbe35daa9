// Every tolerance is a ratio: of a length to the size of the shapes, or of two unit vectors.
#pragma once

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

}  // namespace abut::detail
