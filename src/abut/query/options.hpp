// In each of these, `cache` and `front` speed up a pair that is asked about again and again,
// `stats` counts the tests on trees, and `executor` runs a batch. Null means none, and all cores.
#pragma once

#include <abut/bvh/traverse/query_stats.hpp>
#include <abut/mesh/front.hpp>

#include <abut/narrow/cache.hpp>
#include <abut/runtime/executor.hpp>
#include <abut/shapes/results.hpp>

namespace abut {

struct IntersectOptions {
  /// Shapes this far apart still count as intersecting.
  double margin = 0;
  Cache* cache = nullptr;
  Executor* executor = nullptr;
  Front* front = nullptr;
  QueryStats* stats = nullptr;
};

struct DistanceOptions {
  /// Beyond this the distance is infinity, which is quicker to find.
  double max_distance = detail::kInfinity<double>;
  Cache* cache = nullptr;
  Executor* executor = nullptr;
  Front* front = nullptr;
  QueryStats* stats = nullptr;
  /// Without it, the distance stops at 0, which is quicker. The points and the normal of an overlap
  /// then say nothing.
  bool depth = true;
};

/// For `contact` and `contacts`.
struct ContactOptions {
  /// Points this far apart are contacts too, with a positive `penetration`.
  double margin = 0;
  /// From 1 to 8. The contacts that are kept are far apart, and include the deepest.
  int max_contacts = kMaxContacts;
  Cache* cache = nullptr;
  Executor* executor = nullptr;
  /// Merges the manifolds of nearly one normal that touch or adjoin.
  bool reduce = false;
};

/// For `time_of_impact`.
struct ImpactOptions {
  /// Shapes are in contact once they are this close.
  double margin = 0;
  Executor* executor = nullptr;
  /// A pair that starts in contact counts only once the motion takes it deeper.
  bool skip_separating = false;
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
struct TrianglePairOptions {
  Front* front = nullptr;
  QueryStats* stats = nullptr;
};

struct SelfIntersectionOptions {
  /// Leaves out every pair of triangles that share a vertex.
  bool skip_neighbors = false;
  Executor* executor = nullptr;
  Front* front = nullptr;
  QueryStats* stats = nullptr;
};

}  // namespace abut
