// The quick ways to a time of impact, against conservative advancement on each pair of pieces.
#include "support/convex.hpp"
#include "support/meshes.hpp"

#include <abut/query/ccd/convex_motion.hpp>

namespace abut::test::casting {
namespace {

struct Way {
  P start;
  P end;
};

detail::FirstContact<double> advanced(const Shape& a, const Way& of_a, const Shape& b,
                                      const Way& of_b, double margin) {
  const detail::Motion<double> first(of_a.start, of_a.end, of_a.start.position);
  const detail::Motion<double> second(of_b.start, of_b.end, of_a.start.position);
  return detail::advance(detail::RigidBody({a.ref(), first}), {b.ref(), second}, {0, 1, margin});
}

Way straight(const P& start, const V& travel) {
  return {start, {start.position + travel, start.rotation}};
}

P turned_by(const P& pose, const V& axis, double angle) {
  return {pose.position,
          rotation_matrix(Quat<double>::from_axis_angle(axis, angle)) * pose.rotation};
}

TEST(LinearCast, AgreesWithConservativeAdvancement) {
  Random random(1);
  int hits = 0;
  for (int trial = 0; trial < 24 * kBoundedKinds * kBoundedKinds; ++trial) {
    SCOPED_TRACE(trial);
    const double scale = std::pow(1e6, random.integer(-1, 1));
    const int kinds[] = {trial % kBoundedKinds, trial / kBoundedKinds % kBoundedKinds};
    const Shape a = random_shape(random, kinds[0], scale);
    const Shape b = random_shape(random, kinds[1], scale);
    const V side = random.direction() * (scale * (trial % 7 == 0 ? 100 : random.uniform(0, 3)));
    const V drift = random.vector(scale);
    const Way one = straight({{}, random.pose().rotation}, drift);
    const Way two = straight({side, random.pose().rotation},
                             drift - side * random.uniform(-0.3, 2) + random.vector(scale));
    const double margin = scale * std::array{0.0, 0.0, 1e-7, 0.05}[random.integer(0, 3)];
    const Impact<double> impact =
        time_of_impact(moving(a, one.start, one.end), moving(b, two.start, two.end), {margin});
    const auto expected = advanced(a, one, b, two, margin);
    ASSERT_EQ(impact.hit, expected.hit());
    if (!impact.hit || impact.time == 0 || !expected.converged) continue;
    ++hits;
    const bool is_curved = is_curved_kind(kinds[0]) || is_curved_kind(kinds[1]);
    ASSERT_TRUE(impact.converged);
    ASSERT_NEAR(impact.time, expected.time, is_curved ? 1e-6 : 1e-9);
    // At that time the normal is a separating axis, and the point is on the second shape.
    const auto then = [&](const Shape& shape, const Way& way) {
      const V travel = way.end.position - way.start.position;
      return Shape(at(shape, P{way.start.position + travel * impact.time, way.start.rotation}));
    };
    EXPECT_NEAR(gap_along(then(a, one), then(b, two), impact.normal), margin, 1e-5 * scale);
    EXPECT_NEAR(signed_distance(then(b, two), impact.point), 0, 1e-6 * scale);
    EXPECT_NEAR(signed_distance(then(a, one), impact.point), margin, 1e-6 * scale);
  }
  EXPECT_GT(hits, 1000);
}

/// The ray then passes through corners and along faces of the Minkowski difference.
TEST(LinearCast, IsRightWhereEverythingLinesUp) {
  Random random(2);
  const auto on_grid = [&](int kind) -> Shape {
    const V p = random.lattice(1);
    const V q = random.lattice(1);
    if (kind == 0) return Box<double>{.half_extents = detail::abs(p)};
    if (kind == 1) return Capsule<double>{p, q, 1.0 * random.integer(0, 1)};
    if (kind == 2) return Cylinder<double>{.radius = 1, .half_height = 1};
    return Triangle<double>{p, q, random.lattice(1)};
  };
  for (int trial = 0; trial < 8000; ++trial) {
    SCOPED_TRACE(trial);
    const Shape a = on_grid(trial % 4);
    const Shape b = on_grid(trial / 4 % 4);
    const V from = random.lattice(3);
    const Way way = straight({from}, random.lattice(1) - from * 2.0);
    const Impact<double> impact = time_of_impact(a, moving(b, way.start, way.end));
    const auto expected = advanced(a, {}, b, way, 0);
    if (!expected.converged || !impact.converged) continue;
    ASSERT_EQ(impact.hit, expected.hit());
    if (impact.hit) {
      ASSERT_NEAR(impact.time, expected.time, 1e-6);
    }
  }
}

TEST(MeshCast, AgreesWithCastsOnEachTriangle) {
  Random random(3);
  int hits = 0;
  for (int trial = 0; trial < 60 * kBoundedKinds; ++trial) {
    SCOPED_TRACE(trial);
    const double scale = std::pow(1e5, random.integer(-1, 1));
    const V remote = random.vector(trial % 5 == 0 ? 1000 * scale : 0);
    const Soup soup =
        (trial % 3 == 0 ? scattered(random, 40) : blob(2)).scaled(scale).moved({remote});
    const Shape shape =
        random_shape(random, trial % kBoundedKinds, scale * random.uniform(0.02, 0.6));
    const Mat3<double> rotation = random.pose().rotation;
    Way ground = straight({-(rotation * remote), rotation}, random.vector(0.3 * scale));
    const V side = random.direction() * (2 * scale);
    Way way = straight({side, random.pose().rotation},
                       random.vector(scale) - side * random.uniform(0.3, 2));
    if (random.integer(0, 1) == 0)
      way.end = turned_by(way.end, random.direction(), random.uniform(0, 2));
    if (trial % 5 == 1)
      ground.end = turned_by(ground.end, random.direction(), random.uniform(0, 1));
    const double margin = random.integer(0, 1) * 0.05 * scale;
    const Impact<double> impact = time_of_impact(moving(soup.mesh(false), ground.start, ground.end),
                                                 moving(shape, way.start, way.end), {margin});
    double expected = kInf;
    for (std::size_t i = 0; i < soup.triangles.size(); ++i)
      expected = std::min(expected, advanced(soup.triangle(i), ground, shape, way, margin).time);
    ASSERT_EQ(impact.hit, expected <= 1);
    if (!impact.hit) continue;
    ++hits;
    ASSERT_NEAR(impact.time, expected, 1e-6);
    const Shape named = soup.triangle(impact.triangle_a);
    EXPECT_NEAR(advanced(named, ground, shape, way, margin).time, expected, 1e-6);
  }
  EXPECT_GT(hits, 400);
}

TEST(RelativeMotion, ShapesThatMoveAsOneNeverMeet) {
  Random random(4);
  const Box<double> crate = {.half_extents = {0.5, 0.5, 0.5}};
  for (const auto& [gap, angle] : {std::pair(1e-4, 0.1), {1e-3, 1.5}, {1e-9, 3}}) {
    const P end = turned_by(shift(1, 0, 0), {0, 0, 1}, angle);
    const auto first = moving(at(crate, shift(2, 0, 0)), P{}, end);
    EXPECT_FALSE(time_of_impact(first, moving(at(crate, shift(3 + gap, 0, 0)), P{}, end)));
    const HalfSpace<double> wall = {{2.5 + gap, 0, 0}, {-1, 0, 0}};
    EXPECT_FALSE(time_of_impact(first, moving(wall, P{}, end)));
    EXPECT_FALSE(time_of_impact(moving(Plane<double>{{2, 0, 0}, {1, 0, 0}}, P{}, end),
                                moving(wall, P{}, end)));
  }
  for (int trial = 0; trial < kBoundedKinds * kBoundedKinds; ++trial) {
    SCOPED_TRACE(trial);
    const Shape a = random_shape(random, trial % kBoundedKinds);
    const Shape far = at(random_shape(random, trial / kBoundedKinds), P{random.direction() * 5.0});
    const Distance<double> gap = distance(a, far);
    const Shape b = at(far, P{gap.normal * (1e-4 - gap.distance)});
    const P start = random.pose(3);
    const P end = random.pose(3);
    EXPECT_FALSE(time_of_impact(moving(a, start, end), moving(b, start, end)));
  }
}

/// These searches take many steps, and so use the axes that turn.
TEST(RelativeMotion, ShapesThatNearlyMoveAsOneAreNeverLate) {
  Random random(5);
  int hits = 0;
  for (int trial = 0; trial < 2 * kBoundedKinds * kBoundedKinds; ++trial) {
    SCOPED_TRACE(trial);
    const Shape a = random_shape(random, trial % kBoundedKinds);
    const Shape far = at(random_shape(random, trial / kBoundedKinds % kBoundedKinds),
                         P{random.direction() * 5.0});
    const Distance<double> gap = distance(a, far);
    const V offset = random.vector(0.01);
    const Shape b = at(far, P{gap.normal * (1e-3 - gap.distance) - offset});
    const P end = turned_by({random.vector(2)}, random.direction(), random.uniform(0, 3));
    const P other =
        turned_by({end * offset + random.vector(2e-3), end.rotation}, random.direction(), 2e-3);
    const Impact<double> impact = time_of_impact(moving(a, P{}, end), moving(b, P{offset}, other));
    const detail::Motion<double> one({}, end, {});
    const detail::Motion<double> two({offset}, other, {});
    for (int k = 0; k <= 100 && k < 100 * impact.time; ++k)
      ASSERT_FALSE(intersects(at(a, one.at(k / 100.0)), at(b, two.at(k / 100.0)))) << k;
    EXPECT_TRUE(impact.converged);
    hits += int{impact.hit};
  }
  EXPECT_GT(hits, 100);
}

}  // namespace
}  // namespace abut::test::casting
