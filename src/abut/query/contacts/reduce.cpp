#include <abut/query/contacts/reduce.hpp>

#include <algorithm>
#include <utility>

namespace abut::detail {
namespace {

using V = Vec3<double>;

struct FlatPoint {
  const LoosePoint* point;
  /// A stable order, with vertices first.
  std::uint64_t order;
  /// In the plane of the manifold.
  V place = {};
  /// From 1 for the deepest to a half for the shallowest that there could be.
  double weight = 1;

  double penetration() const { return point->contact.penetration; }
};

std::uint64_t id_of_second(const PieceName& name, std::uint64_t feature) {
  return mixed_hash(name.path, feature) & 0xffffffff;
}

/// A vertex keeps its id whichever piece of the other shape it is over.
LoosePoint loose_point(const PieceContact& source, Contact<double> contact, std::int32_t patch,
                       Side larger) {
  const auto is_vertex = [](std::uint64_t feature) { return feature >> 30 == 0; };
  const std::uint64_t feature_a = contact.id >> 32;
  const std::uint64_t feature_b = contact.id & 0xffffffff;
  std::uint64_t id_a = mixed_hash(source.pieces.a->name.path, feature_a) << 32;
  std::uint64_t id_b = id_of_second(source.pieces.b->name, feature_b);
  const bool a_is_larger = larger == Side::kFirst;
  const bool is_on_smaller = is_vertex(a_is_larger ? feature_b : feature_a);
  if (is_on_smaller) {
    (a_is_larger ? id_a : id_b) = 0;
  } else if (is_vertex(a_is_larger ? feature_a : feature_b)) {
    (a_is_larger ? id_b : id_a) = 0;
  }
  contact.id = id_a | id_b;
  return {contact, source.manifold.normal, patch, is_on_smaller, names_of(source.pieces)};
}

/// The candidate of the highest score above `least`. Near ties go to the first, so that the choice
/// does not flicker.
template <class Score>
const FlatPoint* best_of(std::span<const FlatPoint> candidates, double least, const Score& score) {
  const FlatPoint* best = nullptr;
  for (const FlatPoint& candidate : candidates) {
    const double value = score(candidate);
    if (value <= least) continue;
    best = &candidate;
    least = value * kMergedHysteresis;
  }
  return best;
}

/// Up to `most` corners of a wide polygon, anticlockwise. Deep points count as farther out.
std::vector<const FlatPoint*> spanning(std::span<const FlatPoint> candidates, int most) {
  const auto from = [](const V& start) {
    return [start](const FlatPoint& c) { return norm(c.place - start) * c.weight; };
  };
  std::vector<const FlatPoint*> kept = {best_of(candidates, -1, from({}))};
  const double least_width = kFeatureTolerance * norm(kept[0]->place);
  const FlatPoint* const second = best_of(candidates, least_width, from(kept[0]->place));
  if (second == nullptr || most == 1) return kept;
  kept.push_back(second);
  const double least_area = kFeatureTolerance * squared_norm(second->place - kept[0]->place);

  while (std::ssize(kept) < most) {
    // The area that a point adds outside the edge from corner `k`.
    const auto gain = [&](const FlatPoint& c, std::size_t k) {
      const V& start = kept[k]->place;
      return cross(c.place - start, kept[(k + 1) % kept.size()]->place - start).z;
    };
    const auto best_edge = [&](const FlatPoint& c) {
      std::size_t best = 0;
      for (std::size_t k = 1; k < kept.size(); ++k) best = gain(c, k) > gain(c, best) ? k : best;
      return best;
    };
    const FlatPoint* const next = best_of(candidates, least_area, [&](const FlatPoint& c) {
      return gain(c, best_edge(c)) * c.weight;
    });
    if (next == nullptr) break;
    kept.insert(kept.begin() + static_cast<std::ptrdiff_t>(best_edge(*next)) + 1, next);
  }
  return kept;
}

void merge(std::span<FlatPoint> candidates, const LoosePoint& deepest, int most, double reach,
           ManifoldUse use) {
  std::ranges::sort(candidates, {}, [](const FlatPoint& c) { return std::pair(c.order, c.point); });
  V center;
  for (const FlatPoint& c : candidates) center += c.point->contact.position;
  center = center / static_cast<double>(candidates.size());
  const Mat3<double> frame = Mat3<double>::from_z(deepest.normal);
  const double least = deepest.contact.penetration;
  double width2 = 0;
  for (FlatPoint& c : candidates) {
    c.place = along(frame, c.point->contact.position - center);
    c.place.z = 0;
    c.weight = 1 - min((c.penetration() - least) * reciprocal(reach), 1.0) / 2;
    width2 = max(width2, squared_norm(c.place));
  }

  std::vector<const FlatPoint*> kept = spanning(candidates, most);
  const auto is_deepest = [&, limit = least + kMergedDepthLoss * sqrt(width2)](const FlatPoint* c) {
    return c->penetration() <= limit;
  };
  if (std::ranges::none_of(kept, is_deepest)) {
    const FlatPoint* const lost = best_of(
        candidates, -1, [&](const FlatPoint& c) { return is_deepest(&c) ? norm(c.place) : -1; });
    const auto nearest = std::ranges::min_element(
        kept, {}, [&](const FlatPoint* c) { return squared_norm(c->place - lost->place); });
    if (std::ssize(kept) == most) kept.erase(nearest);
    kept.push_back(lost);
  }

  std::ranges::sort(kept);
  Manifold<double> manifold;
  manifold.normal = deepest.normal;
  for (const FlatPoint* const c : kept) {
    Contact<double> contact = c->point->contact;
    while (std::ranges::count(manifold, contact.id, &Contact<double>::id) > 0) ++contact.id;
    manifold.contacts[manifold.count++] = contact;
  }
  use(manifold, kept[0]->point->names);
}

}  // namespace

void add_loose_points(std::span<const PieceContact> contacts, double reach, Side larger,
                      std::vector<LoosePoint>& points) {
  std::vector<Aabb<double>> zones(contacts.size());
  std::ranges::transform(contacts, zones.begin(),
                         [&](const PieceContact& c) { return zone_of(c.pieces, reach); });
  const std::vector<std::int32_t> patches = connected_boxes(zones);
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    for (const Contact<double>& contact : contacts[k].manifold)
      points.push_back(loose_point(contacts[k], contact, patches[k], larger));
  }
}

void merge_points(std::span<const LoosePoint> points, int most, double reach, ManifoldUse use) {
  std::vector<FlatPoint> rest(points.size());
  std::ranges::transform(points, rest.begin(), [](const LoosePoint& point) {
    return FlatPoint{&point, std::uint64_t{!point.is_vertex} << 63 | point.contact.id >> 1};
  });
  const auto group_of = [](const FlatPoint& c) {
    return std::pair(c.point->patch, c.point->names.body);
  };
  std::ranges::sort(rest, {}, group_of);
  for (auto first = rest.begin(); first != rest.end();) {
    const auto end = std::ranges::upper_bound(first, rest.end(), group_of(*first), {}, group_of);
    const LoosePoint& deepest =
        *std::ranges::min_element(first, end, {}, &FlatPoint::penetration)->point;
    const auto last = std::partition(first, end, [&](const FlatPoint& c) {
      return dot(c.point->normal, deepest.normal) >= kMergedCosine;
    });
    merge({first, last}, deepest, most, reach, use);
    first = last;
  }
}

void merge_ball_contacts(Manifolds& manifolds, int most, double reach) {
  for (Manifold<double>& manifold : manifolds)
    manifold.contacts[0].id = id_of_second(PieceName{}, 0);
  if (manifolds.size() < 2) return;
  std::vector<LoosePoint> points;
  for (const Manifold<double>& m : std::exchange(manifolds, {}))
    points.push_back({m.contacts[0], m.normal, 0, true, {0, {m.child_a}, {m.triangle_a}}});
  merge_points(points, most, reach, [&](const Manifold<double>& merged, const ContactNames& names) {
    manifolds.push_back(merged);
    manifolds.back().child_a = names.children.a;
    manifolds.back().triangle_a = names.triangles.a;
  });
}

}  // namespace abut::detail
