// Input beyond these limits is refused with an `Error`. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace abut::limits {

/// The magnitude of a coordinate, a size or a position. Its square still fits a `float`.
inline constexpr double kCoordinate = 1e15;

/// The size of a shape in a GPU's batches in `float`, unless it is 0. Beyond these, products of
/// lengths underflow or overflow.
inline constexpr double kLeastFloatSize = 1e-4;
inline constexpr double kFloatSize = 1e8;

/// The axes of a batch that a GPU reads, once those of size 1 are left out.
inline constexpr int kDeviceAxes = 32;

/// Triangles, and vertices, in one mesh or one file.
inline constexpr std::size_t kTriangles = 500'000'000;

/// Samples of a `HeightField`, and points of a `PointCloud` or of `Voxels`.
inline constexpr std::size_t kSamples = 100'000'000;

/// Rows, and columns, of a `HeightField`; and cells of `Voxels` from the first to the last, along
/// each axis.
inline constexpr std::size_t kGridSide = 2'000'000;

/// Cells of `Voxels` from the origin, along each axis.
inline constexpr double kVoxelIndex = 1e12;

/// The least spacing of a `HeightField`, and size of `Voxels`.
inline constexpr double kLeastCellSize = 1e-15;

/// Contacts in one manifold.
inline constexpr int kContacts = 8;

/// Pairs in one result.
inline constexpr std::size_t kPairs = 100'000'000;

/// Boxes in a `BroadPhase`, and bodies in a `World`.
inline constexpr std::size_t kBodies = 100'000'000;

/// Pairs of bodies in a `World` whose boxes overlap and whose filters let them collide.
inline constexpr std::size_t kBodyPairs = 20'000'000;

/// Pairs of features in one list of proximities or impacts, and among candidates.
inline constexpr std::size_t kFeaturePairs = 20'000'000;

/// Polygons in a `BspTree`, and tests of a polygon against a plane while it is built.
inline constexpr std::size_t kBspPolygons = 2'000'000;
inline constexpr std::size_t kBspTests = 100'000'000;

/// Links of a `Robot`, and shapes on them all. Each child of a compound is one.
inline constexpr std::size_t kLinks = 2'000;
inline constexpr std::size_t kLinkShapes = 100'000;

/// The magnitude of a joint's angle, in radians.
inline constexpr double kJointAngle = 1e6;

/// Numbers in the link poses, distances or point flags of one call on a `Robot`.
inline constexpr std::size_t kRobotResults = 2'000'000'000;

/// Bytes in one file.
inline constexpr std::size_t kFileBytes = std::size_t{32} << 30;

/// How many times its archive's size a packed file may be, once it is beyond 256 MiB.
inline constexpr std::size_t kExpansion = 200;

/// Placed parts in one file.
inline constexpr std::size_t kParts = 2'000'000;

/// Levels of nodes within nodes in a file.
inline constexpr int kNesting = 256;

/// Corners of one polygon that is not convex.
inline constexpr std::size_t kConcaveCorners = 20'000;

}  // namespace abut::limits
