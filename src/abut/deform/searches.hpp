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

using FeatureVertices = std::array<std::int32_t, 4>;

/// One row for each pair, in order of `kinds` and then `vertices`. The fields are as in
/// `FeatureImpact`, so the weighted sum of a row's vertices is `(distance + thickness) * normal`.
struct Proximities {
  std::vector<FeatureKind> kinds;
  std::vector<FeatureVertices> vertices;
  std::vector<std::array<double, 4>> weights;
  std::vector<Vec3<double>> normals;
  /// Less the thickness, so negative where that overlaps.
  std::vector<double> distances;
  std::vector<Vec3<double>> points;

  std::size_t size() const { return distances.size(); }
  NearestFeatures features(std::size_t row) const {
    return detail::nearest_features(vertices[row].data(), weights[row].data());
  }
};

/// Every pair that comes into contact over a step, in order of their vertices.
struct Impacts {
  std::vector<FeatureVertices> vertex_face;
  std::vector<double> vertex_face_times;
  std::vector<std::uint8_t> vertex_face_converged;
  std::vector<FeatureVertices> edge_edge;
  std::vector<double> edge_edge_times;
  std::vector<std::uint8_t> edge_edge_converged;
  /// As in `FeatureImpact`.
  std::vector<std::array<double, 4>> vertex_face_weights;
  std::vector<std::array<double, 4>> edge_edge_weights;

  NearestFeatures vertex_face_features(std::size_t row) const {
    return detail::nearest_features(vertex_face[row].data(), vertex_face_weights[row].data());
  }
  NearestFeatures edge_edge_features(std::size_t row) const {
    return detail::nearest_features(edge_edge[row].data(), edge_edge_weights[row].data());
  }
};

struct ProximityOptions {
  double thickness = 0;
  Executor* executor = nullptr;
  /// For `proximities`: an earlier result, whose memory the new one takes over. It is left empty.
  Proximities* reuse = nullptr;
};

/// For `first_impact` and `impacts`.
struct StepOptions {
  double thickness = 0;
  /// Leaves out the pairs that start in contact, which otherwise have the time 0.
  bool skip_initial = false;
  Executor* executor = nullptr;
  /// A pair that starts in contact counts only once the step takes it deeper. With `skip_initial`
  /// too, it never counts.
  bool skip_separating = false;
};

/// Each vertex–face and edge–edge pair of the body that is within `margin`, once.
Proximities proximities(const Deformable& body, double margin,
                        const ProximityOptions& options = {});

/// The pair that limits a step in which each vertex goes straight to its place in `next_vertices`.
/// It never misses and is never late.
FeatureImpact first_impact(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                           const StepOptions& options = {});

Impacts impacts(const Deformable& body, std::span<const Vec3<double>> next_vertices,
                const StepOptions& options = {});

struct BacktrackOptions {
  /// Shapes that stay where they are. A deformable among them must not be placed.
  std::span<const Shape> obstacles = {};
  double thickness = 0;
  Executor* executor = nullptr;
};

struct Backtrack {
  /// How much of the time step was taken.
  double time = 0;
  /// What the step function gave for that time; or the body's own vertices, if it is 0.
  std::vector<Vec3<double>> vertices;
  /// The pairs that are then within `epsilon`.
  Proximities contacts;
  /// For each of those, the obstacle that its first and its second feature belong to, or
  /// `kNoIndex` for the body itself.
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
