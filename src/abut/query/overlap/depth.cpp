#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/overlap/depth.hpp>
#include <abut/query/overlap/whole_obstacle.hpp>

#include <cstdlib>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// The moves that are tried for one depth.
const int kTrials = getenv("TRIALS") ? atoi(getenv("TRIALS")) : 200;

/// The triangle of a convex mesh that a point of its hull lies on.
std::int32_t triangle_at(const ShapeRef& shape, const V& point) {
  return shape.is_convex() ? kNoIndex : shape_closest_point(shape, point).triangle;
}

/// `gap` is that of the hulls, which the meshes fill to within `kFaceFlatness`.
Distance<double> on_meshes(const LocalPair& pair, Distance<double> gap) {
  gap.distance = min(gap.distance, 0);
  gap.triangle_a = triangle_at(pair.shapes(Side::kFirst)[0], gap.point_a);
  gap.triangle_b = triangle_at(pair.shapes(Side::kSecond)[0], gap.point_b);
  gap.error_bound += pair.rounding;
  return gap;
}

std::optional<Distance<double>> searched_depth(const LocalPair& pair, double skin) {
  WholeObstacle obstacle(pair, skin, false);
  const auto [best, lower_bound] = obstacle.part(
      {.optimality = kDepthOptimality, .trials = kTrials, .overshoot = kOvershoot * pair.size});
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

bool needs_depth_search(const ShapeRef& a, const ShapeRef& b) {
  return !(a.is_convex() && b.is_convex()) && !is_unbounded(a) && !is_unbounded(b);
}

std::optional<Distance<double>> penetration_depth(const ShapeRef& a, const ShapeRef& b) {
  const LocalPair pair({&a, 1}, b);
  std::optional<Distance<double>> gap = convex_solids_distance(pair, kInfinity<double>);
  if (gap) {
    gap = on_meshes(pair, *gap);
  } else {
    const bool iterates = is_iterative(a) || is_iterative(b);
    const double skin = (iterates ? kCurvedDepthSkin : kDepthSkin) * pair.size + 8 * pair.rounding;
    gap = searched_depth(pair, skin);
    // A peg in a hole of its own size can only be drawn out, but it does not overlap the hole.
    if (gap && gap->error_bound >= -gap->distance && gap->distance < 0) {
      if (const std::optional<Distance<double>> fit = exact_fit(pair)) gap = fit;
    }
  }
  if (gap) {
    gap->point_a += pair.origin;
    gap->point_b += pair.origin;
  }
  return gap;
}

}  // namespace abut::detail
