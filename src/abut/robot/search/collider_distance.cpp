#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/robot/search/collider_distance.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {
namespace {

/// How closely GJK converges before its simplex names the nearest triangles. On a curved shape it
/// would go on for long.
constexpr float kCurvedPrecision = 1e-4F;

/// A mesh is nearly convex if its dents are within this share of its size.
constexpr double kShallowDent = 0.01;

/// Branch and bound over the hulls of two colliders that do not intersect.
class NearestHullSearch {
 public:
  NearestHullSearch(const ColliderPair& pair, double max_distance)
      : nearest(max_distance), pair_(pair) {}

  ClosestCollector<Distance<double>> nearest;

  HullGap gap(HullNodes nodes, const Vec3<float>& heading) const {
    const bool is_curved = pair_.a.is_curved || pair_.b.is_curved;
    return pair_.gap(nodes, heading,
                     {static_cast<float>(nearest.bound()), 0, is_curved ? kCurvedPrecision : 0});
  }

  void descend(HullNodes nodes, const HullGap& hulls) {
    if (hulls.lower > nearest.bound()) return;
    const IndexPair pieces = pair_.nearest_pieces(nodes, hulls);
    if (ColliderPair::are_found(pieces)) {
      if (settles(nodes, pair_.feature_distance(hulls))) return;
      if (ColliderPair::is_leaf(nodes)) return offer(pair_.piece_distance(pieces));
      if (settles(nodes, pair_.piece_distance(pieces))) return;
    }
    poll_interrupt();
    const std::array<HullNodes, 2> halves = pair_.split(nodes, pieces);
    const HullGap gaps[] = {gap(halves[0], hulls.axis), gap(halves[1], hulls.axis)};
    const int nearer = gaps[1].lower < gaps[0].lower ? 1 : 0;
    descend(halves[nearer], gaps[nearer]);
    descend(halves[1 - nearer], gaps[1 - nearer]);
  }

 private:
  void offer(const Distance<double>& found) {
    if (found.distance <= nearest.bound()) nearest.add(found, found.distance);
  }

  /// Takes a distance between the shapes if its normal proves that the nodes hold nothing nearer.
  bool settles(HullNodes nodes, Distance<double> found) {
    if (!is_finite(found.distance)) return false;
    const double least = min(found.distance, nearest.bound()) - pair_.proof_tolerance();
    if (!(pair_.gap_along(nodes, found.normal) >= least)) return false;
    found.error_bound += pair_.proof_tolerance();
    offer(found);
    return true;
  }

  const ColliderPair& pair_;
};

bool has_witnesses_on_meshes(const ColliderPair& pair, const Distance<double>& gap) {
  const auto is_on = [&](const Collider& collider, const ShapeRef& shape,
                         const Vec3<double>& point) {
    return collider.hulls == nullptr ||
           shape_closest_point(shape, point).distance <= pair.proof_tolerance();
  };
  return is_on(pair.a, pair.shape_a(), gap.point_a) && is_on(pair.b, pair.shape_b(), gap.point_b);
}

/// A convex shape searches a field, voxels or a mesh far more quickly than a mesh does.
std::optional<Distance<double>> gap_by_hulls(const ColliderPair& pair, double max_distance) {
  if (pair.a.hulls == nullptr && pair.b.hulls == nullptr) return {};
  // A mesh in the mouth of a hole may count as inside although its hull does not.
  if (has_holes(pair.hull_a()) || has_holes(pair.hull_b())) return {};
  Distance<double> gap = pair_distance(pair.hull_a(), pair.hull_b(),
                                       {.max_distance = max_distance, .depth = Depth::kNone});
  if (!is_finite(gap.distance)) return gap;
  if (gap.distance <= 0 || !has_witnesses_on_meshes(pair, gap)) return {};
  gap.error_bound += pair.proof_tolerance();
  return gap;
}

/// The move that parts the hulls also parts the shapes. It is their depth if it leaves them
/// touching, and no move can be much shorter: because a witness point is that deep in the other
/// shape, or because the meshes all but fill their hulls.
std::optional<Distance<double>> depth_by_hulls(const ColliderPair& pair) {
  Distance<double> gap = table_distance(pair.hull_a(), pair.hull_b(), kInfinity<double>, nullptr);
  if (!(gap.distance < 0) || !has_witnesses_on_meshes(pair, gap)) return {};
  gap.error_bound += pair.proof_tolerance();
  const auto is_as_deep = [&](const Collider& collider, const ShapeRef& shape,
                              const Vec3<double>& point) {
    return collider.hulls == nullptr &&
           shape_signed_distance(shape, point) <= gap.distance + gap.error_bound;
  };
  if (is_as_deep(pair.b, pair.shape_b(), gap.point_a) ||
      is_as_deep(pair.a, pair.shape_a(), gap.point_b)) {
    gap.error_bound *= 2;
    return gap;
  }
  const auto dent_of = [](const Collider& own) {
    return own.hulls != nullptr ? own.hulls->whole().dent : 0;
  };
  const double dents = dent_of(pair.a) + dent_of(pair.b);
  if (dents > kShallowDent * min(pair.a.size, pair.b.size)) return {};
  gap.error_bound += dents;
  return gap;
}

}  // namespace

ColliderDistance collider_distance(const ColliderPair& pair, double max_distance, bool depth) {
  if (pair.rough_gap() > max_distance) return {};
  const bool is_convex = pair.has_pieces() && pair.a.hulls == nullptr && pair.b.hulls == nullptr;
  const auto by_the_verb = [&]() -> ColliderDistance {
    const Distance<double> gap = pair_distance(
        pair.shape_a(), pair.shape_b(), {.max_distance = max_distance, .depth = depth_if(depth)});
    if (gap.distance <= 0 && !depth) return {{0}};
    return {gap, gap.distance < 0 && !is_convex};
  };
  const auto or_the_verb = [&](const std::optional<Distance<double>>& gap) {
    return gap ? ColliderDistance{*gap} : by_the_verb();
  };
  if (is_convex) return by_the_verb();
  NearestHullSearch search(pair, max_distance);
  const HullGap hulls = search.gap(pair.roots(), pair.heading());
  if (hulls.lower > max_distance) return {};
  if (!pair.has_pieces()) return or_the_verb(gap_by_hulls(pair, max_distance));
  if (hulls.lower <= 0 && pair_intersects(pair.shape_a(), pair.shape_b()))
    return depth ? or_the_verb(depth_by_hulls(pair)) : ColliderDistance{{0}};
  search.descend(pair.roots(), hulls);
  return {search.nearest.hit};
}

}  // namespace abut::detail
