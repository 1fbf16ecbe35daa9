// `skip_separating`: a pair that starts in contact counts only if the motion takes it deeper.
#include "support/convex.hpp"
#include "support/meshes.hpp"

namespace abut::test::resting {
namespace {

constexpr ImpactOptions kSkip = {.skip_separating = true};
const Box<double> kCrate = {.half_extents = {0.5, 0.5, 0.5}};

P turned_to(const V& position, const V& axis, double angle) {
  return P::from_quaternion(position, Quat<double>::from_axis_angle(axis, angle));
}

/// A floor at z = 0, and a wall at x = 3, in several forms.
std::vector<Shape> rooms() {
  const Box<double> wall = {{3.5, 0, 2}, {0.5, 9, 2}};
  std::vector<Shape> tiles = {wall};
  for (int x = -5; x < 5; ++x) {
    for (int y = -3; y < 3; ++y)
      tiles.emplace_back(Aabb<double>{{x + 0.0, y + 0.0, -1}, {x + 1.0, y + 1.0, 0}});
  }
  const Soup floor = sheet(16).scaled(12).moved(shift(-6, -6, 0));
  const Soup upright = floor.moved({{3, 0, 0}, Mat3<double>::from_z({1, 0, 0})});
  const Soup solid = cube(6).subdivided().subdivided();
  return {Compound({Box<double>{{0, 0, -0.5}, {9, 9, 0.5}}, wall}), Compound(tiles),
          (floor + upright).mesh(),
          (solid.moved(shift(0, 0, -6)) + solid.moved(shift(9, 0, 6.25))).mesh(),
          Compound({HalfSpace<double>{}, Plane<double>{{3, 0, 0}, {1, 0, 0}}})};
}

/// Each reaches 0.5 down and 0.5 along x.
std::vector<Shape> bodies() {
  return {kCrate,
          Sphere<double>{.radius = 0.5},
          Capsule<double>{{0, -0.3, 0}, {0, 0.3, 0}, 0.5},
          Cylinder<double>{.radius = 0.5, .half_height = 0.5},
          ConvexHull(cube(0.5).vertices),
          cube(0.5).mesh(),
          Compound({Box<double>{{0, 0.4, 0}, {0.5, 0.2, 0.5}}, Sphere<double>{{0, -0.4, 0}, 0.5}})};
}

TEST(Resting, ABodyOnAFloorJumpsAndSlidesToTheWall) {
  Random random(1);
  int index = 0;
  for (const Shape& room : rooms()) {
    for (const Shape& body : bodies()) {
      for (const auto& [margin, depth] :
           {std::pair(0.0, 0.0), {0, 1e-3}, {0.02, 0}, {0.02, 0.01}}) {
        for (const P& frame : {P{}, random.pose(20)}) {
          SCOPED_TRACE(testing::Message() << "room " << index / 56 << ", body " << index / 8 % 7
                                          << ", case " << index % 8);
          ++index;
          const V start = {0, 0, 0.5 + margin - depth};
          const auto cast = [&, m = margin](const V& move, double yaw = 0) {
            const auto motion =
                moving(body, frame * P{start}, frame * turned_to(start + move, {0, 0, 1}, yaw));
            return time_of_impact(motion, at(room, frame), {.margin = m, .skip_separating = true});
          };
          EXPECT_FALSE(cast({}));
          EXPECT_FALSE(cast({0, 0, 1.5}));
          EXPECT_FALSE(cast({-3, 1.3, 0}));
          EXPECT_FALSE(cast({-3, 1.3, 0}, 1));
          for (const V& down : {V{0, 0, -5}, V{-2, 1, -0.01}}) {
            EXPECT_LE(cast(down).time, 1e-9);
            EXPECT_LE(cast(down, 0.3).time, 1e-6);
            EXPECT_CLOSE(cast(down).normal, (frame.rotation * V{0, 0, -1}), 2e-3);
          }
          const Impact<double> wall = cast({5, 0.7, 0});
          EXPECT_TRUE(wall.converged);
          EXPECT_LE(wall.time, (2.5 - margin) / 5 + 1e-13);
          EXPECT_GE(wall.time, (2.5 - margin) / 5 - 1e-6);
          EXPECT_CLOSE(wall.normal, frame.rotation.x, 1e-3);
        }
      }
    }
  }
}

TEST(Resting, WithoutTheOptionTheTimeIsZero) {
  const auto jump = moving(kCrate, shift(0, 0, 0.5), shift(0, 0, 2));
  for (const Shape& room : rooms()) {
    EXPECT_EQ(time_of_impact(room, jump).time, 0);
    EXPECT_FALSE(time_of_impact(room, jump, kSkip));
  }
}

template <class Real>
void expect_typed_rules() {
  const Box<Real> floor = {{0, 0, -1}, {4, 4, 1}};
  const auto sweep = [&](const auto& shape, const P& end) {
    return time_of_impact(floor, moving(shape, cast<Real>(shift(0, 0, 0.5)), cast<Real>(end)),
                          kSkip);
  };
  const Box<Real> crate = {.half_extents = {0.5, 0.5, 0.5}};
  const Sphere<Real> ball = {.radius = 0.5};
  EXPECT_FALSE(sweep(crate, shift(0, 0, 1)));
  EXPECT_FALSE(sweep(crate, turned_to({2, 1, 0.5}, {0, 0, 1}, 2)));
  EXPECT_FALSE(sweep(ball, turned_to({1, 0, 0.5}, {0, 1, 0}, 2)));
  EXPECT_EQ(sweep(ball, shift(1, 0, 0.49)).time, 0);
  EXPECT_EQ(sweep(crate, turned_to({0, 0, 0.5}, {0, 1, 0}, 1)).time, 0);
}

TEST(Resting, TypedShapesInBothPrecisions) {
  expect_typed_rules<double>();
  expect_typed_rules<float>();
}

TEST(Resting, APairThatPartsAndMeetsAgainHitsThen) {
  // The bar's lower end lifts off, and its upper end comes down at a known angle.
  const Capsule<double> bar = {{1, 0, -0.25}, {-1, 0, 0.25}, 0.25};
  const auto swing = moving(bar, shift(0, 0, 0.5), turned_to({0, 0, 0.5}, {0, -1, 0}, 1));
  const double time = 2 * std::atan(0.25);
  for (const Shape& room : rooms()) {
    const Impact<double> impact = time_of_impact(swing, room, kSkip);
    EXPECT_LE(impact.time, time + 1e-12);
    EXPECT_GE(impact.time, time - 1e-6);
  }
}

TEST(Resting, ABodyRidesOnATurningFloor) {
  const P end = turned_to({1, 2, 3}, {1, 0.5, 0}, 1.2);
  for (const Shape& room : rooms()) {
    for (const double depth : {0.0, 1e-3}) {
      const auto rider = moving(at(kCrate, shift(-2, 1, 0.5 - depth)), P{}, end);
      EXPECT_FALSE(time_of_impact(rider, moving(room, P{}, end), kSkip));
      EXPECT_LE(
          time_of_impact(at(kCrate, shift(-2, 1, 0.5 - depth)), moving(room, P{}, end), kSkip).time,
          1e-6);
    }
  }
}

TEST(Resting, ABoxMeetsARampByItsFaceAndGoesUpIt) {
  Soup ground = sheet(8).scaled(8).moved(shift(-4, -4, 0));
  for (V& p : ground.vertices) p.z = std::max(p.x - 2, 0.0) / 2;
  const Mesh mesh = ground.mesh();
  for (const double depth : {0.0, 1e-3}) {
    const V start = {0, 0.2, 0.5 - depth};
    const Impact<double> foot =
        time_of_impact(moving(kCrate, P{start}, P{start + V{3, 0, 0}}), mesh, kSkip);
    EXPECT_NEAR(foot.time, 0.5, 1e-9);
    EXPECT_CLOSE(foot.normal, normalized(V{1, 0, -2}), 1e-6);
    const V stop = start + V{3 * foot.time, 0, 0};
    EXPECT_FALSE(time_of_impact(moving(kCrate, P{stop}, P{stop + V{1, 0.3, 0.5}}), mesh, kSkip));
  }
}

TEST(Resting, ManyTinyPushesDoNotSinkABody) {
  for (const Shape& room : rooms()) {
    for (const double yaw : {0.0, 0.01}) {
      V place = {0, 0, 0.5};
      for (int frame = 0; frame < 300; ++frame) {
        const V push = {0.001, 0, -4e-7};
        const auto motion = moving(kCrate, P{place}, turned_to(place + push, {0, 0, 1}, yaw));
        place += push * std::min(time_of_impact(motion, room, kSkip).time, 1.0);
      }
      EXPECT_GT(place.z, 0.5 - 3e-6);
    }
  }
}

TEST(Resting, ThinShapesDoNotPassThrough) {
  const Triangle<double> sheet = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}};
  const Shape thin[] = {Point<double>{}, Segment<double>{{}, {1, 0, 0}}, Disk<double>{.radius = 1},
                        Soup().add({{}, {1, 0, 0}, {0, 1, 0}}).mesh()};
  for (const Shape& shape : thin) {
    for (const double side : {-1.0, 1.0}) {
      EXPECT_EQ(time_of_impact(sheet, moving(shape, P{}, shift(0, 0, side)), kSkip).time, 0);
      const ImpactOptions options = {.margin = 0.01, .skip_separating = true};
      const P start = shift(0, 0, 0.01 * side);
      EXPECT_FALSE(time_of_impact(sheet, moving(shape, start, shift(1, 0, side)), options));
      EXPECT_EQ(time_of_impact(sheet, moving(shape, start, shift(1, 0, -side)), options).time, 0);
    }
  }
  const Compound room({Box<double>{{0, 0, -1}, {9, 9, 1}},
                       Rectangle<double>{{3, 0, 0}, {9, 9}, Mat3<double>::from_z({1, 0, 0})}});
  EXPECT_NEAR(time_of_impact(room, moving(Point<double>{}, P{}, shift(6, 0, 0)), kSkip).time, 0.5,
              1e-9);
}

TEST(Resting, ABodyInsideASolidMayOnlyComeOut) {
  const Mesh block = cube(6).moved(shift(0, 0, -6)).mesh();
  for (const Shape& ground : {Shape(block), Shape(Compound({block}))}) {
    for (const double z : {-0.2, -1.5}) {
      const auto cast = [&](const V& end) {
        return time_of_impact(moving(Sphere<double>{.radius = 0.5}, shift(0, 0, z), P{end}), ground,
                              kSkip);
      };
      EXPECT_FALSE(cast({0, 0, 3}));
      EXPECT_LE(cast({0, 0, z - 1}).time, 1e-9);
    }
  }
}

TEST(Resting, ConvexPairsNeverGoDeeperAndStopOnlyIfTheyWould) {
  Random random(2);
  int counts[2] = {};
  for (int trial = 0; trial < 6 * kBoundedKinds * kBoundedKinds; ++trial) {
    SCOPED_TRACE(trial);
    const Shape a = random_shape(random, trial % kBoundedKinds);
    const Shape b = random_shape(random, trial / kBoundedKinds % kBoundedKinds);
    const P far = {random.direction() * 5.0, random.pose().rotation};
    const Distance<double> gap = distance(a, at(b, far));
    const double margin = 0.02;
    const double level = margin - random.integer(0, 1) * 0.01;
    const P start = {far.position + gap.normal * (level - gap.distance), far.rotation};
    V travel = random.vector(0.5);
    if (trial % 3 == 0) travel -= gap.normal * dot(travel, gap.normal);
    const P end = {
        start.position + travel,
        turned_to({}, random.direction(), random.integer(0, 1) * 0.8).rotation * start.rotation};
    const Impact<double> impact =
        time_of_impact(a, moving(b, start, end), {.margin = margin, .skip_separating = true});
    ++counts[int{impact.hit}];
    const detail::Motion<double> motion(start, end, {});
    const auto distance_at = [&](double time) {
      return distance(a, at(b, motion.at(time))).distance;
    };
    for (int k = 1; k <= 40; ++k)
      ASSERT_GT(distance_at(std::min(impact.time, 1.0) * k / 40), level - 1e-5) << k;
    if (!impact.hit || !impact.converged) continue;
    EXPECT_NEAR(distance_at(impact.time), level, 1e-5);
    double soon = kInf;
    for (double step = 1; step > 1e-7; step /= 2)
      soon = std::min(soon, distance_at(impact.time + step * (1 - impact.time)));
    EXPECT_LT(soon, level);
  }
  EXPECT_GT(std::min(counts[0], counts[1]), 300);
}

TEST(Resting, ABoxSlidesAcrossTheBodiesOfAWorld) {
  World world;
  for (int x = -2; x < 3; ++x)
    world.add({.shape = kCrate, .pose = shift(x, 0, -0.5), .is_static = true});
  const BodyId wall = world.add({.shape = kCrate, .pose = shift(3, 0, 0.5), .is_static = true});
  for (const double z : {0.5, 0.499}) {
    const auto slide = moving(kCrate, shift(-2, 0, z), shift(6, 0, z));
    const BodyImpact impact = world.cast(slide, {.skip_separating = true});
    EXPECT_EQ(impact.body, wall);
    EXPECT_NEAR(impact.time, 0.5, 1e-9);
    EXPECT_EQ(world.cast_all(slide, {.skip_separating = true}).size(), 1U);

    const BodyId crate = world.add({.shape = kCrate, .pose = slide.start});
    const BodyMove move = {crate, slide.end};
    const BodyFeatureImpact first =
        world.first_impact({.moves = {&move, 1}}, {.skip_separating = true});
    EXPECT_NEAR(first.time, 0.5, 1e-9);
    EXPECT_CLOSE(first.normal, (V{first.a == crate ? 1.0 : -1.0, 0, 0}), 1e-9);
    world.remove(crate);
  }
}

/// A patch of cloth at the height `z`, which reaches to x = 1.
Soup patch(double z) { return sheet(3).moved(shift(0, 0.13, z)); }

TEST(Resting, ClothSlidesOnClothAndStillMeetsAWall) {
  const Soup floor = sheet(8).scaled(8).moved(shift(-4, -4, 0));
  const Soup wall = sheet(1).scaled(3).moved({{3, 2, 0.5}, {{0, 0, -0.16}, {0, -1, 0}, {1, 0, 0}}});
  for (const double gap : {0.1, 0.06}) {
    const Soup all = floor.beside(patch(gap)).beside(wall.moved(shift(0, 0, 0.1)));
    const Deformable body(all.vertices, all.triangles);
    const auto step = [&](const V& move, bool skip_initial = false) {
      std::vector<V> next = all.vertices;
      for (V& vertex : next) vertex += vertex.z == gap ? move : V{};
      return first_impact(
          body, next, {.thickness = 0.1, .skip_initial = skip_initial, .skip_separating = true});
    };
    EXPECT_FALSE(step({0, 0, 1}));
    EXPECT_FALSE(step({-2.5, 1.1, 0}));
    EXPECT_EQ(step({0.1, 0, -1}).time, 0);
    EXPECT_GT(step({0.1, 0, -1}, true).time, 0);
    EXPECT_NEAR(step({2.5, 0, 0.25}).time, 1.9 / 2.5, 1e-9);
  }
}

TEST(Resting, ClothSlidesOnARigidFloorAndStillMeetsAWall) {
  for (const Shape& room : rooms()) {
    for (const double z : {0.1, 0.06}) {
      World world;
      world.add({.shape = room, .is_static = true});
      const Soup cloth = patch(z);
      const BodyId id = world.add({.shape = Deformable(cloth.vertices, cloth.triangles)});
      const auto step = [&](const V& move) {
        const std::vector<V> next = cloth.moved({move}).vertices;
        const BodyDeformation deformation = {id, next};
        return world.first_impact({.deformations = {&deformation, 1}},
                                  {.thickness = 0.1, .skip_separating = true});
      };
      EXPECT_FALSE(step({0, 0, 1}));
      EXPECT_FALSE(step({-2.5, 1.1, 0}));
      EXPECT_LE(step({0.1, 0, -1}).time, 1e-6);
      EXPECT_NEAR(step({2.5, 0, 0.5}).time, 1.9 / 2.5, 1e-9);
    }
  }
}

}  // namespace
}  // namespace abut::test::resting
