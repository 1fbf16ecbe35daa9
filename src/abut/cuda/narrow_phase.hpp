#pragma once

#include <abut/cuda/device.hpp>
#include <abut/query/shape.hpp>

namespace abut::cuda {

/// The bodies of a `NarrowPhase` or `Scene` query in `double`, as arrays in device memory.
struct Bodies {
  /// The pose of each body.
  DeviceSpan<const Pose<double>> poses;
  /// The index of each body's shape, among those that the `NarrowPhase` or `Scene` was given. If it
  /// is empty, body `i` has shape `i`.
  DeviceSpan<const std::int32_t> shapes = {};
};

/// The bodies of a `NarrowPhase` or `Scene` query in `float`, as arrays in device memory.
struct FloatBodies {
  /// The pose of each body.
  DeviceSpan<const Pose<float>> poses;
  /// The index of each body's shape, among those that the `NarrowPhase` or `Scene` was given. If it
  /// is empty, body `i` has shape `i`.
  DeviceSpan<const std::int32_t> shapes = {};
};

/// A narrow phase on the GPU, for batches of convex pairs of any mix of types.
///
/// Each pair names two bodies by index, and `out` needs one item for each pair. Of the options,
/// `margin`, `max_distance`, `depth` and `max_contacts` apply. Bad input throws `Error`, which
/// names its row, and leaves `out` as it was.
class NarrowPhase {
 public:
  /// Copies the shapes, which are primitives or hulls, to the device.
  explicit NarrowPhase(std::span<const Shape> shapes, Stream stream = nullptr);
  NarrowPhase(NarrowPhase&&) noexcept;
  NarrowPhase& operator=(NarrowPhase&&) noexcept;
  ~NarrowPhase();

  /// Sets the stream on which later calls queue their work.
  void set_stream(Stream stream);
  /// Replaces the shapes, and keeps the buffers. If they are refused with an `Error`, nothing
  /// changes.
  void set_shapes(std::span<const Shape> shapes);

  /// Sets `out[i]` to 1 if the bodies of `pairs[i]` are within the margin, and to 0 if not.
  void intersects(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                  DeviceSpan<std::uint8_t> out, const IntersectOptions& options = {});
  /// Sets `out[i]` to the signed distance between the bodies of `pairs[i]`.
  void distance(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                DeviceSpan<Distance<double>> out, const DistanceOptions& options = {});
  /// Sets `out[i]` to the manifold of the bodies of `pairs[i]`. Throws `Error` for a pair that has
  /// none, such as two half-spaces.
  void contact(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
               DeviceSpan<Manifold<double>> out, const ContactOptions& options = {});

  // The overloads in `float` are templates, so that `double` wins where the arguments suit both.

  /// Whether the bodies of each pair are within the margin, computed in `float`.
  template <std::same_as<FloatBodies> Given = FloatBodies>
  void intersects(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                  DeviceSpan<std::uint8_t> out, const IntersectOptions& options = {});
  /// The signed distance of each pair, computed in `float`.
  template <std::same_as<FloatBodies> Given = FloatBodies>
  void distance(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                DeviceSpan<Distance<float>> out, const DistanceOptions& options = {});
  /// The manifold of each pair, computed in `float`.
  template <std::same_as<FloatBodies> Given = FloatBodies>
  void contact(const Given& bodies, DeviceSpan<const IndexPair> pairs,
               DeviceSpan<Manifold<float>> out, const ContactOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
