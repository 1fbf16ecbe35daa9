#include "support/convex.hpp"
#include "support/meshes.hpp"

#include <numbers>

namespace abut::test {
namespace {

const Triangle<double> kSheet = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};

P turned(const V& position, const V& axis, double angle) {
  return P::from_quaternion(position, Quat<double>::from_axis_angle(axis, angle));
}

template <class Real>
void expect_time(const Impact<Real>& impact, double time, double tolerance = 1e-9) {
  EXPECT_TRUE(impact.hit && impact.converged);
  EXPECT_LE(impact.time, time);
  EXPECT_GE(impact.time, time - tolerance);
}

TEST(Impact, MeshesThatMeetHeadOn) {
  const Mesh block = cube(1).mesh();
  const auto first = moving(block, shift(-3, 0, 0), shift(1, 0, 0));
  const Impact<double> impact =
      time_of_impact(first, moving(block, shift(3, 0, 0), shift(-1, 0, 0)));
  expect_time(impact, 0.5);
  EXPECT_CLOSE(impact.normal, (V{1, 0, 0}), 1e-9);
  EXPECT_NEAR(impact.point.x, 0, 1e-9);
  EXPECT_FALSE(time_of_impact(first, moving(block, shift(3, 5, 0), shift(-1, 5, 0))));
}

TEST(Impact, ASmallSphereDoesNotTunnel) {
  const auto bullet = moving(Sphere<double>{.radius = 0.01}, shift(0, 0, 1.03), shift(0, 0, -0.97));
  expect_time(time_of_impact(bullet, kSheet), 0.51);
  expect_time(time_of_impact(Soup().add(kSheet).mesh(), bullet), 0.51);
  expect_time(time_of_impact(bullet, Compound({kSheet})), 0.51);
  expect_time(time_of_impact(bullet, Plane<double>{}), 0.51);
  expect_time(time_of_impact(bullet, kSheet, {.margin = 0.02}), 0.5);
  const auto in_float =
      moving(Sphere<float>{.radius = 0.01F}, cast<float>(bullet.start), cast<float>(bullet.end));
  expect_time(time_of_impact(in_float, Box<float>{.half_extents = {1, 1, 0}}), 0.51, 1e-4);
}

TEST(Impact, ATurnBetweenTwoFreePoses) {
  using std::numbers::pi;
  for (const V origin : {V{}, V{1e4, 1e4, 1e4}}) {
    const auto bar =
        moving(Segment<double>{{0, 0, 0}, {1, 0, 0}}, P{origin}, turned(origin, {0, 0, 1}, pi / 2));
    const Sphere<double> ball = {origin + V{1, 1, 0} * std::sqrt(0.125), 0.1};
    expect_time(time_of_impact(bar, ball), (pi / 4 - std::asin(0.2)) / (pi / 2) + 1e-11);
  }
}

TEST(Impact, MotionWithinOnePlane) {
  const auto edge = moving(Segment<double>{{0, 1, 0}, {0, 2, 0}}, P{}, shift(0, -4, 0));
  expect_time(time_of_impact(Segment<double>{{-1, 0, 0}, {1, 0, 0}}, edge), 0.25);
}

TEST(Impact, NearMissesAreMisses) {
  const Triangle<double> floor = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  EXPECT_FALSE(
      time_of_impact(moving(Point<double>{}, shift(0.1, 0.1, 1e-9), shift(0.6, 0.1, 1e-9)), floor));
  const Mesh block = cube(1).subdivided().mesh();
  EXPECT_FALSE(time_of_impact(
      block, moving(block, shift(-5, 0, 2 + 1e-6), turned({5, 0, 2 + 1e-6}, {0, 0, 1}, 3))));
  const Sphere<double> ball = {.radius = 1};
  EXPECT_FALSE(time_of_impact(HalfSpace<double>{}, moving(ball, shift(0, 0, 1 + 1e-9),
                                                          turned({3, 0, 1 + 1e-9}, {0, 1, 0}, 3))));
}

TEST(Impact, TouchingAtEitherEndCounts) {
  const Box<double> crate = {.half_extents = {1, 1, 1}};
  EXPECT_EQ(time_of_impact(crate, moving(crate, shift(2, 0, 0), shift(9, 0, 0))).time, 0);
  EXPECT_EQ(time_of_impact(cube(9).mesh(), moving(crate, P{}, shift(1, 0, 0))).time, 0);
  expect_time(time_of_impact(crate, moving(crate, shift(9, 0, 0), shift(2, 0, 0))), 1);
  expect_time(
      time_of_impact(cube(1).mesh(), moving(cube(1).mesh(), shift(9, 0, 0), shift(2, 0, 0))), 1);
}

TEST(Impact, ASearchThatIsCutShortSaysSo) {
  const Cylinder<double> wheel = {
      .radius = 1, .half_height = 1, .axes = Mat3<double>::from_z({0, 1, 0})};
  const auto rolling = moving(wheel, shift(0, 0, 1 + 1e-8), turned({3, 0, 1 + 1e-8}, {0, 1, 0}, 3));
  const Impact<double> impact = time_of_impact(rolling, HalfSpace<double>{});
  EXPECT_TRUE(impact.hit);
  EXPECT_FALSE(impact.converged);
}

TEST(Impact, BadPosesAreRefused) {
  const P stretched = {.rotation = {{2, 0, 0}}};
  EXPECT_REFUSED(time_of_impact(moving(cube(1).mesh(), P{}, stretched), kSheet), "end", "rigid");
}

/// A motion that the test can sample on its own.
struct Flight {
  P start;
  V travel;
  V axis;
  double angle;

  P at(double t) const {
    return {start.position + travel * t, turned({}, axis, angle * t).rotation * start.rotation};
  }
};

Shape any_shape(Random& random, int kind) {
  if (kind < kConvexKinds) return random_shape(random, kind);
  if (kind == kConvexKinds) return blob(2).mesh();
  if (kind == kConvexKinds + 1) return scattered(random, 30).mesh();
  return Compound({at(random_shape(random, 8, 0.4), random.pose()),
                   at(blob(1).scaled(0.4).mesh(), random.pose()),
                   at(random_shape(random, 5, 0.4), random.pose())});
}

TEST(Impact, IsNeverLaterThanDenseSamplingAndEndsInContact) {
  constexpr int kKinds = kConvexKinds + 3;
  constexpr int kSamples = 200;
  Random random(5);
  int hits = 0;
  int cut_short = 0;
  for (int trial = 0; trial < 4 * kKinds * kKinds; ++trial) {
    SCOPED_TRACE(trial);
    const int kinds[] = {trial % kKinds, trial / kKinds % kKinds};
    const Shape a = any_shape(random, kinds[0]);
    const Shape b = any_shape(random, kinds[1]);
    const V side = random.direction() * 2.5;
    const auto flight = [&](const V& from) {
      return Flight{{from, random.pose().rotation},
                    from * -2.0 + random.vector(),
                    random.direction(),
                    random.integer(0, 2) * random.uniform(0, 1.55)};
    };
    const Flight one = flight(side);
    const Flight two = flight(-side);
    const double margin = random.integer(0, 1) * 0.05;
    const Impact<double> impact =
        time_of_impact(moving(a, one.at(0), one.at(1)), moving(b, two.at(0), two.at(1)), {margin});
    for (int k = 0; k <= kSamples && k < impact.time * kSamples; ++k) {
      const double t = 1.0 * k / kSamples;
      ASSERT_FALSE(intersects(at(a, one.at(t)), at(b, two.at(t)), {margin}))
          << t << " " << impact.time;
    }
    if (!impact) continue;
    ++hits;
    const auto is_unbounded = [](int kind) { return kind >= kBoundedKinds && kind < kConvexKinds; };
    if (is_unbounded(kinds[0]) && is_unbounded(kinds[1]) && !impact.converged) continue;
    cut_short += impact.converged ? 0 : 1;
    const auto second = at(b, two.at(impact.time));
    EXPECT_LE(distance(at(a, one.at(impact.time)), second).distance, margin + 1e-5);
    if (impact.time > 0) {
      EXPECT_LE(closest_point(second, impact.point).distance, 1e-5);
    }
    EXPECT_NEAR(norm(impact.normal), 1, 1e-9);
  }
  EXPECT_GT(hits, 1000);
  EXPECT_EQ(cut_short, 0);
}

TEST(Impact, BatchesMatchSingleCalls) {
  Random random(6);
  const Mesh lump = blob(2).mesh();
  const Box<double> crate = {.half_extents = {0.2, 0.3, 0.4}};
  std::vector<P> starts(50);
  std::vector<P> ends(50);
  for (std::vector<P>* poses : {&starts, &ends})
    std::ranges::generate(*poses, [&] { return random.pose(3); });
  const auto impacts = time_of_impact(lump, moving_each(crate, starts, ends));
  for (std::size_t i = 0; i < starts.size(); ++i) {
    EXPECT_EQ(impacts[i].time, time_of_impact(lump, moving(crate, starts[i], ends[i])).time);
  }
}

}  // namespace
}  // namespace abut::test
