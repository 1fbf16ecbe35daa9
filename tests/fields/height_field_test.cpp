// A height field must answer as the closed mesh of the same solid does, at any depth.
#include "support/fields.hpp"
#include "support/threads.hpp"

namespace abut::test {
namespace {

constexpr double kMeshFloor = -40;

/// Of one cell, with an odd side, across several tiles, and with holes.
std::vector<Terrain> terrains(Random& random) {
  return {Terrain::draw(random, 2, 2, 0.3), Terrain::draw(random, 8, 5, 0.6),
          Terrain::draw(random, 12, 131, 0.1), Terrain::draw(random, 67, 9, 0.2, 0.2),
          Terrain::draw(random, 6, 6, 0, 0.6)};
}

TEST(HeightField, ShapesMeetItAsTheyMeetTheMesh) {
  Random random(1);
  for (const Terrain& terrain : terrains(random)) {
    const P pose = random.pose(100);
    const Shape field = at(terrain.field(), pose);
    const Shape mesh = at(terrain.closed_mesh(kMeshFloor), pose);
    for (int round = 0; round < trial_count(6 * kPartnerKinds); ++round) {
      SCOPED_TRACE(testing::Message() << terrain.rows << " rows, round " << round);
      const V place =
          terrain.some_place(random) + random.vector(0.7) - V{0, 0, round % 5 == 0 ? 20.0 : -0.4};
      const Shape other = random_partner(random, round % kPartnerKinds, random.uniform(0.1, 0.8));
      ASSERT_TRUE(meet_alike(field, mesh, at(other, pose * P{place} * random.pose(0)), random));
    }
  }
}

TEST(HeightField, RaysAndPointsMeetItAsTheyMeetTheMesh) {
  Random random(2);
  for (const Terrain& terrain : terrains(random)) {
    const HeightField field = terrain.field();
    const Mesh mesh = terrain.closed_mesh(kMeshFloor);
    for (int round = 0; round < trial_count(3000); ++round) {
      SCOPED_TRACE(testing::Message() << terrain.rows << " rows, round " << round);
      const V from = terrain.some_place(random) + random.vector(round % 3 == 0 ? 3 : 0.5);
      V to = terrain.some_place(random) + random.vector(0.3);
      if (round % 2 == 0) to = from + random.vector();
      if (round % 7 == 0) to[round % 3] = from[round % 3];
      const Ray<double> ray = {from, to - from};
      const RayHit<double> wanted = raycast(mesh, ray, {.max_t = 1.2});
      const RayHit<double> found = raycast(field, ray, {.max_t = 1.2});
      ASSERT_EQ(found.hit, wanted.hit);
      if (found) {
        ASSERT_NEAR(found.t, wanted.t, 1e-9);
        EXPECT_CLOSE(found.normal, wanted.normal, 1e-9);
        const V point = from + ray.direction * found.t;
        const V corner = terrain.corner(found.child / (terrain.columns - 1),
                                        found.child % (terrain.columns - 1));
        ASSERT_NEAR(point.x - corner.x, terrain.spacing[0] / 2, terrain.spacing[0] / 2 + 1e-9);
        ASSERT_NEAR(point.y - corner.y, terrain.spacing[1] / 2, terrain.spacing[1] / 2 + 1e-9);
      }
      ASSERT_EQ(raycast_all(field, ray, {.max_t = 1.2}).size(),
                raycast_all(mesh, ray, {.max_t = 1.2}).size());
      ASSERT_EQ(contains(field, from), contains(mesh, from));
      if (!contains(mesh, from)) {
        ASSERT_NEAR(signed_distance(field, from), signed_distance(mesh, from), 1e-12);
        EXPECT_CLOSE(closest_point(field, from).point, closest_point(mesh, from).point, 1e-6);
      }
    }
  }
}

TEST(HeightField, NoRaySlipsThroughItsEdgesOrSamples) {
  Random random(3);
  const Terrain terrain = Terrain::draw(random, 70, 70, 0.2);
  const HeightField field = terrain.field();
  for (int round = 0; round < 3000; ++round) {
    const int row = random.integer(1, 67);
    const int column = random.integer(1, 67);
    const V start = terrain.corner(row, column);
    const V end = terrain.corner(row + round % 2, column + round / 2 % 2);
    const V point = start + (end - start) * random.uniform(0, 1);
    const V back = V{0, 0, 5} + (round % 3 == 0 ? V{} : random.vector(0.5));
    ASSERT_NEAR(raycast(field, {point + back, -back}).t, 1, 1e-9) << round;
  }
}

TEST(HeightField, ItIsSolidAtAnyDepth) {
  const Terrain terrain = {3, 4};
  const HeightField field = terrain.field();
  for (const double depth : {1.0, 30.0, 1e4, 1e7}) {
    const auto ball = [&](double x) { return Sphere<double>{{x, 1, -depth}, 0.25}; };
    EXPECT_EQ(signed_distance(field, {0.1, 1, -depth}), -depth);
    EXPECT_TRUE(intersects(field, ball(1)) && intersects(field, ball(-0.24)));
    EXPECT_NEAR(distance(field, ball(-1)).distance, 0.75, 1e-7);
    EXPECT_NEAR(distance(field, ball(0.1)).distance, -depth - 0.25, 1e-6);
    EXPECT_EQ(raycast(field, {{5, 1.5, -depth}, {-1, 0, 0}}).t, 2);
    EXPECT_NEAR(time_of_impact(field, moving(ball(-1), P{}, shift(1, 0, 0))).time, 0.75, 1e-5);
  }
  EXPECT_EQ(bounds(field).min, (V{0, 0, -kInf}));
  EXPECT_EQ(bounds(at(field, P{{}, {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}})).max, (V{2, 0, 3}));
}

TEST(HeightField, UnboundedShapesMeetIt) {
  Random random(4);
  const HeightField field = Terrain::draw(random, 9, 9, 0.1).field();
  EXPECT_TRUE(intersects(field, HalfSpace<double>{{-50, 0, -1e5}, {0, 0, 1}}));
  EXPECT_NEAR(distance(field, HalfSpace<double>{{-2, 0, 0}, {1, 0, 0}}).distance, 2, 1e-9);
  EXPECT_NEAR(distance(field, Plane<double>{{0, 0, 3}}).distance, 3 - bounds(field).max.z, 1e-9);
  EXPECT_TRUE(intersects(field, Line<double>{{-9, 1, -500}, {1, 0, 0}}));
  EXPECT_FALSE(intersects(field, Ray<double>{{-9, 1, -500}, {-1, 0, 0}}));
  EXPECT_TRUE(intersects(field, at(field, shift(0.5, 0.5, -100))));
  EXPECT_NEAR(distance(field, at(field, shift(bounds(field).max.x + 1e-3, 0, 7))).distance, 1e-3,
              1e-9);
  EXPECT_FALSE(contacts(field, Plane<double>{}).empty());
}

TEST(HeightField, AnEditEqualsTheFieldMadeAfresh) {
  Random random(5);
  Terrain terrain = Terrain::draw(random, 130, 140, 0.1);
  const HeightField first = terrain.field();
  const double first_height = first.height(64, 64);
  HeightField edited = first;
  for (int round = 0; round < 24; ++round) {
    // Many start or end at the edge of a tile.
    const std::size_t row = round % 3 == 0 ? random.integer(0, 120) : random.integer(56, 65);
    const std::size_t column = round % 4 == 0 ? random.integer(0, 130) : random.integer(120, 129);
    const GridRectangle part = {row, column, std::size_t(random.integer(1, 9)),
                                std::size_t(random.integer(1, 9))};
    std::vector<double> heights;
    std::vector<std::uint8_t> holes;
    for (std::size_t k = 0; k < part.rows * part.columns; ++k) {
      const std::size_t j = row + k / part.columns;
      const std::size_t i = column + k % part.columns;
      if (round % 2 == 0) heights.push_back(terrain.heights[j * 140 + i] = random.uniform(-2, 2));
      if (round % 2 == 1) holes.push_back(terrain.holes[j * 139 + i] = random.integer(0, 1));
    }
    edited = round % 2 == 0 ? edited.with_heights(part, heights) : edited.with_holes(part, holes);
    const HeightField fresh = terrain.field();
    ASSERT_EQ(bounds(edited).max, bounds(fresh).max);
    for (int probe = 0; probe < 200; ++probe) {
      const V point =
          terrain.corner(row + part.rows / 2, column + part.columns / 2) + random.vector(3);
      ASSERT_EQ(signed_distance(edited, point), signed_distance(fresh, point)) << round;
      const Ray<double> ray = {point, random.direction()};
      ASSERT_EQ(raycast(edited, ray).t, raycast(fresh, ray).t) << round;
    }
  }
  EXPECT_EQ(first.height(64, 64), first_height);
  EXPECT_FALSE(first.has_holes());
}

TEST(HeightField, TakesAtMostTenBytesASample) {
  Random random(6);
  for (const int side : {33, 66, 100, 257, 1000})
    EXPECT_LE(Terrain::draw(random, side, side, 0, 0.1).field().memory(), 10U * side * side)
        << side;
}

TEST(HeightField, HolesMayHaveAnyHeightsAndMayBeAll) {
  Terrain terrain = {3, 3};
  terrain.heights[0] = -1e15;
  terrain.holes[0] = 1;
  EXPECT_NEAR(distance(terrain.field(), Sphere<double>{{1.5, 0.5, 1}, 0.25}).distance, 0.75, 1e-12);
  EXPECT_FALSE(raycast(terrain.field(), {{0.5, 0.5, 1}, {0, 0, -1}}));
  std::ranges::fill(terrain.holes, 1);
  EXPECT_EQ(distance(terrain.field(), Sphere<double>{{}, 9}).distance, kInf);
  EXPECT_TRUE(contacts(terrain.field(), Sphere<double>{{}, 9}).empty());
  EXPECT_FALSE(raycast(terrain.field(), {{1.5, 1.5, 1}, {0, 0, -1}}) ||
               contains(terrain.field(), {1, 1, -1}));
}

TEST(HeightField, BadInputIsNamed) {
  std::vector<float> heights(6);
  const HeightField field(heights, 2, 3);
  EXPECT_REFUSED(HeightField(heights, 1, 6), "at least 2 by 2");
  EXPECT_REFUSED(HeightField(heights, 3, 3), "6 values for 3 by 3 samples");
  EXPECT_REFUSED(HeightField(heights, 20'000, 20'000), "samples", "limit");
  EXPECT_REFUSED(HeightField(heights, 2, 3, {.spacing = {1, 0}}), "spacing");
  EXPECT_REFUSED(HeightField(heights, 2, 3, {.spacing = {1e15, 1}}), "far corner", "limit");
  EXPECT_REFUSED(HeightField(heights, 2, 3, {.holes = std::vector<std::uint8_t>(6)}),
                 "1 by 2 cells");
  EXPECT_REFUSED(field.with_heights({1, 2, 1, 2}, std::vector<double>(2)), "do not fit");
  EXPECT_REFUSED(field.with_heights({1, 1, 1, 1}, std::vector{kInf}), "row 1 and column 1");
  EXPECT_REFUSED(field.is_hole(1, 0), "cells", "do not fit");
  heights[5] = NAN;
  EXPECT_REFUSED(HeightField(heights, 2, 3), "row 1 and column 2 is NaN", "holes");
}

}  // namespace
}  // namespace abut::test
