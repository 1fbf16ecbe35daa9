#include "common.hpp"

#include <algorithm>

namespace user {
namespace {

using Ids = std::vector<BodyId>;

/// A static crate in layer 1, and in layer 2 a ball that is 0.5 above it.
struct Worlds : testing::Test {
  World world{{.margin = 0.125, .max_contacts = 4}};
  BodyId crate = world.add({.shape = kCrate, .is_static = true, .user_data = 7});
  BodyId ball = world.add({.shape = kBall, .pose = lifted(2), .layer = 2, .mask = 1});
  BodyPair both = {crate, ball};
};

TEST_F(Worlds, Bodies) {
  EXPECT_EQ(World().size(), 0U);
  EXPECT_EQ(world.options().margin, 0.125);
  EXPECT_EQ(world.ids(), (Ids{crate, ball}));
  EXPECT_NE(crate.value, BodyId{}.value);
  EXPECT_NE(crate < ball, ball < crate);
  EXPECT_NE(both < BodyPair(ball, crate), BodyPair(ball, crate) < both);
  Body changed = world.body(crate);
  EXPECT_EQ(changed.user_data, 7U);
  changed.user_data = 8;
  world.replace(crate, changed);
  EXPECT_EQ(world.body(crate).user_data, 8U);
  world.remove(crate);
  EXPECT_FALSE(world.contains(crate));
  EXPECT_THROW(world.move(crate, {}), Error);
}

TEST_F(Worlds, ContactsAndEvents) {
  ThreadPool pool(1);
  world.move(ball, lifted(1.25));
  world.update();
  EXPECT_EQ(listed(world.began()), std::vector{both});
  ASSERT_EQ(world.contacts().size(), 1U);
  const BodyContact touching = world.contacts()[0];
  EXPECT_EQ((BodyPair{touching.a, touching.b}), both);
  EXPECT_CLOSE(touching.manifolds[0].contacts[0].penetration, -0.25);

  world.move_each(Ids{ball}, std::vector{lifted(1.6)}, {.executor = &pool});
  world.update({.executor = &pool});
  EXPECT_EQ(listed(world.persisted()), std::vector{both});

  world.exclude(crate, ball);
  world.update();
  EXPECT_TRUE(world.is_excluded(ball, crate));
  EXPECT_EQ(listed(world.ended()), std::vector{both});
  world.include(crate, ball);
  EXPECT_FALSE(world.is_excluded(ball, crate));
}

TEST_F(Worlds, QueriesAmongBodies) {
  EXPECT_FALSE(world.any_collision());
  EXPECT_EQ(world.any_collision({.margin = 0.6}), both);
  const BodyPairDistance closest = world.closest_pair();
  EXPECT_EQ((BodyPair{closest.a, closest.b}), both);
  EXPECT_CLOSE(closest.distance, 0.5);
  EXPECT_EQ(world.closest_pair({.max_distance = 0.1}).a, BodyId{});

  const Ids moved = {ball};
  const std::vector<Pose<double>> path = {lifted(3), lifted(1)};
  const Configurations along = {.bodies = moved, .poses = path};
  EXPECT_EQ(world.any_collision(along), (std::vector<std::optional<BodyPair>>{{}, both}));
  EXPECT_CLOSE(world.closest_pair(along).at(0).distance, 1.5);
}

TEST_F(Worlds, QueriesWithShapesAndRays) {
  EXPECT_EQ(world.overlapping(kBall, {.margin = 2}), (Ids{crate, ball}));
  const BodyDistance closest = world.closest_body(at(kBall, lifted(5)), {.mask = 1});
  EXPECT_EQ(closest.body, crate);
  EXPECT_CLOSE(closest.distance, 3.5);
  const BodyImpact impact = world.cast(moving(kBall, lifted(5), lifted(1)));
  EXPECT_EQ(impact.body, ball);
  EXPECT_NEAR(impact.time, 0.5, 1e-3);
  const BodyRayHit hit = world.raycast(kDownward, {.max_t = 9, .mask = 1});
  EXPECT_EQ(hit.body, crate);
  EXPECT_CLOSE(hit.t, 4);

  const std::vector<Pose<double>> starts = {lifted(-5), lifted(2)};
  const std::vector<Pose<double>> ends = {lifted(0), lifted(2)};
  EXPECT_EQ(world.overlapping(at_each(kBall, starts)), (std::vector<Ids>{{}, {ball}}));
  EXPECT_EQ(world.closest_body(at_each(kBall, starts)).at(0).body, crate);
  EXPECT_EQ(world.cast(moving_each(kBall, starts, ends)).at(0).body, crate);
  EXPECT_EQ(world.raycast(std::vector{kDownward}).at(0).body, crate);
}

TEST_F(Worlds, DeformablesAndSteps) {
  const std::vector<BodyMove> moves = {{.id = ball, .pose = lifted(1)}};
  const BodyFeatureImpact rigid = world.first_impact({.moves = moves});
  EXPECT_EQ(std::minmax(rigid.a, rigid.b), std::minmax(crate, ball));
  EXPECT_NEAR(rigid.time, 0.5, 1e-3);

  world.remove(ball);
  const BodyId spike = world.add({Deformable(spike_at(9), {{3, 4, 5}})});
  world.deform(spike, spike_at(1.5));
  const BodyProximities found = world.proximities(0.5, {.thickness = 0.25});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found.bodies[0], (BodyPair{spike, crate}));
  EXPECT_CLOSE(found.distances[0], 0.25);

  const std::vector<Vector> next = spike_at(0.5);
  const std::vector<BodyDeformation> deformations = {{.id = spike, .vertices = next}};
  EXPECT_NEAR(world.first_impact({.deformations = deformations}, {.thickness = 0.25}).time, 0.25,
              1e-3);
}

TEST_F(Worlds, EveryHit) {
  EXPECT_EQ(world.colliding_pairs({.margin = 1}), std::vector{both});
  const Ray<double> ray = {{0, 0, 5}, -kUp};
  EXPECT_EQ(world.raycast_all(ray).at(0).body, ball);
  EXPECT_EQ(world.raycast_all(std::vector{ray}, {.ignore = Ids{ball}}).at(0).at(0).body, crate);
  const std::vector<Pose<double>> starts = {lifted(5)};
  const std::vector<Pose<double>> ends = {lifted(1)};
  EXPECT_EQ(world.cast_all(moving(kBall, starts[0], ends[0])).at(1).body, crate);
  EXPECT_EQ(world.cast_all(moving_each(kBall, starts, ends)).at(0).size(), 2U);
}

TEST_F(Worlds, AllImpactsAndCandidates) {
  world.remove(ball);
  const BodyId spike = world.add({Deformable(spike_at(1.5), {{3, 4, 5}})});
  const std::vector<Vector> next = spike_at(0.5);
  const std::vector<BodyDeformation> deformations = {{.id = spike, .vertices = next}};
  const BodyFeatureImpacts all = world.impacts({.deformations = deformations}, {.thickness = 0.25});
  EXPECT_NEAR(all.times.at(0), 0.25, 1e-3);
  EXPECT_TRUE(all.converged.at(0));

  const BodyCandidates pairs =
      world.candidates({.deformations = deformations}, 0.5, {.thickness = 0.25});
  EXPECT_GT(pairs.size(), 0U);
  EXPECT_EQ(pairs.margin(), 0.5);
  EXPECT_TRUE(pairs.covers(BodyCandidates::State(deformations), 0));
  EXPECT_CLOSE(pairs.proximities(0.0).distances.at(0), 0.25);
  EXPECT_NEAR(pairs.first_impact().time, 0.25, 1e-3);
  EXPECT_NEAR(pairs.impacts(0.5).times.at(0), 0.5, 1e-3);
}

}  // namespace
}  // namespace user
