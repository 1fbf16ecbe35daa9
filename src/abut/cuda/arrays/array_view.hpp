// Reads the arrays of other libraries where they lie, whatever their strides. Each read is queued.
#pragma once

#include <abut/cuda/device/queue.hpp>
#include <abut/math/pose.hpp>
#include <abut/shapes/aabb.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail::gpu {

enum class Number : std::uint8_t { kFloat, kDouble, kInt32, kInt64 };

/// A batch of items in device memory, each of a few numbers. Strides and offsets are in bytes.
struct ArrayView {
  const char* data = nullptr;
  Number number = Number::kDouble;
  /// The batch's axes. One that is broadcast has a stride of 0.
  int rank = 0;
  std::int64_t sizes[limits::kDeviceAxes] = {};
  std::int64_t strides[limits::kDeviceAxes] = {};
  /// Where each number of an item is, in row order.
  int item_size = 0;
  std::int64_t offsets[16] = {};

  std::size_t count() const;
};

/// Reads `count` 3×4 or 4×4 matrices from `first` on, into every `step`th pose. A view with no data
/// gives the identity. A matrix that does not end in 0, 0, 0, 1 gives a pose that is not finite.
template <class Real>
void read_poses(Queue& queue, const ArrayView& matrices, std::size_t first, std::size_t count,
                Pose<Real>* poses, int step = 1);

/// The items as `T`: a box, an index or a pair. They are copied to `room` only if they are not laid
/// out as such already. An index that needs 64 bits is clamped.
template <class T>
DeviceSpan<const T> read_items(Queue& queue, const ArrayView& items, DeviceArray<T>& room);

/// Makes pair `i` of the bodies `2 * i` and `2 * i + 1`, which have the shapes 0 and 1.
void match_bodies(Queue& queue, DeviceSpan<IndexPair> pairs, std::int32_t* shapes);

}  // namespace abut::detail::gpu
