#pragma once

#include <abut/runtime/buffer.hpp>
#include <abut/runtime/executor.hpp>

#include <cstdint>

namespace abut::detail {

/// A stable sort by the bits from `first_bit` up to `end_bit`, in linear time.
void radix_sort(Buffer<std::uint64_t>& keys, int first_bit, int end_bit, Executor* executor);

}  // namespace abut::detail
