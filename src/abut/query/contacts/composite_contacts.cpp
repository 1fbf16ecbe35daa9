// Shapes that overlap are first parted by a short translation. Their contacts are found there,
// where no side is in doubt, and moved back with the shape. So none is deeper than that move.
//
// Shapes may be jammed, like a ring that is tilted on a peg, so that no short move parts them. Then
// each connected patch of the overlap has a move of its own; or, if one patch is jammed in itself,
// each pair of pieces.
#include <abut/query/composite/pieces.hpp>
#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/contacts/reduce.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/pair_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/overlap/shortest_move.hpp>
#include <abut/query/overlap/whole_obstacle.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// The moves that are tried for one patch, and for the whole shapes.
constexpr int kPatchTrials = 48;
constexpr int kWholeTrials = 200;

class ContactSearch {
 public:
  std::vector<PieceContact> contacts;

  ContactSearch(const LocalPair& pair, const ContactRequest<double>& request)
      : pair_(pair),
        skin_(kContactSkin * pair.size + 64 * pair.rounding),
        margin_(request.margin + skin_),
        maker_(pair, request, skin_) {}

  /// The widest gap that a pair with a contact may have.
  double reach() const { return near_->reach; }

  void run() {
    if (const std::optional<Distance<double>> gap = convex_solids_distance(pair_, margin_)) {
      if (gap->distance < kInfinity<double>)
        add_after(gap->normal * max(skin_ - gap->distance, 0), kInfinity<double>);
      return;
    }
    near_.emplace(pair_, V{}, margin_);
    const bool is_done = near_->nearest >= skin_ / 2 ? add_if_outside({}) : add_nearby();
    if (!is_done) add_whole();
  }

  /// Adds the contacts of pairs that only touch, if they hold the shapes from opposite sides.
  bool add_exact_fit() {
    near_.emplace(pair_, V{}, margin_);
    return near_->nearest > -64 * pair_.rounding && add_jammed(near_->pairs, 4 * skin_);
  }

 private:
  void add(std::span<NearPair> pairs, const V& move) {
    for (NearPair& near : pairs) {
      if (std::optional<PieceContact> contact = maker_.make(near, move))
        contacts.push_back(*contact);
    }
  }

  bool add_if_outside(const V& move) {
    if (pair_.find_enclosure(move)) return false;
    add(near_->pairs, move);
    return true;
  }

  /// Adds the contacts that are found after a move that parts the shapes. Those that are more than
  /// `band` shallower than the move may be left out.
  void add_after(const V& move, double band) {
    near_.emplace(pair_, move, margin_ + min(norm(move), band));
    add(near_->pairs, move);
  }

  std::optional<V> part(std::span<NearPair> pairs, double limit, bool is_thorough) const {
    PatchObstacle obstacle(pairs, skin_);
    if (!obstacle.blocker({})) return V{};
    const PartingResult found =
        find_parting(obstacle, {skin_, limit, kContactOptimality, kPatchTrials, is_thorough});
    return found.best ? std::optional(found.best->move) : std::nullopt;
  }

  /// For shapes whose pieces meet. Fails unless each patch is parted by a short move, or is jammed.
  bool add_nearby() {
    const double depth = max(-near_->nearest, 0) + 2 * skin_;
    if (const std::optional<V> move = part(near_->pairs, (1 + kContactOptimality) * depth, false)) {
      if (norm(*move) > near_->reach) near_.emplace(pair_, *move, margin_ + norm(*move));
      if (!PatchObstacle(near_->pairs, skin_).blocker(*move)) return add_if_outside(*move);
      near_->reach = 0;
    }
    const double limit = max(kJamRatio * depth, margin_);
    if (near_->reach < limit) near_.emplace(pair_, V{}, limit);
    const std::vector<std::span<NearPair>> patches = split_into_patches(limit);
    for (const std::span<NearPair> patch : patches) {
      if (const std::optional<V> move = part(patch, limit, true)) {
        if (patches.size() == 1) return add_if_outside(*move);
        add(patch, *move);
      } else if (!add_jammed(patch, limit)) {
        return false;
      }
    }
    return true;
  }

  /// Sorts the pairs so that no curve in which the shapes cross, after any move up to `limit`, has
  /// pairs in two patches. The deepest pair of a patch stays its first.
  std::vector<std::span<NearPair>> split_into_patches(double limit) {
    std::vector<NearPair>& pairs = near_->pairs;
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
    contacts.insert(contacts.end(), found.begin(), found.end());
    return true;
  }

  /// For deep overlaps, and shapes that are wholly inside.
  void add_whole() {
    contacts.clear();
    WholeObstacle obstacle(pair_, skin_, true);
    const PartingResult found =
        obstacle.part({.optimality = kDepthOptimality, .trials = kWholeTrials});
    if (!found.best) return;
    // Between two fine meshes, the number of pairs grows with the fourth power of the reach.
    const auto& [a, b] = found.best->touch.pair;
    add_after(found.best->move, max(bounding_radius(a->core()), bounding_radius(b->core())));
  }

  const LocalPair& pair_;
  double skin_;
  /// With the skin.
  double margin_;
  ContactMaker maker_;
  std::optional<Neighborhood> near_;
};

/// Calls `use(body, manifold)` with each manifold, in the world's frame.
template <class Use>
void for_each_manifold(const LocalPair& pair, const ContactsRequest& request, const Use& use) {
  // Merging chooses among all points.
  const ContactRequest<double> each = {request.margin,
                                       request.reduce ? kMaxContacts : request.most};
  ContactSearch search(pair, each);
  search.run();
  std::vector<PieceContact>& contacts = search.contacts;
  if (request.reduce && !contacts.empty())
    contacts = reduce_contacts(std::move(contacts), request.most, search.reach(), pair.larger);
  for (auto& [manifold, pieces, is_nearest] : contacts) {
    for (int k = 0; k < manifold.count; ++k) manifold.contacts[k].position += pair.origin;
    manifold.triangle_a = pieces.a->name.triangle;
    manifold.triangle_b = pieces.b->name.triangle;
    manifold.child_a = pieces.a->name.child;
    manifold.child_b = pieces.b->name.child;
    use(pieces.a->name.body, manifold);
  }
}

/// Two shapes that cannot be moved apart are taken apart, until they can or are refused.
Manifolds contacts_by_piece(const ShapeRef& a, const ShapeRef& b, const ContactsRequest& request) {
  require_manifolds(b);
  Manifolds all;
  const ContactsRequest each = {{request.margin, request.most}, request.reduce};
  for_pieces_near(a, b, Collector(request.margin), [&](std::int32_t index, const ShapeRef& piece) {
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

std::vector<Manifolds> joint_contacts(std::span<const ShapeRef> bodies, const ShapeRef& b,
                                      const ContactsRequest& request) {
  std::vector<Manifolds> each(bodies.size());
  for_each_manifold(
      LocalPair(bodies, b), request,
      [&](std::int32_t body, const Manifold<double>& found) { each[body].push_back(found); });
  return each;
}

void sort_by_pieces(Manifolds& manifolds) {
  std::ranges::stable_sort(manifolds, {}, [](const Manifold<double>& m) {
    return std::tuple(m.child_a, m.child_b, m.triangle_a, m.triangle_b);
  });
}

std::optional<Distance<double>> exact_fit(const LocalPair& pair) {
  const ContactRequest<double> request;
  ContactSearch search(pair, request);
  if (!search.add_exact_fit()) return {};
  const auto& [manifold, pieces, is_nearest] = search.contacts[0];
  const V& point = manifold.contacts[0].position;
  const PieceName& a = pieces.a->name;
  const PieceName& b = pieces.b->name;
  return Distance<double>{0,          point,      point,   manifold.normal, 64 * pair.rounding,
                          a.triangle, b.triangle, a.child, b.child};
}

}  // namespace abut::detail
