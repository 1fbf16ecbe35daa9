#pragma once

#include <abut/shapes/results.hpp>

namespace abut {
namespace detail {

/// Points of a Minkowski difference, each by the numbers of a corner of A and one of B: either the
/// three of a simplex, or those of a closed polytope.
struct KeptPoints {
  static constexpr int kMostPoints = 26;
  static constexpr int kMostFaces = 2 * kMostPoints - 4;

  std::uint8_t count = 0;
  /// 0 for a simplex.
  std::uint8_t face_count = 0;
  std::uint16_t corners[kMostPoints][2] = {};
  std::uint8_t faces[3][kMostFaces] = {};
};

}  // namespace detail

/// A warm start for one pair of shapes. Pass it as the `cache` option, and it carries what one
/// query learned to the next, which is then quicker if the shapes have moved little. For two meshes
/// it keeps the last nearest triangles.
///
/// A cache holds only what to try first, so a stale one, or one from another pair, costs time but
/// changes no answer beyond its `error_bound`. Use it from one thread at a time.
class Cache {
 public:
  /// For the library's own use.
  Vec3<double> directions[3];
  /// For the library's own use.
  int count = 0;
  /// For the library's own use.
  IndexPair triangles;
  /// For the library's own use.
  detail::KeptPoints points;
};

}  // namespace abut
