// The signed distance of shapes that overlap and are not both convex.
#include "support/convex.hpp"
#include "support/overlaps.hpp"

namespace abut::test {
namespace {

constexpr int kTrials = 1000;

struct Setting {
  const char* name;
  double scale;
  V place;
  std::uint64_t seed;
};

std::ostream& operator<<(std::ostream& out, const Setting& setting) { return out << setting.name; }

class Overlaps : public testing::TestWithParam<Setting> {
 protected:
  OverlapFamilies families_{GetParam().scale, GetParam().place};
  Random random_{GetParam().seed};
};

TEST_P(Overlaps, TheDistancePartsThemAndIsNoDeeperThanTheWayIn) {
  for (int trial = 0; trial < kTrials; ++trial)
    EXPECT_TRUE(has_right_distance(families_.draw(random_)));
}

TEST_P(Overlaps, TheContactsPushThemApart) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const Overlap overlap = families_.draw(random_);
    if (overlap.length > 0.1 * overlap.scale) continue;
    const double margin = trial % 2 * 0.02 * overlap.scale;
    EXPECT_TRUE(has_right_contacts(overlap, {.margin = margin, .reduce = trial % 4 >= 2}))
        << trial % 4;
  }
}

INSTANTIATE_TEST_SUITE_P(Depth, Overlaps,
                         testing::Values(Setting{"Usual", 1, {}, 1}, Setting{"Tiny", 1e-3, {}, 2},
                                         Setting{"Huge", 1e3, {}, 3},
                                         Setting{"FarAway", 1, {1e6, -1e6, 1e6}, 4}),
                         testing::PrintToStringParamName());

TEST(Depth, TheRimOfATerrainHoldsTheEdgeOfACube) {
  const OverlapFamilies families(1e3);
  const P pose = P::from_quaternion({0, 0, 0.25}, {1.25, 0, 1, 0});
  const auto overlap = families.approach(0, 2, pose, {1, 0, 0}, 6.103515625e-6);
  if (!overlap) FAIL() << "they do not meet";
  for (const bool reduce : {false, true}) {
    const auto found =
        contacts(overlap->first(), overlap->second(), {.margin = 20, .reduce = reduce});
    EXPECT_LT(deepest_of(found).penetration, -0.005);
  }
}

/// The same solid in every form that has a depth.
std::vector<Shape> forms_of_box(const V& half) {
  const Soup soup = cuboid(half);
  const V slice = {half.x / 2, half.y, half.z};
  const V step = {half.x / 2, 0, 0};
  return {soup.mesh(),
          soup.flipped().mesh(),
          cuboid(half, 5).mesh(),
          Deformable::from_mesh(soup.mesh()),
          Compound({Box<double>{-step, slice}, Box<double>{step, slice}}),
          Compound({Compound({soup.mesh()})}),
          (cuboid(slice).moved({-step}) + cuboid(slice).moved({step})).mesh()};
}

TEST(Depth, IsTheSameForEveryFormOfASolid) {
  const V half = {1, 0.8, 0.6};
  const std::vector<Shape> firsts = forms_of_box(half);
  const std::vector<Shape> seconds = forms_of_box(half / 2.0);
  Random random(1);
  for (int trial = 0; trial < 4; ++trial) {
    P pose = P{random.direction() * 2.0} * random.pose(0);
    const Distance<double> apart =
        distance(Box<double>{{}, half}, at(Box<double>{{}, half / 2.0}, pose));
    pose.position -= apart.normal * (apart.distance + 0.05);
    for (std::size_t i = 0; i < firsts.size(); ++i) {
      for (std::size_t j = 0; j < seconds.size(); ++j) {
        SCOPED_TRACE(testing::Message() << "forms " << i << " and " << j << " at " << pose);
        const double depth =
            distance(Box<double>{{}, half}, at(Box<double>{{}, half / 2.0}, pose)).distance;
        const Distance<double> gap = distance(firsts[i], at(seconds[j], pose));
        EXPECT_LE(gap.distance, depth + 1e-6);
        EXPECT_GE(gap.distance, depth * 1.05);
        EXPECT_GE(gap.distance + gap.error_bound, depth - 1e-9);
        EXPECT_CLOSE(gap.point_a + gap.normal * gap.distance, gap.point_b, 1e-9);
      }
    }
  }
}

TEST(Depth, PointsOutOfASolidHoweverFarAShapeIsSunk) {
  for (const Shape& solid : forms_of_box({1, 1, 1})) {
    for (const double height : {1.6, 1.5, 1.4, 0.9, 0.6, 0.3}) {
      const Sphere<double> ball = {{0.1, 0.05, height}, 0.5};
      const Distance<double> gap = distance(solid, ball);
      EXPECT_NEAR(gap.distance, height - 1.5, 1e-6);
      EXPECT_CLOSE(gap.normal, (V{0, 0, 1}), 1e-6);
      EXPECT_CLOSE(distance(ball, solid).normal, (V{0, 0, -1}), 1e-6);
    }
  }
}

TEST(Depth, IsContinuousThroughZero) {
  const Mesh ring = torus(0.8, 0.25, 24).mesh();
  const Mesh ground = cuboid({3, 3, 1}, 7).moved(shift(0, 0, -1)).mesh();
  for (const double gap : {1e-2, 1e-5, 1e-8, 0.0, -1e-8, -1e-5, -1e-2}) {
    const Distance<double> found = distance(ground, at(ring, shift(0.1, 0.2, 0.25 + gap)));
    EXPECT_NEAR(found.distance, gap, 1e-9);
    if (gap != 0) {
      EXPECT_CLOSE(found.normal, (V{0, 0, 1}), 1e-6);
    }
  }
}

TEST(Depth, CountsTheThicknessOfADeformable) {
  const Soup cloth = sheet(8);
  const Deformable body(cloth.vertices, cloth.triangles, {.thickness = 0.05});
  const Distance<double> gap =
      distance(body, at(cuboid({0.2, 0.2, 0.2}).mesh(), shift(0.5, 0.5, 0.1)));
  EXPECT_NEAR(gap.distance, -0.15, 1e-9);
  EXPECT_CLOSE(gap.normal, (V{0, 0, 1}), 1e-6);
}

TEST(Depth, AParticleWithNoSizeLeavesASolid) {
  const Deformable particle = Deformable::from_elements({{0.1, 0.2, 0.7}}, {.particles = {0}});
  for (const Shape& solid : forms_of_box({1, 1, 1})) {
    const Distance<double> gap = distance(solid, particle);
    EXPECT_NEAR(gap.distance, -0.3, 1e-6);
    EXPECT_CLOSE(gap.normal, (V{0, 0, 1}), 1e-6);
  }
}

TEST(Depth, APegInAHoleOfItsOwnSizeOnlyTouches) {
  const V wall = {0.5, 1.5, 1};
  const V end = {0.5, 0.5, 1};
  const Compound hole({Box<double>{{1, 0, 0}, wall}, Box<double>{{-1, 0, 0}, wall},
                       Box<double>{{0, 1, 0}, end}, Box<double>{{0, -1, 0}, end}});
  EXPECT_EQ(distance(hole, cuboid({0.5, 0.5, 3}).mesh()).distance, 0);
}

TEST(Depth, CoincidentWallsAreNoFit) {
  for (const Shape& solid : forms_of_box({1, 1, 1})) {
    for (const Shape& other : {Shape(cube(1).mesh(false)), solid})
      EXPECT_NEAR(distance(solid, at(other, shift(0, 0.5, 0))).distance, -1.5, 1e-6);
  }
}

TEST(Depth, PartsEvenTanglesAndBoundsTheShortestMove) {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Mesh a = scattered(random, 200).mesh();
    const auto b = at(scattered(random, 200).mesh(), random.pose(0.5));
    const Distance<double> gap = distance(a, b);
    ASSERT_LT(gap.distance, 0);
    ASSERT_LE(gap.error_bound, 1e-9 - gap.distance);
    const auto meets_after = [&](const V& move) { return intersects(a, at(b, P{move})); };
    ASSERT_FALSE(meets_after(gap.normal * (1e-8 - gap.distance))) << trial;
    for (int k = 0; k < 50; ++k) {
      const double length = random.uniform(0, 1) * std::max(-gap.distance - gap.error_bound, 0.0);
      ASSERT_TRUE(meets_after(random.direction() * length));
    }
  }
}

TEST(Depth, StopsAtZeroWhenItIsNotWanted) {
  std::vector<Shape> shapes = forms_of_box({1, 1, 1});
  Random random(3);
  for (int kind = 0; kind < kBoundedKinds; ++kind) shapes.push_back(random_shape(random, kind));
  for (const Shape& a : shapes) {
    for (const Shape& own : shapes) {
      const Shape b = at(own, random.pose(1.5));
      const double shallow = distance(a, b, {.depth = false}).distance;
      if (intersects(a, b)) {
        ASSERT_EQ(shallow, 0);
      } else {
        ASSERT_NEAR(shallow, distance(a, b).distance, 1e-9);
      }
    }
  }
  const Sphere<double> ball = {.radius = 1};
  EXPECT_EQ(distance(ball, Box<double>{{}, {1, 1, 1}}, {.depth = false}).distance, 0);
  EXPECT_EQ(distance(ball, at_each(ball, std::vector<P>(1)), {.depth = false})[0].distance, 0);
  World world;
  world.add({ball});
  world.add({ball, shift(1, 0, 0)});
  EXPECT_EQ(world.closest_pair().distance, -1);
  EXPECT_EQ(world.closest_pair({.depth = false}).distance, 0);
  EXPECT_EQ(world.closest_body(ball, {.depth = false}).distance, 0);
}

}  // namespace
}  // namespace abut::test
