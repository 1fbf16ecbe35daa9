// Each piece goes back to the table with the whole of the other shape. That also finds a piece
// that lies inside the other shape, so only the reverse needs a test of its own. Two compounds
// are taken apart together, tree against tree.
#include <abut/query/composite/pair_kernels.hpp>
#include <abut/query/composite/pieces.hpp>

#include <algorithm>

namespace abut::detail {

bool pieces_intersect(const ShapeRef& a, const ShapeRef& b, const IntersectRequest& request) {
  AnyCollector<std::int32_t> touching(request.margin);
  const auto test = [&](const ShapeRef& first, const ShapeRef& second) {
    if (pair_intersects(first, second, {.margin = request.margin, .hollow = request.hollow}))
      touching.add(0);
  };
  if (search_piece_pairs(a, b, touching, [&](IndexPair pair) { with_pieces(a, b, pair, test); }))
    return touching.hit.has_value();
  for_pieces_near(a, b, touching,
                  [&](std::int32_t /*index*/, const ShapeRef& piece) { test(piece, b); });
  return touching.hit || (!request.hollow && enclosed_seed(b, a));
}

Distance<double> pieces_distance(const ShapeRef& a, const ShapeRef& b,
                                 const DistanceRequest& request) {
  ClosestCollector<Distance<double>> nearest(request.max_distance);
  const auto test = [&](IndexPair pair, const ShapeRef& first, const ShapeRef& second) {
    Distance<double> gap = pair_distance(
        first, second,
        {.max_distance = nearest.bound(), .depth = std::min(request.depth, Depth::kPieces)});
    a.composite().name_piece(pair.a, gap.child_a, gap.triangle_a);
    if (pair.b != kNoIndex) b.composite().name_piece(pair.b, gap.child_b, gap.triangle_b);
    nearest.add(gap, gap.distance, pair_rank(pair.a, pair.b));
    if (gap.distance <= 0 && request.depth == Depth::kNone) nearest.stop();
  };
  const auto test_pair = [&](IndexPair pair) {
    with_pieces(a, b, pair, [&](const ShapeRef& x, const ShapeRef& y) { test(pair, x, y); });
  };
  if (search_piece_pairs(a, b, nearest, test_pair)) return nearest.hit;
  for_pieces_near(a, b, nearest, [&](std::int32_t index, const ShapeRef& piece) {
    test({index, kNoIndex}, piece, b);
  });
  const auto enclosed = nearest.hit.distance > 0 ? enclosed_seed(b, a) : std::nullopt;
  return enclosed ? enclosed_distance(a, b, *enclosed) : nearest.hit;
}

}  // namespace abut::detail
