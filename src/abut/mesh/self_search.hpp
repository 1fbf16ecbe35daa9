#pragma once

#include <abut/mesh/surface.hpp>
#include <abut/shapes/results.hpp>

namespace abut::detail {

/// The sorted pairs `i < j` of triangles that may meet and for which `test(i, j)` holds.
std::vector<IndexPair> search_self(const Surface& surface,
                                   FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                   Executor* executor);

}  // namespace abut::detail
