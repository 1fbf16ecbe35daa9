#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/robot/cover/link_cover.hpp>
#include <abut/runtime/validate.hpp>
#include <abut/shapes/enclosing_sphere.hpp>

namespace abut::detail {
namespace {

/// The signed distance to a collider. The inside of a mesh with holes may end where there is no
/// triangle, so balls are fitted around its hull or box, and to its surface alone.
class ColliderField {
 public:
  explicit ColliderField(const Collider& collider) : collider_(collider) {
    if (!has_holes(collider.at({}))) return;
    hull_ = collider.hulls != nullptr ? collider.hulls->whole().shape
                                      : Shape(collider.at({}).composite().local_bounds());
  }

  /// The result is of no use unless it is below `bound`.
  double outer(const Vec3<double>& point, double bound) const {
    if (norm(point - collider_.pose.position) - collider_.size >= bound) return bound;
    return shape_signed_distance(
        {hull_ ? hull_->ref().shape : *collider_.shape, collider_.shape_pose}, point);
  }

  double inner(const Vec3<double>& point, double bound) const {
    return hull_ ? shape_closest_point(collider_.at({}), point).distance : outer(point, bound);
  }

 private:
  const Collider& collider_;
  std::optional<Shape> hull_;
};

/// Appends points whose hull, grown by the core's radius, holds the collider.
void append_corners(const Collider& collider, std::vector<Vec3<double>>& points) {
  if (collider.hulls != nullptr) {
    for (const Vec3<double>& vertex : collider.hulls->hull_vertices())
      points.push_back(collider.shape_pose * vertex);
    return;
  }
  const double disc = collider.core.disc;
  const RoundedCore<double> box = {collider.core.half_extents + Vec3<double>{disc, disc, 0}};
  for (int corner = 0; corner < 8; ++corner) points.push_back(collider.pose * box.corner(corner));
}

Sphere<double> ball_around(std::span<const Collider> colliders) {
  std::vector<Vec3<double>> points;
  for (const Collider& collider : colliders) append_corners(collider, points);
  Sphere<double> ball = {enclosing_sphere(points).center};
  for (const Collider& collider : colliders) {
    points.clear();
    append_corners(collider, points);
    double farthest = 0;
    for (const Vec3<double>& point : points) farthest = max(farthest, norm(point - ball.center));
    ball.radius = max(ball.radius, min(farthest + collider.core.radius,
                                       norm(collider.pose.position - ball.center) + collider.size));
  }
  return ball;
}

}  // namespace

LinkCover::LinkCover(const Link& described, std::int32_t index, const Kinematics::Mount& mount,
                     SharedHullTrees& trees)
    : link(index), frame(mount.frame), owners_(described.shapes) {
  for (const Shape& shape : owners_) {
    if (is_unbounded(shape.ref()))
      throw Error("link " + quoted_name(described.name) + " has a shape that is unbounded");
    add({shape.ref().shape, mount.pose * shape.pose()}, trees);
  }
  if (!colliders.empty()) fit_balls();
}

void LinkCover::add(const ShapeRef& shape, SharedHullTrees& trees) {
  const auto add_whole = [&]() -> Collider& {
    require_count(colliders.size() + 1, limits::kLinkShapes, "shapes on links");
    return colliders.emplace_back(ShapeRef{shapes_.emplace_back(shape.shape), shape.pose});
  };
  const auto add_composite = [&](const Composite& composite) {
    if (composite.nesting() > 0) {
      for (std::int32_t child = 0; child < composite.piece_count(); ++child)
        composite.with_piece(child, shape.pose, [&](const ShapeRef& piece) { add(piece, trees); });
    } else if (composite.mesh() != nullptr) {
      add_whole().use_hulls(*trees_.emplace_back(trees.tree_of(*composite.mesh())));
    } else {
      add_whole();
    }
  };
  if (!has_no_points(shape))
    shape.visit([&](const HeldConvex auto& /*convex*/) { add_whole(); }, add_composite);
}

void LinkCover::fit_balls() {
  const auto [center, radius] = ball_around(colliders);
  bound = {cast<float>(center), static_cast<float>(radius * (1 + kSkewSlack))};

  const std::vector<ColliderField> fields(colliders.begin(), colliders.end());
  const auto least = [&](auto distance) {
    return [&fields, distance](const Vec3<double>& point) {
      double nearest = kInfinity<double>;
      for (const ColliderField& field : fields)
        nearest = min(nearest, (field.*distance)(point, nearest));
      return nearest;
    };
  };
  auto box = Aabb<double>::empty();
  for (const Collider& collider : colliders) box = merge(box, any_bounds(collider.at({})));
  balls = cover_with_balls(box, least(&ColliderField::outer), least(&ColliderField::inner));
}

}  // namespace abut::detail
