// Input beyond these limits is refused with an `Error`. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace abut::limits {

/// The largest magnitude of a coordinate, a size or a position. Its square still fits a `float`.
inline constexpr double kCoordinate = 1e15;

/// The least size, other than 0, of a shape in a GPU's batches in `float`. Below it, products of
/// lengths underflow.
inline constexpr double kLeastFloatSize = 1e-4;
/// The largest size of a shape in a GPU's batches in `float`. Above it, products of lengths
/// overflow.
inline constexpr double kFloatSize = 1e8;

/// The most axes of a batch that a GPU reads, once those of size 1 are left out.
inline constexpr int kDeviceAxes = 32;

/// The most triangles, and the most vertices, in one mesh or one file.
inline constexpr std::size_t kTriangles = 500'000'000;

/// The most samples of a `HeightField`, and the most points of a `PointCloud` or of `Voxels`.
inline constexpr std::size_t kSamples = 100'000'000;

/// The most rows or columns of a `HeightField`, and the most cells of `Voxels` from the first to
/// the last along an axis.
inline constexpr std::size_t kGridSide = 2'000'000;

/// The farthest that a cell of `Voxels` may be from the origin along an axis, in cells.
inline constexpr double kVoxelIndex = 1e12;

/// The least spacing of a `HeightField`, and the least size of `Voxels`.
inline constexpr double kLeastCellSize = 1e-15;

/// The most contacts in one manifold.
inline constexpr int kContacts = 8;

/// The most pairs or hits in one result.
inline constexpr std::size_t kPairs = 100'000'000;

/// The most boxes in a `BroadPhase`, and the most bodies in a `World`.
inline constexpr std::size_t kBodies = 100'000'000;

/// The most pairs of bodies in a `World` whose boxes overlap and whose filters let them collide.
inline constexpr std::size_t kBodyPairs = 20'000'000;

/// The most pairs of features in one list of proximities or impacts, and among candidates.
inline constexpr std::size_t kFeaturePairs = 20'000'000;

/// The most polygons in a `BspTree`.
inline constexpr std::size_t kBspPolygons = 2'000'000;
/// The most tests of a polygon against a plane while a `BspTree` is built.
inline constexpr std::size_t kBspTests = 100'000'000;

/// The most links of a `Robot`.
inline constexpr std::size_t kLinks = 2'000;
/// The most shapes on all the links of a `Robot`. Each child of a compound counts as one.
inline constexpr std::size_t kLinkShapes = 100'000;

/// The largest magnitude of a joint's angle, in radians.
inline constexpr double kJointAngle = 1e6;

/// The most numbers in the link poses, distances or point flags of one call on a `Robot`.
inline constexpr std::size_t kRobotResults = 2'000'000'000;

/// The largest size of one file, in bytes.
inline constexpr std::size_t kFileBytes = std::size_t{32} << 30;

/// The most times its archive's size that a packed file may unpack to, once it is beyond 256 MiB.
inline constexpr std::size_t kExpansion = 200;

/// The most placed parts in one file.
inline constexpr std::size_t kParts = 2'000'000;

/// The most levels of nodes within nodes in a file, and of compounds within compounds.
inline constexpr int kNesting = 256;

/// The most corners of one polygon in a file that is not convex.
inline constexpr std::size_t kConcaveCorners = 20'000;

/// The most shapes on a page of `show`; and as many links, and pairs in contact or manifolds.
inline constexpr std::size_t kShown = 100'000;

/// The most bytes of geometry on a page of `show`. Browsers hold no text of twice that length.
inline constexpr std::size_t kShownBytes = std::size_t{256} << 20;

}  // namespace abut::limits
