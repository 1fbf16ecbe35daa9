#include <abut/query/dispatch/convex_table.hpp>
#include <abut/robot/search/collider_pair.hpp>
#include <abut/shapes/nearest.hpp>

namespace abut::detail {
namespace {

std::int32_t nearest_piece(const Collider& collider, const HullNode* node, const HullGap& gap,
                           const Corners& vertices) {
  if (node == nullptr) return 0;
  if (node->is_leaf()) return node->triangles[0];
  return gap.has_vertices ? collider.hulls->triangle_with(vertices) : kNoIndex;
}

/// A corner, an edge or a face, by its distinct corners. The last of them repeats to make three.
struct SimplexSide {
  Triangle<double> corners;
  int count;

  SimplexSide(const Collider& collider, const Pose<double>& pose, const Corners& numbers) {
    const Vec3<double> p = collider.corner(numbers[0]);
    const Vec3<double> q = collider.corner(numbers[1]);
    const Vec3<double> r = collider.corner(numbers[2]);
    corners = {pose * p, pose * (q == p ? r : q), pose * r};
    count = 1 + int{!(q == p)} + int{!(r == p) && !(r == q)};
  }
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

IndexPair ColliderPair::nearest_pieces(HullNodes nodes, const HullGap& gap) const {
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

Distance<double> ColliderPair::feature_distance(const HullGap& gap) const {
  if (!gap.has_vertices || !a.has_corners() || !b.has_corners()) return {};
  const SimplexSide first(a, pose_a, gap.on_a);
  const SimplexSide second(b, pose_b, gap.on_b);
  const Triangle<double>& s = first.corners;
  const Triangle<double>& t = second.corners;
  Bridge<double> bridge;
  if (first.count == 1) {
    bridge = {s.a, nearest_to_origin(shifted(t, -s.a))};
  } else if (second.count == 1) {
    const Vec3<double> back = nearest_to_origin(shifted(s, -t.a));
    bridge = {t.a + back, -back};
  } else {
    bridge = shortest_bridge(Edge<double>(s.a, s.b), Edge<double>(t.a, t.b));
  }
  const double length = norm(bridge.step);
  const double distance = length - a.core.radius - b.core.radius;
  if (!(distance > 0)) return {};
  const Vec3<double> normal = bridge.step * (1 / length);
  const Vec3<double> point = bridge.start + normal * a.core.radius;
  return {distance, point, point + normal * distance, normal};
}

double ColliderPair::gap_along(HullNodes nodes, const Vec3<double>& axis) const {
  return dot(pose_b.position - pose_a.position, axis) - a.core.radius - b.core.radius -
         a.height(nodes.a, along(pose_a.rotation, axis)) -
         b.height(nodes.b, -along(pose_b.rotation, axis));
}

std::array<HullNodes, 2> ColliderPair::split(HullNodes nodes, IndexPair pieces) const {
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

}  // namespace abut::detail
