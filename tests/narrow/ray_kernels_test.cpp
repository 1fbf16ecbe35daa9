// The ray kernels, against the plain clipping that they fall back on.
#include "support/convex.hpp"

namespace abut::test::ray_kernels {
namespace {

/// On a lattice, rays run along faces and sides, pass through corners and start on the surface.
template <class S>
void expect_plain_answers(const S& shape, Random& random, bool on_lattice, int& hits) {
  const auto proxy = detail::to_proxy<double>(shape);
  for (int trial = 0; trial < 60; ++trial) {
    const P pose = on_lattice && trial % 2 == 0 ? P{} : random.pose(trial % 3 == 0 ? 100 : 1);
    const V target = on_lattice ? random.lattice(3) / 4 : random.vector(0.6);
    const V way = on_lattice ? random.lattice(2) : random.vector();
    const double back = std::array{0.0, 0.25, 3.0, 1024.0}[random.integer(0, 3)];
    const Ray<double> ray = {pose * (target - way * back), pose.rotation * way};
    SCOPED_TRACE(testing::Message() << ray.origin << " along " << ray.direction << " at " << pose);
    const RayHit<double> plain = detail::clipped_raycast(proxy, pose, ray, kInf);
    const RayHit<double> hit = raycast(at(shape, pose), ray);
    ASSERT_EQ(hit.hit, plain.hit);
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(hit.t, plain.t, 1e-9);
    if (!on_lattice) {
      const V outward = hit.normal * (contains(at(shape, pose), ray.origin) ? -1.0 : 1.0);
      const V point = ray.origin + ray.direction * hit.t;
      ASSERT_NEAR(dot(support(at(shape, pose), outward) - point, outward), 0, 1e-10);
    }
    ASSERT_NEAR(norm(hit.normal), 1, 1e-14);
    ASSERT_LE(dot(hit.normal, ray.direction), 1e-9);
    ASSERT_EQ(raycast(at(shape, pose), ray, {.max_t = hit.t}).t, hit.t);
    if (hit.t > 0) {
      ASSERT_FALSE(raycast(at(shape, pose), ray, {.max_t = std::nextafter(hit.t, 0.0)}));
    }
  }
}

TEST(RayKernels, AgreeWithPlainClipping) {
  const int trials = trial_count(60);
  int hits = 0;
  for (int seed = 0; seed < trials && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool on_lattice = seed % 2 == 0;
    const auto length = [&] {
      return on_lattice ? random.integer(0, 3) / 4.0 : std::exp(random.uniform(-3, 0));
    };
    const auto point = [&] { return on_lattice ? random.lattice(2) / 4 : random.vector(0.5); };
    const auto [center, axes] = on_lattice ? P{} : random.pose(0.2);
    const auto check = [&](const char* name, const auto& shape) {
      SCOPED_TRACE(name);
      expect_plain_answers(shape, random, on_lattice, hits);
    };
    check("sphere", Sphere<double>{center, length()});
    check("capsule", Capsule<double>{point(), point(), length()});
    check("box", Box<double>{center, {length(), length(), length()}, axes});
    check("cylinder", Cylinder<double>{center, length(), length(), axes});
    check("cone", Cone<double>{center, length(), length(), axes});
    check("ellipsoid", Ellipsoid<double>{center, {length(), length(), length()}, axes});
    std::vector<V> points(random.integer(4, 80));
    std::ranges::generate(points, point);
    check("hull", ConvexHull(points));
  }
  EXPECT_GT(hits, 50 * trials);
}

TEST(RayKernels, MissAThinHullBeyondItsRim) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<V> points(4 + trial % 3);
    const double thickness = std::pow(10.0, -5 - trial % 10);
    for (V& point : points) point = detail::times(random.vector(), V{1, 1, thickness});
    const P pose = random.pose();
    const V beyond = V{1.01, random.uniform(), 0};
    const V back = random.direction() + V{0, 0, 1.5};
    ASSERT_FALSE(
        raycast(at(ConvexHull(points), pose), {pose * (beyond + back), pose.rotation * -back}))
        << trial;
  }
}

}  // namespace
}  // namespace abut::test::ray_kernels
