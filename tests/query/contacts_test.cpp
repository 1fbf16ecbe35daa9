// The manifolds of shapes that are not both convex.
#include "support/overlaps.hpp"

#include <numbers>
#include <set>

namespace abut::test {
namespace {

using Manifolds = std::vector<Manifold<double>>;

constexpr V kUp = {0, 0, 1};
constexpr Box<double> kUnitBox = {{}, {0.5, 0.5, 0.5}};

/// About x, then y, then z, in degrees.
P turned(const V& position, const V& degrees) {
  P pose;
  for (int axis = 0; axis < 3; ++axis) {
    const double half = degrees[axis] * std::numbers::pi / 360;
    V about;
    about[axis] = std::sin(half);
    pose = P::from_quaternion({}, {std::cos(half), about.x, about.y, about.z}) * pose;
  }
  return P{position} * pose;
}

/// A sheet at z = 0, from -2 to 2.
Soup floor_of(int side) { return sheet(side).scaled(4).moved(shift(-2, -2, 0)); }

/// Passes if every manifold has `normal`, and the deepest contact is at `penetration`.
testing::AssertionResult pushes(const Manifolds& found, const V& normal, double penetration) {
  for (const Manifold<double>& manifold : found) {
    if (norm(manifold.normal - normal) > 1e-6)
      return testing::AssertionFailure() << "a normal is " << manifold.normal;
  }
  const double deepest = deepest_of(found).penetration;
  if (std::abs(deepest - penetration) <= 1e-6) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the deepest is " << deepest;
}

/// Passes if that holds in both orders, with and without `reduce`.
testing::AssertionResult pushes(const Shape& a, const Shape& b, const V& normal, double penetration,
                                double margin = 0) {
  for (const bool reduce : {false, true}) {
    const ContactOptions options = {.margin = margin, .reduce = reduce};
    if (auto result = pushes(contacts(a, b, options), normal, penetration); !result)
      return result << ", with reduce " << reduce;
    if (auto result = pushes(contacts(b, a, options), -normal, penetration); !result)
      return result << ", swapped and with reduce " << reduce;
  }
  return testing::AssertionSuccess();
}

TEST(Contacts, AMeshOnAWideBoxIsLifted) {
  const Mesh body({{9, 0, -0.01}, {11, -1, 0}, {9, 1, 0.5}, {11, -1, 0.5}},
                  {{0, 2, 1}, {0, 3, 2}, {0, 1, 3}, {1, 2, 3}});
  EXPECT_TRUE(pushes(Box<double>{{0, 0, -0.5}, {50, 50, 0.5}}, body, kUp, -0.01));
}

TEST(Contacts, APlankOnARidgeIsLifted) {
  Soup ridge;
  for (const V& point : {V{-1, 0, -0.2}, V{}, V{0.1, 0, -0.01}, V{1, 0, -0.2}})
    ridge.vertices.insert(ridge.vertices.end(), {point - V{0, 1, 0}, point + V{0, 1, 0}});
  for (const int i : {0, 2, 4})
    ridge.triangles.insert(ridge.triangles.end(), {{i, i + 2, i + 1}, {i + 1, i + 2, i + 3}});
  EXPECT_TRUE(pushes(ridge.mesh(), Box<double>{{-1.5, 0, 0.045}, {2, 0.2, 0.05}}, kUp, -0.005));
}

TEST(Contacts, NearTheEdgeOfABoxMeshAreThoseOfTheBox) {
  const Box<double> box = {{}, {1, 1, 1}};
  const Mesh mesh = cube(1).mesh();
  const Cone<double> cone = {.radius = 0.5, .half_height = 0.5};
  const std::tuple<Shape, Shape, P> cases[] = {
      {box, box, shift(0.3, 0, 2)},
      {kUnitBox, kUnitBox, turned({0.954, 0.8809, 1.5139}, {-5, 5, 50})},
      {mesh, box, shift(1e-4, 1e-4, 1.999)},
      {cone, cone, turned({-1.0055, -0.8107, 1.6714}, {-60, -10, -5})}};
  for (const auto& [shape, convex, pose] : cases) {
    const Distance<double> truth = distance(box, at(convex, pose));
    const Push deepest = deepest_of(contacts(mesh, at(shape, pose)));
    EXPECT_NEAR(deepest.penetration, truth.distance, 1e-6) << pose;
    EXPECT_CLOSE(deepest.normal, truth.normal, 1e-3);
  }
}

TEST(Contacts, KeepTheirDepthWhenAMeshIsRefined) {
  const Mesh slab = cuboid({2, 2, 0.5}).moved(shift(0, 0, -0.5)).mesh();
  Soup body = cube(0.5);
  for (int times = 0; times < 4; ++times, body = body.subdivided())
    EXPECT_TRUE(pushes(slab, at(body.mesh(), shift(0.13, 0.21, 0.2)), kUp, -0.3)) << times;
}

TEST(Contacts, StackedMeshesPushOnlyUpwards) {
  for (const Soup& soup : {cube(0.5), cube(0.5).flipped(), cuboid({0.5, 0.5, 0.5}, 4)}) {
    const Mesh block = soup.mesh();
    for (const double aside : {0.0, 1e-9, 0.005, 0.3}) {
      for (const double margin : {0.0, 0.02}) {
        EXPECT_TRUE(pushes(block, at(block, shift(aside, aside, 0.99)), kUp, -0.01, margin))
            << aside << " aside, with a margin of " << margin;
      }
    }
  }
}

TEST(Contacts, NoSeamOfAFloorPushesSideways) {
  const Box<double> left = {{-1, 0, -1}, {1, 1, 1}};
  const Box<double> right = {{1, 0, -1}, {1, 1, 1}};
  const Soup left_shell = cube(1).moved({left.center});
  const Soup right_shell = cube(1).moved({right.center});
  const Shape floors[] = {Compound({left, right}), Compound({left_shell.mesh(), right}),
                          (left_shell + right_shell).mesh(),
                          (left_shell + right_shell.moved(shift(-0.001, 0, 0))).mesh(),
                          floor_of(4).subdivided().mesh()};
  const Shape bodies[] = {kUnitBox, cube(0.5).mesh(), Sphere<double>{.radius = 0.5}};
  for (const Shape& floor : floors) {
    for (const Shape& body : bodies) {
      for (const double x : {-0.51, -0.5, -0.498, -0.05, 0.0}) {
        for (const double margin : {0.0, 0.02}) {
          EXPECT_TRUE(pushes(floor, at(body, shift(x, 0.1, 0.49)), kUp, -0.01, margin))
              << "floor " << &floor - floors << ", body " << &body - bodies << " at " << x
              << ", margin " << margin;
        }
      }
    }
  }
}

TEST(Contacts, ABodyWhollyInsideASolidIsPushedOut) {
  const Soup soup = cube(1);
  const Shape solids[] = {soup.mesh(), Deformable(soup.vertices, soup.triangles),
                          Compound({soup.mesh()})};
  for (const Shape& solid : solids) {
    EXPECT_TRUE(pushes(solid, Sphere<double>{{0.3, 0, 0}, 0.1}, {1, 0, 0}, -0.8));
    EXPECT_TRUE(pushes(solid, at(cube(0.1).mesh(), shift(0.3, 0, 0)), {1, 0, 0}, -0.8));
  }
  EXPECT_TRUE(contacts(soup.mesh(false), Sphere<double>{{0.3, 0, 0}, 0.1}).empty());
}

TEST(Contacts, AThinPlatePushesOutOfTheNearerSide) {
  const Mesh plate = cuboid({2, 2, 0.01}, 3).mesh();
  EXPECT_TRUE(pushes(plate, at(kUnitBox, shift(0.1, 0, 0.3)), kUp, -0.21));
  EXPECT_TRUE(pushes(floor_of(9).mesh(), at(kUnitBox, shift(0.1, 0, -0.3)), -kUp, -0.2));
}

TEST(Contacts, AOneSidedSheetPushesOnlyTowardsItsFront) {
  const Soup soup = floor_of(9);
  const Mesh floor(soup.vertices, soup.triangles, {.one_sided = true});
  EXPECT_TRUE(floor.is_one_sided());
  for (const Shape& body :
       {Shape(kUnitBox), Shape(cube(0.5).mesh()), Shape(Sphere<double>{{}, 0.5})}) {
    for (const double height : {0.49, 0.1, -0.1, -0.45})
      EXPECT_TRUE(pushes(floor, at(body, shift(0.1, 0.2, height)), kUp, height - 0.5)) << height;
    EXPECT_TRUE(pushes(floor, at(body, shift(0.1, 0.2, 0.51)), kUp, 0.01, 0.02));
    for (const bool reduce : {false, true}) {
      EXPECT_TRUE(
          contacts(floor, at(body, shift(0.1, 0.2, -0.51)), {.margin = 0.02, .reduce = reduce})
              .empty());
    }
  }
}

TEST(Contacts, NoneOfAOneSidedSheetPointsBehindIt) {
  Soup soup = floor_of(12);
  for (V& vertex : soup.vertices) vertex.z = 0.1 * std::sin(2 * vertex.x) * std::cos(vertex.y);
  const Mesh ground(soup.vertices, soup.triangles, {.one_sided = true});
  const Shape bodies[] = {kUnitBox, torus(0.4, 0.1, 12).mesh(),
                          Capsule<double>{{}, {0, 0, 1}, 0.1}};
  Random random(1);
  int count = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const P pose =
        shift(random.uniform(-2.2, 2.2), random.uniform(-2.2, 2.2), 0) * random.pose(0.4);
    const auto body = at(bodies[trial % 3], pose);
    const Manifolds found = contacts(ground, body, {.margin = 0.02, .reduce = trial % 2 == 0});
    ASSERT_TRUE(!found.empty() || !intersects(ground, body)) << trial << " at " << pose;
    for (const Manifold<double>& manifold : found) {
      const Triangle<double> t = soup.triangle(manifold.triangle_a);
      ASSERT_GT(dot(manifold.normal, cross(t.b - t.a, t.c - t.a)), 0) << trial << " at " << pose;
      ++count;
    }
  }
  EXPECT_GT(count, 100);
}

TEST(Contacts, AreFoundAgainstUnboundedShapes) {
  const auto ring = at(torus(0.8, 0.25, 24).mesh(), shift(300, 0, 0.24));
  EXPECT_TRUE(pushes(HalfSpace<double>{}, ring, kUp, -0.01));
  EXPECT_TRUE(pushes(Plane<double>{}, ring, kUp, -0.01));
  EXPECT_TRUE(pushes(Compound({HalfSpace<double>{}}), ring, kUp, -0.01));
  EXPECT_TRUE(pushes(HalfSpace<double>{{0, 0, 5}}, ring, kUp, -5.01));
}

TEST(Contacts, CountTheThicknessOfADeformable) {
  const Soup soup = floor_of(8);
  const Deformable cloth(soup.vertices, soup.triangles, {.thickness = 0.05});
  EXPECT_TRUE(pushes(cloth, at(kUnitBox, shift(0.01, 0.1, 0.54)), kUp, -0.01));
  EXPECT_TRUE(pushes(cloth, at(cube(0.5).mesh(), shift(0.01, 0.1, -0.4)), -kUp, -0.15));
}

TEST(Contacts, NoOverlapOfOddShapesIsLeftWithout) {
  const Soup block = cuboid({0.5, 0.4, 0.3});
  Soup holed = block;
  holed.triangles.resize(10);
  const std::vector<V> knots = {{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}};
  const Shape shapes[] = {
      holed.mesh(true),
      (block + block).mesh(),
      (block.scaled(2) + block.scaled(1.5)).mesh(),
      Soup().add({}).mesh(),
      Soup().add({{}, {0, 0, 1}, {0, 0, 0.5}}).mesh(),
      Deformable::from_mesh(block.mesh(), {.thickness = 0.03}),
      Deformable::from_elements(knots, {.edges = {{0, 1}, {1, 2}}, .particles = {3}},
                                {.thickness = 0.05}),
      Compound({Sphere<double>{.radius = 0.3}, torus(0.5, 0.15, 8).mesh()})};
  Random random(2);
  int overlaps = 0;
  for (int trial = 0; trial < 64 * 12; ++trial) {
    const Shape& a = shapes[trial % 8];
    const Shape b = at(shapes[trial / 8 % 8], random.pose(0.5));
    if (!intersects(a, b)) continue;
    ++overlaps;
    ASSERT_LT(deepest_of(contacts(a, b, {.reduce = trial / 64 % 2 == 0})).penetration, 0) << trial;
  }
  EXPECT_GT(overlaps, 200);
}

TEST(Contacts, AJammedBodyIsHeldFromBothSides) {
  const Compound vice({Box<double>{{-1, 0, 0}, {0.5, 3, 3}}, Box<double>{{1, 0, 0}, {0.5, 3, 3}}});
  const Manifolds found = contacts(vice, cube(0.51).mesh(), {.reduce = true});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_TRUE(pushes({found[0]}, {1, 0, 0}, -0.01));
  EXPECT_TRUE(pushes({found[1]}, {-1, 0, 0}, -0.01));

  const Manifolds around =
      contacts(torus(0.8, 0.25, 24).mesh(), Capsule<double>{{0, 0, -5}, {0, 0, 5}, 0.56});
  V sum;
  for (const Manifold<double>& manifold : around) sum += manifold.normal;
  ASSERT_GE(around.size(), 24U);
  EXPECT_LT(norm(sum), 0.1 * static_cast<double>(around.size()));
  EXPECT_NEAR(deepest_of(around).penetration, 0.55 * std::cos(std::numbers::pi / 24) - 0.56, 1e-6);
}

TEST(Reduce, ABoxOnAGridOfAnyFinenessGetsItsFourCorners) {
  for (const int side : {1, 2, 7, 40, 150}) {
    const Mesh floor = floor_of(side).mesh();
    for (const Shape& body : {Shape(kUnitBox), Shape(cuboid({0.5, 0.5, 0.5}, 3).mesh())}) {
      for (const double angle : {0, 30}) {
        const P pose = turned({0.13, 0.2, 0.495}, {0, 0, angle});
        const Manifolds found =
            contacts(floor, at(body, pose), {.margin = 0.02, .max_contacts = 4, .reduce = true});
        ASSERT_EQ(found.size(), 1U) << side;
        ASSERT_EQ(found[0].count, 4) << side;
        EXPECT_TRUE(pushes(found, kUp, -0.005));
        for (const Contact<double>& point : found[0])
          EXPECT_CLOSE(detail::abs(inverse(pose) * point.position), kUnitBox.half_extents, 1e-6);
      }
    }
  }
}

TEST(Reduce, IdsPersistWhileABodySlides) {
  const Mesh floor = floor_of(40).mesh();
  for (const Shape& body : {Shape(kUnitBox), Shape(cube(0.5).mesh())}) {
    std::set<std::uint64_t> ids;
    for (int step = 0; step < 30; ++step) {
      const auto placed = at(body, turned({0.013 * step, 0.007 * step, 0.499}, {0, 0, 20}));
      const Manifolds found = contacts(floor, placed, {.max_contacts = 4, .reduce = true});
      for (const Contact<double>& point : found.at(0)) ids.insert(point.id);
    }
    EXPECT_EQ(ids.size(), 4U);
  }
}

TEST(Reduce, LeavesApartWhatDoesNotAdjoinOrFacesAnotherWay) {
  const Compound feet(
      {Box<double>{{-1, 0, 0.09}, {0.1, 0.1, 0.1}}, Box<double>{{1, 0, 0.09}, {0.1, 0.1, 0.1}}});
  EXPECT_EQ(contacts(floor_of(40).mesh(), feet, {.reduce = true}).size(), 2U);
  const Mesh room = cuboid({1, 1, 1}, 6).mesh(false);
  EXPECT_EQ(contacts(room, at(kUnitBox, shift(0.505, 0.505, 0.505)), {.reduce = true}).size(), 3U);
}

// Two meshes have a quick way of their own with `reduce`.
TEST(Reduce, KeepsTheDeepestContactAndInventsNone) {
  const OverlapFamilies families;
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const Overlap overlap = families.draw(random);
    const Distance<double> gap = distance(overlap.first(), overlap.second());
    if (overlap.length > 0.1) continue;
    // With the shapes just apart, the contacts do not depend on which way out a search has found.
    const Shape first = overlap.first();
    const Shape second = overlap.second(gap.normal * (1e-4 - gap.distance));
    if (intersects(first, second)) continue;
    const Manifolds merged = contacts(first, second, {.margin = 0.02, .reduce = true});
    const Push deepest = deepest_of(contacts(first, second, {.margin = 0.02}));
    ASSERT_NEAR(deepest.penetration, distance(first, second).distance, 1e-5) << overlap;
    ASSERT_NEAR(deepest_of(merged).penetration, deepest.penetration, 1e-4) << overlap;
    for (const Manifold<double>& manifold : merged) {
      for (const Contact<double>& point : manifold) {
        ASSERT_LE(point.penetration, 0.02 + 1e-9) << overlap;
        ASSERT_NEAR(signed_distance(second, point.position), 0, 5e-3) << overlap;
        ASSERT_NEAR(signed_distance(first, point.position - manifold.normal * point.penetration), 0,
                    5e-3)
            << overlap;
      }
    }
  }
}

// Tori at rest on each other take a guessed move. In a compound, they take a searched one.
TEST(Reduce, AgreesWithTheSameMeshInACompound) {
  const Mesh ring = torus(0.8, 0.25, 24).mesh();
  const Compound wrapped({ring});
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const P pose =
        turned(V{0, 0, 0.497} + random.vector(0.002), V{0, 0, 9.0 * trial} + random.vector(0.1));
    const ContactOptions options = {.margin = 0.02, .reduce = true};
    const Manifolds found = contacts(ring, at(ring, pose), options);
    const Manifolds wanted = contacts(wrapped, at(ring, pose), options);
    ASSERT_NEAR(deepest_of(found).penetration, deepest_of(wanted).penetration, 1e-4) << pose;
    // Both hold it all the way round.
    for (int k = 0; k < 8; ++k) {
      const V outwards = turned({}, {0, 0, 45.0 * k}).rotation.x;
      const auto extent = [&](const Manifolds& manifolds) {
        double most = -kInf;
        for (const Manifold<double>& manifold : manifolds) {
          for (const Contact<double>& point : manifold)
            most = std::max(most, dot(point.position, outwards));
        }
        return most;
      };
      ASSERT_NEAR(extent(found), extent(wanted), 0.15) << pose;
    }
  }
}

TEST(Reduce, FindsEdgesThatCrossRightBesideAVertex) {
  const Mesh ring = torus(0.8, 0.25, 24).mesh();
  const Mesh ridge = cube(1).moved(turned({}, {45, 0, 0})).mesh();
  for (const double aside : {0.0, 1e-12, 1e-9, 5e-8, 1e-7, 1e-6, 1e-4}) {
    for (const double gap : {1e-6, 1e-3}) {
      const auto body = at(ridge, turned({1.2, aside, 0}, {0, -12, 0}));
      const Distance<double> sunk = distance(ring, at(body, shift(0, 0, 2)));
      const auto placed = at(body, P{V{0, 0, 2} + sunk.normal * (gap - sunk.distance)});
      EXPECT_NEAR(deepest_of(contacts(ring, placed, {.margin = 0.02, .reduce = true})).penetration,
                  distance(ring, placed).distance, 1e-9)
          << aside;
    }
  }
}

TEST(Reduce, StaticBodiesOfAWorldHaveNoSeams) {
  for (const Shape& tile : {Shape(Box<double>{{}, {1, 1, 1}}), Shape(cube(1).mesh())}) {
    World world({.margin = 0.02, .max_contacts = 4, .reduce = true});
    const BodyId left = world.add({.shape = tile, .pose = shift(-1, 0, -1), .is_static = true});
    const BodyId crate = world.add({kUnitBox});
    world.add({.shape = tile, .pose = shift(1, 0, -1), .is_static = true});
    const auto pushes_on_crate = [&] {
      world.update();
      Manifolds all;
      for (const BodyContact& pair : world.contacts()) {
        for (Manifold<double> manifold : pair.manifolds) {
          if (pair.a == crate) manifold.normal = -manifold.normal;
          all.push_back(manifold);
        }
      }
      return all;
    };
    for (const double x : {-0.6, -0.51, -0.498, 0.0, 0.498, 0.51, -0.498}) {
      world.move(crate, shift(x, 0.1, 0.49));
      EXPECT_TRUE(pushes(pushes_on_crate(), kUp, -0.01)) << x;
    }
    // What was a seam is now a step, though neither body of that pair has changed.
    world.remove(left);
    EXPECT_TRUE(pushes(pushes_on_crate(), {-1, 0, 0}, -0.002));
  }
}

TEST(Contacts, ATipOfNearlyEqualVerticesHasOne) {
  Random random(1);
  const Shape others[] = {kUnitBox, Compound({kUnitBox, Sphere<double>{{1, 0, 0}, 0.4}})};
  for (int trial = 0; trial < 1200; ++trial) {
    std::vector<V> points = {{1.3, 1, 1.3}, {0.85, 1.24, 1.3}, {0.85, 0.76, 1.3}};
    for (int k = 0; k < 3; ++k)
      points.push_back(V{1, 1, 1} + random.vector(std::pow(10.0, -6 - trial % 11)));
    const std::vector<Corners> spike = {{0, 1, 2}, {3, 5, 4}, {0, 3, 1}, {1, 3, 4},
                                        {1, 4, 2}, {2, 4, 5}, {2, 5, 0}, {0, 5, 3}};
    const Mesh mesh(points, trial % 3 == 0 ? std::vector<Corners>{{3, 4, 5}} : spike);
    const Shape& other = others[trial % 2];
    const Shape apart = at(mesh, P{random.direction() * 6.0, random.pose().rotation});
    const Distance<double> gap = distance(other, apart);
    const double wanted = trial % 4 < 2 ? 0.01 : -0.01;
    const Shape moved = at(apart, P{gap.normal * (wanted - gap.distance)});
    const Manifolds found = contacts(other, moved, {.margin = 0.02});
    ASSERT_FALSE(found.empty()) << trial;
    ASSERT_NEAR(deepest_of(found).penetration, distance(other, moved).distance, 5e-3) << trial;
  }
}

}  // namespace
}  // namespace abut::test
