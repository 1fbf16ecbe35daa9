// Every pair of a mesh's features, tested alone.
#pragma once

#include "support/meshes.hpp"

#include <map>
#include <set>

namespace abut::test {

using FeatureKey = std::pair<FeatureKind, FeatureVertices>;
/// A time or a distance for each pair.
using FeatureValues = std::map<FeatureKey, double>;

/// Every pair of features that share no vertex.
inline std::vector<FeatureKey> all_feature_pairs(const Soup& soup) {
  std::set<std::array<int, 2>> edges;
  std::vector<FeatureKey> pairs;
  for (const Corners& c : soup.triangles) {
    for (int k = 0; k < 3; ++k)
      edges.insert({std::min(c[k], c[(k + 1) % 3]), std::max(c[k], c[(k + 1) % 3])});
    for (int v = 0; v < std::ssize(soup.vertices); ++v)
      pairs.push_back({FeatureKind::kVertexFace, {v, c[0], c[1], c[2]}});
  }
  for (const auto& a : edges) {
    for (const auto& b : edges) {
      if (a < b) pairs.push_back({FeatureKind::kEdgeEdge, {a[0], a[1], b[0], b[1]}});
    }
  }
  std::erase_if(pairs, [](const FeatureKey& key) {
    return std::set(key.second.begin(), key.second.end()).size() < 4;
  });
  return pairs;
}

/// By the verb `distance`, from the pair's first vertex.
inline double pair_gap(const FeatureKey& key, std::span<const V> points) {
  const auto x = [&](int k) { return points[key.second[k]] - points[key.second[0]]; };
  return (key.first == FeatureKind::kVertexFace
              ? distance(Point<double>{x(0)}, Triangle<double>{x(1), x(2), x(3)})
              : distance(Segment<double>{x(0), x(1)}, Segment<double>{x(2), x(3)}))
      .distance;
}

inline FeatureImpact pair_impact(const FeatureKey& key, std::span<const V> now,
                                 std::span<const V> next, double thickness) {
  const FeatureVertices& v = key.second;
  const V x[8] = {now[v[0]],  now[v[1]],  now[v[2]],  now[v[3]],
                  next[v[0]], next[v[1]], next[v[2]], next[v[3]]};
  return key.first == FeatureKind::kVertexFace ? vertex_face_impact(x, {thickness})
                                               : edge_edge_impact(x, {thickness});
}

inline FeatureValues to_map(const Impacts& found) {
  FeatureValues times;
  for (std::size_t i = 0; i < found.vertex_face.size(); ++i)
    times[{FeatureKind::kVertexFace, found.vertex_face[i]}] = found.vertex_face_times[i];
  for (std::size_t i = 0; i < found.edge_edge.size(); ++i)
    times[{FeatureKind::kEdgeEdge, found.edge_edge[i]}] = found.edge_edge_times[i];
  EXPECT_EQ(times.size(), found.vertex_face.size() + found.edge_edge.size());
  return times;
}

/// A square sheet of side 1, folded in three along x, with `gap` between its layers.
inline Soup pleated(int side, double gap) {
  Soup soup = sheet(side);
  for (V& vertex : soup.vertices) {
    const double along = 3 * vertex.x;
    vertex = {std::abs(std::fmod(along + 1, 2) - 1) / 3, vertex.y, along * gap};
  }
  return soup;
}

inline std::vector<V> shaken(Random& random, std::vector<V> points, double reach) {
  for (V& point : points) point += random.vector(reach);
  return points;
}

inline std::vector<V> between(std::span<const V> start, std::span<const V> end, double time) {
  std::vector<V> now(start.begin(), start.end());
  for (std::size_t i = 0; i < now.size(); ++i) now[i] += (end[i] - start[i]) * time;
  return now;
}

}  // namespace abut::test
