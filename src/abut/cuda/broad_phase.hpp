#pragma once

#include <abut/cuda/device.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/results.hpp>

namespace abut::cuda {

/// Options for `cuda::BroadPhase::find_pairs` and `cuda::Deformable::update`.
struct TreeOptions {
  /// Whether to refit the tree of the last call, and not build a new one. That is quicker while
  /// things have moved little, and changes no answer.
  bool refit = false;
};

/// A broad phase on the GPU, which finds the overlapping pairs among many axis-aligned boxes.
class BroadPhase {
 public:
  /// A broad phase on the current device, which queues its work on `stream`.
  explicit BroadPhase(Stream stream = nullptr);
  BroadPhase(BroadPhase&&) noexcept;
  BroadPhase& operator=(BroadPhase&&) noexcept;
  ~BroadPhase();

  /// Sets the stream on which later calls queue their work.
  void set_stream(Stream stream);

  /// Exactly the pairs of indices whose boxes touch or overlap, sorted, with `a < b`. The span is
  /// valid until the next call. Boxes may be infinite.
  DeviceSpan<const IndexPair> find_pairs(DeviceSpan<const Aabb<double>> boxes,
                                         const TreeOptions& options = {});
  /// The sorted pairs that touch or overlap among boxes in `float`, valid until the next call.
  template <std::same_as<float> Real = float>
  DeviceSpan<const IndexPair> find_pairs(DeviceSpan<const Aabb<detail::Like<Real>>> boxes,
                                         const TreeOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
