#pragma once

#include <abut/mesh/surface.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

/// Calls `search(node, report)` for each node, across threads. Returns what was reported, sorted
/// and with the lesser index first.
std::vector<IndexPair> collect_self_pairs(
    std::size_t node_count, Executor* executor,
    FunctionRef<void(Child, FunctionRef<void(IndexPair)>)> search);

/// The sorted pairs `i < j` of triangles that may meet and for which `test(i, j)` holds.
std::vector<IndexPair> search_self(const Surface& surface,
                                   FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                   Executor* executor);

}  // namespace abut::detail
