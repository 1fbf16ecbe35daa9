#include "support/convex.hpp"

namespace abut::test {
namespace {

constexpr double kPi = detail::kPi<double>;

TEST(Measures, OfEachPrimitive) {
  EXPECT_EQ(length(Segment<double>{{1, 0, 0}, {4, 4, 0}}), 5);
  EXPECT_EQ(area(Triangle<double>{{}, {2, 0, 0}, {0, 3, 0}}), 3);
  EXPECT_EQ(area(Rectangle<double>{.half_extents = {1, 2}}), 8);
  EXPECT_DOUBLE_EQ(area(Disk<double>{.radius = 2}), 4 * kPi);
  EXPECT_DOUBLE_EQ(volume(Sphere<double>{.radius = 3}), 36 * kPi);
  EXPECT_DOUBLE_EQ(volume(Capsule<double>::along_z(3, 1)), 54 * kPi);
  EXPECT_DOUBLE_EQ(area(Capsule<double>::along_z(3, 1)), 48 * kPi);
  EXPECT_DOUBLE_EQ(volume(Cylinder<double>{{}, 2, 3}), 24 * kPi);
  EXPECT_DOUBLE_EQ(area(Cylinder<double>{{}, 2, 3}), 32 * kPi);
  EXPECT_DOUBLE_EQ(volume(Cone<double>{{}, 3, 2}), 12 * kPi);
  EXPECT_DOUBLE_EQ(area(Cone<double>{{}, 3, 2}), 24 * kPi);
  EXPECT_EQ(centroid(Cone<double>{{}, 3, 2}), (V{0, 0, -1}));
  EXPECT_DOUBLE_EQ(volume(Ellipsoid<double>{{}, {1, 2, 3}}), 8 * kPi);
  EXPECT_NEAR(area(Ellipsoid<double>{{}, {2, 2, 2}}), 16 * kPi, 1e-12);
  EXPECT_NEAR(area(Ellipsoid<double>{{}, {2, 3, 0}}), 12 * kPi, 1e-6);
  EXPECT_NEAR(area(Ellipsoid<double>{{}, {1, 1, 2}}), 2 * kPi * (1 + 4 * kPi / (3 * std::sqrt(3))),
              1e-12);
  EXPECT_EQ(area(Box<double>{{}, {1, 2, 3}}), 88);
  EXPECT_EQ(volume(Box<float>{{}, {1, 2, 3}}), 48);
}

TEST(Aabb, CommonAndMergedBoxes) {
  const Aabb<double> a = {{0, 0, 0}, {2, 3, 4}};
  const Aabb<double> b = {{1, -1, 4}, {5, 1, 6}};
  EXPECT_EQ(intersection(a, b).min, (V{1, 0, 4}));
  EXPECT_TRUE(is_valid(intersection(a, b)));
  EXPECT_FALSE(is_valid(intersection(a, {{3, 0, 0}, {4, 1, 1}})));
  EXPECT_EQ(side(merge(a, b), 1), 4);
  EXPECT_EQ(volume(a), 24);
  EXPECT_NEAR(bounds(at(a, P::from_quaternion({}, {1, 0, 0, 1}))).min.x, -3, 1e-15);
  EXPECT_EQ(bounds(HalfSpace<double>{{0, 0, 2}}).max, (V{kInf, kInf, 2}));
  EXPECT_EQ(bounds(Ray<double>{{1, 2, 3}, {-1, 0, 1}}).min, (V{-kInf, 2, 3}));
}

TEST(Tetrahedron, CentresAndCoordinates) {
  const Tetrahedron<double> t = {{0, 0, 0}, {2, 0, 0}, {0, 4, 0}, {0, 0, 6}};
  EXPECT_EQ(signed_volume(t), 8);
  EXPECT_EQ(signed_volume(Tetrahedron<double>{t.b, t.a, t.c, t.d}), -8);
  EXPECT_EQ(circumcenter(t), (V{1, 2, 3}));
  EXPECT_EQ(centroid(t), (V{0.5, 1, 1.5}));
  EXPECT_EQ(area(t), 36);
  const Barycentric<double> mix = barycentric(t, {1, 1, 3});
  EXPECT_EQ(std::vector<double>(mix.weights, mix.weights + 4),
            (std::vector<double>{-0.25, 0.5, 0.25, 0.5}));
  for (int corner = 0; corner < 4; ++corner) {
    const auto face = detail::face_opposite(t, corner);
    EXPECT_LT(dot(detail::area_normal(face), t[corner] - face.a), 0);
  }
}

TEST(Validity, FaultsAreFoundAndNamed) {
  EXPECT_TRUE(is_valid(Box<double>::from_axes({}, {1, 2, 0}, {0, 2, 0}, {3, 0, 0}, {0, 0, 1})));
  EXPECT_FALSE(is_valid(Box<double>::from_axes({}, {1, 2, 3}, {1, 1, 0}, {1, 0, 0}, {0, 0, 1})));
  EXPECT_FALSE(is_valid(Sphere<float>{.radius = NAN}));
  EXPECT_FALSE(is_valid(minkowski_sum(Point<double>{}, Sphere<double>{.radius = -1})));
  EXPECT_REFUSED(Shape(Cone<double>{{}, 1, -2}), "half_height", "negative", "-2");
  EXPECT_REFUSED(Shape(Plane<double>{{}, {}}), "normal is zero");
  EXPECT_REFUSED(Shape(at(Point<double>{}, {.rotation = {.x = {2, 0, 0}}})), "not rigid");
  EXPECT_REFUSED(Shape(minkowski_sum(Shape(Mesh()), Point<double>{})), "bounded convex");
  EXPECT_REFUSED(ConvexHull(std::vector<V>{}), "at least one point");
  EXPECT_REFUSED(ConvexHull({{0, 0, 0}, {kInf, 0, 0}}), "point 1");
}

TEST(ConvexHull, FromRepeatedFlatAndCollinearPoints) {
  const ConvexHull square({{5, 5, 0}, {-5, 5, 0}, {0, 0, 0}, {5, -5, 0}, {-5, -5, 0}});
  EXPECT_EQ(square.vertices().size(), 4U);
  EXPECT_EQ(area(square), 100);
  EXPECT_EQ(volume(square), 0);
  EXPECT_NEAR(signed_distance(square, {1, 2, -3}), 3, 1e-14);

  std::vector<V> grid(54);
  for (int k = 0; k < 54; ++k)
    grid[k] = cast<double>(Vec3<int>{k % 3 - 1, k / 3 % 3 - 1, k / 9 % 3 - 1});
  const ConvexHull cube(grid);
  EXPECT_EQ(cube.vertices().size(), 8U);
  EXPECT_DOUBLE_EQ(volume(cube), 8);
  EXPECT_CLOSE(centroid(cube), V{}, 1e-15);
  for (const auto& [a, b, c] : cube.triangles()) {
    const V normal =
        cross(cube.vertices()[b] - cube.vertices()[a], cube.vertices()[c] - cube.vertices()[a]);
    for (const V& point : grid) EXPECT_LE(dot(point - cube.vertices()[a], normal), 0);
  }
  EXPECT_EQ(centroid(ConvexHull({{1, 1, 1}, {0, 0, 0}, {4, 4, 4}, {2, 2, 2}})), (V{2, 2, 2}));
  EXPECT_EQ(ConvexHull({{1, 2, 3}, {1, 2, 3}}).vertices().size(), 1U);
}

// Catches a vertex that is left out of a cell of the direction table.
TEST(ConvexHull, SupportMatchesAFullScan) {
  Random random(1);
  for (const int count : {20, 40, 3000}) {
    std::vector<V> points(count);
    for (V& point : points) point = detail::times(random.direction(), {1, 0.01, 3});
    const ConvexHull hull(points);
    for (int i = 0; i < 3000; ++i) {
      const V direction =
          i % 2 == 0 ? random.lattice(4) : detail::times(random.vector(), {1, 100, 1});
      double farthest = -kInf;
      for (const V& point : points) farthest = std::max(farthest, dot(point, direction));
      ASSERT_NEAR(dot(support(hull, direction), direction), farthest, 1e-13);
    }
  }
}

TEST(Lines, CrossingsAndSpans) {
  const Triangle<double> sheet = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
  EXPECT_NEAR(crossing(Line<double>{{0, 0, 2}, {0, 0, 4}}, sheet).t, -0.5, 1e-15);
  EXPECT_FALSE(crossing(Ray<double>{{0, 0, 2}, {0, 0, 4}}, sheet));
  EXPECT_FALSE(crossing(Segment<double>{{0, 0, 2}, {0, 0, 1}}, Plane<double>{}));
  EXPECT_CLOSE(crossing(Segment<double>{{0, -3, 0}, {0, 1, 0}}, sheet).point, (V{0, -1, 0}), 1e-14);
  const Span<double> span =
      span_inside(Line<double>{{5, 0, 0}, {2, 0, 0}}, Sphere<double>{.radius = 1});
  EXPECT_EQ(span.enter, -3);
  EXPECT_EQ(span.exit, -2);
  EXPECT_EQ(span_inside(Ray<double>{{0, 0, 1}, {0, 0, -1}}, HalfSpace<double>{}).exit, kInf);
  EXPECT_EQ(span_inside(Segment<double>{{}, {0, 0, 4}}, Cylinder<double>{{}, 1, 1}).exit, 0.25);
  EXPECT_EQ(signed_distance(Plane<double>{{}, {0, 0, 5}}, {1, 2, -3}), -3);
}

TEST(Unbounded, ParallelPairs) {
  const P turn = Random(2).pose(5);
  const auto gap = [&](const auto& a, const auto& b) {
    return distance(Shape(at(a, turn)), Shape(at(b, turn))).distance;
  };
  const V up = {0, 0, 2};
  EXPECT_NEAR(gap(Plane<double>{}, Plane<double>{up}), 2, 1e-14);
  EXPECT_NEAR(gap(HalfSpace<double>{}, HalfSpace<double>{up, -up}), 2, 1e-14);
  EXPECT_EQ(gap(HalfSpace<double>{}, HalfSpace<double>{up, up}), 0);
  EXPECT_EQ(gap(HalfSpace<double>{}, Plane<double>{-up}), 0);
  EXPECT_NEAR(gap(HalfSpace<double>{}, Line<double>{up, {1, 1, 0}}), 2, 1e-14);
  EXPECT_NEAR(gap(Line<double>{{}, {1, 0, 0}}, Line<double>{up, {-3, 0, 0}}), 2, 1e-14);
  EXPECT_NEAR(gap(Ray<double>{{}, -up}, Ray<double>{up, up}), 2, 1e-14);
  EXPECT_EQ(gap(Ray<double>{{}, up}, Ray<double>{up, up}), 0);
  EXPECT_NEAR(gap(Line<double>{up, {}}, Plane<double>{}), 2, 1e-14);
}

}  // namespace
}  // namespace abut::test
