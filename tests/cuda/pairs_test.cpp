// The GPU's verbs on pairs against the CPU library.
#include "cuda/batch.hpp"

#include <numbers>

namespace abut::test {
namespace {

/// How far a result may be from the CPU's. A distance may also be off by both error bounds.
struct Tolerances {
  double distance;
  double point;
  double depth;
  double normal;
};

template <class Real>
void expect_every_mix_as_on_the_cpu(const Tolerances& tolerances) {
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
  Batch<Real> batch(shapes, poses, pairs);
  const auto body = [placed = batch.placed()](std::int32_t i) { return placed[i]; };
  const auto hits = batch.intersects(0.1);
  const auto gaps = batch.distance();
  const auto near = batch.distance(0.1);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Distance<double> gap = distance(body(pairs[i].a), body(pairs[i].b));
    ASSERT_NEAR(gaps[i].distance, gap.distance,
                gap.error_bound + gaps[i].error_bound + tolerances.distance)
        << pairs[i];
    ASSERT_EQ(hits[i] != 0, gap.distance <= 0.1) << pairs[i];
    ASSERT_EQ(near[i].distance == kInf, gap.distance > 0.1) << pairs[i];
    ASSERT_LE(
        std::max(distance(body(pairs[i].a), Point<double>{cast<double>(gaps[i].point_a)}).distance,
                 distance(body(pairs[i].b), Point<double>{cast<double>(gaps[i].point_b)}).distance),
        tolerances.point)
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
    ASSERT_NEAR(deepest_of(manifolds[i]), deepest_of(manifold), tolerances.depth)
        << with_manifolds[i];
    ASSERT_LE(norm(cast<double>(manifolds[i].normal) - manifold.normal), tolerances.normal)
        << with_manifolds[i];
  }
}

TEST(Pipeline, EveryMixOfKindsAgreesWithTheCpu) {
  expect_every_mix_as_on_the_cpu<double>({1e-12, 1e-5, 1e-6, 1e-3});
}

TEST(Pipeline, EveryMixOfKindsAgreesInFloat) {
  expect_every_mix_as_on_the_cpu<float>({0, 2e-3, 1e-4, 2e-2});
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
  Batch<double> batch(shapes, std::vector<P>(shapes.size()), pairs);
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

/// Bodies `2 * i` and `2 * i + 1` for each `i`.
std::vector<IndexPair> neighbours(std::size_t bodies) {
  std::vector<IndexPair> pairs;
  for (std::int32_t i = 0; std::cmp_less(i, bodies); i += 2) pairs.push_back({i, i + 1});
  return pairs;
}

template <class Real>
void expect_distances_within(const std::vector<Shape>& shapes, const std::vector<P>& poses,
                             double tolerance) {
  Batch<Real> batch(shapes, poses, neighbours(shapes.size()));
  const std::vector<Shape> bodies = batch.placed();
  const auto gaps = batch.distance();
  const auto hits = batch.intersects();
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const double expected = distance(bodies[2 * i], bodies[2 * i + 1]).distance;
    ASSERT_NEAR(gaps[i].distance, expected, tolerance) << i;
    ASSERT_TRUE(hits[i] == (expected <= 0) || (expected > 0 && expected < tolerance)) << i;
  }
}

ConvexHull ball_of(Random& random, int corners, double radius = 1, const V& center = {}) {
  std::vector<V> points(corners);
  for (V& point : points) point = center + normalized(random.vector()) * radius;
  return ConvexHull(points);
}

// Ellipsoids need the second launch, and hulls that share a centre the third. There are more pairs
// than slots, so each slot is used again.
TEST(Pipeline, PairsThatOutgrowTheStackGetTheDepthsOfTheCpu) {
  Random random(4);
  const Shape egg = Ellipsoid<double>{.radii = {1, 0.8, 0.7}};
  const Shape gem = ball_of(random, 300);
  std::vector<Shape> shapes(600, egg);
  shapes.resize(700, gem);
  std::vector<P> poses;
  while (poses.size() < 700) poses.push_back(random.pose(poses.size() < 600 ? 0.5 : 0.002));
  expect_distances_within<double>(shapes, poses, 1e-8);
  expect_distances_within<float>(shapes, poses, 1e-4);
  const auto gaps = Batch<double>(shapes, poses, neighbours(700)).distance();
  for (int i = 300; i < 350; ++i) EXPECT_LT(gaps[i].error_bound, 1e-9) << i;
}

template <class Real>
void expect_whole_faces() {
  std::vector<Shape> shapes;
  std::vector<P> poses;
  std::vector<Shape> uppers = {Cylinder<double>{.radius = 1, .half_height = 1}};
  for (const int sides : {4, 5, 16, 17, 32, 50}) {
    std::vector<V> points;
    for (int k = 0; k < 2 * sides; ++k) {
      const double angle = 2 * std::numbers::pi * k / sides;
      points.push_back({std::cos(angle), std::sin(angle), k < sides ? -1.0 : 1.0});
    }
    uppers.emplace_back(ConvexHull(points));
  }
  for (const Shape& upper : uppers) {
    for (const Shape& lower : {upper, Shape(HalfSpace<double>{.point = {0, 0, 1}})}) {
      shapes.insert(shapes.end(), {lower, upper, upper, lower});
      poses.insert(poses.end(), {{}, shift(0.25, 0.125, 1.9375), shift(0.25, 0.125, 1.9375), {}});
    }
  }
  Batch<Real> batch(shapes, poses, neighbours(shapes.size()));
  const std::vector<Shape> bodies = batch.placed();
  const auto manifolds = batch.contact();
  for (std::size_t i = 0; i < manifolds.size(); ++i) {
    const Manifold<double> expected = contact(bodies[2 * i], bodies[2 * i + 1]);
    ASSERT_GE(expected.count, 4);
    ASSERT_EQ(manifolds[i].count, expected.count) << i;
    for (const Contact<Real>& point : manifolds[i]) {
      EXPECT_NEAR(point.penetration, -0.0625, 1e-5) << i;
      EXPECT_TRUE(std::ranges::any_of(expected, [&](const Contact<double>& own) {
        return own.id == point.id && norm(own.position - cast<double>(point.position)) < 1e-4;
      })) << i;
    }
  }
}

TEST(Pipeline, FacesThatOutgrowTheStackGiveTheManifoldsOfTheCpu) {
  expect_whole_faces<double>();
  expect_whole_faces<float>();
}

TEST(Pipeline, FloatHoldsItsAccuracyAtEverySizeThatItTakes) {
  for (const double size : {2 * limits::kLeastFloatSize, 1.0, limits::kFloatSize / 12}) {
    SCOPED_TRACE(size);
    Random random(5);
    const auto point = [&] { return random.vector(size); };
    const std::vector<Shape> kinds = {Sphere<double>{point(), size},
                                      Capsule<double>{point(), point(), size},
                                      Box<double>{point(), V{1, 0.7, 0.5} * size},
                                      Triangle<double>{point(), point(), point()},
                                      Tetrahedron<double>{point(), point(), point(), point()},
                                      ball_of(random, 40, size, point()),
                                      Cylinder<double>{point(), size, size / 2},
                                      Cone<double>{point(), size, size},
                                      Ellipsoid<double>{point(), V{1, 0.7, 0.5} * size},
                                      HalfSpace<double>{point()}};
    std::vector<Shape> shapes;
    std::vector<P> poses;
    for (int k = 0; k < 4000; ++k) {
      shapes.push_back(kinds[random.integer(0, 8 + k % 2)]);
      poses.push_back(random.pose(size));
    }
    expect_distances_within<float>(shapes, poses, 2e-4 * size);
  }
}

TEST(Pipeline, OtherShapesMayTakeThePlaceOfTheFirst) {
  Random random(6);
  Batch<float> batch({ball_of(random, 20), Shape()}, {{}, shift(0, 0, 5)}, {{0, 1}});
  EXPECT_LT(batch.distance()[0].distance, 4.5);
  batch.narrow.set_shapes(std::vector<Shape>{Shape(), ball_of(random, 500, 2)});
  EXPECT_NEAR(batch.distance()[0].distance, 3, 0.1);
  EXPECT_REFUSED(batch.narrow.set_shapes(std::vector<Shape>{Shape(), Compound({Shape()})}),
                 "row 1");
  EXPECT_NEAR(batch.distance()[0].distance, 3, 0.1);
}

}  // namespace
}  // namespace abut::test
