#pragma once

#include <abut/cuda/broad_phase.hpp>
#include <abut/deform/searches.hpp>

namespace abut::cuda {

/// A deforming mesh of triangles, against itself. It answers as `abut::Deformable` does.
class Deformable {
 public:
  /// Copies both to the device. Throws `Error` as `abut::Deformable` does.
  Deformable(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
             Stream stream = nullptr);
  Deformable(Deformable&&) noexcept;
  Deformable& operator=(Deformable&&) noexcept;
  ~Deformable();

  void set_stream(Stream stream);

  /// Copies the vertices. If they are refused, nothing changes.
  void update(DeviceSpan<const Vec3<double>> vertices, const TreeOptions& options = {});

  /// Sorted, exact, and valid until the next call. Of the options, `skip_neighbors` applies.
  DeviceSpan<const IndexPair> self_intersections(const SelfIntersectionOptions& options = {});

  /// The search never misses and is never late. It heeds `thickness` and `skip_initial`.
  FeatureImpact first_impact(DeviceSpan<const Vec3<double>> next_vertices,
                             const StepOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
