// What any composite can do through its pieces alone.
#include <abut/narrow/ray/ray_arguments.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>

namespace abut::detail {

Aabb<double> Composite::bounds(const Pose<double>& pose) const {
  auto box = Aabb<double>::empty();
  for_each_piece(*this, pose, Collector(), [&](std::int32_t /*index*/, const ShapeRef& piece) {
    box = merge(box, any_bounds(piece));
  });
  return box;
}

RayHit<double> Composite::raycast(const Pose<double>& pose, const Ray<double>& ray,
                                  double max_t) const {
  ClosestCollector<RayHit<double>> first(max_t);
  const auto test = [&](std::int32_t index) {
    with_piece(index, pose, [&](const ShapeRef& piece) {
      RayHit<double> hit = shape_raycast(piece, ray, first.bound());
      name_piece(index, hit.child, hit.triangle);
      first.add(hit, hit.t, index);
    });
  };
  const Ray<double> local = local_ray(pose, ray);
  const double rounding = kDoubleSlack * (sum_norm(pose.position) + sum_norm(ray.origin));
  if (local.direction == Vec3<double>{}) {
    search_near({{local.origin}, rounding}, Collector(0), test);
  } else {
    search_ray({local, rounding}, first, test);
  }
  return first.hit;
}

SurfacePoint<double> Composite::closest_point(const Pose<double>& pose,
                                              const Vec3<double>& point) const {
  ClosestCollector<SurfacePoint<double>> nearest;
  for_pieces_near(*this, pose, {{point}}, nearest, [&](std::int32_t index, const ShapeRef& piece) {
    SurfacePoint<double> found = shape_closest_point(piece, point);
    name_piece(index, found.child, found.triangle);
    nearest.add(found, found.distance, index);
  });
  return nearest.hit;
}

Composite::NearestPiece Composite::nearest_piece(const Pose<double>& pose,
                                                 const Vec3<double>& point) const {
  ClosestCollector<NearestPiece> nearest;
  for_pieces_near(*this, pose, {{point}}, nearest, [&](std::int32_t index, const ShapeRef& piece) {
    double distance = shape_signed_distance(piece, point);
    // As a piece, a plane has no side that is inside.
    if (std::holds_alternative<Plane<double>>(piece.shape)) distance = abs(distance);
    nearest.add({distance, index}, distance, index);
  });
  return nearest.hit;
}

double Composite::signed_distance(const Pose<double>& pose, const Vec3<double>& point) const {
  const double distance = nearest_piece(pose, point).signed_distance;
  return distance > 0 && encloses(*this, pose, point) ? -distance : distance;
}

bool Composite::contains(const Pose<double>& pose, const Vec3<double>& point) const {
  AnyCollector<std::int32_t> holder(0);
  for_pieces_near(*this, pose, {{point}}, holder, [&](std::int32_t index, const ShapeRef& piece) {
    if (shape_contains(piece, point)) holder.add(index);
  });
  return holder.hit || encloses(*this, pose, point);
}

std::optional<Vec3<double>> Composite::find_seed(const Pose<double>& pose, PointTest test,
                                                 const ShapeRef* outer) const {
  AnyCollector<Vec3<double>> seed(0);
  const auto visit = [&](std::int32_t /*index*/, const ShapeRef& piece) {
    if (const auto point = detail::find_seed(piece, test, outer)) seed.add(*point);
  };
  outer != nullptr ? for_pieces_near(*this, pose, region_of(*outer, *this, pose), seed, visit)
                   : for_each_piece(*this, pose, seed, visit);
  return seed.hit;
}

}  // namespace abut::detail
