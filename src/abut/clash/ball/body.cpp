#include <abut/clash/ball/body.hpp>
#include <abut/query/composite/facets.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::detail {
namespace {

constexpr std::size_t kMostListed = 96;

Vec3<Doubles> prism_directions(const Triangle<double>& t) {
  const Vec3<double> normal = normalized(stable_cross(t.b - t.a, t.c - t.a), {});
  Vec3<Doubles> directions = splat<Doubles>(normal);
  for (int k = 0; k < 3; ++k)
    set_lane(directions, k + 1, normalized(cross(t[next_corner(k)] - t[k], normal), {}));
  return directions;
}

/// The most that a corner of the prisms lies along `direction`, or more than `limit`.
double highest_corner(const std::vector<const Prism*>& prisms, const Vec3<double>& direction,
                      double limit) {
  double top = -kInfinity<double>;
  for (auto prism = prisms.begin(); prism != prisms.end() && top <= limit; ++prism)
    top = max(top, max_component(heights((*prism)->triangle, direction)));
  return top;
}

}  // namespace

void Projections::add(const Vec3<double>& point, const Vec3<Doubles>& directions) {
  const Doubles along = dot(splat<Doubles>(point), directions);
  low = min(low, along);
  high = max(high, along);
}

Projections::Projections(const ConvexCell& cell, const Vec3<Doubles>& directions) {
  for (const ConvexCell::Vertex& vertex : cell.vertices()) add(vertex.point, directions);
}

Projections::Projections(const Triangle<double>& triangle, const Vec3<Doubles>& directions) {
  for (int k = 0; k < 3; ++k) add(triangle[k], directions);
}

Prism::Prism(const Triangle<double>& corners)
    : triangle(corners), directions(prism_directions(corners)), extents(corners, directions) {}

BallBody::BallBody(const ShapeRef& own, const Vec3<double>& origin)
    : shape(own),
      is_convex(own.visit([](const HeldConvex auto& /*convex*/) { return true; },
                          [](const Composite& /*surface*/) { return false; })),
      origin_(origin) {
  const Mesh* const mesh = mesh_of(own);
  if (mesh != nullptr && mesh->is_solid() && mesh->data().solid().has_holes())
    with_holes_ = &mesh->data().solid();
}

SurfacePoint<double> BallBody::nearest_to(const Vec3<double>& point) const {
  SurfacePoint<double> nearest = shape_closest_point(shape, origin_ + point);
  nearest.point -= origin_;
  return nearest;
}

bool BallBody::contains(const Vec3<double>& point) const {
  return is_convex ? shape_signed_distance(shape, origin_ + point) < 0
                   : encloses(shape.surface(), shape.pose, origin_ + point);
}

Triangle<double> BallBody::triangle(std::int32_t index) const {
  return world_triangle(shape.surface().triangle(index),
                        {shape.pose.position - origin_, shape.pose.rotation});
}

void BallBody::clip_to_bounds(ConvexCell& cell, double radius) const {
  const Aabb<double> box = shape.surface().local_bounds();
  const Mat3<double> normals = transposed(inverse(shape.pose.rotation));
  for (int axis = 0; axis < 3; ++axis) {
    const double offset = dot(normals[axis], shape.pose.position - origin_);
    cell.clip(normals[axis], offset + box.max[axis] - radius);
    cell.clip(-normals[axis], -(offset + box.min[axis] + radius));
  }
}

void BallBody::gather(const Box<double>& box, double radius, NearTriangles& near) {
  std::array<std::int32_t, kMostListed> found;
  std::size_t count = 0;
  Collector all(0);
  search_near(shape.surface(), shape.pose,
              {{origin_ + box.center, box.half_extents, box.axes}, radius}, all,
              [&](std::int32_t index) {
                if (count == kMostListed) return all.stop();
                found[count++] = index;
              });
  near.prisms.clear();
  near.reach = all.is_done() ? 0 : radius;
  if (all.is_done()) return;
  near.prisms.reserve(count);
  for (const std::int32_t index : std::span(found).first(count)) {
    auto known = prisms_.find(index);
    if (known == prisms_.end()) known = prisms_.emplace(index, triangle(index)).first;
    near.prisms.push_back(&known->second);
  }
}

std::optional<Vec3<double>> BallBody::inner_point(const ConvexCell& cell,
                                                  const Vec3<double>& shift) const {
  const Vec3<double> center = cell.center();
  if (contains(center + shift)) return center;
  if (!has_holes()) return {};
  constexpr double kNearlyAtVertex = 0.98;
  for (const ConvexCell::Vertex& vertex : cell.vertices()) {
    const Vec3<double> point = center + (vertex.point - center) * kNearlyAtVertex;
    if (with_holes_->seems_enclosed(inverse(shape.pose) * (origin_ + point + shift)) &&
        contains(point + shift))
      return point;
  }
  return {};
}

bool BallBody::clip_by_supporting_planes(ConvexCell& cell, const NearTriangles& near,
                                         const BallGoal& goal) const {
  const auto [radius, slack] = goal;
  bool is_clipped = false;
  for (const Prism* const prism : near.prisms) {
    for (int side = 0; side < 2 && !cell.empty(); ++side) {
      const Vec3<double> outward =
          get_lane<double>(prism->directions, 0) * (side == 0 ? 1.0 : -1.0);
      if (prism->is_backed[side] || outward == Vec3<double>{}) continue;
      const double limit = dot(prism->triangle.a, outward) + radius / 4;
      const double top = highest_corner(near.prisms, outward, limit);
      if (top > limit ||
          dot(cell.support(outward), outward) < top - radius + radius / 16 + 4 * slack)
        continue;
      prism->is_backed[side] = is_solid_above(cell, {outward * top, outward}, goal);
      if (prism->is_backed[side]) continue;
      cell.clip(outward, top - radius);
      is_clipped = true;
    }
  }
  return is_clipped;
}

bool BallBody::is_solid_above(const ConvexCell& cell, const Plane<double>& plane,
                              const BallGoal& goal) const {
  const Vec3<double> lift = plane.normal * (goal.radius - 2 * goal.slack);
  if (!has_holes()) return contains(cell.support(plane.normal) + lift);
  ConvexCell reaching = cell;
  reaching.clip(-plane.normal, goal.radius - 3 * goal.slack - dot(plane.point, plane.normal));
  return inner_point(reaching, lift).has_value();
}

}  // namespace abut::detail
