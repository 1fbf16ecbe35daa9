// The pipeline's uses of Thrust, compiled once. Each is only queued, and runs whatever the gate.
#pragma once

#include <abut/cuda/device/queue.hpp>

namespace abut::detail::gpu {

void sort_keys(Queue& queue, DeviceSpan<std::uint64_t> keys);

/// Sorts `keys`, and sets `order` to where each came from. Equal keys keep their order.
void sort_keys(Queue& queue, DeviceSpan<std::uint64_t> keys, DeviceArray<std::int32_t>& order);
void sort_keys(Queue& queue, DeviceSpan<std::uint8_t> keys, DeviceArray<std::int32_t>& order);

/// Turns counts into their inclusive prefix sums.
void accumulate_counts(Queue& queue, DeviceSpan<std::int32_t> counts);

}  // namespace abut::detail::gpu
