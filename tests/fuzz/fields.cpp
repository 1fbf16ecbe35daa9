// Height fields, clouds and voxels, against the plain shapes that are the same solids.
#include "support/fields.hpp"
#include "source.hpp"
#include "targets.hpp"

namespace abut::fuzz {
namespace {

struct FieldAndTwin {
  Shape own;
  Shape twin;
};

FieldAndTwin field_from(Source& source, int kind) {
  if (kind == 0) {
    test::Terrain terrain = {2 + source.byte() % 4, 2 + source.byte() % 4};
    terrain.spacing = {0.125 + source.size(), 0.125 + source.size()};
    for (double& height : terrain.heights) height = source.number();
    for (std::uint8_t& hole : terrain.holes) hole = source.byte() % 8 == 7 ? 1 : 0;
    const P centred = test::shift(-0.5, -0.5, 0);
    return {at(terrain.field(), centred), at(terrain.closed_mesh(-40), centred)};
  }
  const double size = source.size() / 2;
  const std::vector<V> points = source.points(1 + source.byte() % 40);
  if (kind == 1) {
    const PointCloud cloud(points, size, {.executor = one_thread()});
    return {cloud, test::balls_of(cloud)};
  }
  const Voxels voxels(points, 0.125 + size, {.executor = one_thread()});
  return {voxels, test::cubes_of(voxels)};
}

}  // namespace

void field_pair(std::string_view bytes) {
  constexpr double kTolerance = 1e-5;
  Source source(bytes);
  const int kind = source.byte() % 3;
  const P pose = source.pose();
  const Shape other = at(source.bounded_shape(), pose);
  const Ray<double> ray = {source.vector(), source.vector()};
  const auto [own, twin] = field_from(source, kind);
  const double wanted = distance(twin, other, {.depth = false}).distance;
  if (wanted == test::kInf) return;  // all the cells are holes
  const Distance<double> gap = distance(own, other);
  std::ostringstream story;
  story << "kind " << kind << " at " << pose << ": " << gap.distance << " along " << gap.normal
        << " for " << wanted << ", with a ray from " << ray.origin << " along " << ray.direction;

  REQUIRE(std::abs(std::max(gap.distance, 0.0) - wanted) <= kTolerance);
  REQUIRE(intersects(own, other, {.margin = wanted + kTolerance}));
  REQUIRE(wanted <= kTolerance || !intersects(own, other));
  // Across a gap beside its border, a height field leaves the contact to the field that may adjoin.
  REQUIRE((kind == 0 && wanted > 0) ||
          !contacts(own, other, {.margin = wanted + kTolerance}).empty());
  if (gap.distance < 0) {
    // In a wedge, the search may miss that the shapes now only touch. Its bound must allow for
    // that.
    const Distance<double> after = distance(own, at(other, P{gap.normal * -gap.distance}));
    REQUIRE(after.distance + after.error_bound >= -kTolerance);
  }

  // The first hit is on the surface, and nothing before it is inside.
  const RayHit<double> hit = raycast(own, ray, {.max_t = 2});
  REQUIRE(!hit || closest_point(twin, ray.origin + ray.direction * hit.t).distance <= kTolerance);
  if (signed_distance(twin, ray.origin) <= kTolerance) return;
  for (int k = 1; k <= 32; ++k) {
    const V point = ray.origin + ray.direction * (std::min(hit.t, 2.0) * k / 32);
    REQUIRE(signed_distance(twin, point) >= -kTolerance);
  }
}

}  // namespace abut::fuzz
