// The kernels of the table of pairs that find a first contact.
#pragma once

#include <abut/query/ccd/swept_shape.hpp>

#include <algorithm>

namespace abut::detail {

/// Whether both shapes are convex and bounded.
inline bool is_one_pair(const ShapeRef& a, const ShapeRef& b) {
  return std::minmax({a.kind(), b.kind()}) == std::pair(ShapeKind::kConvex, ShapeKind::kConvex);
}

/// Any two shapes, over as many parts of `whole` as their turn calls for. Only their pieces count,
/// and not what those enclose.
FirstContact<double> whole_first_contact(const SweptShape& a, const SweptShape& b,
                                         const TimeInterval& whole);

/// Two bounded convex shapes.
FirstContact<double> convex_first_contact(const SweptShape& a, const SweptShape& b,
                                          const TimeInterval& interval);
/// Two unbounded convex shapes.
FirstContact<double> unbounded_first_contact(const SweptShape& a, const SweptShape& b,
                                             const TimeInterval& interval);
/// A composite and any shape.
FirstContact<double> pieces_first_contact(const SweptShape& a, const SweptShape& b,
                                          const TimeInterval& interval);
/// A composite or a bounded convex shape, and an unbounded convex one.
FirstContact<double> proxy_box_first_contact(const SweptShape& a, const SweptShape& b,
                                             const TimeInterval& interval);
/// A `Surface` and a bounded convex shape.
FirstContact<double> surface_convex_first_contact(const SweptShape& a, const SweptShape& b,
                                                  const TimeInterval& interval);
/// Two meshes.
FirstContact<double> mesh_pair_first_contact(const SweptShape& a, const SweptShape& b,
                                             const TimeInterval& interval);

}  // namespace abut::detail
