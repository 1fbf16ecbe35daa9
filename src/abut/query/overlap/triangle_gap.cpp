#include <abut/narrow/triangle/filter.hpp>
#include <abut/query/overlap/triangle_gap.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/shapes/nearest.hpp>

namespace abut::detail {
namespace {

using V = Vec3<double>;

/// A corner of the triangle is nearest to a face of the box, and leads the others towards it. Most
/// triangles of a fine mesh on a large box are so.
std::optional<PieceGap> gap_over_box(const Triangle<double>& triangle, const Box<double>& box) {
  const Triangle<double> t =
      map_corners(triangle, [&](const V& p) { return along(box.axes, p - box.center); });
  const int axis = largest_axis(abs(t.a) - box.half_extents);
  const double side = copy_sign(1.0, t.a[axis]);
  const int corner = largest_axis(V{t.a[axis], t.b[axis], t.c[axis]} * -side);
  const double height = t[corner][axis] * side - box.half_extents[axis];
  V excess = abs(t[corner]) - box.half_extents;
  excess[axis] = -box.half_extents[axis];
  if (max_component(excess) > min(height, 0)) return {};
  return PieceGap{height, V{} - box.axes[axis] * side, triangle[corner]};
}

/// The core's lowest point is over the triangle, on the side of `hint`.
template <class Proxy>
std::optional<PieceGap> gap_over_triangle(const Triangle<double>& t, const Proxy& proxy,
                                          const V& hint) {
  const V area = stable_cross(t.b - t.a, t.c - t.a);
  const double facing = dot(area, hint);
  if (!(square(facing) > (1 - kGuessedFace) * squared_norm(area))) return {};
  const V normal = normalized(area) * copy_sign(1.0, facing);
  const V lowest = core_support<Lanes>(proxy, -normal);
  const double height = dot(lowest - t.a, normal);
  const auto inside = [&](const V& p, const V& q) { return dot(cross(q - p, lowest - p), area); };
  if (!(min(inside(t.a, t.b), inside(t.b, t.c), inside(t.c, t.a)) > 0 && height > 0)) return {};
  return PieceGap{height, V{} + normal, lowest - normal * height};
}

/// The edge of the core that is most nearly level at its lowest corner along `hint`.
Edge<double> lowest_edge(const Capsule<double>& capsule, const V& /*hint*/) {
  return {capsule.start, capsule.end};
}

Edge<double> lowest_edge(const Box<double>& box, const V& hint) {
  const V local = along(box.axes, hint);
  const V corner = copy_sign(box.half_extents, -local);
  V other = corner;
  other[largest_axis(-abs(local))] *= -1;
  return {box.center + box.axes * corner, box.center + box.axes * other};
}

/// That edge is nearest to one of the triangle's.
template <class Proxy>
std::optional<PieceGap> gap_at_edges(const Triangle<double>& t, const Proxy& proxy, const V& hint) {
  const Edge<double> own = lowest_edge(proxy, hint);
  const Bridge<Doubles> bridges = shortest_bridge(
      Edge<Doubles>(in_lanes<Doubles>(t.a, t.b, t.c, t.a), in_lanes<Doubles>(t.b, t.c, t.a, t.b)),
      Edge<Doubles>(in_all_lanes<Doubles>(own.start), in_all_lanes<Doubles>(own.at(1))));
  const int lane = least_lane(squared_norm(bridges.step));
  const V start = lane_of(bridges.start, lane);
  const V step = lane_of(bridges.step, lane);
  const double length = norm(step);
  const V normal = step * reciprocal(length);
  const double gap =
      dot(core_support<Lanes>(proxy, -normal), normal) - max_component(heights(t, normal));
  // Rounding tilts a short bridge, and with it the axis, by this much.
  const double size = bounding_radius(proxy) + bounding_radius(t);
  const double noise = kNoise<double> * (size + sum_norm(start));
  if (!(noise < kPieceNormalError / 8 * length && (length - gap) * length <= noise * size))
    return {};
  return PieceGap{length, normal, start, noise};
}

}  // namespace

std::optional<PieceGap> guess_triangle_gap(const Triangle<double>& triangle,
                                           const AnyProxy<double>& core, const V& move,
                                           const V& hint) {
  const Triangle<double> t = shifted(triangle, -move);
  std::optional<PieceGap> gap = core.visit([&]<class Proxy>(const Proxy& proxy) {
    std::optional<PieceGap> found = gap_over_triangle(t, proxy, hint);
    if constexpr (OneOf<Proxy, Box>) {
      if (!found) found = gap_over_box(t, proxy);
    }
    if constexpr (OneOf<Proxy, Box, Capsule>) {
      if (!found && hint != V{}) found = gap_at_edges(t, proxy, hint);
    }
    return found;
  });
  if (gap) {
    gap->distance -= convex_radius(core);
    gap->point_a += move;
  }
  return gap;
}

}  // namespace abut::detail
