// Two meshes, against brute force over every pair of triangles.
#include "support/meshes.hpp"
#include "support/oracles.hpp"

#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/mesh/rigid/queries.hpp>

#include <set>

namespace abut::test {
namespace {

void expect_like_brute_force(const Soup& a, const P& pose_a, const Soup& b, const P& pose_b,
                             double tolerance) {
  SCOPED_TRACE(testing::Message() << pose_a << pose_b);
  std::vector<IndexPair> pairs;
  double least = kInf;
  for (int i = 0; i < std::ssize(a.triangles); ++i) {
    for (int j = 0; j < std::ssize(b.triangles); ++j) {
      const T s = a.triangle(i, pose_a);
      const T t = b.triangle(j, pose_b);
      if (exactly_meet(s, t)) pairs.push_back({i, j});
      least = pairs.empty() ? std::min(least, triangle_distance(s, t)) : 0;
    }
  }
  const auto first = at(a.mesh(false), pose_a);
  const auto second = at(b.mesh(false), pose_b);
  ASSERT_EQ(intersecting_triangles(first, second), pairs);
  EXPECT_EQ(intersects(first, second), !pairs.empty());
  EXPECT_EQ(intersects(second, first), !pairs.empty());

  const Distance<double> gap = distance(first, second, {.depth = false});
  EXPECT_EQ(gap.distance == 0, !pairs.empty());
  EXPECT_NEAR(gap.distance, least, tolerance);
  EXPECT_NEAR(gap.distance, least, gap.error_bound);
  EXPECT_NEAR(distance(second, first, {.depth = false}).distance, least, tolerance);
  EXPECT_LE(point_distance(gap.point_a, a.triangle(gap.triangle_a, pose_a)), tolerance);
  EXPECT_LE(point_distance(gap.point_b, b.triangle(gap.triangle_b, pose_b)), tolerance);
  EXPECT_NEAR(norm(gap.normal), 1, 1e-12);
  EXPECT_CLOSE(gap.point_a + gap.normal * gap.distance, gap.point_b, tolerance);
  if (least <= 2 * tolerance) return;
  EXPECT_TRUE(intersects(first, second, {.margin = least + tolerance}));
  EXPECT_FALSE(intersects(first, second, {.margin = least - tolerance}));
  EXPECT_NEAR(distance(first, second, {.max_distance = least + tolerance}).distance, least,
              tolerance);
  EXPECT_EQ(distance(first, second, {.max_distance = least - tolerance}).distance, kInf);
}

TEST(MeshPair, TheSearchWithinAMarginMissesNoPair) {
  Random random(7);
  for (int round = 0; round < 40; ++round) {
    const double scale = std::pow(10, round % 2 == 0 ? 0 : random.integer(-20, 12));
    const Soup a =
        (round % 3 == 0 ? on_lattice(random, 40, 2) : scattered(random, 40)).scaled(scale);
    const Soup b =
        (round % 3 == 0 ? on_lattice(random, 40, 2) : scattered(random, 40)).scaled(scale);
    const P still;
    const P pose = round % 3 == 0 ? P{random.lattice(2) * scale} : random.pose(scale);
    const double margin = scale * (round % 3 == 0 ? 1 : std::pow(10, random.uniform(-3, 0)));
    const Mesh first = a.mesh();
    const Mesh second = b.mesh();
    std::set<IndexPair> found;
    detail::search_triangle_pairs({&first.data(), &still}, {&second.data(), &pose},
                                  detail::Collector(margin),
                                  [&](IndexPair pair) { found.insert(pair); });
    for (int i = 0; i < 40; ++i) {
      for (int j = 0; j < 40; ++j) {
        if (found.contains({i, j})) continue;
        ASSERT_FALSE(exactly_meet(a.triangle(i), b.triangle(j, pose))) << round;
        ASSERT_GT(triangle_distance(a.triangle(i), b.triangle(j, pose)), margin) << round;
      }
    }
  }
}

TEST(MeshPair, RandomTrianglesAtAnyScale) {
  Random random(1);
  for (int i = 0; i < 60; ++i) {
    const double scale = std::pow(10, i % 2 == 0 ? 0 : random.integer(-25, 13));
    const Soup a = scattered(random, random.integer(1, 100)).scaled(scale);
    const Soup b = scattered(random, random.integer(1, 100)).scaled(scale);
    const P pose = random.pose(1.5 * scale);
    expect_like_brute_force(a, pose, b, random.pose(scale), 1e-10 * scale);
  }
}

// Catches filters that do not pad for poses far from the origin, or only nearly rigid.
TEST(MeshPair, ExactTiesUnderAnySharedPose) {
  Random random(2);
  for (int i = 0; i < 40; ++i) {
    const Soup a = on_lattice(random, 50, 2);
    const Soup b = on_lattice(random, 1 + i, 2);
    const double reach = i % 4 == 1 ? 1e9 : 1;
    P pose = i % 4 == 0 ? P{} : random.pose(reach);
    if (i % 4 == 2) pose.rotation.x = pose.rotation.x * (1 + 9e-7) + pose.rotation.y * 1.9e-6;
    expect_like_brute_force(a, pose, b, pose, 1e-13 * reach);
  }
}

TEST(MeshPair, SmoothMeshesAroundFirstTouch) {
  Random random(3);
  const Soup ball = blob(2);
  const Mesh mesh = ball.mesh();
  for (int i = 0; i < 8; ++i) {
    P pose = random.pose();
    pose.position = random.direction() * 3;
    const Distance<double> gap = distance(mesh, at(mesh, pose));
    pose.position -= gap.normal * (gap.distance + (i % 2 == 0 ? 1e-9 : -1e-9));
    EXPECT_EQ(intersects(mesh, at(mesh, pose)), i % 2 == 0);
    expect_like_brute_force(ball, {}, ball, pose, 1e-13);
  }
}

TEST(MeshPair, TinyMeshOnAHugeOneFarFromItsOwnOrigin) {
  Random random(4);
  const Soup ground = cube(1e5).subdivided().moved(shift(3e6, 0, -1e5));
  for (int i = 0; i < 10; ++i) {
    const P pose = shift(3e6 + 17, 5, 0) * random.pose(0.02);
    expect_like_brute_force(ground, {}, blob(1).scaled(0.01), pose, 1e-8);
  }
}

TEST(MeshPair, EnclosedSolidIntersectsAndEnclosedSurfaceDoesNot) {
  EXPECT_TRUE(intersects(cube(0.5).mesh(), cube(2).mesh()));
  EXPECT_TRUE(intersects(cube(2).mesh(), cube(0.5).mesh(false)));
  EXPECT_FALSE(intersects(cube(0.5).mesh(), cube(2).mesh(false)));
  const Distance<double> inside = distance(cube(0.5).mesh(), cube(2).mesh());
  EXPECT_EQ(inside.distance, -2.5);
  EXPECT_LE(closest_point(cube(0.5).mesh(), inside.point_a).distance, 1e-15);
  EXPECT_LE(closest_point(cube(2).mesh(), inside.point_b).distance, 1e-15);
  EXPECT_EQ(distance(cube(0.5).mesh(false), cube(2).mesh(false)).distance, 1.5);
}

TEST(MeshPair, AnyOneEnclosedPieceCounts) {
  const Soup pieces = cube(0.5).moved(shift(9, 0, 0)) + cube(0.5);
  EXPECT_TRUE(intersects(pieces.mesh(), cube(2).mesh()));
  EXPECT_TRUE(intersects(Soup().add({}).mesh(), cube(2).mesh()));
  EXPECT_FALSE(intersects(cube(0.5).mesh(), (cube(2) + cube(1).flipped()).mesh()));
}

TEST(MeshPair, OverlappingCubesHaveTheDepthOfBoxes) {
  const auto moved = at(cube(1).mesh(), shift(1.5, 0.25, 0.25));
  const Distance<double> gap = distance(cube(1).mesh(), moved);
  EXPECT_EQ(gap.distance, -0.5);
  EXPECT_EQ(gap.normal, (V{1, 0, 0}));
  EXPECT_LE(closest_point(moved, gap.point_b).distance, 1e-15);
}

TEST(MeshPair, ExactTouchingAtAnySizeAndTriangulation) {
  for (const double half : {0.5, 0.1, 3e-7, 7e6}) {
    for (const Soup& other : {cube(half), cube(half).subdivided().subdivided()}) {
      const Distance<double> gap =
          distance(cube(half).mesh(), at(other.mesh(), shift(0, 2 * half, 0)));
      EXPECT_EQ(gap.distance, 0);
      EXPECT_GE(gap.normal.y, 0);
      EXPECT_FALSE(
          intersects(cube(half).mesh(), at(other.mesh(), shift(0, 2 * half * (1 + 1e-15), 0))));
    }
  }
}

TEST(MeshPair, DisjointCoplanarTriangles) {
  Random random(5);
  const Mesh a = Soup().add({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}).mesh();
  const Mesh b = Soup().add({{1, 1, 0}, {2, 1, 0}, {1, 2, 0}}).mesh();
  for (int i = 0; i < 200; ++i) {
    const P pose = i == 0 ? P{} : random.pose();
    ASSERT_NEAR(distance(at(a, pose), at(b, pose)).distance, std::sqrt(0.5), 1e-14);
  }
}

TEST(MeshPair, NormalAcrossAHairlineGapIsTheFaces) {
  const P turn = Random(6).pose();
  const Mesh tip = octahedron().mesh();
  const auto gap = distance(at(cube(1).mesh(), turn), at(tip, turn * shift(0.1, 0.3, 2 + 1e-14)));
  EXPECT_GT(gap.distance, 0);
  EXPECT_CLOSE(gap.normal, turn.rotation.z, 1e-12);
}

TEST(MeshPair, CutOffAndEmptyMeshesGiveInfinity) {
  const Mesh small = cube(0.05).mesh();
  EXPECT_EQ(distance(small, at(small, shift(0.2, 0, 0)), {.max_distance = 0.05}).distance, kInf);
  EXPECT_EQ(distance(small, Mesh()).distance, kInf);
  EXPECT_EQ(distance(Mesh(), small).distance, kInf);
  EXPECT_FALSE(intersects(Mesh(), Mesh(), {.margin = 1}));
  EXPECT_TRUE(intersecting_triangles(Mesh(), small).empty());
}

TEST(MeshPair, BadInputIsNamed) {
  const Mesh box = cube(1).mesh();
  EXPECT_REFUSED(Mesh({{0, 0, 0}, {0, NAN, 0}}, {}), "vertex 1", "not finite", "NaN");
  EXPECT_REFUSED(Mesh({{1e16, 0, 0}}, {}), "vertex 0", "limit");
  EXPECT_REFUSED(Mesh({{}, {}, {}}, {{0, 1, 2}, {0, 1, 3}}), "triangle 1", "index 3");
  EXPECT_REFUSED(Mesh({{}, {}, {}}, {{0, -1, 2}}), "index -1");
  EXPECT_REFUSED(intersects(box, at(box, {.rotation = {.x = {2, 0, 0}}})), "second pose", "scales");
  EXPECT_REFUSED(distance(at(box, {.rotation = {.x = {-1, 0, 0}}}), box), "first pose", "mirrors");
  EXPECT_REFUSED(intersects(box, at(box, shift(NAN, 0, 0))), "position", "not finite");
  EXPECT_REFUSED(intersects(box, box, {.margin = -1}), "margin", "negative");
  EXPECT_REFUSED(distance(box, box, {.max_distance = NAN}), "max_distance");
}

}  // namespace
}  // namespace abut::test
