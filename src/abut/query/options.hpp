#pragma once

#include <abut/math/scalar.hpp>
#include <abut/runtime/executor.hpp>

namespace abut {

struct IntersectOptions {
  /// Shapes this far apart still count as intersecting.
  double margin = 0;
  /// For batches. Null means all cores.
  Executor* executor = nullptr;
};

struct DistanceOptions {
  /// Beyond this the distance is infinity, which is quicker to find.
  double max_distance = detail::kInfinity<double>;
  Executor* executor = nullptr;
};

struct RaycastOptions {
  /// Hits beyond this many lengths of the ray's direction are ignored.
  double max_t = detail::kInfinity<double>;
  Executor* executor = nullptr;
};

/// For `closest_point`, `signed_distance` and `contains`.
struct PointOptions {
  Executor* executor = nullptr;
};

/// For `intersecting_triangles`.
struct TrianglePairOptions {};

struct SelfIntersectionOptions {
  Executor* executor = nullptr;
};

}  // namespace abut
