// The GPU pipeline against the CPU library.
#include "support/boxes.hpp"
#include "support/convex.hpp"
#include "support/meshes.hpp"

#include <abut/cuda/cuda.hpp>
#include <abut/io/read_model.hpp>

namespace abut::test {
namespace {

using cuda::DeviceArray;

double deepest_of(const Manifold<double>& manifold) {
  double depth = kInf;
  for (const Contact<double>& point : manifold) depth = std::min(depth, point.penetration);
  return depth;
}

/// All three verbs on the same pairs.
struct Batch {
  cuda::NarrowPhase narrow;
  DeviceArray<P> poses;
  DeviceArray<IndexPair> pairs;

  Batch(const std::vector<Shape>& shapes, const std::vector<P>& places,
        const std::vector<IndexPair>& listed)
      : narrow(shapes), poses(places), pairs(listed) {}

  std::vector<std::uint8_t> intersects(double margin = 0) {
    DeviceArray<std::uint8_t> out(pairs.size());
    narrow.intersects({poses}, pairs, out, {.margin = margin});
    return out.download();
  }
  std::vector<Distance<double>> distance(double max_distance = kInf) {
    DeviceArray<Distance<double>> out(pairs.size());
    narrow.distance({poses}, pairs, out, {.max_distance = max_distance});
    return out.download();
  }
  std::vector<Manifold<double>> contact(double margin = 0) {
    DeviceArray<Manifold<double>> out(pairs.size());
    narrow.contact({poses}, pairs, out, {.margin = margin});
    return out.download();
  }
};

/// Those of `random_shape` that are not known only by a support function.
std::vector<Shape> device_shapes(Random& random, int kinds, int count) {
  std::vector<Shape> shapes;
  for (int i = 0; std::ssize(shapes) < count; ++i) {
    const Shape shape = random_shape(random, i % kinds);
    const auto* const proxy = std::get_if<detail::AnyProxy<double>>(&shape.ref().shape);
    if (proxy == nullptr || !proxy->holds<detail::CustomProxy<double>>())
      shapes.push_back(i % 3 == 0 ? shape : at(shape, random.pose(0.2)));
  }
  return shapes;
}

TEST(Pipeline, EveryMixOfKindsAgreesWithTheCpu) {
  Random random(1);
  const std::vector<Shape> shapes = device_shapes(random, kConvexKinds, 60);
  std::vector<P> poses;
  std::vector<IndexPair> pairs;
  std::vector<IndexPair> with_manifolds;
  for (int a = 0; a < 60; ++a) {
    poses.push_back(random.pose(0.7));
    for (int b = 0; b < a; ++b) {
      pairs.push_back(random.integer(0, 1) == 0 ? IndexPair{a, b} : IndexPair{b, a});
      const auto weight = [&](const Shape& s) {
        return s.ref().kind() == detail::ShapeKind::kConvex                                ? 0
               : s.get_if<Line<double>>() != nullptr || s.get_if<Ray<double>>() != nullptr ? 2
                                                                                           : 1;
      };
      if (weight(shapes[a]) + weight(shapes[b]) < 2) with_manifolds.push_back(pairs.back());
    }
  }
  const auto body = [&](std::int32_t i) { return Shape(at(shapes[i], poses[i])); };
  Batch batch(shapes, poses, pairs);
  const auto hits = batch.intersects(0.1);
  const auto gaps = batch.distance();
  const auto near = batch.distance(0.1);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Distance<double> gap = distance(body(pairs[i].a), body(pairs[i].b));
    ASSERT_NEAR(gaps[i].distance, gap.distance, gap.error_bound + gaps[i].error_bound + 1e-12)
        << pairs[i];
    ASSERT_EQ(hits[i] != 0, gap.distance <= 0.1) << pairs[i];
    ASSERT_EQ(near[i].distance == kInf, gap.distance > 0.1) << pairs[i];
    ASSERT_LE(std::max(distance(body(pairs[i].a), Point<double>{gaps[i].point_a}).distance,
                       distance(body(pairs[i].b), Point<double>{gaps[i].point_b}).distance),
              1e-5)
        << pairs[i];
  }
  EXPECT_REFUSED(batch.contact(), "pairs (row", "manifold");
  batch.pairs.upload(with_manifolds);
  const auto manifolds = batch.contact(0.1);
  for (std::size_t i = 0; i < manifolds.size(); ++i) {
    const Manifold<double> manifold =
        contact(body(with_manifolds[i].a), body(with_manifolds[i].b), {.margin = 0.1});
    ASSERT_EQ(manifolds[i].count > 0, manifold.count > 0) << with_manifolds[i];
    if (manifold.count == 0) continue;
    ASSERT_NEAR(deepest_of(manifolds[i]), deepest_of(manifold), 1e-6) << with_manifolds[i];
    ASSERT_LE(norm(manifolds[i].normal - manifold.normal), 1e-3) << with_manifolds[i];
  }
}

TEST(Pipeline, HardCases) {
  REQUIRE_GENERATED_CASES();
  const bool has_data = std::filesystem::exists(data_root());
  std::istringstream lines((has_data ? read_text(data_root() / "cases/reported.jsonl") : "") +
                           read_text(generated_cases()));
  std::vector<nlohmann::json> cases;
  std::vector<Shape> shapes;
  std::vector<IndexPair> pairs;
  for (std::string line; std::getline(lines, line);) {
    const auto first = static_cast<std::int32_t>(shapes.size());
    cases.push_back(nlohmann::json::parse(line));
    for (const char* side : {"a", "b"})
      shapes.push_back(shape_from_json(cases.back()[side].dump()));
    pairs.insert(pairs.end(), {{first, first + 1}, {first + 1, first}});
  }
  Batch batch(shapes, std::vector<P>(shapes.size()), pairs);
  const auto hits = batch.intersects();
  const auto gaps = batch.distance();
  const auto manifolds = batch.contact();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const double expected = cases[i / 2]["expect"]["signed_distance"];
    const double tolerance = cases[i / 2]["expect"]["tolerance"];
    EXPECT_NEAR(gaps[i].distance, expected, tolerance) << cases[i / 2];
    if (std::abs(expected) <= tolerance) continue;
    EXPECT_EQ(hits[i] != 0, expected < 0) << cases[i / 2];
    EXPECT_TRUE(expected > 0 ? manifolds[i].count == 0
                             : std::abs(deepest_of(manifolds[i]) - expected) <= tolerance)
        << cases[i / 2];
  }
}

TEST(Pipeline, BroadPhaseIsExactInEveryLayoutAndAfterARefit) {
  cuda::BroadPhase broad;
  for (int layout = 0; layout < kLayouts; ++layout) {
    for (const int count : {0, 1, 2, 3, layout < 2 ? 100'000 : 3000}) {
      Random random(layout);
      for (const bool refit : {false, true}) {
        std::vector<Aabb<double>> boxes(refit ? std::min(count, 3000) : count);
        for (Aabb<double>& box : boxes) box = random_box(random, layout, count);
        BroadPhase on_cpu;
        on_cpu.add_each(boxes);
        std::vector<IndexPair> expected(on_cpu.pairs().begin(), on_cpu.pairs().end());
        std::sort(expected.begin(), expected.end());
        ASSERT_EQ(download(broad.find_pairs(DeviceArray(boxes), {refit})), expected)
            << layout << " " << count;
      }
    }
  }
}

TEST(Pipeline, OutputGrowsToAnySize) {
  const std::vector<Aabb<double>> boxes(700, Aabb<double>{{}, {1, 1, 1}});
  EXPECT_EQ(cuda::BroadPhase().find_pairs(DeviceArray(boxes)).size, 700 * 699 / 2);
}

TEST(Pipeline, ASceneHasTheContactsOfBruteForce) {
  Random random(2);
  std::vector<Shape> shapes = device_shapes(random, kBoundedKinds, 20);
  shapes.insert(shapes.end(), {HalfSpace<double>{}, Plane<double>{}});
  cuda::Scene scene(shapes);
  std::vector<std::int32_t> kinds = {20, 21};
  while (kinds.size() < 200) kinds.push_back(random.integer(0, 19));
  for (const bool refit : {false, true}) {
    std::vector<P> poses = {shift(0, 0, -3)};
    while (poses.size() < 200) poses.push_back(random.pose(3));
    const cuda::SceneContacts found =
        scene.contacts({DeviceArray(poses), DeviceArray(kinds)}, {0.05, 4, refit});
    const auto manifolds = download(found.manifolds);
    std::vector<IndexPair> expected;
    for (std::int32_t a = 0; a < 200; ++a) {
      for (std::int32_t b = std::max(a + 1, 2); b < 200; ++b) {
        const auto manifold = contact(at(shapes[kinds[a]], poses[a]),
                                      at(shapes[kinds[b]], poses[b]), {.margin = 0.05});
        if (manifold.count == 0) continue;
        ASSERT_LE(manifolds.at(expected.size()).count, 4);
        ASSERT_NEAR(deepest_of(manifolds.at(expected.size())), deepest_of(manifold), 1e-4)
            << IndexPair{a, b};
        expected.push_back({a, b});
      }
    }
    EXPECT_GT(expected.size(), 100);
    EXPECT_EQ(download(found.pairs), expected);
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
  EXPECT_REFUSED(Batch(two, {{}, shift(0, kInf, 0)}, {{0, 1}}).intersects(), "poses (row 1)",
                 "not finite");
  EXPECT_REFUSED(Batch(two, {{}, {}}, {{0, 1}, {-1, 0}}).distance(), "pairs (row 1)", "2 bodies");
  EXPECT_REFUSED(Batch(two, {{}}, {{0, 0}}).contact(), "1 poses and 2 shapes");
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
}

}  // namespace
}  // namespace abut::test
