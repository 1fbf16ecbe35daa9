// Every crossing of a ray, and which triangle a ray names where several meet.
#include "support/convex.hpp"
#include "support/meshes.hpp"

namespace abut::test::crossings {
namespace {

std::vector<double> times_of(const std::vector<RayHit<double>>& hits) {
  std::vector<double> times(hits.size());
  std::ranges::transform(hits, times.begin(), &RayHit<double>::t);
  return times;
}

/// Casts again from just beyond each hit.
std::vector<double> times_by_recasting(const Shape& shape, const Ray<double>& ray) {
  std::vector<double> times;
  double from = 0;
  while (const auto hit = raycast(shape, {ray.origin + ray.direction * from, ray.direction})) {
    times.push_back(from + hit.t);
    from = times.back() + 1e-6;
  }
  return times;
}

TEST(RaycastAll, AgreesWithCastingAgainAndAgain) {
  Random random(1);
  std::vector<Shape> children;
  children.reserve(kBoundedKinds);
  for (int kind = 0; kind < kBoundedKinds; ++kind)
    children.emplace_back(at(random_shape(random, kind), random.pose()));
  const Soup ball = blob(2);
  std::vector<Shape> shapes = children;
  shapes.insert(shapes.end(), {Compound(children), (ball + ball.scaled(0.5)).mesh(),
                               Deformable(ball.vertices, ball.triangles)});
  std::size_t count = 0;
  for (std::size_t trial = 0; trial < 30 * shapes.size(); ++trial) {
    SCOPED_TRACE(trial);
    const Shape& own = shapes[trial % shapes.size()];
    const Shape shape = own.get_if<Deformable>() != nullptr ? own : at(own, random.pose(0.2));
    const V origin = random.vector(trial % 4 == 0 ? 0.5 : 3);
    const Ray<double> ray = {origin, (shape.pose().position + random.vector(0.3) - origin) * 0.7};
    const std::vector<RayHit<double>> hits = raycast_all(shape, ray);
    const std::vector<double> times = times_by_recasting(shape, ray);
    ASSERT_EQ(hits.size(), times.size());
    for (std::size_t k = 0; k < hits.size(); ++k) {
      EXPECT_NEAR(hits[k].t, times[k], 1e-7);
      EXPECT_LE(dot(hits[k].normal, ray.direction), 0);
      EXPECT_NEAR(norm(hits[k].normal), 1, 1e-12);
    }
    if (hits.size() > 1) {
      EXPECT_EQ(raycast_all(shape, ray, {.max_t = (times[0] + times[1]) / 2}).size(), 1U);
    }
    count += hits.size();
  }
  EXPECT_GT(count, 600U);
}

TEST(RaycastAll, ASharedEdgeOrVertexIsOneCrossing) {
  const Mesh block = cube(1).subdivided().mesh();
  EXPECT_EQ(times_of(raycast_all(block, {{0, 0, 5}, {0, 0, -1}})), (std::vector<double>{4, 6}));
  EXPECT_EQ(times_of(raycast_all(block, {{3, 3, 3}, {-1, -1, -1}})), (std::vector<double>{2, 4}));
  EXPECT_EQ(times_of(raycast_all(block, {{0, 0, 0}, {2, 0, 0}})), (std::vector<double>{0.5}));
  EXPECT_EQ(times_of(raycast_all(HalfSpace<double>{}, {{0, 0, 2}, {0, 0, -1}})),
            (std::vector<double>{2}));
  EXPECT_REFUSED(raycast_all(block, {{kInf, 0, 0}, {1, 0, 0}}), "origin");
}

TEST(Raycast, ARayThatGrazesARidgeNamesTheSlopeInView) {
  const Soup diamond = octahedron();
  for (const Shape& shape : {Shape(diamond.mesh()), Shape(diamond.flipped().mesh())}) {
    for (const double side : {-1.0, 1.0}) {
      const Ray<double> ray = {{5 * side, 0.25, 0.75}, {-side, 0, 0}};
      EXPECT_CLOSE(raycast(shape, ray).normal, normalized(V{side, 1, 1}), 1e-12);
      ASSERT_EQ(raycast_all(shape, ray).size(), 1U);
      EXPECT_CLOSE(raycast_all(shape, ray)[0].normal, normalized(V{side, 1, 1}), 1e-12);
    }
  }
}

}  // namespace
}  // namespace abut::test::crossings
