#pragma once

#include <abut/cuda/device.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/results.hpp>

namespace abut::cuda {

struct TreeOptions {
  /// Keeps the grouping of the last call, which is quicker while things have moved little. It
  /// changes no answer.
  bool refit = false;
};

/// Finds the overlapping pairs among many boxes.
class BroadPhase {
 public:
  explicit BroadPhase(Stream stream = nullptr);
  BroadPhase(BroadPhase&&) noexcept;
  BroadPhase& operator=(BroadPhase&&) noexcept;
  ~BroadPhase();

  void set_stream(Stream stream);

  /// Exactly the pairs that touch or overlap, sorted, with `a < b`. They are valid until the next
  /// call. Boxes may be infinite.
  DeviceSpan<const IndexPair> find_pairs(DeviceSpan<const Aabb<double>> boxes,
                                         const TreeOptions& options = {});
  template <std::same_as<float> Real = float>
  DeviceSpan<const IndexPair> find_pairs(DeviceSpan<const Aabb<detail::Like<Real>>> boxes,
                                         const TreeOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abut::cuda
