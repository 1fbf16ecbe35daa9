#include "support/meshes.hpp"

namespace abut::test {
namespace {

TEST(Bsp, AgreesWithTheMesh) {
  Random random(1);
  const Soup room = cube(1.2) + cube(1).flipped() + cube(0.2).moved(random.pose(0.4));
  for (const Soup& soup :
       {room, room.flipped(), blob(2), cube(1) + cube(1).moved(shift(2, 0, 0))}) {
    const Mesh mesh = soup.mesh();
    const BspTree tree(mesh);
    for (const V& vertex : soup.vertices) EXPECT_TRUE(tree.contains(vertex));
    for (int trial = 0; trial < 1000; ++trial) {
      const Segment<double> segment = {random.vector(1.5), random.vector(1.5)};
      ASSERT_EQ(tree.contains(segment.start), contains(mesh, segment.start));
      const RayHit<double> hit = tree.first_hit(segment);
      const RayHit<double> wanted =
          tree.contains(segment.start)
              ? RayHit<double>{true, 0}
              : raycast(mesh, {segment.start, segment.end - segment.start}, {1});
      ASSERT_EQ(hit.hit, wanted.hit);
      if (!hit) continue;
      EXPECT_NEAR(hit.t, wanted.t, 1e-6);
      EXPECT_EQ(hit.triangle, wanted.triangle);
      EXPECT_CLOSE(hit.normal, wanted.normal, 1e-9);
    }
  }
}

TEST(Bsp, ARayMeetsThePolygonsInTheirOrder) {
  Random random(2);
  const Soup soup = blob(2) + cube(0.5).moved(shift(2, 0, 0));
  const BspTree tree(soup.mesh());
  for (int trial = 0; trial < 100; ++trial) {
    const V eye = random.vector(4);
    const Ray<double> ray = {eye, random.vector(0.5) - eye};
    std::vector<double> times;
    double total = 0;
    for (const auto& [corners, triangle] : tree.front_to_back(eye)) {
      for (std::size_t k = 2; k < corners.size(); ++k) {
        const Triangle<double> piece = {corners[0], corners[k - 1], corners[k]};
        total += area(piece);
        if (const RayHit<double> hit = raycast(piece, ray)) times.push_back(hit.t);
      }
    }
    for (std::size_t i = 0; i < soup.triangles.size(); ++i) total -= area(soup.triangle(i));
    EXPECT_NEAR(total, 0, 1e-9);
    EXPECT_TRUE(!times.empty() && std::ranges::is_sorted(times));
  }
}

TEST(Bsp, RefusesHolesAndMeshesThatWouldBlowItUp) {
  EXPECT_REFUSED(BspTree(sheet(2).mesh()), "closed");
  Soup ball = blob(6);
  for (V& vertex : ball.vertices) vertex = normalized(vertex);
  EXPECT_REFUSED(BspTree(ball.mesh()), "blow up");
  EXPECT_FALSE(BspTree(Mesh()).contains({}));
}

}  // namespace
}  // namespace abut::test
