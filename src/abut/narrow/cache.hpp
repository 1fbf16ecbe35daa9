#pragma once

#include <abut/shapes/results.hpp>

namespace abut {

/// Carries what one query on a convex pair learned to the next, which is then quicker if the
/// shapes have moved little. For two meshes it keeps the last nearest triangles. It holds only what
/// to try first, so a stale cache, or one from another pair, costs time but changes no answer
/// beyond its `error_bound`. Use it from one thread at a time.
class Cache {
 public:
  // For the library's own use.

  Vec3<double> directions[3];
  int count = 0;
  IndexPair triangles;
};

}  // namespace abut
