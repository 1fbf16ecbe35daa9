// The quick way for cylinders, cones and ellipsoids, against GJK and EPA on their support
// functions.
#include "support/convex.hpp"

namespace abut::test::curved {
namespace {

/// Hides a shape's type, so that it takes the general method.
struct Opaque {
  Shape shape;
};

V support(const Opaque& opaque, const V& direction) { return support(opaque.shape, direction); }

/// With `is_tidy`, lengths repeat and are sometimes zero.
Shape round_shape(Random& random, int kind, bool is_tidy) {
  const auto length = [&] {
    return is_tidy ? random.integer(0, 4) / 8.0 : 0.5 * std::exp(random.uniform(-2.5, 0));
  };
  const P own = is_tidy ? P{} : random.pose(0.2);
  if (kind == 0) return Cylinder<double>{own.position, length(), length(), own.rotation};
  if (kind == 1) return Cone<double>{own.position, length(), length(), own.rotation};
  return Ellipsoid<double>{own.position, {length(), length(), length()}, own.rotation};
}

TEST(Curved, AgreeWithTheGeneralMethodAtEveryGap) {
  const int trials = trial_count(900);
  int proved_overlaps = 0;
  for (int seed = 0; seed < trials && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool is_tidy = seed % 5 == 0;
    const Shape round = round_shape(random, seed % 3, is_tidy);
    const Shape other = seed % 2 == 0 ? round_shape(random, random.integer(0, 2), is_tidy)
                                      : random_shape(random, random.integer(0, kBoundedKinds - 1));
    const Shape a = seed % 4 < 2 ? round : other;
    const Shape b = seed % 4 < 2 ? other : round;
    P far = random.pose();
    far.position = random.direction() * 4.0;
    if (is_tidy) far = {random.lattice(2) / 8 + V{0, 0, 3}};
    const Distance<double> start = distance(a, at(b, far));
    Cache cache;
    for (const double level : {0.3, 1e-2, 1e-4, 1e-7, -1e-7, -1e-4, -1e-2, -0.05, -0.2}) {
      SCOPED_TRACE(level);
      const Shape moved =
          at(b, P{far.position + start.normal * (level - start.distance), far.rotation});
      const Distance<double> gap = distance(a, moved, {.cache = seed % 7 == 0 ? &cache : nullptr});
      const Distance<double> plain = distance(Opaque{a}, Opaque{moved});
      EXPECT_NEAR(gap.distance, plain.distance, gap.error_bound + plain.error_bound);
      if (level > 0) {
        EXPECT_LE(gap.error_bound, 1e-8);
      }
      if (std::abs(plain.distance) > 1e-8) {
        EXPECT_EQ(intersects(a, moved), plain.distance < 0);
      }
      if (gap.error_bound > 1e-8) continue;
      proved_overlaps += gap.distance < 0 ? 1 : 0;
      EXPECT_NEAR(gap_along(a, moved, gap.normal), gap.distance, 1e-5);
      EXPECT_LE(signed_distance(a, gap.point_a), 1e-6);
      EXPECT_LE(signed_distance(moved, gap.point_b), 1e-6);
    }
  }
  EXPECT_GT(proved_overlaps, 2 * trials);
}

// Newton's method would be content with the face that the cone came in by.
TEST(Curved, ADepthIsTheLeastOfAllLocalOnes) {
  const Box<double> box = {.half_extents = {1, 1, 1}};
  for (const double lead : {1e-3, 1e-6, -1e-6, -1e-3}) {
    const V apex = {0.9, 0.2, 0.9 + lead};
    const Mat3<double> axes = Mat3<double>::from_z({-1, 0, -1});
    const Distance<double> gap = distance(box, Cone<double>{apex - axes.z, 0.1, 1, axes});
    EXPECT_NEAR(gap.distance, -0.1 + std::max(lead, 0.0), 1e-9);
    EXPECT_CLOSE(gap.normal, (lead > 0 ? V{0, 0, 1} : V{1, 0, 0}), 1e-6);
  }
}

}  // namespace
}  // namespace abut::test::curved
