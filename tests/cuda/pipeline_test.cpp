// The GPU pipeline against the CPU library: trees, scenes, deformables and bad input.
#include "cuda/batch.hpp"
#include "support/boxes.hpp"
#include "support/meshes.hpp"

#include <abut/io/read_model.hpp>

namespace abut::test {
namespace {

template <class Real>
void expect_exact_broad_phase(cuda::BroadPhase& broad) {
  for (int layout = 0; layout < kLayouts; ++layout) {
    for (const int count : {0, 1, 2, 3, layout < 2 ? 100'000 : 3000}) {
      Random random(layout);
      for (const bool refit : {false, true}) {
        std::vector<Aabb<Real>> boxes;
        BroadPhase on_cpu;
        while (std::ssize(boxes) < (refit ? std::min(count, 3000) : count)) {
          const auto [low, high] = random_box(random, layout, count);
          boxes.push_back({cast<Real>(low), cast<Real>(high)});
          on_cpu.add({cast<double>(boxes.back().min), cast<double>(boxes.back().max)});
        }
        std::vector<IndexPair> expected(on_cpu.pairs().begin(), on_cpu.pairs().end());
        std::sort(expected.begin(), expected.end());
        ASSERT_EQ(download(broad.find_pairs(DeviceArray(boxes), {refit})), expected)
            << layout << " " << count;
      }
    }
  }
}

TEST(Pipeline, BroadPhaseIsExactInEveryLayoutAndAfterARefit) {
  cuda::BroadPhase broad;
  expect_exact_broad_phase<double>(broad);
  expect_exact_broad_phase<float>(broad);
}

TEST(Pipeline, OutputGrowsToAnySize) {
  const std::vector<Aabb<double>> boxes(700, Aabb<double>{{}, {1, 1, 1}});
  EXPECT_EQ(cuda::BroadPhase().find_pairs(DeviceArray(boxes)).size, 700 * 699 / 2);
  const std::vector<Shape> balls(70, Sphere<double>{.radius = 1});
  cuda::Scene scene(balls);
  const cuda::SceneContacts found = scene.contacts({DeviceArray(std::vector<P>(70))});
  ASSERT_EQ(found.pairs.size, 70 * 69 / 2);
  EXPECT_EQ(download(found.pairs).back(), (IndexPair{68, 69}));
  EXPECT_EQ(deepest_of(download(found.manifolds).back()), -2);
}

TEST(Pipeline, ARefitAfterARefusalBuildsAnew) {
  std::vector<Aabb<double>> boxes(500);
  for (int i = 0; i < 500; ++i) boxes[i] = {{i + 0.0, 0, 0}, {i + 1.0, 1, 1}};
  cuda::BroadPhase broad;
  boxes[7].max.y = std::nan("");
  EXPECT_REFUSED(broad.find_pairs(DeviceArray(boxes)), "boxes (row 7)");
  boxes[7].max.y = 1;
  EXPECT_EQ(broad.find_pairs(DeviceArray(boxes), {.refit = true}).size, 499);
}

template <class Real>
void expect_contacts_of_brute_force(const V& site, double tolerance) {
  Random random(2);
  std::vector<Shape> shapes = device_shapes(random, kBoundedKinds, 20);
  shapes.insert(shapes.end(), {HalfSpace<double>{}, Plane<double>{}});
  cuda::Scene scene(shapes);
  std::vector<std::int32_t> kinds = {20, 21};
  while (kinds.size() < 200) kinds.push_back(random.integer(0, 19));
  for (const bool refit : {false, true}) {
    std::vector<Pose<Real>> poses = {cast<Real>(P{site} * shift(0, 0, -3))};
    while (poses.size() < 200) poses.push_back(cast<Real>(P{site} * random.pose(3)));
    const auto found = scene.contacts({DeviceArray(poses), DeviceArray(kinds)}, {0.05, 4, refit});
    const auto manifolds = download(found.manifolds);
    const auto body = [&](int i) { return at(shapes[kinds[i]], cast<double>(poses[i])); };
    std::vector<IndexPair> expected;
    for (std::int32_t a = 0; a < 200; ++a) {
      for (std::int32_t b = std::max(a + 1, 2); b < 200; ++b) {
        const auto manifold = contact(body(a), body(b), {.margin = 0.05});
        if (manifold.count == 0) continue;
        ASSERT_LE(manifolds.at(expected.size()).count, 4);
        ASSERT_NEAR(deepest_of(manifolds.at(expected.size())), deepest_of(manifold), tolerance)
            << IndexPair{a, b};
        expected.push_back({a, b});
      }
    }
    EXPECT_GT(expected.size(), 100);
    EXPECT_EQ(download(found.pairs), expected);
  }
}

TEST(Pipeline, ASceneHasTheContactsOfBruteForce) {
  expect_contacts_of_brute_force<double>({}, 1e-4);
}

TEST(Pipeline, ASceneInFloatHasThemToo) {
  expect_contacts_of_brute_force<float>({}, 2e-4);
  expect_contacts_of_brute_force<float>({100, -200, 50}, 2e-4);
}

TEST(Pipeline, AStackInFloatRestsFarFromTheOrigin) {
  const std::vector<Shape> shapes = {Box<double>{.half_extents = {0.5, 0.5, 0.5}},
                                     Cylinder<double>{.radius = 0.5, .half_height = 0.5},
                                     ConvexHull(cube(0.5).vertices)};
  std::vector<Pose<float>> poses;
  std::vector<std::int32_t> kinds;
  for (int level = 0; level < 30; ++level) {
    poses.push_back({{4000, -3000, 2000.0F + static_cast<float>(level)}});
    kinds.push_back(level / 2 % 3);
  }
  cuda::Scene scene(shapes);
  const auto found = scene.contacts({DeviceArray(poses), DeviceArray(kinds)});
  ASSERT_EQ(found.pairs.size, 29);
  for (const Manifold<float>& manifold : download(found.manifolds)) {
    EXPECT_GE(manifold.count, 4);
    EXPECT_NEAR(manifold.normal.z, 1, 1e-6);
  }
}

void expect_same_step(const std::vector<V>& start, const std::vector<V>& end,
                      const std::vector<Corners>& triangles, const StepOptions& options) {
  Deformable on_cpu(start, triangles);
  cuda::Deformable body(start, triangles);
  const DeviceArray next(end);
  const FeatureImpact expected = first_impact(on_cpu, end, options);
  const FeatureImpact impact = body.first_impact(next, options);
  ASSERT_EQ(impact.hit, expected.hit);
  EXPECT_TRUE(!impact.hit || std::abs(impact.time - expected.time) < 1e-9)
      << impact.time << " " << expected.time;
  EXPECT_EQ(download(body.self_intersections()), self_intersections(on_cpu));
  body.update(next, {.refit = true});
  on_cpu.update(end);
  EXPECT_EQ(download(body.self_intersections({.skip_neighbors = true})),
            self_intersections(on_cpu, {.skip_neighbors = true}));
}

TEST(Pipeline, DeformablesAgreeWithTheCpu) {
  Random random(3);
  for (int trial = 0; trial < 24; ++trial) {
    SCOPED_TRACE(trial);
    const Soup soup = trial % 3 == 0   ? on_lattice(random, trial, 2)
                      : trial % 3 == 1 ? scattered(random, 40)
                                       : sheet(9);
    std::vector<V> end = soup.vertices;
    for (V& vertex : end) vertex += random.vector(0.02 * trial);
    expect_same_step(soup.vertices, end, soup.triangles,
                     {trial % 4 < 2 ? 0 : 0.01, trial % 2 == 1});
  }
}

TEST(Pipeline, LayersSlideAndPartAsOnTheCpu) {
  const Soup layers = sheet(6).beside(sheet(3).scaled(0.4).moved(shift(0.11, 0.23, 0.009)));
  const StepOptions options = {.thickness = 0.01, .skip_separating = true};
  for (const V& step : {V{0.3, 0.1, 0}, V{0, 0, 0.5}, V{0.3, 0, -0.5}}) {
    std::vector<V> end = layers.vertices;
    for (V& vertex : end) vertex += vertex.z > 0 ? step : V{};
    expect_same_step(layers.vertices, end, layers.triangles, options);
    cuda::Deformable body(layers.vertices, layers.triangles);
    EXPECT_EQ(body.first_impact(DeviceArray(end), options).hit, step.z < 0);
  }
}

TEST(Pipeline, PublishedSteps) {
  REQUIRE_DATA();
  for (const char* scene :
       {"cloth-funnel", "armadillo-rollers", "cloth-ball", "n-body-simulation"}) {
    SCOPED_TRACE(scene);
    const auto start = detail::read_geometry(data("deformable-steps") / scene / "t0.ply");
    expect_same_step(start.vertices,
                     detail::read_geometry(data("deformable-steps") / scene / "t1.ply").vertices,
                     start.triangles, {});
  }
}

TEST(Pipeline, BadInputNamesItsRow) {
  const std::vector<Shape> two(2);
  EXPECT_REFUSED(cuda::NarrowPhase(std::vector<Shape>{Shape(), cube(1).mesh()}), "shapes (row 1)");
  EXPECT_REFUSED(Batch<double>(two, {{}, shift(0, kInf, 0)}, {{0, 1}}).intersects(),
                 "poses (row 1)", "not finite");
  EXPECT_REFUSED(Batch<double>(two, {{}, {}}, {{0, 1}, {-1, 0}}).distance(), "pairs (row 1)",
                 "2 bodies");
  EXPECT_REFUSED(Batch<double>(two, {{}}, {{0, 0}}).contact(), "1 poses and 2 shapes");
  EXPECT_REFUSED(
      cuda::Scene(two).contacts({DeviceArray(std::vector<P>(1)), DeviceArray(std::vector{2})}),
      "shapes (row 0) is 2");
  EXPECT_REFUSED(
      cuda::BroadPhase().find_pairs(DeviceArray(std::vector<Aabb<double>>{{}, {{1, 0, 0}, {}}})),
      "boxes (row 1)");
  const std::vector<V> points(3);
  EXPECT_REFUSED(cuda::Deformable(points, std::vector<Corners>{{0, 1, 3}}), "index 3");
  EXPECT_REFUSED(
      cuda::Deformable(points, {}).first_impact(DeviceArray(std::vector<V>{{}, {}, {kInf, 0, 0}})),
      "next_vertices (row 2)");
  EXPECT_REFUSED(Batch<float>(two, {{}, shift(0, 1e39, 0)}, {{0, 1}}).contact(), "poses (row 1)");
  for (const double radius : {1e-7, 1e9}) {
    const std::vector<Shape> shapes = {Shape(), Sphere<double>{.radius = radius}};
    EXPECT_REFUSED(Batch<float>(shapes, {{}, {}}, {{0, 1}}).distance(), "shapes (row 1)", "double");
  }
}

TEST(Pipeline, ARefusedCallWritesNothingAndNamesTheFirstFault) {
  std::vector<P> poses(5000);
  std::vector<IndexPair> pairs(5000, {0, 1});
  poses[4100].rotation.x.x = poses[300].rotation.x.x = 2;
  pairs[0].b = 1 << 30;
  cuda::NarrowPhase narrow(std::vector<Shape>(5000));
  DeviceArray out(std::vector<std::uint8_t>(5000, 7));
  EXPECT_REFUSED(narrow.intersects({DeviceArray(poses)}, DeviceArray(pairs), out),
                 "poses (row 300)");
  EXPECT_EQ(out.download(), std::vector<std::uint8_t>(5000, 7));
}

TEST(Pipeline, EmptyBracesStillMeanDouble) {
  cuda::Scene scene({});
  static_assert(std::is_same_v<decltype(scene.contacts({})), cuda::SceneContacts>);
  EXPECT_EQ(scene.contacts({}).pairs.size, 0);
  EXPECT_EQ(cuda::BroadPhase().find_pairs({}).size, 0);
  cuda::NarrowPhase({}).intersects({}, {}, {});
}

}  // namespace
}  // namespace abut::test
