#include "support/meshes.hpp"
#include "support/oracles.hpp"

namespace abut::test {
namespace {

Soup open_box() {
  Soup soup = cube(1);
  soup.triangles.resize(10);
  return soup;
}

TEST(Solid, ClosedMeansEveryEdgeIsUsedEvenly) {
  EXPECT_TRUE(cube(1).subdivided().mesh().is_closed());
  EXPECT_TRUE((cube(1) + cube(1).moved(shift(2, 2, 0))).mesh().is_closed());
  EXPECT_TRUE(cube(1).add({{1, 1, 1}, {1, 1, 1}, {5, 5, 5}}).mesh().is_closed());
  EXPECT_FALSE(open_box().mesh().is_closed());
  Soup signed_zeros = octahedron() + Soup();
  signed_zeros.vertices.push_back({1, -0.0, 0});
  signed_zeros.triangles[0][0] = 6;
  EXPECT_TRUE(signed_zeros.mesh().is_closed());
}

TEST(Solid, PointsInLineWithVerticesAndOnTheSurface) {
  const Mesh mesh = octahedron().mesh();
  EXPECT_NEAR(signed_distance(mesh, {0, 0, 0}), -1 / std::sqrt(3), 1e-15);
  EXPECT_NEAR(signed_distance(mesh, {-2, 0, 1}), std::sqrt(2), 1e-15);
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const V p = random.lattice(4) / 4;
    ASSERT_EQ(contains(mesh, p), std::abs(p.x) + std::abs(p.y) + std::abs(p.z) <= 1) << p;
  }
  EXPECT_FALSE(contains(mesh, {0.5, 0.25, std::nextafter(0.25, 1)}));
}

TEST(Solid, CavitiesAndIslandsWithAnyWinding) {
  Random random(2);
  for (int round = 0; round < 16; ++round) {
    Soup soup;
    for (int shell = 0; shell < 3; ++shell) {
      soup = soup + ((round >> shell & 1) != 0 ? cube(3 - shell).flipped() : cube(3 - shell));
    }
    for (Corners& corners : soup.triangles) {
      if (round >= 8 && random.integer(0, 1) == 0) std::swap(corners[0], corners[1]);
    }
    const P pose = random.pose();
    const auto placed = at(soup.mesh(), pose);
    for (int i = 0; i < 200; ++i) {
      const V p = random.vector(random.uniform(0, 4));
      const double ring = detail::max_norm(p);
      ASSERT_EQ(contains(placed, pose * p), ring < 1 || (ring > 2 && ring < 3)) << round << p;
    }
  }
}

TEST(Solid, ShellsThatCrossOrRepeatAreUnited) {
  const Soup other = cube(1).moved(shift(1, 0.5, 0.5));
  for (const Soup& soup : {cube(1) + other, cube(1) + other.flipped(), other + other + cube(1)}) {
    EXPECT_TRUE(contains(soup.mesh(), {0.5, 0.1, 0.2}));
    EXPECT_TRUE(contains(soup.mesh(), {1.5, 0.1, 0.2}));
    EXPECT_FALSE(contains(soup.mesh(), {1.5, -0.9, 0.2}));
  }
}

/// A cube whose squares are split along their other diagonals.
Soup cube_split_otherwise(double half) {
  Soup soup = cube(half);
  for (std::size_t i = 0; i < 12; i += 2) {
    Corners& first = soup.triangles[i];
    Corners& second = soup.triangles[i + 1];
    const auto is_in = [](const Corners& corners, std::int32_t vertex) {
      return std::ranges::count(corners, vertex) > 0;
    };
    while (is_in(second, first[0])) std::ranges::rotate(first, first.begin() + 1);
    while (is_in(first, second[0])) std::ranges::rotate(second, second.begin() + 1);
    std::tie(first[2], second[2]) = std::pair(second[0], first[0]);
  }
  return soup;
}

TEST(Solid, FacesThatAreStoredAgainCountOnce) {
  Random random(4);
  const Soup hollow = cube(2) + cube(1);
  Soup some = hollow;
  some.triangles.resize(5);
  const Soup backs[] = {hollow,
                        hollow.flipped(),
                        hollow + hollow.flipped(),
                        cube(1).flipped(),
                        some.flipped(),
                        (cube_split_otherwise(2) + cube_split_otherwise(1)).flipped()};
  for (const Soup& back : backs) {
    const P pose = random.pose();
    const Mesh mesh = (hollow + back).moved(pose).mesh(true);
    for (int i = 0; i < 200; ++i) {
      const V p = random.vector(3);
      ASSERT_EQ(contains(mesh, pose * p), detail::max_norm(p) > 1 && detail::max_norm(p) < 2)
          << &back - backs << p;
    }
  }
}

TEST(Solid, AWallBetweenTwoSolidsIsNoRepeat) {
  const Soup mirrored = cube(1).moved({{2, 0, 0}, {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}).flipped();
  const Soup pair = cube(1) + mirrored;
  for (const Soup& soup : {pair, pair + pair.flipped()}) {
    for (const double x : {-1.001, -0.999, 0.999, 1.001, 2.999, 3.001})
      EXPECT_EQ(contains(soup.mesh(), {x, 0.2, 0.999}), std::abs(x - 1) < 2) << x;
  }
}

TEST(Solid, ATwoSidedCupIsASurfaceUnlessAsked) {
  const Soup cup = open_box() + open_box().flipped();
  EXPECT_FALSE(contains(cup.mesh(), {}));
  EXPECT_TRUE(contains(cup.mesh(true), {}));
}

TEST(Solid, MixedWindingDoesNotChangeAMeshWithHoles) {
  Random random(5);
  for (const double crack : {0.0, 1e-5}) {
    Soup right;
    Soup mixed;
    const Soup whole = blob(2);
    for (std::size_t i = 3; i < whole.triangles.size(); ++i) {
      const T t = detail::map_corners(whole.triangle(i),
                                      [&](const V& v) { return v + random.vector(1) * crack; });
      right.add(t);
      mixed.add(random.integer(0, 1) == 0 ? t : T{t.a, t.c, t.b});
    }
    const Mesh meshes[] = {right.mesh(true), mixed.mesh(true)};
    for (int i = 0; i < 1000; ++i) {
      const V p = random.vector(1.2);
      ASSERT_EQ(contains(meshes[0], p), contains(meshes[1], p)) << crack << p;
    }
  }
}

TEST(Solid, OpenMeshIsASurfaceUnlessAsked) {
  EXPECT_EQ(signed_distance(open_box().mesh(), {}), 1);
  EXPECT_TRUE(contains(open_box().mesh(), {1, 0.25, 0.5}));
  EXPECT_EQ(signed_distance(open_box().mesh(true), {}), -1);
  EXPECT_EQ(signed_distance(open_box().flipped().mesh(true), {}), -1);
  EXPECT_EQ(signed_distance(cube(1).mesh(false), {}), 1);
}

TEST(Solid, MeshWithHolesFollowsTheSumOfSolidAngles) {
  Random random(3);
  Soup soup = blob(2);
  std::erase_if(soup.triangles, [&](const Corners&) { return random.integer(0, 3) == 0; });
  const Mesh mesh = soup.mesh(true);
  int inside = 0;
  for (int i = 0; i < 2000; ++i) {
    const V p = random.vector(1.2);
    double winding = 0;
    for (std::size_t k = 0; k < soup.triangles.size(); ++k) {
      winding += solid_angle_share(p, soup.triangle(k));
    }
    ASSERT_EQ(contains(mesh, p), std::abs(winding) >= 0.5) << p << winding;
    inside += std::abs(winding) >= 0.5 ? 1 : 0;
  }
  EXPECT_GT(inside, 200);
}

}  // namespace
}  // namespace abut::test
