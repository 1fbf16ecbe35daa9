// Input that would make a naive tree as deep as it is large.
#include "support/meshes.hpp"
#include "support/small_stack.hpp"

namespace abut::test {
namespace {

const Triangle<double> kCorner = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

TEST(Lopsided, AMillionIdenticalTriangles) {
  on_a_small_stack([] {
    ThreadPool this_thread(1);
    const Soup one = Soup().add(kCorner);
    const std::vector<Corners> same(1'000'000, Corners{0, 1, 2});
    const Mesh mesh(one.vertices, same, {false, &this_thread});
    EXPECT_TRUE(intersects(mesh, mesh));
    EXPECT_FALSE(intersects(mesh, at(mesh, shift(0, 0, 1))));
    EXPECT_EQ(raycast(mesh, Ray<double>{{0.25, 0.25, 2}, {0, 0, -1}}).t, 2);
    EXPECT_EQ(closest_point(mesh, V{0, 0, 3}).distance, 3);
    Deformable body(one.vertices, same, {.executor = &this_thread});
    body.update(one.moved(shift(0, 0, 1)).vertices, {&this_thread});
    EXPECT_TRUE(intersects(body, Sphere<double>{{0, 0, 2}, 1}));
  });
}

TEST(Lopsided, SizesInGeometricProgression) {
  for (const double ratio : {0.5, 0.99}) {
    on_a_small_stack([&] {
      ThreadPool this_thread(1);
      Soup soup;
      BroadPhase broad;
      for (double size = 1e14; size > 1e-16; size *= ratio) {
        const V start = {size, 0, 0};
        soup.add(
            detail::map_corners(kCorner, [&](const V& v) { return start + v * (size * 0.001); }));
        broad.add({start, start + V{1, 1, 1} * (size * 0.001)});
        EXPECT_EQ(broad.overlapping({start, start}).size(), 1);
      }
      EXPECT_TRUE(broad.pairs({&this_thread}).empty());
      const Mesh mesh(soup.vertices, soup.triangles, {false, &this_thread});
      EXPECT_TRUE(self_intersections(mesh, {.executor = &this_thread}).empty());
      EXPECT_EQ(intersecting_triangles(mesh, mesh).size(), soup.triangles.size());
      EXPECT_TRUE(
          self_intersections(Deformable(soup.vertices, soup.triangles, {.executor = &this_thread}),
                             {.executor = &this_thread})
              .empty());
    });
  }
}

}  // namespace
}  // namespace abut::test
