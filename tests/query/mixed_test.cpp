// Convex shapes against meshes and compounds.
#include "support/convex.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

Soup flat_floor() {
  return Soup()
      .add({{-4, -4, 0}, {4, -4, 0}, {4, 4, 0}})
      .add({{-4, -4, 0}, {4, 4, 0}, {-4, 4, 0}})
      .subdivided()
      .subdivided()
      .subdivided();
}

TEST(Mixed, MeshesAndCompoundsMatchTheirPiecesOneByOne) {
  Random random(1);
  for (int round = 0; round < 5 * kConvexKinds; ++round) {
    SCOPED_TRACE(round);
    const Soup soup = scattered(random, 40);
    std::vector<Shape> pieces;
    pieces.reserve(soup.triangles.size());
    for (std::size_t i = 0; i < soup.triangles.size(); ++i) pieces.emplace_back(soup.triangle(i));
    const Shape own = random_shape(random, round % kConvexKinds, 0.4);
    const Shape other = at(own, random.pose(1.2));
    const P pose = random.pose(0.3);
    double least = kInf;
    for (const Shape& piece : pieces)
      least = std::min(least, distance(at(piece, pose), other).distance);

    for (const Shape& whole : {Shape(at(soup.mesh(), pose)), Shape(at(Compound(pieces), pose))}) {
      const Distance<double> gap = distance(other, whole);
      if (least > 0 || round % kConvexKinds >= kBoundedKinds) {
        ASSERT_NEAR(gap.distance, least, 1e-7);
        ASSERT_NEAR(
            distance(other, at(pieces[std::max(gap.triangle_b, gap.child_b)], pose)).distance,
            least, 1e-7);
      } else {
        ASSERT_LE(gap.distance, least + 1e-7);
        ASSERT_FALSE(intersects(other, at(whole, P{gap.normal * (1e-6 - gap.distance)})));
      }
      ASSERT_EQ(intersects(whole, other), least <= 0);
      ASSERT_TRUE(intersects(whole, other, {.margin = std::max(least, 0.0) + 1e-7}));
      if (round % kConvexKinds < 18) {
        ASSERT_EQ(contacts(whole, other).empty(), least > 0);
      } else {
        EXPECT_REFUSED(contacts(whole, other), "no contact manifold");
      }
    }
  }
}

TEST(Mixed, NestedCompoundsWithMeshesAndUnboundedChildren) {
  const Compound inner({Sphere<double>{{5, 0, 0}, 1}, at(cube(1).mesh(), shift(10, 0, 0))});
  const auto outer = at(Compound({HalfSpace<double>{{0, 0, -9}}, Mesh(), inner}), shift(0, 100, 0));
  EXPECT_EQ(distance(outer, Point<double>{{13, 100, 0}}).distance, 2);
  EXPECT_EQ(distance(outer, Point<double>{{13, 100, 0}}).child_a, 2);
  EXPECT_EQ(distance(at(inner, shift(0, 100, 3)), outer).distance, 1);
  EXPECT_EQ(raycast(outer, {{0, 100, 0}, {1, 0, 0}}).t, 4);
  EXPECT_EQ(raycast(outer, {{0, 0, 0}, {0, 0, -1}}).child, 0);
  EXPECT_EQ(signed_distance(outer, {10, 100, 0.5}), -0.5);
  EXPECT_EQ(closest_point(outer, {5, 103, 0}).point, (V{5, 101, 0}));
  EXPECT_TRUE(contains(outer, {0, 0, -10}));
  EXPECT_EQ(bounds(inner).max, (V{11, 1, 1}));
  EXPECT_EQ(distance(Compound(), inner).distance, kInf);
  EXPECT_REFUSED(contact(Shape(inner), Point<double>{}), "use contacts");
}

TEST(Mixed, SphereAndMeshFaults) {
  const Sphere<double> ball = {.radius = 0.5};
  EXPECT_TRUE(intersects(ball, cube(2).mesh()));
  EXPECT_EQ(distance(ball, cube(2).mesh()).distance, -2.5);
  EXPECT_EQ(contacts(cube(2).mesh(), ball).at(0).contacts[0].penetration, -2.5);
  EXPECT_EQ(distance(ball, cube(2).mesh(false)).distance, 1.5);
  EXPECT_EQ(distance(Point<double>{{1.5, 0, 0}}, cube(2).mesh()).distance, -0.5);
  for (const V& third : {V{1, 0, 0}, V{2, 0, 0}}) {
    EXPECT_EQ(
        distance(Soup().add({{}, {2, 0, 0}, third}).mesh(), at(ball, shift(1, 1, 0))).distance,
        0.5);
  }

  const Soup corner = {{{1, 1, 1}, {2, 1, 1}, {1, 2, 1}, {1, 1, 2}},
                       {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  for (const Soup& soup : {corner, corner.flipped()}) {
    const Distance<double> gap = distance(soup.mesh(), Sphere<double>{{1.5, 1.25, 1}, 1e-4});
    EXPECT_NEAR(gap.distance, -1e-4, 1e-15);
    EXPECT_CLOSE(gap.point_a, (V{1.5, 1.25, 1}), 1e-15);
    EXPECT_CLOSE(gap.point_b, (V{1.5, 1.25, 1.0001}), 1e-15);
  }

  const Distance<double> small =
      distance(Soup().add({{}, {1e-4, 0, 0}, {0, 1e-4, 0}}).mesh(), Sphere<double>{{0, 0, 0.9}, 1});
  EXPECT_NEAR(small.distance, -0.1, 1e-15);
  EXPECT_CLOSE(small.normal, (V{0, 0, 1}), 1e-15);
}

TEST(Mixed, NoGhostContactsOnAFlatFloor) {
  Random random(2);
  const Mesh floor = flat_floor().mesh();
  for (int i = 0; i < 40 * kBoundedKinds; ++i) {
    SCOPED_TRACE(i);
    const Shape own = random_shape(random, i % kBoundedKinds);
    const Shape turned = at(own, i % 3 == 0 ? P{} : random.pose(0));
    const double depth = std::min(0.02, (bounds(turned).max.z - bounds(turned).min.z) / 4);
    const V place = i % 2 == 0 ? random.vector(1.5) : random.lattice(1);
    const P world = random.pose();
    const auto placed = at(turned, world * shift(place.x, place.y, -bounds(turned).min.z - depth));
    double deepest = kInf;
    for (const Manifold<double>& manifold : contacts(at(floor, world), placed, {.margin = 1e-9})) {
      ASSERT_GE(manifold.triangle_a, 0);
      if (depth > 0) {
        ASSERT_LE(norm(manifold.normal - world.rotation.z), 1e-9) << manifold.normal;
      }
      for (const Contact<double>& point : manifold) deepest = std::min(deepest, point.penetration);
    }
    // A slanting tip can end under a triangle that the shape does not touch.
    const V above_tip = support(placed, -world.rotation.z) + world.rotation.z * depth;
    ASSERT_LE(deepest, (contains(placed, above_tip) ? -depth : 0) + 1e-6);
    ASSERT_GE(deepest, -depth - 1e-6);
  }
}

TEST(Mixed, OuterEdgesKeepTheirOwnNormals) {
  const auto found = contacts(cube(1).subdivided().mesh(), Sphere<double>{{1.3, 0.4, 1.3}, 0.5});
  ASSERT_FALSE(found.empty());
  for (const Manifold<double>& manifold : found)
    EXPECT_CLOSE(manifold.normal, normalized(V{1, 0, 1}), 1e-12);
  for (const auto& manifold :
       contacts(cube(1).mesh(), Box<double>{{1.2, 0, 1.49}, {0.5, 0.5, 0.5}})) {
    EXPECT_CLOSE(manifold.normal, (V{0, 0, 1}), 1e-12);
  }
}

TEST(Mixed, ContactsBetweenMeshes) {
  for (const Soup& soup : {cube(1), cube(1).flipped()}) {
    const auto found = contacts(soup.mesh(), at(soup.mesh(), shift(1.5, 0.25, 0.25)));
    EXPECT_TRUE(std::any_of(found.begin(), found.end(), [](const Manifold<double>& m) {
      return m.normal == V{1, 0, 0} && m.triangle_a >= 0 && m.triangle_b >= 0;
    }));
  }
  const auto touching =
      contacts(cube(0.5).mesh(), at(cube(0.5).subdivided().mesh(), shift(0, 1, 0)));
  ASSERT_FALSE(touching.empty());
  for (const auto& manifold : touching) {
    for (const Contact<double>& point : manifold) EXPECT_EQ(point.penetration, 0);
  }
  const auto resting = contacts(flat_floor().mesh(), at(cube(0.7).mesh(), shift(0.1, 0.2, 0.69)));
  ASSERT_FALSE(resting.empty());
  for (const auto& manifold : resting) EXPECT_CLOSE(manifold.normal, (V{0, 0, 1}), 1e-12);
  EXPECT_TRUE(contacts(cube(1).mesh(), at(cube(1).mesh(), shift(2.1, 0, 0))).empty());
  EXPECT_FALSE(
      contacts(cube(1).mesh(), at(cube(1).mesh(), shift(2.1, 0, 0)), {.margin = 0.2}).empty());
  EXPECT_EQ(contacts(cube(0.5).mesh(), cube(2).mesh(), {.reduce = true}).size(), 1U);
}

}  // namespace
}  // namespace abut::test
