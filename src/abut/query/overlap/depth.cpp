#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/overlap/depth.hpp>
#include <abut/query/overlap/whole_obstacle.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// The directions that are tried for a shorter move.
constexpr int kDepthSamples = 48;

/// The triangle of a convex mesh that a point of its hull lies on.
std::int32_t triangle_at(const ShapeRef& shape, const V& point) {
  return shape.visit(
      [](const HeldConvex auto& /*convex*/) { return kNoIndex; },
      [&](const Composite& mesh) { return mesh.closest_point(shape.pose, point).triangle; });
}

/// `gap` is that of the hulls, which the meshes fill to within `kFaceFlatness`.
Distance<double> on_meshes(const LocalPair& pair, Distance<double> gap) {
  gap.distance = min(gap.distance, 0);
  gap.triangle_a = triangle_at(pair.shapes(Side::kFirst)[0], gap.point_a);
  gap.triangle_b = triangle_at(pair.shapes(Side::kSecond)[0], gap.point_b);
  gap.error_bound += pair.rounding;
  return gap;
}

/// Whether the way out of the deepest pieces parts the whole shapes. There is then no shorter one.
bool parts_all(const LocalPair& pair, const Distance<double>& of_pieces, double skin) {
  const auto is_free = [&](double length) {
    const V move = of_pieces.normal * length;
    return !pair.find_meeting_pair(move, 0, [](const Piece&, const Piece&) {}) &&
           !pair.find_enclosure(move);
  };
  const double depth = -of_pieces.distance;
  return depth > skin && is_free(depth + skin) &&
         is_free(depth * (1 + kOvershootShare) + kOvershoot * pair.size);
}

std::optional<Distance<double>> searched_depth(const LocalPair& pair, double least, double skin) {
  WholeObstacle obstacle(pair, skin, false);
  const auto [best, lower_bound] = obstacle.part({.optimality = kDepthOptimality,
                                                  .samples = kDepthSamples,
                                                  .overshoot = kOvershoot * pair.size,
                                                  .lower_bound = least});
  if (!best) return {};
  const auto& [move, touch] = *best;
  const V normal = normalized(move, touch.normal);
  const PieceGap gap = gap_after(touch.pair, move);
  // Take back the skin, as far as the move leads away from the pair that it leaves last.
  const double speed = dot(touch.normal, normal);
  double depth = norm(move) - (speed > 0.5 ? skin / speed : 0);
  if (depth <= 2 * skin) depth = 0;
  const PieceName& a = touch.pair.a->name;
  const PieceName& b = touch.pair.b->name;
  return Distance<double>{0 - depth,
                          gap.point_a,
                          gap.point_a - normal * depth,
                          normal,
                          max(depth - lower_bound, 0) + gap.error + 2 * skin,
                          a.triangle,
                          b.triangle,
                          a.child,
                          b.child};
}

}  // namespace

Distance<double> whole_depth(const ShapeRef& a, const ShapeRef& b,
                             const Distance<double>& of_pieces) {
  if ((a.is_convex() && b.is_convex()) || (is_unbounded(a) && is_unbounded(b)) || holds_line(a) ||
      holds_line(b))
    return of_pieces;
  const V up = ground_up(a, b) - ground_up(b, a);
  if ((is_unbounded(a) || is_unbounded(b)) && up == V{}) return of_pieces;
  const LocalPair pair({&a, 1}, b);
  std::optional<Distance<double>> gap = convex_solids_distance(pair, kInfinity<double>);
  if (gap) {
    gap = on_meshes(pair, *gap);
  } else {
    const bool iterates = is_iterative(a) || is_iterative(b);
    const double skin = (iterates ? kCurvedDepthSkin : kDepthSkin) * pair.size + 8 * pair.rounding;
    const bool may_lead_out = up == V{} || dot(up, of_pieces.normal) > kPieceNormalError;
    if (may_lead_out && parts_all(pair, of_pieces, skin)) return of_pieces;
    gap = searched_depth(pair, max(-of_pieces.distance - of_pieces.error_bound, 0), skin);
    // The shapes may meet only by rounding.
    if (!gap) return without_depth(of_pieces);
    // A peg in a hole of its own size can only be drawn out, but it does not overlap the hole.
    if (gap->distance < 0 && gap->error_bound >= -gap->distance)
      gap = exact_fit(pair).value_or(*gap);
  }
  gap->point_a += pair.origin;
  gap->point_b += pair.origin;
  return *gap;
}

}  // namespace abut::detail
