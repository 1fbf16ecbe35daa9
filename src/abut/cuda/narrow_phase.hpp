#pragma once

#include <abut/cuda/device.hpp>
#include <abut/query/shape.hpp>

namespace abut {
namespace detail::gpu {
class PairBatch;
}

namespace cuda {

struct Bodies {
  DeviceSpan<const Pose<double>> poses;
  /// The index of each body's shape. If it is empty, body `i` has shape `i`.
  DeviceSpan<const std::int32_t> shapes = {};
};

/// The verbs on batches of convex pairs, which may be of any mix of types.
///
/// Each pair names two bodies, and `out` needs one item for each. It is filled once the stream gets
/// there. Of the options, `margin`, `max_distance`, `depth` and `max_contacts` apply. Bad input
/// throws `Error`, which names its row.
class NarrowPhase {
 public:
  /// Copies the shapes, which are primitives or hulls, to the device.
  explicit NarrowPhase(std::span<const Shape> shapes, Stream stream = nullptr);
  NarrowPhase(NarrowPhase&&) noexcept;
  NarrowPhase& operator=(NarrowPhase&&) noexcept;
  ~NarrowPhase();

  void intersects(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                  DeviceSpan<std::uint8_t> out, const IntersectOptions& options = {});
  void distance(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
                DeviceSpan<Distance<double>> out, const DistanceOptions& options = {});
  void contact(const Bodies& bodies, DeviceSpan<const IndexPair> pairs,
               DeviceSpan<Manifold<double>> out, const ContactOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cuda
}  // namespace abut
