#include "support/convex.hpp"

#include <set>

namespace abut::test {
namespace {

const Box<double> kCrate = {.half_extents = {1, 1, 1}};

P turned_about(const V& position, const V& axis, double degrees) {
  return P::from_quaternion(
      position, Quat<double>::from_axis_angle(axis, degrees * detail::kPi<double> / 180));
}

std::set<std::uint64_t> ids_of(const Manifold<double>& manifold) {
  std::set<std::uint64_t> ids;
  for (const Contact<double>& point : manifold) ids.insert(point.id);
  return ids;
}

/// `upper` rests 0.01 deep on `lower`, with `count` contacts that keep their ids under tiny motion.
void expect_steady(const Shape& lower, const Shape& upper, int count, int most = 8) {
  Random random(1);
  const Manifold<double> rest = contact(lower, upper, {.max_contacts = most});
  ASSERT_EQ(rest.count, count);
  EXPECT_CLOSE(rest.normal, (V{0, 0, 1}), 1e-4);
  for (const Contact<double>& point : rest) EXPECT_NEAR(point.penetration, -0.01, 1e-6);
  for (int i = 0; i < 200; ++i) {
    const double size = std::pow(10, -random.integer(6, 15));
    const P wobble = P::from_quaternion(
        random.vector(size),
        {1, size * random.uniform(), size * random.uniform(), size * random.uniform()});
    const P world = i % 2 == 0 ? P{} : random.pose(10);
    const Manifold<double> moved =
        contact(at(lower, world), at(upper, world * wobble), {.max_contacts = most});
    ASSERT_EQ(moved.count, count) << wobble << world;
    if (i % 2 == 0) {
      ASSERT_EQ(ids_of(moved), ids_of(rest)) << wobble;
    }
  }
}

ConvexHull crate_hull() {
  std::vector<V> points;
  points.reserve(8);
  for (int k = 0; k < 8; ++k)
    points.push_back({k % 2 * 2.0 - 1, k / 2 % 2 * 2.0 - 1, (k >> 2) * 2.0 - 1});
  return ConvexHull(points);
}

TEST(Manifold, BoxOnBox) {
  for (const Shape& crate : {Shape(kCrate), Shape(crate_hull())}) {
    expect_steady(crate, at(crate, shift(0, 0, 1.99)), 4);
    expect_steady(crate, at(crate, shift(0.5, 0, 1.99)), 4);
    expect_steady(crate, at(crate, shift(0.5, 0.3, 1.99)), 4);
    expect_steady(crate, at(crate, turned_about({0, 0, 1.99}, {0, 0, 1}, 45)), 8);
    expect_steady(crate, at(crate, turned_about({0, 0, 1.99}, {0, 0, 1}, 45)), 4, 4);
  }
}

TEST(Manifold, LyingAndStandingRoundShapes) {
  const P lying = turned_about({0.1, 0.2, 1.24}, {0, 1, 0}, 90);
  const Cylinder<double> can = {.radius = 0.25, .half_height = 0.5};
  const auto pill = Capsule<double>::along_z(0.25, 0.5);
  for (const Shape& ground :
       {Shape(kCrate), Shape(crate_hull()), Shape(HalfSpace<double>{{0, 0, 1}}),
        Shape(Plane<double>{{0, 0, 1}})}) {
    expect_steady(ground, at(pill, lying), 2);
    expect_steady(ground, at(can, lying), 2);
    expect_steady(ground, at(can, shift(0, 0, 1.49)), 8);
    expect_steady(ground, at(Cone<double>{.radius = 0.25, .half_height = 0.5}, shift(0, 0, 1.49)),
                  4, 4);
    expect_steady(ground, at(Box<double>{.half_extents = {0.3, 0.2, 0.1}}, shift(0, 0, 1.09)), 4);
    expect_steady(ground,
                  at(minkowski_sum(Box<double>{.half_extents = {0.3, 0.2, 0.1}},
                                   Sphere<double>{.radius = 0.1}),
                     shift(0, 0, 1.19)),
                  4);
    expect_steady(ground,
                  Tetrahedron<double>{{0, 0, 0.99}, {0.5, 0, 0.99}, {0, 0.5, 0.99}, {0, 0, 2}}, 3);
  }
  expect_steady(at(pill, lying), at(pill, shift(0.3, 0, 0.49) * lying), 2);
}

TEST(Manifold, EachPointHasItsOwnDepthAndTheMarginAddsMore) {
  const auto tilted =
      at(Box<double>{.half_extents = {0.5, 0.5, 0.5}}, turned_about({0, 0, 1.5}, {0, 1, 0}, 2));
  EXPECT_EQ(contact(kCrate, tilted).count, 2);
  const Manifold<double> wide = contact(kCrate, tilted, {.margin = 0.05});
  ASSERT_EQ(wide.count, 4);
  for (const Contact<double>& point : wide)
    EXPECT_NEAR(point.penetration, point.position.z - 1, 1e-15);
  EXPECT_EQ(contact(kCrate, at(kCrate, shift(0, 0, 2))).count, 4);
  EXPECT_FALSE(contact(kCrate, at(kCrate, shift(0, 0, 2.1)), {.margin = 0.09}));
}

template <class A, class B>
concept HasContact = requires(A a, B b) { contact(a, b); };
static_assert(HasContact<Box<float>, Plane<double>>);
static_assert(!HasContact<Line<double>, Line<double>> && !HasContact<Mesh, Box<double>>);

}  // namespace
}  // namespace abut::test
