// A body over one step, as the searches of this folder see it.
#pragma once

#include <abut/mesh/deformable/deformable_data.hpp>
#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// Either rigid or deformable. It borrows all that it points to.
struct Actor {
  /// Of a rigid body: its shape, with a pose of its own that `start` and `end` are applied to.
  const AnyShape* shape = nullptr;
  Pose<double> own_pose = {};
  Pose<double> start = {};
  Pose<double> end = {};

  /// Of a deformable: where its vertices are, and where they go. `next` is empty if they stay.
  const DeformableTopology* topology = nullptr;
  std::span<const Vec3<double>> vertices = {};
  std::span<const Vec3<double>> next = {};
  /// The deformable that `vertices` belong to. Null in a state that only candidates are asked
  /// about.
  const DeformableData* body = nullptr;

  static Actor of(const DeformableData& body, std::span<const Vec3<double>> next = {}) {
    return {
        .topology = body.topology.get(), .vertices = body.vertices, .next = next, .body = &body};
  }
  /// One that stays at `pose`.
  static Actor of(const ShapeRef& shape, const Pose<double>& pose);

  bool is_soft() const { return topology != nullptr; }
  ShapeRef ref() const { return {*shape, own_pose}; }
  ShapeRef at_start() const { return {*shape, start * own_pose}; }
  ShapeRef at_end() const { return {*shape, end * own_pose}; }
};

}  // namespace abut::detail
