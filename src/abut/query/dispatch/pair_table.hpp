// The one table that picks the kernels for any two shapes, by their kinds.
#pragma once

#include <abut/query/ccd/swept_shape.hpp>

namespace abut::detail {

struct TreePairKernels;

/// One cell of the table. Its kernels check nothing. They are references, so a cell that is left
/// out fails to compile.
struct PairKernels {
  bool (&intersects)(const ShapeRef&, const ShapeRef&, const IntersectRequest&);
  /// Its depth is that of `Depth::kPieces` at most. `pair_distance` goes on from there.
  Distance<double> (&distance)(const ShapeRef&, const ShapeRef&, const DistanceRequest&);
  /// In any order.
  Manifolds (&contacts)(const ShapeRef&, const ShapeRef&, const ContactsRequest&);
  /// For shapes that are apart at the start of their motion.
  FirstContact<double> (&first_contact)(const SweptShape&, const SweptShape&, const TimeInterval&);
  /// Null unless both shapes are trees of triangles, in the order that has kernels.
  const TreePairKernels* trees = nullptr;
};

const PairKernels& kernels_for(const ShapeRef& a, const ShapeRef& b);

inline Manifolds pair_contacts(const ShapeRef& a, const ShapeRef& b,
                               const ContactsRequest& request) {
  return kernels_for(a, b).contacts(a, b, request);
}

inline FirstContact<double> pair_first_contact(const SweptShape& a, const SweptShape& b,
                                               const TimeInterval& interval) {
  return kernels_for(a.shape, b.shape).first_contact(a, b, interval);
}

}  // namespace abut::detail
