#include "support/common.hpp"

#include <set>

namespace abut::test {
namespace {

template <class Volume>
class Volumes : public testing::Test {};
using AllVolumes =
    testing::Types<Aabb<double>, Sphere<double>, Box<double>, Kdop<14>, Kdop<18>, Kdop<26>>;
TYPED_TEST_SUITE(Volumes, AllVolumes);

std::vector<V> cloud(Random& random, const V& center, double size) {
  const P pose = {center, random.pose().rotation};
  const V stretch = {size, size * random.integer(0, 2), size * random.integer(0, 1)};
  std::vector<V> points(random.integer(1, 12));
  for (V& point : points) point = pose * detail::times(random.vector(), stretch);
  return points;
}

TYPED_TEST(Volumes, FitAndMergeEncloseAndBoundsAreBelowTheDistance) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<V> first = cloud(random, random.vector(), 0.5);
    const std::vector<V> second = cloud(random, random.vector(), 0.5);
    const auto a = fit<TypeParam>(first);
    const auto b = fit<TypeParam>(second);
    for (const V& point : first) {
      EXPECT_TRUE(overlaps(a, fit<TypeParam>({&point, 1})));
      EXPECT_LE(distance_bound(merge(b, a), fit<TypeParam>({&point, 1})), 1e-14);
    }
    const double gap = distance(ConvexHull(first), ConvexHull(second)).distance;
    EXPECT_LE(distance_bound(a, b), std::max(gap, 0.0) + 1e-12);
    EXPECT_EQ(overlaps(a, b), distance_bound(a, b) == 0);
    EXPECT_GE(volume(a), volume(ConvexHull(first)) - 1e-9);
  }
  EXPECT_REFUSED(fit<TypeParam>({}), "no points");
}

TYPED_TEST(Volumes, ATreeFindsWhatBruteForceDoes) {
  Random random(2);
  const V far = {1e5, 0, 0};
  std::vector<std::vector<V>> objects(300);
  std::vector<TypeParam> volumes(objects.size());
  const auto scatter = [&] {
    for (std::size_t i = 0; i < objects.size(); ++i)
      volumes[i] = fit<TypeParam>(objects[i] = cloud(random, far + random.vector(3), 0.3));
  };
  scatter();
  Bvh<TypeParam> tree(volumes);
  scatter();
  tree = tree.refitted(volumes);

  std::set<std::pair<int, int>> own;
  std::set<std::pair<int, int>> turned;
  std::set<int> near;
  std::set<int> on_ray;
  const P pose = P{far} * random.pose() * P{-far};
  const Ray<double> ray = {far + V{9, 8, 7}, objects[0][0] - far - V{9, 8, 7}};
  QueryStats stats;
  tree.for_each_self_pair([&](int i, int j) { return own.emplace(i, j).second; }, {&stats});
  tree.for_each_pair(tree, [&](int i, int j) { return turned.emplace(i, j).second; }, {pose});
  tree.for_each_overlap(volumes[0], [&](int i) { return near.insert(i).second; });
  tree.for_each_on_ray(ray, [&](int i) { return on_ray.insert(i).second ? kInf : -1; });
  EXPECT_GT(stats.volume_tests, 0);
  EXPECT_LT(turned.size(), 3000);
  EXPECT_LT(on_ray.size(), 60);
  const std::vector<ConvexHull> hulls(objects.begin(), objects.end());
  for (int i = 0; i < 300; ++i) {
    EXPECT_TRUE(near.contains(i) || !overlaps(volumes[0], volumes[i]));
    EXPECT_TRUE(on_ray.contains(i) || !intersects(ray, hulls[i]));
    for (int j = 0; j < 300; ++j) {
      const bool is_reported = own.contains({i, j});
      EXPECT_TRUE(is_reported ? i < j && distance_bound(volumes[i], volumes[j]) < 0.3
                              : i >= j || !overlaps(volumes[i], volumes[j]));
      EXPECT_TRUE(turned.contains({i, j}) || !intersects(hulls[i], at(hulls[j], pose)));
    }
  }
  int calls = 0;
  tree.for_each_self_pair([&](int, int) { return ++calls < 0; });
  Bvh<TypeParam>().for_each_pair(tree, [&](int, int) { return ++calls > 0; });
  EXPECT_EQ(calls, 1);
}

TEST(Fit, TheSphereIsTheSmallest) {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<V> points(random.integer(2, 60));
    for (V& point : points) point = trial % 2 == 0 ? random.vector() : random.lattice(2);
    // It is the smallest exactly if its centre is in the hull of the points that it touches.
    const auto sphere = fit<Sphere<double>>(points);
    std::erase_if(
        points, [&](const V& point) { return norm(point - sphere.center) < sphere.radius - 1e-9; });
    EXPECT_LE(signed_distance(ConvexHull(points), sphere.center), 1e-9) << trial;
  }
}

TEST(Fit, ABoxIsNotSwayedByDensePoints) {
  Random random(4);
  for (const V half : {V{3, 2, 1}, V{1, 1, 1}}) {
    const Box<double> truth = {{}, half, random.pose().rotation};
    std::vector<V> points(2000);
    for (int k = 0; k < 2000; ++k)
      points[k] = detail::box_corner(truth, k < 8 ? k : 0) * (k < 8 ? 1 : random.uniform());
    EXPECT_NEAR(volume(fit<Box<double>>(points)), volume(truth), 1e-4);
  }
  const std::vector<V> octahedron = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                     {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
  EXPECT_NEAR(volume(fit<Kdop<14>>(octahedron)), 4.0 / 3, 1e-9);
  EXPECT_NEAR(volume(fit<Kdop<18>>(octahedron)), 2, 1e-9);
}

}  // namespace
}  // namespace abut::test
