// Shapes that overlap are first parted by a short translation. Their contacts are found there,
// where no side is in doubt, and moved back with the shape. So none is deeper than that move.
//
// Shapes may be jammed, like a ring that is tilted on a peg, so that no short move parts them. Then
// each connected patch of the overlap has a move of its own; or, if one patch is jammed in itself,
// each pair of pieces.
#include <abut/query/composite/pieces.hpp>
#include <abut/query/contacts/ball_contacts.hpp>
#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/contacts/crease_contacts.hpp>
#include <abut/query/contacts/lift.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/overlap/shortest_move.hpp>
#include <abut/query/overlap/whole_obstacle.hpp>
#include <abut/runtime/interrupt.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// The directions that are tried for a shorter move.
constexpr int kContactSamples = 12;
/// Beyond the margin, no more pairs of pieces than this are looked at.
constexpr std::size_t kMostSparePairs = 200'000;

class ContactSearch {
 public:
  ContactSearch(const LocalPair& pair, const ContactsRequest& request)
      : pair_(pair),
        request_(request),
        skin_(kContactSkin * pair.size + 64 * pair.world_rounding),
        margin_(request.margin + skin_),
        maker_(pair, request, skin_),
        uses_creases_(request.reduce && are_plain_meshes(pair)) {}

  void run() {
    if (const std::optional<Distance<double>> gap = convex_solids_distance(pair_, margin_)) {
      if (gap->distance < kInfinity<double>)
        add_after(gap->normal * max(skin_ - gap->distance, 0), kInfinity<double>);
      return;
    }
    if (uses_creases_ && add_after_guess()) return;
    gather(V{}, uses_creases_ ? 0 : margin_);
    const double depth = max(-near_.nearest, 0) + 2 * skin_;
    if (near_.nearest >= skin_ / 2) {
      if (pair_.find_enclosure({})) return add_whole(part_whole());
      return uses_creases_ ? add_after({}, 0) : add(near_.pairs, {});
    }
    if (add_shallow(depth)) return;

    // Pieces that are small beside the overlap understate its depth, and have many neighbours.
    const double limit = max(kJamRatio * depth, margin_);
    std::optional<WholeMove> whole;
    if (limit > near_.pairs[0].pieces.size() / 2 || uses_creases_) {
      whole = part_whole();
      if (whole->move && norm(*whole->move) <= kJamRatio * max(depth, whole->lower_bound))
        return add_whole(*whole);
    }
    if (!add_patches(limit) || contacts_.empty()) add_whole(whole ? *whole : part_whole());
  }

  /// Where a mesh is twisted at its nearest point, as a noisy tip may be, each triangle there faces
  /// away and seems a ghost. Rather than none, the shapes then get one contact where they are
  /// nearest. Ground and one-sided sheets have sides that give none.
  void add_nearest_if_none() {
    if (!contacts_.empty() || !points_.empty() || last_resort_ || near_.nearest > margin_) return;
    if (!(gather(V{}, margin_).nearest <= request_.margin + pair_.world_rounding)) return;
    const NearPair& nearest = near_.pairs[0];
    for (const Piece* const piece : {nearest.pieces.a, nearest.pieces.b}) {
      if (piece->ground() != nullptr || (piece->has_front() && piece->surface->is_one_sided()))
        return;
    }
    WholeMove whole = {.move = V{}, .names = names_of(nearest.pieces)};
    if (near_.nearest >= skin_ / 2) {
      const auto& [distance, normal, point_a, error] = nearest.gap;
      whole.touch.normal = normal;
      whole.touch.contacts[whole.touch.count++] = {point_a + normal * distance,
                                                   min(distance, request_.margin), 0};
    } else {
      whole = part_whole();
    }
    if (whole.move) last_resort_ = std::make_unique<WholeMove>(whole);
  }

  /// Adds the contacts of pairs that only touch, if they hold the shapes from opposite sides.
  bool add_exact_fit() {
    gather(V{}, margin_);
    // A face may span a solid from wall to wall, and so cross none.
    const auto is_sunk = [&](const Piece& piece, Side other) {
      return piece.is_triangle() &&
             shape_signed_distance(pair_.shapes(other)[0], centroid(piece.triangle())) < -skin_;
    };
    const auto spans_solid = [&](const NearPair& near) {
      return is_sunk(*near.pieces.a, Side::kSecond) || is_sunk(*near.pieces.b, Side::kFirst);
    };
    return near_.nearest > -64 * pair_.rounding && std::ranges::none_of(near_.pairs, spans_solid) &&
           add_jammed(near_.pairs, 4 * skin_);
  }

  /// Adds the contacts of a surface and a convex shape after their `lift`, if that holds up.
  bool add_lifted(const Lift& lift) {
    near_ = Neighborhood(pair_, lift.triangles);
    // A move that is about as short as its clearance may be needed only because of rounding.
    const bool may_be_apart = norm(lift.move) <= kLiftDoubt * lift.clearance;
    const auto parts = [&](const V& move) {
      near_.measure_at(move);
      return near_.nearest >= skin_ / 2;
    };
    // A thin shape may be clear of these triangles from behind, and cross others.
    const auto parts_all = [&](const V& move) {
      return !pair_intersects(pair_.shapes(Side::kFirst)[0], pair_.moved(move));
    };
    const bool is_apart = lift.move == V{} || (may_be_apart && parts({}) && parts_all({}));
    const V move = is_apart ? V{} : lift.move;
    if (!parts(move) || (lift.may_be_wrong_side && !parts_all(move))) return false;
    if (!lift.is_nearly_shortest && move != V{}) {
      const double depth = -gap_after(near_.pairs[0].pieces, {}).distance;
      if (norm(move) > (1 + kContactOptimality) * (depth + 2 * lift.clearance)) return false;
    }
    contacts_.reserve(near_.pairs.size());
    add(near_.pairs, move);
    const auto needs_move = [&](const PieceContact& contact) {
      return move == V{} || contact.gap <= kLiftSlack * norm(move) + 2 * lift.clearance;
    };
    if (std::ranges::any_of(contacts_, needs_move)) return true;
    contacts_.clear();
    return false;
  }

  /// Calls `use` with each manifold, in the pair's frame.
  void finish(ManifoldUse use) {
    if (last_resort_) use(last_resort_->touch, last_resort_->names);
    if (!request_.reduce) {
      for (const PieceContact& contact : contacts_) {
        poll_interrupt_at(&contact - contacts_.data());
        use(contact.manifold, names_of(contact.pieces));
      }
      return;
    }
    if (!contacts_.empty()) add_loose_points(contacts_, reach_, pair_.larger, points_);
    merge_points(points_, request_.most, reach_, use);
  }

 private:
  const Neighborhood& gather(const V& center, double reach, std::size_t most = SIZE_MAX) {
    return near_ = Neighborhood(pair_, center, reach, most);
  }

  /// Adds the contacts of pairs that `move` parts.
  void add(std::span<NearPair> pairs, const V& move) {
    reach_ = max(reach_, margin_ + norm(move));
    measure(pairs, move, kInfinity<double>);
    for (NearPair& near : pairs) {
      poll_interrupt_at(&near - pairs.data());
      if (std::optional<PieceContact> contact = maker_.make(near, move))
        contacts_.push_back(*contact);
    }
  }

  /// Adds the contacts that are found after a move that parts the whole shapes. Those that are more
  /// than `band` shallower than the move may be left out.
  void add_after(const V& move, double band) {
    reach_ = margin_ + min(norm(move), band);
    if (uses_creases_) {
      if (add_creases(move, reach_)) return;
      // The search starts again, since pieces need more of a gap than creases do.
      uses_creases_ = false;
      return run();
    }
    while (gather(move, reach_, reach_ > margin_ + skin_ ? kMostSparePairs : SIZE_MAX).has_given_up)
      reach_ = margin_ + (reach_ - margin_) / 8;
    add(near_.pairs, move);
  }

  std::optional<V> part(std::span<NearPair> pairs, double limit, int samples) const {
    PatchObstacle obstacle(pairs, skin_);
    const PartingResult found = find_parting(obstacle, {skin_, limit, kContactOptimality, samples});
    if (found.best) return found.best->move;
    return obstacle.blocker({}) ? std::nullopt : std::optional(V{});
  }

  /// Whether a part of one shape is still inside the other after a move that parts their pieces.
  /// Shapes of one part each are outside each other if they touch from outside.
  bool stays_enclosed(const V& move) const {
    return maker_.has_any_seams() && pair_.find_enclosure(move);
  }

  bool touches_after(const V& move, const PieceContact& contact) const {
    return contact.gap <= 4 * skin_ + kTouchAfterMove * norm(move);
  }

  /// Whether the contacts from `first` on show why `move` is needed.
  bool accounts_for(const V& move, std::size_t first = 0) const {
    return move == V{} || std::ranges::any_of(std::span(contacts_).subspan(first),
                                              [&](const PieceContact& contact) {
                                                return touches_after(move, contact);
                                              });
  }

  /// The usual case for two solid meshes at rest.
  bool add_after_guess() {
    const std::optional<V> move = guess_parting(pair_, skin_);
    return move && !pair_.find_enclosure(*move) && add_creases(*move, margin_ + norm(*move));
  }

  bool add_creases(const V& move, double reach) {
    auto found = crease_contacts(pair_, {move, reach, request_.margin, skin_});
    const auto needs_move = [&](const LoosePoint& point) {
      return point.contact.penetration + dot(point.normal, move) <= norm(move) / 2 + 4 * skin_;
    };
    if (!found || (move != V{} && std::ranges::none_of(*found, needs_move))) return false;
    points_ = std::move(*found);
    reach_ = reach;
    return true;
  }

  /// The usual case: the pairs that overlap point to a move that is about as long as they are deep.
  bool add_shallow(double depth) {
    const NearPair& deepest = near_.pairs[0];
    const Clearing own = clearing_along(deepest.pieces, deepest.gap.normal, skin_);
    std::optional<V> move = own.normal * own.offset;
    if (PatchObstacle(near_.pairs, skin_).blocker(*move) || !meet_outside(own, *move, skin_))
      move = part(near_.pairs, (1 + kContactOptimality) * depth, 0);
    if (!move || stays_enclosed(*move)) return false;
    if (uses_creases_) {
      if (pair_.find_meeting_pair(*move, 0, [](const Piece&, const Piece&) {})) return false;
      add_after(*move, kInfinity<double>);
      return true;
    }
    // A move beyond the neighbourhood may only have left it. Then the shapes are not nearest where
    // the move ends.
    add(near_.pairs, *move);
    const auto is_last = [&](const PieceContact& contact) {
      return contact.is_nearest && touches_after(*move, contact);
    };
    if (std::ranges::any_of(contacts_, is_last)) return true;
    contacts_.clear();
    return false;
  }

  /// Fails unless each patch is parted by a move up to `limit`, or is jammed.
  bool add_patches(double limit) {
    if (gather(V{}, limit, limit > margin_ ? kMostSparePairs : SIZE_MAX).has_given_up) return false;
    const std::vector<std::span<NearPair>> patches = split_into_patches(limit);
    for (const std::span<NearPair> patch : patches) {
      if (const std::optional<V> move = part(patch, limit, kContactSamples)) {
        if (patches.size() == 1 && stays_enclosed(*move)) return false;
        const std::size_t first = contacts_.size();
        add(patch, *move);
        if (!accounts_for(*move, first)) return false;
      } else if (!add_jammed(patch, limit)) {
        return false;
      }
    }
    return true;
  }

  /// Sorts the pairs so that no curve in which the shapes cross, after any move up to `limit`, has
  /// pairs in two patches.
  std::vector<std::span<NearPair>> split_into_patches(double limit) {
    std::vector<NearPair>& pairs = near_.pairs;
    // Only pairs that meet by then matter, but the others have contacts and need a patch too.
    std::vector<Aabb<double>> zones(pairs.size());
    std::ranges::transform(pairs, zones.begin(),
                           [&](const NearPair& near) { return zone_of(near.pieces, limit); });
    const std::vector<std::int32_t> labels = connected_boxes(zones);
    std::vector<std::int32_t> order(pairs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int32_t k) { return labels[k]; });
    std::vector<NearPair> sorted(pairs.size());
    std::ranges::transform(order, sorted.begin(), [&](std::int32_t k) { return pairs[k]; });
    pairs = std::move(sorted);

    std::vector<std::span<NearPair>> patches;
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
      while (last < order.size() && labels[order[last]] == labels[order[first]]) ++last;
      patches.push_back(std::span(pairs).subspan(first, last - first));
    }
    return patches;
  }

  /// The contact of one pair that meets, parted along its own normal or else that of a face.
  std::optional<PieceContact> contact_alone(NearPair& near, double limit) const {
    const V own = near.gap_at({}).normal;
    const auto face = [&](const Piece& piece, double sense) {
      if (piece.surface == nullptr) return own;
      const V outward = piece.outward_normal() * sense;
      return piece.has_front() || dot(outward, own) >= 0 ? outward : -outward;
    };
    for (const V& normal : {own, face(*near.pieces.a, 1), face(*near.pieces.b, -1)}) {
      const double length = clearing_along(near.pieces, normal, skin_).offset;
      if (normal == V{} || length > limit) continue;
      if (std::optional<PieceContact> contact = maker_.make(near, normal * length)) return contact;
    }
    return {};
  }

  /// Adds the contact of each pair by itself, if those hold the shapes so that no move up to
  /// `limit` parts them. Contacts on both sides of a sheet are no jam: something has pierced it.
  bool add_jammed(std::span<NearPair> patch, double limit) {
    std::vector<PieceContact> found;
    std::vector<Clearing> holds;
    std::array<std::array<bool, 2>, 2> sides_touched = {};
    for (NearPair& near : patch) {
      const bool meets = near.gap_at({}).distance < skin_ / 2;
      const auto contact = meets ? contact_alone(near, limit) : maker_.make(near, {});
      if (!contact) continue;
      found.push_back(*contact);
      if (!contact->is_nearest) continue;
      const V& normal = contact->manifold.normal;
      holds.push_back(clearing_along(near.pieces, normal, skin_));
      const std::array<const Piece*, 2> pieces = {near.pieces.a, near.pieces.b};
      for (int k = 0; k < 2; ++k) {
        if (meets && pieces[k]->surface != nullptr)
          sides_touched[k][int{dot(pieces[k]->outward_normal(), normal) > 0}] = true;
      }
    }
    const std::optional<V> move = shortest_move(holds, skin_ / 16);
    const auto is_pierced = [](const std::array<bool, 2>& sides) { return sides[0] && sides[1]; };
    if ((move && norm(*move) <= limit) || std::ranges::any_of(sides_touched, is_pierced))
      return false;
    reach_ = max(reach_, limit);
    contacts_.insert(contacts_.end(), found.begin(), found.end());
    return true;
  }

  /// A move that parts the whole shapes, however deep they overlap. There may be none that leaves a
  /// one-sided sheet at its front.
  struct WholeMove {
    std::optional<V> move;
    double lower_bound = 0;
    /// Of the pieces that touch after it.
    double piece_size = 0;
    /// Where they do, as it was before.
    Manifold<double> touch = {};
    ContactNames names = {};
    bool is_at_border = false;
  };

  WholeMove part_whole() const {
    WholeObstacle obstacle(pair_, skin_, true);
    const auto [best, lower_bound] =
        obstacle.part({.optimality = kWholeContactOptimality, .samples = kContactSamples});
    return best ? whole_move(*best, lower_bound) : WholeMove{};
  }

  WholeMove whole_move(const Parting& parting, double lower_bound) const {
    const auto& [move, touch] = parting;
    Manifold<double> manifold;
    manifold.normal = normalized(move, touch.normal);
    manifold.contacts[manifold.count++] = {gap_after(touch.pair, move).point_a - move, -norm(move),
                                           0};
    const bool is_at_border = touch.pair.a->is_at_border() || touch.pair.b->is_at_border();
    return {move, lower_bound, touch.pair.size(), manifold, names_of(touch.pair), is_at_border};
  }

  /// The move straight up from ground, with a contact along the face that it leaves last.
  WholeMove part_upwards() const {
    WholeObstacle obstacle(pair_, skin_, true);
    const std::optional<Parting> parting =
        find_straight_parting(obstacle, pair_.way_up() * pair_.size, skin_);
    if (!parting) return {};
    WholeMove whole = whole_move(*parting, 0);
    whole.is_at_border = false;
    const auto& [a, b] = parting->touch.pair;
    const Piece& ground = a->ground() != nullptr ? *a : *b;
    if (ground.ground() == nullptr) return whole;
    const V face = ground.surface->outward_normal(ground.ground()->top_of(ground.name.triangle));
    whole.touch.normal = V{} + ground.pose.rotation * face * (&ground == a ? 1.0 : -1.0);
    whole.touch.contacts[0].penetration *= face.z;
    return whole;
  }

  void add_whole(const WholeMove& whole) {
    contacts_.clear();
    if (!whole.move) return;
    // Between two fine meshes, the number of pairs grows with the third power of the reach.
    add_after(*whole.move, whole.piece_size / 4);
    if (!points_.empty() || accounts_for(*whole.move)) return;
    // A way out past the border of ground may only lead into the ground beside it.
    if (whole.is_at_border) return add_whole(part_upwards());
    // A shape that leaves a solid through a hole, or has no area, may touch nothing that has a
    // side.
    last_resort_ = std::make_unique<WholeMove>(whole);
  }

  const LocalPair& pair_;
  const ContactsRequest& request_;
  double skin_;
  /// With the skin.
  double margin_;
  ContactMaker maker_;
  bool uses_creases_;
  Neighborhood near_;
  /// The widest gap that a contact had when it was found.
  double reach_ = 0;
  std::vector<PieceContact> contacts_;
  std::vector<LoosePoint> points_;
  std::unique_ptr<WholeMove> last_resort_;
};

/// Calls `use(body, manifold)` with each manifold, in the world's frame.
template <class Use>
void for_each_manifold(const LocalPair& pair, const ContactsRequest& request, const Use& use,
                       const Lift* lift = nullptr) {
  ContactSearch search(pair, request);
  if (lift == nullptr || !search.add_lifted(*lift)) search.run();
  search.add_nearest_if_none();
  search.finish([&](Manifold<double> manifold, const ContactNames& names) {
    for (int k = 0; k < manifold.count; ++k) manifold.contacts[k].position += pair.origin;
    manifold.triangle_a = names.triangles.a;
    manifold.triangle_b = names.triangles.b;
    manifold.child_a = names.children.a;
    manifold.child_b = names.children.b;
    use(names.body, manifold);
  });
}

/// Two shapes that cannot be moved apart are taken apart, until they can or are refused.
Manifolds contacts_by_piece(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request) {
  require_manifolds(b);
  Manifolds all;
  const ContactsRequest each = {{request.margin, request.most}, request.reduce};
  for_pieces_near(a, b, Collector(request.margin), [&](std::int32_t index, const ShapeRef& piece) {
    if (index >= a.composite().piece_count()) return;
    for (Manifold<double>& manifold : pair_contacts(piece, b, each)) {
      a.composite().name_piece(index, manifold.child_a, manifold.triangle_a);
      all.push_back(manifold);
    }
  });
  return all;
}

}  // namespace

Manifolds composite_contacts(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request) {
  if (holds_line(a) || holds_line(b) || (is_unbounded(a) && is_unbounded(b)))
    return contacts_by_piece(a, b, request);
  Manifolds all;
  if (has_no_points(a) || has_no_points(b)) return all;
  for_each_manifold(
      LocalPair({&a, 1}, b), request,
      [&](std::int32_t /*body*/, const Manifold<double>& found) { all.push_back(found); });
  return all;
}

Manifolds surface_convex_contacts(const ShapeRef& mesh, const ShapeRef& convex,
                                  const ContactsRequest& request) {
  if (std::optional<Manifolds> found = ball_contacts(mesh, convex, request))
    return *std::move(found);
  const std::optional<Lift> lift = find_lift(mesh, convex, request.margin);
  Manifolds all;
  if (lift && lift->triangles.empty() && !enclosed_seed(convex, mesh)) return all;
  const Surface& surface = mesh.surface();
  if (!lift || lift->triangles.empty() || surface.may_bury_faces() ||
      surface.convex_equal() != nullptr)
    return composite_contacts(mesh, convex, request);
  all.reserve(lift->triangles.size());
  for_each_manifold(
      LocalPair({&mesh, 1}, convex), request,
      [&](std::int32_t /*body*/, const Manifold<double>& found) { all.push_back(found); }, &*lift);
  return all;
}

std::vector<Manifolds> joint_contacts(std::span<const ShapeRef> bodies, const ShapeRef& b,
                                      const ContactsRequest& request) {
  std::vector<Manifolds> each(bodies.size());
  for_each_manifold(
      LocalPair(bodies, b), request,
      [&](std::int32_t body, const Manifold<double>& found) { each[body].push_back(found); });
  return each;
}

void sort_by_pieces(Manifolds& manifolds) {
  if (manifolds.size() < 2) return;
  std::size_t step = 0;
  std::ranges::stable_sort(manifolds, {}, [&](const Manifold<double>& m) {
    poll_interrupt_at(step++);
    return std::tuple(m.child_a, m.child_b, m.triangle_a, m.triangle_b);
  });
}

std::optional<Distance<double>> exact_fit(const LocalPair& pair) {
  const ContactsRequest request;
  ContactSearch search(pair, request);
  std::optional<Distance<double>> fit;
  if (!search.add_exact_fit()) return fit;
  search.finish([&](const Manifold<double>& manifold, const ContactNames& names) {
    const V& point = manifold.contacts[0].position;
    fit = Distance<double>{0,
                           point,
                           point,
                           manifold.normal,
                           64 * pair.rounding,
                           names.triangles.a,
                           names.triangles.b,
                           names.children.a,
                           names.children.b};
  });
  return fit;
}

}  // namespace abut::detail
