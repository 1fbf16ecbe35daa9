// Searches over a deformable's vertices, edges and faces, for a solver to act on.
//
// Features that share a vertex are never a pair. A loose edge or a particle meets another particle
// as a face that repeats a corner. The thickness of a pair is the sum of its features' and the
// call's. A pair that is within its thickness at the body's `rest_vertices` does not count, but
// `skip_separating` still keeps it from crossing.
#pragma once

#include <abut/narrow/feature_impact.hpp>
#include <abut/query/shape.hpp>

namespace abut {

/// The vertex indices of a pair of features: those of the first, then those of the second, as
/// `FeatureKind` lays them out. -1 fills the rest.
using FeatureVertices = std::array<std::int32_t, 4>;

/// The pairs of features that are near each other, as `proximities` gives them. Each array has one
/// row for each pair, in order of `kinds` and then `vertices`.
///
/// The weighted sum of a row's vertices is `(distance + thickness) * normal`. For
/// `FeatureKind::kRigid`, add the row's point to that sum.
struct Proximities {
  /// The kind of each pair, which says how its `vertices` are laid out.
  std::vector<FeatureKind> kinds;
  /// The vertex indices of each pair.
  std::vector<FeatureVertices> vertices;
  /// The barycentric weights of each pair's nearest points, one for each of its `vertices`. Those
  /// of the first feature add up to -1, and those of the second to 1.
  std::vector<std::array<double, 4>> weights;
  /// The unit vector from each pair's first feature to its second.
  std::vector<Vec3<double>> normals;
  /// The distance of each pair, less its thickness: negative where the thicknesses overlap.
  std::vector<double> distances;
  /// The nearest point of each pair's second feature.
  std::vector<Vec3<double>> points;

  /// The number of rows.
  std::size_t size() const { return distances.size(); }
  /// Whether a row's nearest points lie on a vertex, an edge or a face of each side.
  NearestFeatures features(std::size_t row) const {
    return detail::nearest_features(vertices[row].data(), weights[row].data());
  }
};

/// Every pair of features that comes into contact over a step, as `impacts` gives them. The
/// vertex–face and the edge–edge pairs each have their own arrays, in order of their vertices.
struct Impacts {
  /// The vertex–face pairs, each as the vertex and then the face's three.
  std::vector<FeatureVertices> vertex_face;
  /// The time of each vertex–face impact, from 0 to 1. It is never later than the true one.
  std::vector<double> vertex_face_times;
  /// 1 for each vertex–face pair, or 0 where its search was cut short: the pair is then free until
  /// its time, and unknown beyond.
  std::vector<std::uint8_t> vertex_face_converged;
  /// The edge–edge pairs, each as the ends of the first edge and then those of the second.
  std::vector<FeatureVertices> edge_edge;
  /// The time of each edge–edge impact, from 0 to 1. It is never later than the true one.
  std::vector<double> edge_edge_times;
  /// 1 for each edge–edge pair, or 0 where its search was cut short: the pair is then free until
  /// its time, and unknown beyond.
  std::vector<std::uint8_t> edge_edge_converged;
  /// The barycentric weights of each vertex–face impact: -1 for the vertex, and three that add up
  /// to 1 for the face.
  std::vector<std::array<double, 4>> vertex_face_weights;
  /// The barycentric weights of each edge–edge impact. Those of the first edge add up to -1, and
  /// those of the second to 1.
  std::vector<std::array<double, 4>> edge_edge_weights;

  /// Whether a vertex–face impact is on the inside, an edge or a vertex of the face.
  NearestFeatures vertex_face_features(std::size_t row) const {
    return detail::nearest_features(vertex_face[row].data(), vertex_face_weights[row].data());
  }
  /// Whether an edge–edge impact is on the inside or at an end of each edge.
  NearestFeatures edge_edge_features(std::size_t row) const {
    return detail::nearest_features(edge_edge[row].data(), edge_edge_weights[row].data());
  }
};

/// Options for `proximities` and `candidates` on a `Deformable`.
struct ProximityOptions {
  /// A distance that is added to the thickness of every pair of features.
  double thickness = 0;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// An earlier result whose memory `proximities` takes over, or null. It is left empty.
  Proximities* reuse = nullptr;
};

/// Options for `first_impact` and `impacts` on a `Deformable`.
struct StepOptions {
  /// A distance that is added to the thickness of every pair of features.
  double thickness = 0;
  /// Whether to leave out the pairs that start in contact, which otherwise have the time 0.
  bool skip_initial = false;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
  /// Whether a pair that starts in contact counts only once the step takes it deeper. With
  /// `skip_initial` too, it never counts.
  bool skip_separating = false;
};

/// Each vertex–face and edge–edge pair of the body whose distance, less its thickness, is within
/// `margin`. Each comes once, and features that share a vertex are never a pair.
Proximities proximities(const Deformable& body, double margin,
                        const ProximityOptions& options = {});

/// The earliest contact of the body with itself, as each vertex goes straight to its place in
/// `next_vertices` from time 0 to time 1. It never misses and is never late.
FeatureImpact first_impact(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                           const StepOptions& options = {});

/// Every vertex–face and edge–edge pair of the body that comes into contact, as each vertex goes
/// straight to its place in `next_vertices` from time 0 to time 1.
Impacts impacts(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                const StepOptions& options = {});

/// Options for `backtrack`.
struct BacktrackOptions {
  /// Shapes that the body collides with, and that stay where they are. A deformable among them must
  /// not be placed.
  std::span<const Shape> obstacles = {};
  /// A distance that is added to the thickness of every pair of features.
  double thickness = 0;
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// The result of `backtrack`: the last state that the body can reach without an impact.
struct Backtrack {
  /// The time that was reached, from 0 to `time_step`.
  double time = 0;
  /// The vertices that the step function gave for `time`; or the body's own, if that is 0.
  std::vector<Vec3<double>> vertices;
  /// The pairs of features that are within `epsilon` at `time`.
  Proximities contacts;
  /// The owners of each contact's first and second feature: an index into
  /// `BacktrackOptions::obstacles`, or `kNoIndex` for the body itself.
  std::vector<IndexPair> obstacles;
  /// False if the step had to stop short with a gap above `epsilon`, as a step function that jumps
  /// can cause.
  bool converged = true;
};

/// Takes as much of a time step as is free. `step(time)` gives the vertices after that much time,
/// always from the same saved state, which `body` holds. If the way there has an impact, the time
/// is bisected until the way is free and the pair that blocked it is within `epsilon`.
///
/// A pair that starts within its thickness may lose at most half of its distance, and one that
/// starts at no distance is left out, so that both can move away.
Backtrack backtrack(const Deformable& body, FunctionRef<std::vector<Vec3<double>>(double)> step,
                    double time_step, double epsilon, const BacktrackOptions& options = {});

}  // namespace abut
