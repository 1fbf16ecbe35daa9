#include "support/oracles.hpp"

#include <abut/math/predicates.hpp>

namespace abut::test {
namespace {

V nudged(V point, Random& random) {
  for (int k = 0; k < 3; ++k) {
    if (random.integer(0, 2) == 0) point[k] = std::nextafter(point[k], random.uniform() * kInf);
  }
  return point;
}

void expect_exact(const V& a, const V& b, const V& c, const V& d) {
  ASSERT_EQ(detail::orient3d(a, b, c, d), exact_orient3d(a, b, c, d)) << a << b << c << d;
  for (int axis = 0; axis < 3; ++axis) {
    ASSERT_EQ(detail::orient2d(a, b, d, axis), exact_orient2d(a, b, d, axis)) << a << b << d;
  }
}

// Catches an error bound that is too small, and underflow in the filter or the exact sum.
TEST(Predicates, NearlyCoplanarAndCollinearPointsAtAnyScale) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double scale = std::pow(10, i % 2 == 0 ? 0 : random.integer(-320, 80));
    const V a = random.vector(scale);
    const V b = random.vector(scale);
    const V c = random.vector(scale);
    const V on_line = a + (b - a) * random.uniform();
    expect_exact(a, b, c, on_line);
    expect_exact(a, b, c, on_line + (c - a) * random.uniform());
  }
}

TEST(Predicates, ExactTiesAndOneUnitFromThem) {
  Random random(2);
  int ties = 0;
  for (int i = 0; i < 20000; ++i) {
    const V a = random.lattice(2) * 0.1;
    const V b = random.lattice(2) * 0.1;
    const V c = random.lattice(2) * 0.1;
    const V d = random.lattice(2) * 0.1;
    ties += exact_orient3d(a, b, c, d) == 0 ? 1 : 0;
    expect_exact(a, b, c, d);
    expect_exact(a, nudged(b, random), c, nudged(d, random));
  }
  EXPECT_GT(ties, 1000);
}

TEST(Predicates, CoordinatesOfWildlyDifferentSize) {
  Random random(3);
  const auto point = [&] {
    V p = random.lattice(2);
    for (int k = 0; k < 3; ++k) p[k] *= std::ldexp(1.1, 130 * random.integer(-8, 2));
    return p;
  };
  for (int i = 0; i < 5000; ++i) {
    const V points[] = {point(), point(), point(), point()};
    expect_exact(points[0], points[1], points[2], points[3]);
  }
}

}  // namespace
}  // namespace abut::test
