#include <abut/query/dispatch/convex_table.hpp>
#include <abut/robot/search/collider_pair.hpp>
#include <abut/runtime/interrupt.hpp>

namespace abut::detail {
namespace {

/// How closely GJK converges before its simplex names the nearest triangles. On a curved shape it
/// would go on for long.
constexpr float kCurvedPrecision = 1e-4F;

std::int32_t nearest_piece(const Collider& collider, const HullNode* node, const HullGap& gap,
                           const Corners& vertices) {
  if (node == nullptr) return 0;
  if (node->is_leaf()) return node->triangles[0];
  return gap.has_vertices ? collider.hulls->triangle_with(vertices) : kNoIndex;
}

/// Branch and bound over the hulls of two colliders that do not intersect.
class NearestSearch {
 public:
  NearestSearch(const ColliderPair& pair, double max_distance)
      : nearest(max_distance), pair_(pair) {}

  ClosestCollector<Distance<double>> nearest;

  HullGap gap(NodePair nodes, const Vec3<float>& heading) const {
    const bool is_curved = pair_.a.is_curved || pair_.b.is_curved;
    return pair_.gap(nodes, heading,
                     {static_cast<float>(nearest.bound()), 0, is_curved ? kCurvedPrecision : 0});
  }

  void descend(NodePair nodes, const HullGap& hulls) {
    if (hulls.lower > nearest.bound()) return;
    const IndexPair pieces = pair_.nearest_pieces(nodes, hulls);
    if (ColliderPair::are_found(pieces) && settles(nodes, pieces)) return;
    poll_interrupt();
    const std::array<NodePair, 2> halves = pair_.split(nodes, pieces);
    const HullGap gaps[] = {gap(halves[0], hulls.axis), gap(halves[1], hulls.axis)};
    const int nearer = gaps[1].lower < gaps[0].lower ? 1 : 0;
    descend(halves[nearer], gaps[nearer]);
    descend(halves[1 - nearer], gaps[1 - nearer]);
  }

 private:
  /// Measures two pieces, and says whether the nodes surely hold nothing nearer.
  bool settles(NodePair nodes, IndexPair pieces) {
    Distance<double> found = pair_.piece_distance(pieces);
    const bool is_leaf = ColliderPair::is_leaf(nodes);
    if (!is_leaf) found.error_bound += pair_.proof_tolerance();
    if (found.distance <= nearest.bound()) nearest.add(found, found.distance);
    return is_leaf ||
           pair_.gap_along(nodes, found.normal) >= nearest.bound() - pair_.proof_tolerance();
  }

  const ColliderPair& pair_;
};

}  // namespace

ColliderPair::ColliderPair(const Collider& first, const Pose<double>& frame_a,
                           const Collider& second, const Pose<double>& frame_b)
    : ColliderPair(first, frame_a, frame_a * first.pose, second, frame_b, frame_b * second.pose) {}

ColliderPair::ColliderPair(const Collider& first, const Pose<double>& frame_a,
                           const Pose<double>& first_pose, const Collider& second,
                           const Pose<double>& frame_b, const Pose<double>& second_pose)
    : HullPair(first, second, cast<float>(relative_pose(first_pose, second_pose)),
               static_cast<float>(kDoubleSlack * sum_norm(first_pose.position))),
      pose_a(first_pose),
      pose_b(second_pose),
      frame_a_(frame_a),
      frame_b_(frame_b) {}

IndexPair ColliderPair::nearest_pieces(NodePair nodes, const HullGap& gap) const {
  return {nearest_piece(a, nodes.a, gap, gap.on_a), nearest_piece(b, nodes.b, gap, gap.on_b)};
}

Distance<double> ColliderPair::piece_distance(IndexPair pieces) const {
  const auto piece = [](const Collider& collider, std::int32_t index) -> AnyShape {
    if (collider.hulls == nullptr) return *collider.shape;
    return AnyProxy<double>(collider.hulls->triangle(index));
  };
  return table_distance({piece(a, pieces.a), frame_a_ * a.shape_pose},
                        {piece(b, pieces.b), frame_b_ * b.shape_pose}, kInfinity<double>, nullptr,
                        false);
}

double ColliderPair::gap_along(NodePair nodes, const Vec3<double>& axis) const {
  return dot(pose_b.position - pose_a.position, axis) - a.core.radius - b.core.radius -
         a.height(nodes.a, along(pose_a.rotation, axis)) -
         b.height(nodes.b, -along(pose_b.rotation, axis));
}

std::array<NodePair, 2> ColliderPair::split(NodePair nodes, IndexPair pieces) const {
  const auto urgency = [](const HullNode* node, std::int32_t piece) {
    return is_leaf(node) ? std::pair(-1, 0.0) : std::pair(int{piece == kNoIndex}, node->width);
  };
  if (urgency(nodes.a, pieces.a) >= urgency(nodes.b, pieces.b)) {
    const HullNode* const halves = a.hulls->halves(*nodes.a);
    return {{{halves, nodes.b}, {halves + 1, nodes.b}}};
  }
  const HullNode* const halves = b.hulls->halves(*nodes.b);
  return {{{nodes.a, halves}, {nodes.a, halves + 1}}};
}

Distance<double> collider_distance(const ColliderPair& pair, double max_distance, bool depth) {
  if (pair.rough_gap() > max_distance) return {};
  const auto by_the_verb = [&] {
    return pair_distance(pair.shape_a(), pair.shape_b(),
                         {.max_distance = max_distance, .depth = depth_if(depth)});
  };
  NearestSearch search(pair, max_distance);
  const HullGap hulls = search.gap(pair.roots(), pair.heading());
  if (hulls.lower > max_distance) return {};
  if (!pair.has_pieces() || (pair.a.hulls == nullptr && pair.b.hulls == nullptr))
    return by_the_verb();
  if (hulls.lower <= 0 && pair_intersects(pair.shape_a(), pair.shape_b()))
    return depth ? by_the_verb() : Distance<double>{0};
  search.descend(pair.roots(), hulls);
  return search.nearest.hit;
}

}  // namespace abut::detail
