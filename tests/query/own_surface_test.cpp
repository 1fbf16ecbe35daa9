// A `Surface` that the library does not know must behave as a mesh of the same triangles does.
#include "support/convex.hpp"
#include "support/meshes.hpp"

#include <abut/io/report/tessellate.hpp>

namespace abut::test {

/// The solid |x| + |y| + |z| ≤ 1.
struct Diamond {};

class DiamondSurface final : public detail::Surface, private detail::Inside {
 public:
  explicit DiamondSurface(const Diamond& /*shape*/) {}

  std::int32_t piece_count() const override { return 8; }
  Aabb<double> local_bounds() const override { return {{-1, -1, -1}, {1, 1, 1}}; }
  bool is_closed() const override { return true; }
  const Inside* inside() const override { return this; }
  const ConvexHull* convex_equal() const override {
    static const ConvexHull kHull(octahedron().vertices);
    return &kHull;
  }

  Triangle<double> triangle(std::int32_t index) const override {
    const auto sign = [&](int bit) { return (index >> bit & 1) != 0 ? -1.0 : 1.0; };
    Triangle<double> face = {{sign(0), 0, 0}, {0, sign(1), 0}, {0, 0, sign(2)}};
    if (sign(0) * sign(1) * sign(2) < 0) std::swap(face.b, face.c);
    return face;
  }

  void search_near(const detail::RoundedBox& /*region*/, const detail::Collector& collector,
                   detail::CandidateTest test) const override {
    test_all(collector, test);
  }
  void search_ray(const detail::RoundedRay& /*region*/, const detail::Collector& collector,
                  detail::CandidateTest test) const override {
    test_all(collector, test);
  }
  void search_sweep(const detail::SweptBox& /*region*/, const detail::Collector& collector,
                    detail::CandidateTest test) const override {
    test_all(collector, test);
  }

 private:
  bool encloses(const V& point) const override { return detail::sum_norm(point) <= 1; }

  void test_all(const detail::Collector& collector, detail::CandidateTest test) const {
    for (int index = 0; index < piece_count() && !collector.is_done(); ++index) test(index);
  }
};

}  // namespace abut::test

template <>
struct abut::detail::ViewOf<abut::test::Diamond> {
  using Type = test::DiamondSurface;
};

namespace abut::test {
namespace {

Mesh diamond_mesh() {
  detail::Drawing drawn;
  detail::tessellate(Shape(Diamond{}).ref(), {}, drawn);
  return {drawn.vertices, drawn.triangles};
}

TEST(OwnSurface, ConvexShapesRaysAndPointsMeetItAsTheyMeetAMesh) {
  Random random(1);
  const Mesh mesh = diamond_mesh();
  ASSERT_TRUE(mesh.is_solid());
  for (int round = 0; round < 20 * kBoundedKinds; ++round) {
    SCOPED_TRACE(round);
    const P pose = random.pose(5);
    const Shape own = at(Diamond{}, pose);
    const Shape twin = at(mesh, pose);
    const P place = pose * random.pose(0.8);
    const Shape other = random_shape(random, round % kBoundedKinds, 0.2);
    const Shape placed = at(other, place);
    ASSERT_EQ(intersects(placed, own), intersects(placed, twin));
    ASSERT_NEAR(distance(own, placed).distance, distance(twin, placed).distance, 1e-9);
    const auto found = contacts(own, placed, {.margin = 0.05});
    const auto wanted = contacts(twin, placed, {.margin = 0.05});
    ASSERT_EQ(found.size(), wanted.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_EQ(found[i].triangle_a, wanted[i].triangle_a);
      EXPECT_CLOSE(found[i].normal, wanted[i].normal, 1e-12);
    }
    const auto cast = moving(other, pose * shift(0, 0, 4), pose * shift(0, 0, -0.2));
    ASSERT_NEAR(time_of_impact(own, cast).time, time_of_impact(twin, cast).time, 1e-6);

    const Ray<double> ray = {place.position, pose * random.vector(0.3) - place.position};
    ASSERT_NEAR(raycast(own, ray).t, raycast(twin, ray).t, 1e-9);
    ASSERT_EQ(raycast(own, ray).triangle, raycast(twin, ray).triangle);
    ASSERT_NEAR(signed_distance(own, ray.origin), signed_distance(twin, ray.origin), 1e-12);
    ASSERT_EQ(contains(own, ray.origin), contains(twin, ray.origin));
  }
}

TEST(OwnSurface, OtherCompositesMeetItAsTheyMeetAMesh) {
  Random random(2);
  const Mesh twin = diamond_mesh();
  const Soup small = cube(0.1);
  const std::vector<Shape> others = {small.mesh(), cube(3).mesh(),
                                     Deformable(small.vertices, small.triangles),
                                     Compound({small.mesh()}), Diamond{}};
  for (int round = 0; round < 200; ++round) {
    SCOPED_TRACE(round);
    const Shape other = at(others[round % others.size()], random.pose(round % 2 == 0 ? 0.5 : 2));
    const double gap = distance(twin, other).distance;
    ASSERT_EQ(intersects(Diamond{}, other), gap <= 0);
    ASSERT_EQ(intersects(other, Diamond{}), gap <= 0);
    ASSERT_NEAR(std::max(distance(other, Diamond{}).distance, 0.0), std::max(gap, 0.0), 1e-9);
  }
}

TEST(OwnSurface, TheCheckSeesASolid) {
  const CheckReport report =
      check(std::vector<Part>{{"diamond", Diamond{}}, {"speck", cube(0.1).mesh()}});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(std::tie(report.findings[0].status, report.findings[0].a),
            std::tuple(Status::kInside, 1));
  EXPECT_NEAR(report.findings[0].overlap.thickness, 0.2, 0.01);
}

}  // namespace
}  // namespace abut::test
