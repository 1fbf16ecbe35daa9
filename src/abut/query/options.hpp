// The options of the verbs.
#pragma once

#include <abut/bvh/traverse/query_stats.hpp>
#include <abut/mesh/front.hpp>

#include <abut/narrow/cache.hpp>
#include <abut/runtime/executor.hpp>
#include <abut/shapes/results.hpp>

namespace abut {

/// Options for `intersects`.
struct IntersectOptions {
  /// The distance within which shapes count as intersecting.
  double margin = 0;
  /// The pair's warm start from its last query, or null. A batch ignores it.
  Cache* cache = nullptr;
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
  /// The BVTT front of two meshes or deformables from their last query, or null. A batch ignores
  /// it.
  Front* front = nullptr;
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
};

/// Options for `distance`.
struct DistanceOptions {
  /// The cut-off: beyond it the distance is infinity, which is quicker to find.
  double max_distance = detail::kInfinity<double>;
  /// The pair's warm start from its last query, or null. A batch ignores it.
  Cache* cache = nullptr;
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
  /// The BVTT front of two meshes or deformables from their last query, or null. A batch ignores
  /// it.
  Front* front = nullptr;
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
  /// Whether to find the penetration depth, as a negative distance. If not, the distance stops at
  /// 0, which is quicker, and the points and the normal of an overlap say nothing.
  bool depth = true;
};

/// Options for `contact` and `contacts`.
struct ContactOptions {
  /// The distance within which points are contacts too, with a positive `penetration`.
  double margin = 0;
  /// The most contacts in a manifold, from 1 to 8. Those that are kept are far apart, and include
  /// the deepest.
  int max_contacts = kMaxContacts;
  /// The pair's warm start from its last query, or null. A batch ignores it.
  Cache* cache = nullptr;
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
  /// Whether `contacts` merges the manifolds that touch or adjoin and have nearly one normal.
  bool reduce = false;
};

/// Options for `time_of_impact`.
struct ImpactOptions {
  /// The distance within which shapes are in contact.
  double margin = 0;
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
  /// Whether a pair that starts in contact counts only once the motion takes it deeper. Otherwise
  /// it has the time 0.
  bool skip_separating = false;
};

/// Options for `raycast` and `raycast_all`.
struct RaycastOptions {
  /// The cut-off for hits, in lengths of the ray's direction.
  double max_t = detail::kInfinity<double>;
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
};

/// Options for `closest_point`, `signed_distance` and `contains`, and for `Robot::link_poses`.
struct PointOptions {
  /// The executor that runs a batch. Null means all cores.
  Executor* executor = nullptr;
};

/// Options for `intersecting_triangles`.
struct TrianglePairOptions {
  /// The pair's BVTT front from its last query, or null.
  Front* front = nullptr;
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
};

/// Options for `self_intersections`.
struct SelfIntersectionOptions {
  /// Whether to leave out every pair of triangles that share a vertex.
  bool skip_neighbors = false;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// The body's BVTT front from its last query against itself, or null.
  Front* front = nullptr;
  /// Counters that the query adds its tests to, or null.
  QueryStats* stats = nullptr;
};

}  // namespace abut
