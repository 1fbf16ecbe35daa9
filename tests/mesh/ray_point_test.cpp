#include "support/meshes.hpp"
#include "support/oracles.hpp"

#include <abut/narrow/triangle/ray.hpp>

namespace abut::test {
namespace {

/// Coordinates that are floats take a shorter path, so both kinds are tested.
Soup test_soup(Random& random, int round, double scale) {
  const Soup soup = (round % 3 == 0 ? blob(3) : scattered(random, 300)).scaled(scale);
  return round % 2 == 0 ? soup : soup.rounded_to_float();
}

TEST(ClosestPoint, MatchesBruteForce) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const double scale = std::pow(10, round < 6 ? 0 : random.integer(-20, 10));
    const Soup soup = test_soup(random, round, scale);
    const P pose = random.pose(scale);
    const auto placed = at(soup.mesh(), pose);
    for (int i = 0; i < 100; ++i) {
      const double reach = scale * std::pow(10, random.uniform(-9, 3));
      const V point = soup.triangle(i, pose).a + random.vector(reach);
      double least = kInf;
      for (std::size_t k = 0; k < soup.triangles.size(); ++k) {
        least = std::min(least, point_distance(point, soup.triangle(k, pose)));
      }
      const double tolerance = 1e-11 * (scale + reach);
      const SurfacePoint<double> found = closest_point(placed, point);
      ASSERT_NEAR(found.distance, least, tolerance);
      ASSERT_LE(point_distance(found.point, soup.triangle(found.triangle, pose)), tolerance);
      EXPECT_CLOSE(found.point + found.normal * found.distance, point, tolerance);
    }
  }
}

TEST(ClosestPoint, CentreOfASphereTiesWithEveryTriangle) {
  Soup ball = blob(4);
  for (V& vertex : ball.vertices) vertex = normalized(vertex);
  double least = kInf;
  for (std::size_t k = 0; k < ball.triangles.size(); ++k) {
    least = std::min(least, point_distance({}, ball.triangle(k)));
  }
  EXPECT_NEAR(closest_point(ball.mesh(), {}).distance, least, 1e-15);
}

TEST(ClosestPoint, ZeroAreaTrianglesAndPointsOnTheSurface) {
  for (const V& third : {V{1, 0, 0}, V{2, 0, 0}}) {
    const auto found = closest_point(Soup().add({{0, 0, 0}, {2, 0, 0}, third}).mesh(), {1, 1, 0});
    EXPECT_EQ(found.distance, 1);
    EXPECT_EQ(found.normal, (V{0, 1, 0}));
  }
  const Mesh unit = cube(0.5).moved(shift(0.5, 0.5, 0.5)).mesh();
  EXPECT_EQ(signed_distance(unit, {0, 0.5, 0.5}), 0);
  EXPECT_EQ(closest_point(unit, {0, 0.3, 0.1}).normal, (V{-1, 0, 0}));
  EXPECT_EQ(closest_point(Mesh(), {}).distance, kInf);
  EXPECT_REFUSED(closest_point(unit, {NAN, 0, 0}), "the point", "not finite");
}

TEST(Raycast, MatchesBruteForce) {
  Random random(2);
  for (int round = 0; round < 12; ++round) {
    const double scale = std::pow(10, round < 6 ? 0 : random.integer(-20, 8));
    const Soup soup = test_soup(random, round, scale);
    const P pose = random.pose(scale);
    const auto placed = at(soup.mesh(), pose);
    for (int i = 0; i < 200; ++i) {
      const V origin = random.vector(scale * (i % 2 == 0 ? 2 : 1e4));
      const Ray<double> ray = {origin,
                               (pose * random.vector(scale) - origin) * random.uniform(0.1, 9)};
      double first = kInf;
      for (std::size_t k = 0; k < soup.triangles.size(); ++k) {
        first = std::min(first, ray_distance(ray, soup.triangle(k, pose)));
      }
      const RayHit<double> hit = raycast(placed, ray);
      ASSERT_EQ(hit.hit, first < kInf);
      if (!hit) continue;
      ASSERT_NEAR(hit.t, first, 1e-10);
      EXPECT_LT(dot(hit.normal, ray.direction), 0);
      EXPECT_TRUE(raycast(placed, ray, {.max_t = hit.t}));
      EXPECT_FALSE(raycast(placed, ray, {.max_t = first * (1 - 1e-8)}));
    }
  }
}

// Long triangles whose boxes all overlap leave more children waiting than a `RayWalk` has room for.
TEST(Raycast, MatchesBruteForceWhereEveryBoxIsHit) {
  Random random(8);
  Soup soup;
  for (int i = 0; i < 300'000; ++i) {
    const V start = V{-1, -1, -1} + random.vector(0.3);
    const V end = V{1, 1, 1} + random.vector(0.3);
    soup.add({start, end, end + random.vector(1e-4)});
  }
  const Mesh mesh(soup.vertices, soup.triangles, {.volume = VolumeKind::kAabb});
  for (int i = 0; i < 4; ++i) {
    const V origin = random.vector(2);
    const Ray<double> ray = {origin, centroid(soup.triangle(i)) - origin};
    double first = kInf;
    for (std::size_t k = 0; k < soup.triangles.size(); ++k)
      first = std::min(first, detail::first_hit(ray, soup.triangle(k)));
    ASSERT_EQ(raycast(mesh, ray).t, first);
  }
}

TEST(Raycast, ABatchGivesTheHitsOfSingleCalls) {
  Random random(9);
  ThreadPool two(2);
  for (int round = 0; round < 12; ++round) {
    const bool is_aligned = round % 4 == 3;
    const Mesh mesh = (is_aligned ? on_lattice(random, 60, 2) : test_soup(random, round, 1)).mesh();
    const auto placed = at(mesh, is_aligned ? P{} : random.pose());
    std::vector<Ray<double>> rays(random.integer(1, 700));
    for (auto& [origin, direction] : rays) {
      origin = is_aligned ? random.lattice(3) : random.vector(2);
      direction = is_aligned ? random.lattice(1) : random.vector(1) - origin;
    }
    const RaycastOptions options = {.max_t = round % 2 == 0 ? kInf : 1, .executor = &two};
    const auto hits =
        round < 6 ? raycast(placed, rays, options) : raycast(Shape(placed), rays, options);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const RayHit<double> hit = raycast(placed, rays[i], options);
      ASSERT_EQ(hits[i].hit, hit.hit) << round << " " << i;
      ASSERT_EQ(hits[i].triangle, hit.triangle) << round << " " << i;
      if (!hit) continue;
      ASSERT_LE(std::abs(hits[i].t - hit.t) + norm(hits[i].normal - hit.normal), 1e-12);
    }
  }
  std::vector<Ray<double>> rays(200, {{5, 0, 0}, {-1, 0, 0}});
  EXPECT_FALSE(raycast(Mesh(), rays)[199]);
  rays[130].origin.y = rays[150].direction.x = NAN;
  EXPECT_REFUSED(raycast(cube(1).mesh(), rays), "row 130", "origin");
}

TEST(Raycast, NeverLeaksThroughEdgesOrVertices) {
  Random random(3);
  for (const Soup& soup : {blob(3).moved(random.pose(0.1)), cube(1).subdivided().subdivided()}) {
    const Mesh mesh = soup.mesh();
    for (std::size_t k = 0; k < soup.triangles.size(); ++k) {
      const T t = soup.triangle(k);
      for (const V& target : {t.a, (t.a + t.b) / 2, t.b + (t.c - t.b) * random.uniform(0, 1)}) {
        ASSERT_NEAR(raycast(mesh, {{}, target}).t, 1, 1e-12) << target;
        ASSERT_NEAR(raycast(mesh, {target * 1e6, -target}).t, 1e6 - 1, 1e-6) << target;
      }
    }
  }
}

TEST(Raycast, ARayAlongATriangleHitsWithinIt) {
  Random random(1);
  int hits = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const Triangle<double> t = {random.vector(), random.vector(), random.vector()};
    const auto in_plane = [&](double reach) {
      return t.a + (t.b - t.a) * random.uniform(-reach, reach) +
             (t.c - t.a) * random.uniform(-reach, reach);
    };
    const V origin = in_plane(4);
    const Ray<double> ray = {origin, in_plane(0.5) - origin};
    const RayHit<double> hit = raycast(Mesh({t.a, t.b, t.c}, {{0, 1, 2}}), ray);
    if (!hit) continue;
    ++hits;
    ASSERT_LE(closest_point(t, origin + ray.direction * hit.t).distance, 1e-9) << trial;
  }
  EXPECT_GT(hits, 100);
}

TEST(Raycast, ARayThroughANeedleHitsWhereItCrosses) {
  const Mesh needle({{-1, -1, 0.25}, {0, 2e-17, 0}, {0, 0, 0}}, {{0, 1, 2}});
  Random random(1);
  int hits = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const double side = random.uniform();
    const V origin = {side, side, random.uniform(1, 2)};
    const RayHit<double> hit =
        raycast(needle, {origin, V{-1, -1, 0.25} * random.uniform(0.1, 0.9) - origin});
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(hit.t, 1, 1e-9) << trial;
  }
  EXPECT_GT(hits, 100);
}

TEST(Raycast, GrazingStartingOnAndWithoutDirection) {
  const Mesh flat = Soup().add({{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}).mesh();
  EXPECT_EQ(raycast(flat, {{-1, 1, 0}, {2, 0, 0}}).t, 0.5);
  EXPECT_EQ(raycast(flat, {{-1, 0, 0}, {1, 0, 0}}).t, 1);
  EXPECT_FALSE(raycast(flat, {{-1, 1, 0}, {-1, 0, 0}}));
  EXPECT_FALSE(raycast(flat, {{-1, 3, 0}, {1, 0, 0}}));
  EXPECT_EQ(raycast(flat, {{0.5, 0.5, 0}, {0, 1, 1}}).t, 0);
  EXPECT_EQ(raycast(flat, {{0.5, 0.5, 0}, {}}).t, 0);
  EXPECT_FALSE(raycast(flat, {{0.5, 0.5, 1e-300}, {}}));
  EXPECT_DOUBLE_EQ(raycast(flat, {{0.5, 0.5, 1}, {0, 0, -1e-200}}).t, 1e200);
  const Mesh needle = Soup().add({{0, 0, 0}, {2, 0, 0}, {1, 0, 0}}).mesh();
  EXPECT_EQ(raycast(needle, {{1.5, 0, 3}, {0, 0, -1}}).t, 3);
  EXPECT_FALSE(raycast(Mesh(), {}));
  EXPECT_REFUSED(raycast(flat, {{}, {0, kInf, 0}}), "direction", "not finite");
}

}  // namespace
}  // namespace abut::test
