#pragma once

#include <abut/cuda/broad_phase.hpp>
#include <abut/deform/searches.hpp>

namespace abut::cuda {

/// A deforming triangle mesh on the GPU, for self-collision. It answers as `abut::Deformable` does.
class Deformable {
 public:
  /// Copies the vertices and triangles from the host to the device. Throws `Error` for a coordinate
  /// that is not finite or an index out of range.
  Deformable(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
             Stream stream = nullptr);
  Deformable(Deformable&&) noexcept;
  Deformable& operator=(Deformable&&) noexcept;
  ~Deformable();

  /// Sets the stream on which later calls queue their work.
  void set_stream(Stream stream);

  /// Moves every vertex to its place in `vertices`, which are copied. If they are refused with an
  /// `Error`, nothing changes.
  void update(DeviceSpan<const Vec3<double>> vertices, const TreeOptions& options = {});

  /// Exactly the pairs of triangles that meet beyond what they share, sorted. The span is valid
  /// until the next call. Of the options, only `skip_neighbors` applies.
  DeviceSpan<const IndexPair> self_intersections(const SelfIntersectionOptions& options = {});

  /// The earliest vertex–face or edge–edge contact as each vertex goes straight to its place in
  /// `next_vertices`. It never misses and is never late. Every option applies but `executor`.
  FeatureImpact first_impact(DeviceSpan<const Vec3<double>> next_vertices,
                             const StepOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
