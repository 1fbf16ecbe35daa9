#include "support/meshes.hpp"
#include "support/oracles.hpp"

#include <numbers>

namespace abut::test {
namespace {

TEST(SelfIntersections, MatchBruteForce) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const Soup soup = round % 3 == 0   ? scattered(random, 200)
                      : round % 3 == 1 ? on_lattice(random, 100, 2)
                                       : on_lattice(random, 100, 2).moved(random.pose());
    std::vector<IndexPair> pairs;
    for (int i = 0; i < std::ssize(soup.triangles); ++i) {
      for (int j = i + 1; j < std::ssize(soup.triangles); ++j) {
        if (exactly_self_intersect(soup.triangle(i), soup.triangle(j))) pairs.push_back({i, j});
      }
    }
    EXPECT_FALSE(pairs.empty());
    ASSERT_EQ(self_intersections(soup.mesh()), pairs);
  }
}

/// A closed prism whose caps are fans.
Soup fan_capped(int sides) {
  Soup soup = {{{0, 0, -1}, {0, 0, 1}}, {}};
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    for (const double z : {-1, 1}) soup.vertices.push_back({std::cos(angle), std::sin(angle), z});
    const int own = 2 + 2 * i;
    const int next = 2 + 2 * ((i + 1) % sides);
    soup.triangles.insert(
        soup.triangles.end(),
        {{0, next, own}, {1, own + 1, next + 1}, {own, next, next + 1}, {own, next + 1, own + 1}});
  }
  return soup;
}

TEST(SelfIntersections, LargeFansMatchThePlainSearch) {
  Random random(3);
  for (int round = 0; round < 8; ++round) {
    Soup soup = fan_capped(150);
    // Fans fold over in their planes, pierce themselves, and meet each other.
    for (int moves = 0; moves < 6; ++moves)
      soup.vertices[random.integer(0, 301)] +=
          detail::times(random.vector(1.5), V{1, 1, round % 2 == 0 ? 0.0 : 2});
    if (round >= 4) soup = soup + fan_capped(200).moved(random.pose(1));
    const Mesh mesh = soup.mesh();
    const Deformable soft(soup.vertices, soup.triangles);
    for (const bool skip_neighbors : {false, true}) {
      Front front;  // with one, fans are searched as any triangles are
      const std::vector<IndexPair> pairs =
          self_intersections(mesh, {.skip_neighbors = skip_neighbors, .front = &front});
      EXPECT_FALSE(pairs.empty());
      ASSERT_EQ(self_intersections(mesh, {.skip_neighbors = skip_neighbors}), pairs) << round;
      ASSERT_EQ(self_intersections(soft, {.skip_neighbors = skip_neighbors}),
                self_intersections(soft, {.skip_neighbors = skip_neighbors, .front = &front}))
          << round;
    }
  }
}

TEST(SelfIntersections, TestsOnFansGrowWithTheirTriangles) {
  const auto tests_for = [](int sides) {
    Soup unwelded;
    const Soup soup = fan_capped(sides);
    for (std::size_t i = 0; i < soup.triangles.size(); ++i) unwelded.add(soup.triangle(i));
    QueryStats stats;
    EXPECT_TRUE(self_intersections(unwelded.mesh(), {.stats = &stats}).empty());
    return stats.volume_tests + stats.triangle_tests;
  };
  EXPECT_LT(tests_for(3000), 20 * tests_for(300));
}

TEST(SelfIntersections, NoneOnASubdividedTriangleOrACleanSolid) {
  Random random(2);
  const Soup flat = Soup().add({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}).subdivided().subdivided();
  for (int i = 0; i < 50; ++i) {
    ASSERT_TRUE(self_intersections(flat.moved(i == 0 ? P{} : random.pose()).mesh()).empty());
  }
  EXPECT_TRUE(self_intersections(blob(4).mesh()).empty());
  EXPECT_TRUE(self_intersections(Mesh()).empty());
}

TEST(SelfIntersections, DuplicatesCountAndZeroAreaTrianglesDoNot) {
  const T face = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}};
  const Mesh mesh = Soup()
                        .add(face)
                        .add({{1, 0.5, -1}, {1, 0.5, 0}, {1, 0.5, 1}})
                        .add({face.b, face.a, face.c})
                        .mesh();
  EXPECT_EQ(self_intersections(mesh), (std::vector<IndexPair>{{0, 2}}));
  EXPECT_EQ(degenerate_triangles(mesh), std::vector<std::int32_t>{1});
}

}  // namespace
}  // namespace abut::test
