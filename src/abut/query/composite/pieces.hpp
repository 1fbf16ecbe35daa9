// Searches a composite that is at a pose, with regions and points in the world's frame.
#pragma once

#include <abut/query/dispatch/any_shape.hpp>

namespace abut::detail {

/// Takes a piece's index, and the piece as it lies in the world.
using PieceVisit = FunctionRef<void(std::int32_t, const ShapeRef&)>;

/// The region in which to search `composite` for the pieces near `other`.
RoundedBox region_of(const ShapeRef& other, const Composite& composite, const Pose<double>& pose);

/// Calls `test` with the index of each piece that may be within the collector's bound of `region`.
void search_near(const Composite& composite, const Pose<double>& pose, const RoundedBox& region,
                 const Collector& collector, CandidateTest test);

/// Calls `visit` with each piece that may be within the collector's bound of `region`.
void for_pieces_near(const Composite& composite, const Pose<double>& pose, const RoundedBox& region,
                     const Collector& collector, PieceVisit visit);

/// Calls `visit` with each piece of `a`, a composite, that may be within the collector's bound of
/// `b`.
void for_pieces_near(const ShapeRef& a, const ShapeRef& b, const Collector& collector,
                     PieceVisit visit);

/// Calls `test` with each pair of pieces that may be within the collector's bound, if both shapes
/// have a `pair_tree`. Otherwise it returns false.
bool search_piece_pairs(const ShapeRef& a, const ShapeRef& b, const Collector& collector,
                        FunctionRef<void(IndexPair)> test);

/// Calls `use` with a piece of each of two composites.
inline void with_pieces(const ShapeRef& a, const ShapeRef& b, IndexPair pair,
                        FunctionRef<void(const ShapeRef&, const ShapeRef&)> use) {
  a.composite().with_piece(pair.a, a.pose, [&](const ShapeRef& first) {
    b.composite().with_piece(pair.b, b.pose, [&](const ShapeRef& second) { use(first, second); });
  });
}

/// Calls `visit` with each piece in order, until the collector is done.
void for_each_piece(const Composite& composite, const Pose<double>& pose,
                    const Collector& collector, PieceVisit visit);

/// Whether `point` is in the composite's `Inside`.
bool encloses(const Composite& composite, const Pose<double>& pose, const Vec3<double>& point);

/// A point of `inner` that is in the `Inside` of `outer`, a composite. If none of their pieces
/// meet, there is one exactly when a connected component of `inner` lies inside.
std::optional<Vec3<double>> enclosed_seed(const ShapeRef& inner, const ShapeRef& outer);

/// The distance of two shapes that have `point` in common, because one is inside the other.
Distance<double> enclosed_distance(const ShapeRef& a, const ShapeRef& b, const Vec3<double>& point);

}  // namespace abut::detail
