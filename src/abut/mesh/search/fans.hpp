// Self-intersections of meshes in which many triangles share a vertex, as on the cap of a cylinder.
// Their volumes all meet at that hub, so a tree cannot tell them apart.
#pragma once

#include <abut/mesh/search/self_search.hpp>

namespace abut::detail {

/// Whether enough triangles share the index of a vertex for `search_with_fans` to be worth it.
bool has_fans(std::span<const Corners> triangles, std::size_t vertex_count);

/// A quick test, which is true for every mesh that `has_fans` once equal vertices are welded.
bool may_have_fans(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles);

/// The sorted pairs `i < j` for which `test(i, j)` holds, which must imply that they meet in more
/// than a vertex whose index they share.
std::vector<IndexPair> search_with_fans(std::span<const Vec3<double>> vertices,
                                        std::span<const Corners> triangles,
                                        FunctionRef<bool(std::int32_t, std::int32_t)> test,
                                        Executor* executor);

}  // namespace abut::detail
