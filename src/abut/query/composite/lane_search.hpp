#pragma once

#include <abut/mesh/convex/convex_search.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// None unless the shape is convex and has one.
ABUT_INLINE std::optional<BoxedCore> boxed_core_of(const ShapeRef& shape) {
  using Core = std::optional<BoxedCore>;
  return shape.visit(
      [](const AnyProxy<double>& any) {
        return any.visit([](const auto& proxy) { return boxed_core(proxy); });
      },
      [](const Unbounded auto& /*convex*/) { return Core(); },
      [](const Composite& /*composite*/) { return Core(); });
}

/// Calls `use(search, core)` with the search in lanes of a surface for a convex shape. Returns
/// false if that pair has none.
template <class Use>
ABUT_INLINE bool with_convex_search(const ShapeRef& surface, const ShapeRef& convex,
                                    const Use& use) {
  const Mesh* const mesh = surface.surface().mesh();
  const LeafSource* const source = mesh != nullptr ? nullptr : surface.surface().leaf_source();
  const std::optional<BoxedCore> core = boxed_core_of(convex);
  if (!core || (mesh == nullptr && source == nullptr)) return false;
  use(mesh != nullptr ? ConvexSearch(mesh->data(), surface.pose, *core, convex.pose)
                      : ConvexSearch(*source, surface.pose, *core, convex.pose),
      *core);
  return true;
}

}  // namespace abut::detail
