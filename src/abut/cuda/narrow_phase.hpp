#pragma once

#include <abut/cuda/device.hpp>
#include <abut/query/shape.hpp>

namespace abut::cuda {

struct Bodies {
  DeviceSpan<const Pose<double>> poses;
  /// The index of each body's shape. If it is empty, body `i` has shape `i`.
  DeviceSpan<const std::int32_t> shapes = {};
};

/// `Bodies` whose queries work in `float`.
struct FloatBodies {
  DeviceSpan<const Pose<float>> poses;
  DeviceSpan<const std::int32_t> shapes = {};
};

/// The verbs on batches of convex pairs, which may be of any mix of types.
///
/// Each pair names two bodies, and `out` needs one item for each. Of the options, `margin`,
/// `max_distance`, `depth` and `max_contacts` apply. Bad input throws `Error`, which names its row,
/// and leaves `out` as it was.
class NarrowPhase {
 public:
  /// Copies the shapes, which are primitives or hulls, to the device.
  explicit NarrowPhase(std::span<const Shape> shapes, Stream stream = nullptr);
  NarrowPhase(NarrowPhase&&) noexcept;
  NarrowPhase& operator=(NarrowPhase&&) noexcept;
  ~NarrowPhase();

  void set_stream(Stream stream);
  /// Takes other shapes, and keeps its buffers. If they are refused, nothing changes.
  void set_shapes(std::span<const Shape> shapes);

  void intersects(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                  DeviceSpan<std::uint8_t> out, const IntersectOptions& options = {});
  void distance(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                DeviceSpan<Distance<double>> out, const DistanceOptions& options = {});
  void contact(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
               DeviceSpan<Manifold<double>> out, const ContactOptions& options = {});

  // The verbs in `float`. Being a template lets `double` win where the arguments suit both.
  template <std::same_as<FloatBodies> Given = FloatBodies>
  void intersects(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                  DeviceSpan<std::uint8_t> out, const IntersectOptions& options = {});
  template <std::same_as<FloatBodies> Given = FloatBodies>
  void distance(const Given& bodies, DeviceSpan<const IndexPair> pairs,
                DeviceSpan<Distance<float>> out, const DistanceOptions& options = {});
  template <std::same_as<FloatBodies> Given = FloatBodies>
  void contact(const Given& bodies, DeviceSpan<const IndexPair> pairs,
               DeviceSpan<Manifold<float>> out, const ContactOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
