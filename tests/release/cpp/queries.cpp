#include "common.hpp"

namespace user {
namespace {

/// The verbs on pairs, for any form of the crate.
template <class S>
void expect_pair_verbs_work(const S& crate) {
  SCOPED_TRACE(typeid(S).name());
  Cache cache;
  const auto ball = at(kBall, lifted(2));
  EXPECT_FALSE(intersects(crate, ball));
  EXPECT_TRUE(intersects(ball, crate, {.margin = 0.6, .cache = &cache}));

  const Distance<double> gap = distance(crate, ball, {.cache = &cache});
  EXPECT_CLOSE(gap.distance, 0.5);
  EXPECT_AT(gap.point_a, 0, 0, 1);
  EXPECT_AT(gap.point_b, 0, 0, 1.5);
  EXPECT_AT(gap.normal, 0, 0, 1);
  EXPECT_LT(gap.error_bound, kSlack);
  EXPECT_EQ(gap.triangle_b, kNoIndex);
  EXPECT_EQ(distance(crate, ball, {.max_distance = 0.1}).distance, kEndless);

  const std::vector<Manifold<double>> found =
      contacts(crate, ball, {.margin = 0.6, .max_contacts = 1});
  EXPECT_CLOSE(found.at(0).contacts[0].penetration, 0.5);

  const Impact<double> impact =
      time_of_impact(crate, moving(kBall, lifted(4), lifted(0)), {.margin = 0.5});
  EXPECT_TRUE(impact && impact.hit && impact.converged);
  EXPECT_NEAR(impact.time, 0.5, 1e-3);
  EXPECT_NEAR(impact.point.z, 1.5, 1e-2);
  EXPECT_NEAR(impact.normal.z, 1, 1e-3);
  EXPECT_FALSE(time_of_impact(moving(crate, lifted(0), lifted(-1)), ball));
}

template <class S>
void expect_point_and_ray_verbs_work(const S& crate) {
  SCOPED_TRACE(typeid(S).name());
  const RayHit<double> hit = raycast(crate, kDownward);
  EXPECT_TRUE(hit && hit.hit);
  EXPECT_CLOSE(hit.t, 4);
  EXPECT_AT(hit.normal, 0, 0, 1);
  EXPECT_FALSE(raycast(crate, kDownward, {.max_t = 3}));

  const SurfacePoint<double> nearest = closest_point(crate, kDownward.origin, PointOptions{});
  EXPECT_AT(nearest.point, 0.5, 0.25, 1);
  EXPECT_AT(nearest.normal, 0, 0, 1);
  EXPECT_CLOSE(nearest.distance, 4);
  EXPECT_CLOSE(signed_distance(crate, {0, 0, 0.75}, PointOptions{}), -0.25);
  EXPECT_TRUE(contains(crate, {0, 0, 0.75}, PointOptions{}));
  EXPECT_AT(bounds(crate).max, 1, 1, 1);
}

TEST(Queries, EveryVerbTakesEveryKindOfShape) {
  const auto check = [](const auto& crate) {
    expect_pair_verbs_work(crate);
    expect_point_and_ray_verbs_work(crate);
  };
  check(kCrate);
  check(ConvexHull(crate_corners()));
  check(Shape(kCrate));
  check(crate_mesh());
  check(at(crate_mesh(), lifted(0)));
  check(Compound({kCrate}));
  check(Deformable(crate_corners(), listed(crate_mesh().triangles())));
}

TEST(Queries, Manifolds) {
  const auto small = at(Box<double>{.half_extents = {0.5, 0.5, 0.5}}, lifted(1.25));
  Cache cache;
  for (const Manifold<double>& manifold :
       {contact(kCrate, small), contact(Shape(kCrate), small, {.cache = &cache})}) {
    EXPECT_TRUE(manifold);
    EXPECT_EQ(manifold.count, 4);
    EXPECT_EQ(manifold.end() - manifold.begin(), 4);
    EXPECT_AT(manifold.normal, 0, 0, 1);
    EXPECT_NE(manifold.contacts[0].id, manifold.contacts[1].id);
    for (const Contact<double>& point : manifold) {
      EXPECT_CLOSE(point.position.z, 0.75);
      EXPECT_CLOSE(point.penetration, -0.25);
    }
    for (const std::int32_t index :
         {manifold.triangle_a, manifold.triangle_b, manifold.child_a, manifold.child_b})
      EXPECT_EQ(index, kNoIndex);
  }
  EXPECT_EQ(contact(kCrate, small, {.max_contacts = 2}).count, 2);
  EXPECT_FALSE(Manifold<float>());
}

TEST(Queries, FloatShapesGiveFloatResults) {
  const Box<float> box = {.half_extents = {1, 1, 1}};
  const Pose<float> high = {.position = {0, 0, 4}};
  const Distance<float> gap = distance(box, at(box, high));
  const Manifold<float> manifold = contact(box, at(box, high));
  const Impact<float> impact = time_of_impact(box, moving(box, high, Pose<float>{}));
  EXPECT_CLOSE(gap.distance, 2);
  EXPECT_FALSE(manifold);
  EXPECT_NEAR(impact.time, 0.5, 1e-3);
}

TEST(Queries, LinesThroughShapes) {
  const Span<double> span = span_inside(kDownward, kCrate);
  EXPECT_TRUE(span && span.hit);
  EXPECT_CLOSE(span.enter, 4);
  EXPECT_CLOSE(span.exit, 6);
  EXPECT_CLOSE(span_inside(Line<double>{}, kBall).enter, -0.5);
  EXPECT_CLOSE(span_inside(Segment<double>{{}, kUp}, kBall).exit, 0.5);

  const Crossing<double> through = crossing(kDownward, Plane<double>{});
  EXPECT_TRUE(through && through.hit);
  EXPECT_CLOSE(through.t, 5);
  EXPECT_AT(through.point, 0.5, 0.25, 0);
  EXPECT_TRUE(crossing(Line<double>{}, Disk<double>{kUp, 1}));
  EXPECT_TRUE(crossing(Segment<double>{-kUp, kUp}, Rectangle<double>{{}, {1, 1}}));
  EXPECT_FALSE(crossing(kDownward, Triangle<double>{{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}}));
}

TEST(Queries, Batches) {
  using Flags = std::vector<std::uint8_t>;
  ThreadPool pool(2);
  const std::vector<Pose<double>> poses = {lifted(1.25), lifted(4)};
  const std::vector<Pose<double>> ends = {lifted(9), lifted(-1)};
  const PlacedBatch<Sphere<double>> balls = at_each(kBall, poses);
  const MovingBatch<Sphere<double>> thrown = moving_each(kBall, poses, ends);
  EXPECT_EQ(intersects(kCrate, balls, {.executor = &pool}), (Flags{1, 0}));
  EXPECT_EQ(intersects(balls, at_each(crate_mesh(), ends)), (Flags{0, 0}));
  EXPECT_CLOSE(distance(balls, crate_mesh(), {.executor = &pool}).at(1).distance, 2.5);
  EXPECT_EQ(contact(kCrate, balls, {.executor = &pool}).at(0).count, 1);
  EXPECT_NEAR(time_of_impact(kCrate, thrown, {.executor = &pool}).at(1).time, 0.5, 1e-3);

  const std::vector<Vector> points = {{0, 0, 0.5}, {0, 0, 3}};
  EXPECT_CLOSE(raycast(kCrate, std::vector{kDownward}, {.executor = &pool}).at(0).t, 4);
  EXPECT_CLOSE(closest_point(kCrate, points).at(1).distance, 2);
  EXPECT_CLOSE(signed_distance(crate_mesh(), std::span(points)).at(0), -0.5);
  EXPECT_EQ(contains(kCrate, points, {.executor = &pool}), (Flags{1, 0}));
}

TEST(Queries, Budgets) {
  const Mesh crate = crate_mesh();
  int regions_ranked = 0;
  const auto nearest_first = [&](const Region& region) {
    ++regions_ranked;
    return -region.gap;
  };
  BudgetedQuery apart(crate, at(crate, lifted(3)), {Question::kDistance, nearest_first});
  EXPECT_FALSE(apart.is_done());
  EXPECT_FALSE(apart.regions().empty());
  apart.run({.seconds = 1, .tests = 1});
  EXPECT_EQ(apart.run(), Verdict::kClear);
  EXPECT_TRUE(apart.is_done());
  EXPECT_CLOSE(apart.lower_bound(), 1);
  EXPECT_CLOSE(apart.upper_bound(), 1);
  EXPECT_CLOSE(apart.nearest().distance, 1);
  EXPECT_GT(regions_ranked, 0);

  const auto crossed = at(crate, {.position = {0.5, 0.25, 1}});
  BudgetedQuery triangles(crate, crossed, {.question = Question::kIntersectingTriangles});
  EXPECT_EQ(triangles.verdict(), Verdict::kUndecided);
  EXPECT_EQ(triangles.run(), Verdict::kHit);
  EXPECT_EQ(triangles.pairs(), intersecting_triangles(crate, crossed));
  EXPECT_EQ(BudgetedQuery(kBall, kCrate).run(), Verdict::kHit);
}

TEST(Queries, OptionsForEngines) {
  EXPECT_EQ(distance(kCrate, kBall, {.depth = false}).distance, 0);
  EXPECT_EQ(contacts(crate_mesh(), at(kCrate, lifted(1.875)), {.reduce = true}).size(), 1U);
  const auto leaving = moving(kBall, lifted(1.5), lifted(3));
  EXPECT_FALSE(time_of_impact(kCrate, leaving, {.skip_separating = true}).hit);
  EXPECT_CLOSE(raycast_all(crate_mesh(), kDownward, {.max_t = 9}).at(1).t, 6);
  EXPECT_TRUE(crate_mesh({.solid = false, .one_sided = true}).is_one_sided());
}

}  // namespace
}  // namespace user
