// Results in the forms that leave the pipeline: an array for each field, or packed for the bus.
// Each write is queued.
#pragma once

#include <abut/cuda/device/queue.hpp>
#include <abut/shapes/results.hpp>

#include <array>

namespace abut::detail::gpu {

/// The arrays of the first five fields of `abut.Distance` or `abut.Manifold`, as Python has them.
/// A flag needs only one.
using ColumnStarts = std::array<void*, 5>;

/// Writes `results` to the rows from `first` on. Contacts beyond a manifold's count are zero.
template <class Result>
void write_columns(Queue& queue, DeviceSpan<const Result> results, const ColumnStarts& columns,
                   std::size_t first = 0);

/// Leaves out the contacts that have no value. Manifold `i` takes the entries up to `ends[i]`: none
/// if it is empty, and otherwise its normal, as a position, and then its contacts. `entries` needs
/// room for `kMaxContacts + 1` each.
void pack_manifolds(Queue& queue, DeviceSpan<const Manifold<double>> manifolds, std::int32_t* ends,
                    Contact<double>* entries);

}  // namespace abut::detail::gpu
