// Each piece goes back to the table with the whole of the other shape. That also finds a piece
// that lies inside the other shape, so only the reverse needs a test of its own.
#include <abut/query/composite/pair_kernels.hpp>
#include <abut/query/composite/pieces.hpp>

#include <algorithm>

namespace abut::detail {

bool pieces_intersect(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request) {
  AnyCollector<std::int32_t> touching(request.margin);
  for_pieces_near(a, b, touching, [&](std::int32_t index, const ShapeRef& piece) {
    if (pair_intersects(piece, b, {.margin = request.margin, .hollow = request.hollow}))
      touching.add(index);
  });
  return touching.hit || (!request.hollow && enclosed_seed(b, a));
}

Distance<double> pieces_distance(const ShapeRef& a, const ShapeRef& b,
                                 const DistanceRequest& request) {
  ClosestCollector<Distance<double>> nearest(request.max_distance);
  for_pieces_near(a, b, nearest, [&](std::int32_t index, const ShapeRef& piece) {
    Distance<double> gap = pair_distance(
        piece, b,
        {.max_distance = nearest.bound(), .depth = std::min(request.depth, Depth::kPieces)});
    a.composite().name_piece(index, gap.child_a, gap.triangle_a);
    nearest.add(gap, gap.distance, index);
    if (gap.distance <= 0 && request.depth == Depth::kNone) nearest.stop();
  });
  const auto enclosed = nearest.hit.distance > 0 ? enclosed_seed(b, a) : std::nullopt;
  return enclosed ? enclosed_distance(a, b, *enclosed) : nearest.hit;
}

}  // namespace abut::detail
