// The pieces are apart, so their witness points give a normal that needs no guess at a side. But a
// piece on its own offers its edges as obstacles even where the surface goes on past them. So each
// shape is asked how steeply it rises from its witness point, along that normal:
//
// - If neither rises, the shapes are nearest here, and the normal stands.
// - If one rises by about as much as the normal leans from its face, the surface goes on flat, and
//   the face's own normal is taken.
// - If one rises steeply, there is a nearer contact, and this one is dropped.
//
// Ground may go on past its border, in a shape that this pair knows nothing of. So where no other
// piece is there, an edge on the border takes the normal of its face.
#include <abut/query/contacts/internal_edges.hpp>
#include <abut/query/contacts/piece_manifold.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/shapes/nearest.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

using V = Vec3<double>;

bool has_seams(std::span<const ShapeRef> side) {
  return side.size() > 1 ||
         side[0].visit([](const HeldConvex auto& /*convex*/) { return false; },
                       [](const Surface& surface) { return surface.may_bury_faces(); },
                       [](const Composite& /*composite*/) { return true; });
}

bool is_cloud(const ShapeRef& shape) {
  return shape.visit([](const HeldConvex auto& /*convex*/) { return false; },
                     [](const Composite& composite) { return !composite.points().empty(); });
}

/// The point of a piece's core that is nearest to `point`, which is itself if it is inside.
V project(const Piece& piece, const V& point) {
  if (piece.is_triangle()) return point + nearest_to_origin(shifted(piece.triangle(), -point));
  const AnyShape probe = AnyProxy<double>(Sphere<double>{point, 0});
  const Distance<double> gap =
      table_distance({probe, {}}, {piece.shape, {}}, kInfinity<double>, nullptr, false);
  return gap.distance > 0 ? gap.point_b : point;
}

/// A point of the core of `piece` slides this share of a step along `normal` to stay nearest to it.
double rise_from(const Piece& piece, const V& point, const V& normal) {
  const double step = kSlopeStep * bounding_radius(piece.core());
  return norm(project(piece, point + normal * step) - point) * reciprocal(step);
}

}  // namespace

std::optional<EdgeRise> rise_past_edges(const Neighbors& neighbors, std::int32_t index,
                                        const Triangle<double>& triangle, const Pose<double>& pose,
                                        const V& point, const V& normal, double near2) {
  // Where rounding cannot tell two corners apart, the point is at the one that stands out more.
  double rise2 = kInfinity<double>;
  for (int corner = 0; corner < 3; ++corner) {
    if (squared_norm(point - triangle[corner]) > near2) continue;
    rise2 = min(rise2, neighbors.steepest_rise2(index, corner, along(pose.rotation, normal)));
  }
  if (rise2 < kInfinity<double>) return EdgeRise{sqrt(rise2), true};
  for (int corner = 0; corner < 3; ++corner) {
    const Edge<double> edge(triangle[corner], triangle[next_corner(corner)]);
    if (squared_norm(edge.across(point - edge.start)) > near2) continue;
    const V wing =
        normalized(edge.across(pose * neighbors.far_corners(index)[corner] - edge.start), {});
    return EdgeRise{max(dot(wing, normal), 0), false};
  }
  return {};
}

/// One side of a contact.
struct ContactMaker::Witness {
  Side side;
  const Piece& piece;
  /// On the piece's core, before any move.
  V point;
  /// Away from the piece.
  V normal;
  /// How well that is known.
  double error;
  /// The piece's face there, or zero; and the sine of the angle to it.
  V face = {};
  double lean = 1;
  /// The steepest slope of the shape from the point, along the normal, as a sine.
  double rise = 0;
  /// Whether nothing is left that could be steeper.
  bool is_known = false;

  bool is_on_face() const { return lean <= error; }
  bool is_flat() const { return is_on_face() || (face != V{} && rise > max(lean / 2, error)); }
};

ContactMaker::ContactMaker(const LocalPair& pair, const ContactsRequest& request, double skin)
    : pair_(pair),
      request_(request),
      skin_(skin),
      has_seams_{has_seams(pair.shapes(Side::kFirst)), has_seams(pair.shapes(Side::kSecond))} {}

/// The quick way, for a surface that knows its neighbours.
void ContactMaker::find_rise_past_edges(Witness& witness, const Neighbors& neighbors) const {
  const Piece& piece = witness.piece;
  const std::int32_t index = piece.name.triangle;
  const std::optional<EdgeRise> rise =
      rise_past_edges(neighbors, index, piece.triangle(), piece.pose, witness.point, witness.normal,
                      square(witness.error * skin_ + 4 * pair_.rounding));
  if (!rise) return;
  witness.rise = rise->sine;
  // A face between two edges may be steeper than both, but only if one of them rises.
  witness.is_known = (!rise->is_at_corner || rise->sine <= witness.error) &&
                     !has_seams_[static_cast<int>(witness.side)] && !neighbors.is_at_rim(index);
}

/// The sure way, which also crosses the seams between shells, children and bodies.
void ContactMaker::find_rise_all_round(Witness& witness) const {
  const Piece& own = witness.piece;
  pair_.for_pieces_at(witness.side, witness.point, skin_ / 4, [&](const Piece& piece) {
    if (piece.name.path == own.name.path) return;
    if (piece.is_triangle() && piece.extent_along(witness.normal) - piece.thickness <=
                                   dot(witness.point, witness.normal) + pair_.rounding)
      return;
    const V foot = project(piece, witness.point);
    if (squared_norm(foot - witness.point) <= square(skin_ / 4))
      witness.rise = max(witness.rise, rise_from(piece, foot, witness.normal));
  });
}

bool ContactMaker::find_rises(const std::array<Witness*, 2>& witnesses) const {
  const auto is_alone = [&](const Witness& witness) {
    const std::span<const ShapeRef> side = pair_.shapes(witness.side);
    // Nothing rises from the centre of one of a cloud's balls.
    return witness.piece.owner == nullptr &&
           (!has_seams_[static_cast<int>(witness.side)] || (side.size() == 1 && is_cloud(side[0])));
  };
  for (Witness* const witness : witnesses) {
    const Piece& piece = witness->piece;
    // The first face is preferred, so the second is not needed then, unless its shape can rise.
    if (witnesses[0]->is_on_face() && is_alone(*witness)) continue;
    witness->face = face_normal(piece, witness->normal, pair_.rounding);
    if (witness->face != V{}) witness->lean = norm(cross(witness->face, witness->normal));
    const Neighbors* const around = piece.surface != nullptr ? piece.surface->neighbors() : nullptr;
    if (around != nullptr && !witness->is_on_face()) find_rise_past_edges(*witness, *around);
    if (witness->rise > kMostRiseAtFace) return false;
  }
  for (Witness* const witness : witnesses) {
    const Piece& piece = witness->piece;
    if (piece.has_front() && dot(piece.outward_normal(), witness->normal) <= witness->error)
      return false;
  }
  bool has_face = false;
  for (Witness* const witness : witnesses) {
    // Once a face gives the normal, it only matters whether the other shape rises at all.
    const bool is_enough = witness->is_flat() || (has_face && witness->rise > witness->error);
    if (!is_alone(*witness) && !witness->is_known && !is_enough) find_rise_all_round(*witness);
    if (witness->rise > kMostRiseAtFace) return false;
    has_face = has_face || witness->is_flat();
  }
  return true;
}

bool ContactMaker::is_buried(Side side, const V& point) const {
  return has_seams_[static_cast<int>(side)] &&
         std::ranges::any_of(pair_.shapes(side),
                             [&](const ShapeRef& shape) { return shape_contains(shape, point); });
}

/// Whatever `intersects` may count as within the margin has a contact.
double ContactMaker::margin_for(const NearPair& near) const {
  return request_.margin + pair_.world_rounding + near.gap.error +
         (near.pieces.is_curved() ? 4 * kCurvedAccuracy<double> * pair_.size : 0);
}

ABUT_INLINE std::array<ContactMaker::Witness, 2> ContactMaker::witnesses_of(const NearPair& near,
                                                                            double error) {
  const auto& [pieces, move, gap] = near;
  const V on_b = gap.point_a + gap.normal * (gap.distance + pieces.b->thickness) - move;
  return {Witness{Side::kFirst, *pieces.a, gap.point_a - gap.normal * pieces.a->thickness,
                  gap.normal, error},
          Witness{Side::kSecond, *pieces.b, on_b, -gap.normal, error}};
}

bool ContactMaker::leans_past_border(const Witness& witness) const {
  const Piece& own = witness.piece;
  const double reach = skin_ / 4;
  if (witness.is_on_face() || own.ground()->rise_past_border(
                                  inverse(own.pose) * witness.point,
                                  along(own.pose.rotation, witness.normal), reach) <= witness.error)
    return false;
  bool is_alone = true;
  if (!has_seams_[static_cast<int>(witness.side)]) return is_alone;
  pair_.for_pieces_at(witness.side, witness.point, reach, [&](const Piece& piece) {
    if (piece.owner == own.owner && piece.pose == own.pose) return;
    if (norm(project(piece, witness.point) - witness.point) <= reach) is_alone = false;
  });
  return is_alone;
}

std::optional<PieceContact> ContactMaker::make_along_face(const NearPair& near, Side side,
                                                          bool is_nearest) const {
  const Piece& ground = side == Side::kFirst ? *near.pieces.a : *near.pieces.b;
  const V face = ground.outward_normal();
  const V way = normalized(ground.pose.rotation.z) * (side == Side::kFirst ? 1.0 : -1.0);
  const Clearing exit = clearing_on_ray(near.pieces, {}, way, skin_);
  NearPair lifted = {near.pieces, way * (exit.offset / dot(exit.normal, way)), {}};
  lifted.gap = gap_after(lifted.pieces, lifted.move);
  if (lifted.gap.distance > 4 * skin_ + lifted.gap.error) return std::nullopt;
  std::optional<PieceContact> contact =
      clip(lifted, witnesses_of(lifted, 0)[static_cast<int>(side)], face, true);
  if (!contact) return std::nullopt;
  contact->is_nearest = is_nearest;
  contact->gap = near.gap.distance - near.gap.error;
  return contact;
}

std::optional<PieceContact> ContactMaker::make(NearPair& near, const V& move) const {
  const PieceGap& gap = near.gap_at(move);
  if (gap.distance - dot(gap.normal, move) > margin_for(near) + kMostRiseAtFace * norm(move))
    return std::nullopt;

  const double error = (near.pieces.is_curved() ? kCurvedPieceNormalError : kPieceNormalError) +
                       pair_.rounding / max(gap.distance, skin_ / 2);
  auto [first, second] = witnesses_of(near, error);
  const bool first_is_larger = pair_.larger == Side::kFirst;
  const std::array<Witness*, 2> witnesses = {first_is_larger ? &first : &second,
                                             first_is_larger ? &second : &first};

  if (!find_rises(witnesses)) return std::nullopt;
  const Witness* on_face = witnesses[1]->is_flat() ? witnesses[1] : nullptr;
  if (witnesses[0]->is_flat()) on_face = witnesses[0];

  const bool is_nearest = max(first.rise, second.rise) <= error;

  // Across a tiny gap, a slight rise means that the nearest contact is right beside this one.
  const double most_rise = min(kMostRiseAtEdge, gap.distance / (kSameContact * pair_.size));
  if (on_face == nullptr && !is_nearest && max(first.rise, second.rise) > most_rise)
    return std::nullopt;

  if (const Ground* const ground = witnesses[0]->piece.ground()) {
    if (ground->is_side(witnesses[0]->piece.name.triangle)) return std::nullopt;
    if (on_face != witnesses[0] && leans_past_border(*witnesses[0]))
      return make_along_face(near, witnesses[0]->side, is_nearest);
    const V away = on_face == witnesses[1] ? -on_face->face : witnesses[0]->normal;
    if (on_face != witnesses[0] && witnesses[0]->piece.leads_down(away)) return std::nullopt;
  }

  // Clip from the side that has the face.
  std::optional<PieceContact> contact =
      on_face != nullptr ? clip(near, *on_face, on_face->face, on_face->is_on_face())
                         : clip(near, first, gap.normal, true);
  if (contact) contact->is_nearest = is_nearest;
  return contact;
}

std::optional<PieceContact> ContactMaker::clip(const NearPair& near, const Witness& reference,
                                               const V& normal, bool has_witness) const {
  const auto& [a, b] = near.pieces;
  const PieceGap& gap = near.gap;
  const bool is_reversed = reference.side == Side::kSecond;
  const V relative = is_reversed ? -near.move : near.move;
  const PieceGap seen = {gap.distance, normal, reference.point + normal * reference.piece.thickness,
                         gap.error};
  PieceContact contact = {clip_pieces(reference.piece, is_reversed ? *a : *b,
                                      {normal, relative, margin_for(near) + dot(normal, relative),
                                       request_.reduce ? kMaxContacts : request_.most,
                                       has_witness ? &seen : nullptr, pair_.size, pair_.rounding}),
                          near.pieces, false, gap.distance - gap.error};
  Manifold<double>& manifold = contact.manifold;
  if (manifold.count == 0) return std::nullopt;

  const Contact<double>& deepest =
      *std::ranges::min_element(manifold, {}, &Contact<double>::penetration);
  const double off = min(skin_, deepest.penetration) / 4;
  if (is_buried(reference.side, deepest.position - normal * (deepest.penetration - off)) ||
      is_buried(is_reversed ? Side::kFirst : Side::kSecond,
                deepest.position - relative - normal * off))
    return std::nullopt;

  // Move the shape back. The points stay on the incident piece, and slide over the reference face.
  for (Contact<double>& point : std::span(manifold.contacts, manifold.count)) {
    point.position -= relative;
    point.penetration = min(point.penetration - dot(normal, relative), request_.margin);
    if (abs(point.penetration) <= 2 * pair_.rounding) point.penetration = 0;
  }
  if (is_reversed) mirror(manifold);
  return contact;
}

}  // namespace abut::detail
