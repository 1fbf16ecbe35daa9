#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/overlap/whole_obstacle.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// How far `point` is inside the solid that `piece` bounds, or 0.
double depth_in_owner(const Piece& piece, const V& point) {
  if (piece.owner == nullptr || !encloses(*piece.owner, piece.pose, point)) return 0;
  return piece.owner->closest_point(piece.pose, point).distance;
}

std::optional<AnyShape> as_convex_solid(const ShapeRef& shape) {
  using Result = std::optional<AnyShape>;
  return shape.visit([](const AnyProxy<double>& proxy) -> Result { return proxy; },
                     [](const Unbounded auto& /*convex*/) -> Result { return {}; },
                     [](const Composite& composite) -> Result {
                       const ConvexHull* const hull = composite.convex_equal();
                       if (hull == nullptr) return {};
                       return AnyProxy<double>(to_proxy<double>(*hull));
                     });
}

}  // namespace

PartingResult WholeObstacle::part(PartingOptions options) {
  options.skin = skin_;
  options.limit = 4 * pair_.span;
  options.way_up = pair_.way_up() * pair_.size;
  options.hint = middle_of(pair_.moved({})) - middle_of(pair_.shapes(Side::kFirst)[0]);
  options.axes = pair_.shapes(pair_.larger)[0].pose.rotation;
  return find_parting(*this, options);
}

std::optional<PiecePair> WholeObstacle::pair_within(const V& move, double margin) {
  std::optional<PiecePair> found;
  pair_.find_meeting_pair(
      move, max(margin, skin_ / 2),
      [&](const Piece& a, const Piece& b) {
        found = PiecePair{&pieces_.emplace_back(a), &pieces_.emplace_back(b)};
      },
      margin);
  return found;
}

std::optional<double> WholeObstacle::enclosed_for(const V& move, const V& direction) {
  const std::optional<LocalPair::Enclosure> inside = pair_.find_enclosure(move);
  if (!inside) return {};
  const RayHit<double> wall = shape_raycast(
      {inside->solid, inside->pose}, {inside->point, direction * inside->sense}, kInfinity<double>);
  // A solid with holes may be left through one.
  return wall.hit ? wall.t : pair_.size / 16;
}

bool WholeObstacle::allows(const Parting& parting) {
  const auto is_behind = [](const Piece& piece, const V& away) {
    return piece.surface != nullptr && piece.surface->is_one_sided() &&
           dot(piece.outward_normal(), away) <= kPieceNormalError;
  };
  const auto& [normal, offset, pair] = parting.touch;
  for (const V& way : {normal, normalized(parting.move)}) {
    if (!pair.a->lets_out(way) || !pair.b->lets_out(-way)) return false;
  }
  return !fronts_ || (!is_behind(*pair.a, normal) && !is_behind(*pair.b, -normal));
}

/// A point that is inside a solid must move at least as far as that solid's surface is.
double WholeObstacle::lower_bound(const Parting& parting) {
  const PiecePair pair = parting.touch.pair;
  const PieceGap gap = gap_after(pair, parting.move);
  const V on_b = gap.point_a + gap.normal * gap.distance - parting.move;
  return max(Obstacle::lower_bound(parting), depth_in_owner(*pair.a, on_b),
             depth_in_owner(*pair.b, gap.point_a)) -
         gap.error;
}

std::optional<Distance<double>> convex_solids_distance(const LocalPair& pair, double cutoff) {
  if (pair.shapes(Side::kFirst).size() > 1) return {};
  const ShapeRef& a = pair.shapes(Side::kFirst)[0];
  const ShapeRef& b = pair.shapes(Side::kSecond)[0];
  const std::optional<AnyShape> first = as_convex_solid(a);
  const std::optional<AnyShape> second = first ? as_convex_solid(b) : std::nullopt;
  if (!second) return {};
  return table_distance({*first, a.pose}, {*second, b.pose}, cutoff, nullptr);
}

}  // namespace abut::detail
