#include <abut/query/contacts/reduce.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace abut::detail {
namespace {

using V = Vec3<double>;
using Group = std::vector<const PieceContact*>;

double deepest(const Manifold<double>& manifold) {
  return std::ranges::min(manifold, {}, &Contact<double>::penetration).penetration;
}

struct Candidate {
  Contact<double> contact;
  const PieceContact* source;
  /// 0 on a vertex of the smaller shape, 1 on one of the larger, and otherwise 2.
  int rank;
  /// In the plane of the manifold.
  V place = {};
  /// From 1 for the deepest to a half for the shallowest that there could be.
  double weight = 1;

  auto order() const {
    return std::tuple(rank, source->pieces.a->name.path, source->pieces.b->name.path, contact.id);
  }
};

/// A vertex keeps its id whichever piece of the other shape it is over.
Candidate candidate_of(const PieceContact& source, Contact<double> contact, Side larger) {
  const auto is_vertex = [](std::uint64_t feature) { return feature >> 30 == 0; };
  const std::uint64_t feature_a = contact.id >> 32;
  const std::uint64_t feature_b = contact.id & 0xffffffff;
  std::uint64_t id_a = mixed_hash(source.pieces.a->name.path, feature_a) << 32;
  std::uint64_t id_b = mixed_hash(source.pieces.b->name.path, feature_b) & 0xffffffff;
  const bool a_is_larger = larger == Side::kFirst;
  int rank = 2;
  if (is_vertex(a_is_larger ? feature_b : feature_a)) {
    rank = 0;
    (a_is_larger ? id_a : id_b) = 0;
  } else if (is_vertex(a_is_larger ? feature_a : feature_b)) {
    rank = 1;
    (a_is_larger ? id_b : id_a) = 0;
  }
  contact.id = id_a | id_b;
  return {contact, &source, rank};
}

/// The candidate of the highest score above `least`. Near ties go to the first, so that the choice
/// does not flicker.
template <class Score>
const Candidate* best_of(std::span<const Candidate> candidates, double least, const Score& score) {
  const Candidate* best = nullptr;
  for (const Candidate& candidate : candidates) {
    const double value = score(candidate);
    if (value <= least) continue;
    best = &candidate;
    least = value * kMergedHysteresis;
  }
  return best;
}

/// Up to `most` corners of a wide polygon, anticlockwise. Deep points count as farther out.
std::vector<const Candidate*> spanning(std::span<const Candidate> candidates, int most) {
  const auto from = [](const V& start) {
    return [start](const Candidate& c) { return norm(c.place - start) * c.weight; };
  };
  std::vector<const Candidate*> kept = {best_of(candidates, -1, from({}))};
  const double least_width = kFeatureTolerance * norm(kept[0]->place);
  const Candidate* const second = best_of(candidates, least_width, from(kept[0]->place));
  if (second == nullptr || most == 1) return kept;
  kept.push_back(second);
  const double least_area = kFeatureTolerance * squared_norm(second->place - kept[0]->place);

  while (std::ssize(kept) < most) {
    // The area that a point adds outside the edge from corner `k`.
    const auto gain = [&](const Candidate& c, std::size_t k) {
      const V& start = kept[k]->place;
      return cross(c.place - start, kept[(k + 1) % kept.size()]->place - start).z;
    };
    const auto best_edge = [&](const Candidate& c) {
      std::size_t best = 0;
      for (std::size_t k = 1; k < kept.size(); ++k) best = gain(c, k) > gain(c, best) ? k : best;
      return best;
    };
    const Candidate* const next = best_of(candidates, least_area, [&](const Candidate& c) {
      return gain(c, best_edge(c)) * c.weight;
    });
    if (next == nullptr) break;
    kept.insert(kept.begin() + static_cast<std::ptrdiff_t>(best_edge(*next)) + 1, next);
  }
  return kept;
}

/// The first of `group` is the deepest, and gives the normal.
PieceContact merged(const Group& group, int most, double reach, Side larger) {
  std::vector<Candidate> candidates;
  V center;
  for (const PieceContact* const source : group) {
    for (const Contact<double>& contact : source->manifold) {
      candidates.push_back(candidate_of(*source, contact, larger));
      center += contact.position;
    }
  }
  std::ranges::sort(candidates, {}, &Candidate::order);
  const V normal = group[0]->manifold.normal;
  const Mat3<double> frame = Mat3<double>::from_z(normal);
  const double least = deepest(group[0]->manifold);
  double width = 0;
  for (Candidate& c : candidates) {
    c.place = along(frame, c.contact.position - center / static_cast<double>(candidates.size()));
    c.place.z = 0;
    c.weight = 1 - min((c.contact.penetration - least) * reciprocal(reach), 1.0) / 2;
    width = max(width, norm(c.place));
  }

  std::vector<const Candidate*> kept = spanning(candidates, most);
  const auto is_deepest = [&](const Candidate* c) {
    return c->contact.penetration <= least + kMergedDepthLoss * width;
  };
  if (std::ranges::none_of(kept, is_deepest)) {
    const Candidate* const lost = best_of(
        candidates, -1, [&](const Candidate& c) { return is_deepest(&c) ? norm(c.place) : -1; });
    if (std::ssize(kept) == most) {
      kept.erase(std::ranges::min_element(
          kept, {}, [&](const Candidate* c) { return squared_norm(c->place - lost->place); }));
    }
    kept.push_back(lost);
  }

  std::ranges::sort(kept, {}, &Candidate::order);
  PieceContact result = {{}, kept[0]->source->pieces};
  Manifold<double>& manifold = result.manifold;
  manifold.normal = normal;
  for (const Candidate* const c : kept) {
    Contact<double> contact = c->contact;
    while (std::ranges::count(manifold, contact.id, &Contact<double>::id) > 0) ++contact.id;
    manifold.contacts[manifold.count++] = contact;
  }
  return result;
}

}  // namespace

std::vector<PieceContact> reduce_contacts(std::vector<PieceContact> contacts, int most,
                                          double reach, Side larger) {
  Group rest(contacts.size());
  std::ranges::transform(contacts, rest.begin(), [](const PieceContact& c) { return &c; });
  std::ranges::stable_sort(rest, {}, [](const PieceContact* c) { return deepest(c->manifold); });
  std::vector<PieceContact> reduced;
  std::vector<Aabb<double>> zones;
  for (auto first = rest.begin(); first != rest.end();) {
    const PieceContact& leader = **first;
    const auto last = std::stable_partition(first, rest.end(), [&](const PieceContact* c) {
      return c->pieces.a->name.body == leader.pieces.a->name.body &&
             dot(c->manifold.normal, leader.manifold.normal) >= kMergedCosine;
    });
    zones.clear();
    for (auto c = first; c != last; ++c) zones.push_back(zone_of((*c)->pieces, reach));
    const std::vector<std::int32_t> labels = connected_boxes(zones);
    std::vector<Group> groups(labels.size());
    for (const std::int32_t label : labels) groups[label].push_back(*first++);
    for (const Group& group : groups) {
      if (!group.empty()) reduced.push_back(merged(group, most, reach, larger));
    }
  }
  return reduced;
}

}  // namespace abut::detail
