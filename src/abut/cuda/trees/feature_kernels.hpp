// What each thread does for a deforming mesh.
#pragma once

#include <abut/cuda/trees/morton_tree.hpp>
#include <abut/narrow/feature_impact.hpp>
#include <abut/narrow/triangle/neighbours.hpp>

#include <cuda/std/bit>

namespace abut::detail::gpu {

/// A triangle, an edge as (a, b, b), or a vertex as (a, a, a).
struct Element {
  std::int32_t corners[3];

  ABUT_INLINE bool has(std::int32_t vertex) const {
    return corners[0] == vertex || corners[1] == vertex || corners[2] == vertex;
  }
  ABUT_INLINE bool adjoins(const Element& other) const {
    return other.has(corners[0]) || other.has(corners[1]) || other.has(corners[2]);
  }
  ABUT_INLINE Triangle3 at(const Point3* vertices) const {
    return {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
  }
};

/// Vertices that move in straight lines.
struct Sweep {
  const Point3* start;
  const Point3* end;
  double thickness;

  ABUT_INLINE Aabb<double> box(const Element& element) const {
    return widened(merge(bounds(element.at(start)), bounds(element.at(end))), thickness / 2);
  }
};

struct BoundElement {
  Sweep sweep;
  const Element* elements;
  Aabb<double>* boxes;

  ABUT_INLINE void operator()(std::int32_t index) const {
    boxes[index] = sweep.box(elements[index]);
  }
};

struct SelfIntersects {
  const Point3* vertices;
  const Element* triangles;
  bool skip_neighbors;

  ABUT_INLINE bool operator()(std::int32_t i, std::int32_t j) const {
    const Element s = triangles[i];
    const Element t = triangles[j];
    if (skip_neighbors && s.adjoins(t)) return false;
    const auto same = [&](int in_s, int in_t) { return s.corners[in_s] == t.corners[in_t]; };
    return !has_zero_area(s.at(vertices)) && !has_zero_area(t.at(vertices)) &&
           self_intersect(s.at(vertices), t.at(vertices), same);
  }
};

/// Finds the greatest `resting_depth` at each vertex.
struct DepthRace {
  Sweep sweep;
  /// The bits of each depth, which order as it does.
  std::uint64_t* depths;

  ABUT_OUTLINE bool enter(FeatureKind kind, const std::int32_t (&vertices)[4]) const {
    Point3 start[4];
    for (int k = 0; k < 4; ++k) start[k] = sweep.start[vertices[k]];
    const auto depth =
        ::cuda::std::bit_cast<std::uint64_t>(resting_depth(kind, start, sweep.thickness));
    for (int k = 0; k < 4 && depth != 0; ++k)
      Atomic<std::uint64_t>(depths[vertices[k]]).fetch_max(depth, ABUT_RELAXED);
    return true;
  }
};

/// Passes on each impact that is the earliest so far, or as early.
struct ImpactRace {
  Sweep sweep;
  bool skip_initial;
  /// What a `DepthRace` found, or null without `skip_separating`.
  const std::uint64_t* depths;
  /// The bits of the earliest time, which order as it does.
  std::uint64_t* earliest;
  Sink<FeatureImpact> sink;

  ABUT_OUTLINE bool enter(FeatureKind kind, const std::int32_t (&vertices)[4]) const {
    Point3 start[4];
    Point3 end[4];
    for (int k = 0; k < 4; ++k) {
      start[k] = sweep.start[vertices[k]];
      end[k] = sweep.end[vertices[k]];
    }
    const Atomic<std::uint64_t> best(*earliest);
    FeatureImpact impact = feature_impact(kind, start, end, sweep.thickness,
                                          ::cuda::std::bit_cast<double>(best.load(ABUT_RELAXED)));
    if (impact.hit && depths != nullptr) {
      std::uint64_t depth = 0;
      for (const std::int32_t vertex : vertices) depth = max(depth, depths[vertex]);
      impact = unless_separating(impact, start, end, sweep.thickness,
                                 ::cuda::std::bit_cast<double>(depth));
    }
    if (!impact.hit || (skip_initial && impact.time == 0 && impact.converged)) return true;
    const auto time = ::cuda::std::bit_cast<std::uint64_t>(impact.time);
    for (int k = 0; k < 4; ++k) impact.vertices[k] = vertices[k];
    return best.fetch_min(time, ABUT_RELAXED) < time || sink.add(impact);
  }
};

template <class Race>
struct VertexAgainstFaces {
  Race race;
  const Element* vertices;
  MortonView tree;
  const Element* faces;

  ABUT_INLINE void operator()(std::int32_t index) const {
    const std::int32_t vertex = vertices[index].corners[0];
    tree.for_each_overlap(race.sweep.box(vertices[index]), [&](std::int32_t other) {
      const Element face = faces[other];
      const std::int32_t* const c = face.corners;
      // Edges cover every contact of a face that repeats a corner.
      return face.has(vertex) || c[0] == c[1] || c[1] == c[2] || c[2] == c[0] ||
             race.enter(FeatureKind::kVertexFace, {vertex, c[0], c[1], c[2]});
    });
  }
};

template <class Race>
struct EdgeAgainstEdges {
  Race race;
  MortonView tree;
  /// In order of their corners.
  const Element* edges;

  ABUT_INLINE void operator()(std::int32_t place) const {
    const std::int32_t own = tree.object(place);
    tree.for_each_later(place, [&](std::int32_t other) {
      const Element a = edges[min(own, other)];
      const Element b = edges[max(own, other)];
      return a.adjoins(b) || race.enter(FeatureKind::kEdgeEdge,
                                        {a.corners[0], a.corners[1], b.corners[0], b.corners[1]});
    });
  }
};

struct KeepEarliest {
  const FeatureImpact* impacts;
  const std::uint64_t* earliest;
  Sink<FeatureImpact> sink;

  ABUT_INLINE void operator()(std::int32_t index) const {
    if (impacts[index].time == ::cuda::std::bit_cast<double>(*earliest)) sink.add(impacts[index]);
  }
};

}  // namespace abut::detail::gpu
