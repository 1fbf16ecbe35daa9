#include "support/meshes.hpp"
#include "support/oracles.hpp"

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
