// A cloud must answer as the compound of its balls does, and voxels as the union of their cubes.
#include "support/fields.hpp"
#include "support/threads.hpp"

#include <set>

namespace abut::test {
namespace {

TEST(PointCloud, ShapesMeetItAsTheyMeetItsBalls) {
  Random random(1);
  for (const auto& [count, radius] : {std::pair(1, 0.5), {70, 0.1}, {1500, 0.03}, {600, 0.0}}) {
    const PointCloud cloud(scan_points(random, count), radius);
    const P pose = random.pose(100);
    const Shape own = at(cloud, pose);
    const Shape twin = at(balls_of(cloud), pose);
    for (int round = 0; round < trial_count(6 * kPartnerKinds); ++round) {
      SCOPED_TRACE(testing::Message() << count << " points, round " << round);
      const Shape other =
          at(random_partner(random, round % kPartnerKinds, 0.4), pose * random.pose(1.2));
      ASSERT_TRUE(meet_alike(own, twin, other, random));
      const Distance<double> gap = distance(own, other, {.depth = false});
      if (gap.distance > 0) {
        ASSERT_NEAR(norm(gap.point_a - pose * cloud.points()[gap.child_a]), radius, 1e-6);
      }
      const Ray<double> ray = {other.pose().position, random.direction()};
      ASSERT_EQ(raycast(own, ray).child, raycast(twin, ray).child);
      ASSERT_EQ(raycast_all(own, ray).size(), raycast_all(twin, ray).size());
      ASSERT_EQ(closest_point(own, ray.origin).child, closest_point(twin, ray.origin).child);
      ASSERT_EQ(signed_distance(own, ray.origin), signed_distance(twin, ray.origin));
      ASSERT_EQ(contains(own, ray.origin), contains(twin, ray.origin));
    }
    EXPECT_CLOSE(bounds(own).max, bounds(twin).max, 1e-12);
  }
}

/// Brings `shape` from far away until it touches `target`, and then `length` farther.
std::optional<Shape> pressed_into(const Shape& target, const Shape& shape, double length,
                                  Random& random) {
  const V aim = random.vector();
  const V back = random.direction();
  const Impact<double> impact = time_of_impact(target, moving(shape, P{aim + back * 8.0}, P{aim}));
  if (!impact) return {};
  return at(shape, P{aim + back * (8 * (1 - impact.time) - length)});
}

/// The contacts and the depth of `own` are as deep as those of `twin`, and free the body.
void expect_like_contacts(const Shape& own, const Shape& twin, Random& random) {
  for (int round = 0; round < trial_count(12 * kPartnerKinds); ++round) {
    SCOPED_TRACE(round);
    const double length = random.uniform(-0.02, 0.02);
    const Shape shape = at(random_partner(random, round % kPartnerKinds, 0.6),
                           round % 3 == 0 ? P{} : random.pose(0));
    std::optional<Shape> body = pressed_into(twin, shape, length, random);
    if (!body) continue;
    const ContactOptions options = {.margin = 0.025, .reduce = round % 4 == 0};
    const double slack = std::max(length, 0.0) + 1e-4;
    ASSERT_NEAR(deepest_of(contacts(own, *body, options)).penetration,
                deepest_of(contacts(twin, *body, options)).penetration, slack);
    ASSERT_NEAR(distance(own, *body).distance, distance(twin, *body).distance, slack);
    for (int push = 0; intersects(twin, *body); ++push) {
      const Push deepest = deepest_of(contacts(own, *body));
      ASSERT_LE(deepest.penetration, 0);
      if (deepest.penetration > -1e-3) break;
      ASSERT_LT(push, 200);
      body = at(*body, P{deepest.normal * (1e-6 - deepest.penetration)});
    }
  }
}

TEST(PointCloud, ItsContactsAreThoseOfItsBalls) {
  Random random(2);
  const PointCloud cloud(scan_points(random, 2000), 0.06);
  expect_like_contacts(cloud, balls_of(cloud), random);
}

TEST(PointCloud, ItsTreeHoldsCrowdedRepeatedAndRemotePoints) {
  Random random(3);
  std::vector<V> points(3000, V{1, 2, 3});
  for (int i = 0; i < 20'000; ++i) points.push_back(random.vector(std::pow(2.0, -(i % 200))));
  points.push_back({1e12, 0, 0});
  const PointCloud cloud(points);
  for (int round = 0; round < 40; ++round) {
    const V probe = round == 0 ? V{9e11, 0, 0} : random.vector(std::pow(2.0, 2 - round));
    const V nearest = std::ranges::min(points, {}, [&](const V& p) { return norm(p - probe); });
    ASSERT_NEAR(distance(cloud, Point<double>{probe}).distance, norm(nearest - probe),
                1e-9 * norm(probe));
  }
}

TEST(PointCloud, DroppedPointsKeepTheirPlaces) {
  const std::vector<Vec3<float>> image = {{NAN, NAN, NAN}, {1, 0, 0}, {0, INFINITY, 0}, {3, 0, 0}};
  EXPECT_REFUSED(PointCloud(image), "point 0 is not finite", "drop_nan");
  EXPECT_REFUSED(Voxels(image, 1), "point 0 is not finite", "drop_nan");
  const PointCloud cloud(image, 0.5, {.drop_nan = true});
  EXPECT_EQ(cloud.dropped(), 2U);
  EXPECT_EQ(closest_point(cloud, {9, 0, 0}).child, 3);
  EXPECT_EQ(bounds(cloud).min, (V{0.5, -0.5, -0.5}));
  EXPECT_TRUE(time_of_impact(moving(cloud, P{}, shift(0, 0, -2)), HalfSpace<double>{{0, 0, -1}}));
  EXPECT_EQ(Voxels(image, 1, {.drop_nan = true}).cell_count(), 2U);
  for (const Shape& empty : {Shape(PointCloud(std::span(image).first(1), 1, {.drop_nan = true})),
                             Shape(Voxels(std::span(image).first(0), 1))}) {
    EXPECT_EQ(distance(empty, Sphere<double>{{}, 9}).distance, kInf);
    EXPECT_TRUE(contacts(empty, Sphere<double>{{}, 9}).empty());
    EXPECT_FALSE(raycast(empty, {{}, {1, 0, 0}}) || contains(empty, {}));
  }
}

TEST(PointCloud, BadInputIsNamed) {
  const std::vector<V> points = {{}, {0, 3e6, 0}};
  EXPECT_REFUSED(PointCloud(points, -1), "radius", "negative");
  EXPECT_REFUSED(PointCloud(std::vector<V>{{}, {1e16, 0, 0}}, 0, {.drop_nan = true}), "point 1",
                 "limit");
  EXPECT_REFUSED(Voxels(points, 0), "size", "limit");
  EXPECT_REFUSED(Voxels(points, 1), "3000001 cells along one axis", "limit");
  EXPECT_REFUSED(Voxels(points, 1e-9), "from the origin");
  EXPECT_REFUSED(Voxels(points, 1e3).cell(2), "no cell 2");
}

TEST(Voxels, TheCellsAreThoseOfThePointsInOrder) {
  Random random(4);
  std::vector<V> points = scan_points(random, 70'000);
  std::set<std::array<std::int64_t, 3>> cells;
  for (V& p : points) {
    p += V{5e6, -4e5, 0};
    const auto floor = [](double x) { return static_cast<std::int64_t>(std::floor(x / 0.02)); };
    cells.insert({floor(p.x), floor(p.y), floor(p.z)});
  }
  PlainThreads threads;
  const Voxels voxels(points, 0.02, {.executor = &threads});
  ASSERT_EQ(voxels.cell_count(), cells.size());
  for (std::size_t i = 0; const auto& cell : cells) ASSERT_EQ(voxels.cell(i++), cell);
  for (const V& point : std::span(points).first(2000)) ASSERT_TRUE(contains(voxels, point));
}

TEST(Voxels, ShapesMeetThemAsTheyMeetTheirCubes) {
  Random random(5);
  for (const auto& [count, size] : {std::pair(1, 1.0), {100, 0.4}, {4000, 0.17}}) {
    const Voxels voxels(scan_points(random, count), size);
    const Compound cubes = cubes_of(voxels);
    const P pose = random.pose(100);
    const Shape own = at(voxels, pose);
    const Shape twin = at(cubes, pose);
    for (int round = 0; round < trial_count(8 * kPartnerKinds); ++round) {
      SCOPED_TRACE(testing::Message() << count << " points, round " << round);
      const Shape other =
          at(random_partner(random, round % kPartnerKinds, random.uniform(0.05, 0.8)),
             pose * random.pose(1.2));
      ASSERT_TRUE(meet_alike(own, twin, other, random));
      const Ray<double> ray = {other.pose().position, random.direction()};
      ASSERT_EQ(contains(own, ray.origin), contains(twin, ray.origin));
      ASSERT_EQ(raycast_all(own, ray).size() % 2 == 1, contains(twin, ray.origin));
      if (contains(twin, ray.origin)) continue;
      ASSERT_EQ(raycast(own, ray).child, raycast(twin, ray).child);
      const SurfacePoint<double> nearest = closest_point(own, ray.origin);
      ASSERT_NEAR(nearest.distance, signed_distance(twin, ray.origin), 1e-12);
      ASSERT_NEAR(nearest.distance,
                  signed_distance(at(cubes.children()[nearest.child], pose), ray.origin), 1e-12);
    }
    EXPECT_CLOSE(bounds(own).min, bounds(twin).min, 1e-12);
  }
}

TEST(Voxels, TheirContactsAreThoseOfTheirCubes) {
  Random random(6);
  const Voxels voxels(scan_points(random, 3000), 0.15);
  expect_like_contacts(voxels, cubes_of(voxels), random);
}

TEST(Voxels, InnerFacesCountForNothing) {
  std::vector<V> points(std::size_t{20} * 20 * 6);
  for (int k = 0; k < std::ssize(points); ++k)
    points[k] = cast<double>(Vec3<int>{k % 20, k / 20 % 20, k / 400 - 6}) + V{0.5, 0.5, 0.5};
  const Voxels slab(points, 1);
  EXPECT_EQ(signed_distance(slab, {10.2, 10.2, -2.5}), -2.5);
  EXPECT_EQ(raycast(slab, {{10.2, 10.2, -2.5}, {1, 0, 0}}).t, 20 - 10.2);
  Random random(7);
  for (int round = 0; round < 30 * kBoundedKinds; ++round) {
    SCOPED_TRACE(round);
    const Shape shape =
        at(random_shape(random, round % kBoundedKinds), round % 3 == 0 ? P{} : random.pose(0));
    const double depth = round % 5 == 0 ? 1.5 : random.uniform(-0.01, 0.05);
    const V place = V{10, 10, 0} + (round % 2 == 0 ? random.lattice(2) : random.vector(2));
    const Shape body = at(shape, shift(place.x, place.y, -bounds(shape).min.z - depth));
    const auto found = contacts(slab, body, {.margin = 0.02});
    for (const Manifold<double>& manifold : found)
      ASSERT_LT(norm(manifold.normal - V{0, 0, 1}), 2e-3);
    ASSERT_NEAR(deepest_of(found).penetration, -depth, 1e-4);
  }
}

}  // namespace
}  // namespace abut::test
