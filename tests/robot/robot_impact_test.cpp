#include "support/interrupts.hpp"
#include "support/meshes.hpp"
#include "support/robots.hpp"

#include <abut/robot/model/motion_bound.hpp>

#include <numbers>

namespace abut::test {
namespace {

Values on_line(const Values& start, const Values& end, double time) {
  Values q = start;
  for (std::size_t k = 0; k < q.size(); ++k) q[k] += time * (end[k] - start[k]);
  return q;
}

Robot turning(const Shape& shape) {
  return {{{"base"}, {"arm", {shape}}}, {{"turn", JointType::kContinuous, "base", "arm"}}};
}

World world_of(const Shape& shape) {
  World world;
  world.add({shape});
  return world;
}

TEST(RobotImpact, IsNeverLateAndEndsInContact) {
  constexpr std::size_t kSamples = 300;
  int counts[2] = {};
  for (int seed = 0; seed < trial_count(60); ++seed) {
    SCOPED_TRACE(seed);
    RobotScene scene(seed);
    const double margin = seed % 3 == 0 ? 0.02 * scene.scale : 0;
    const RobotMarginOptions options = {margin, margin / 2, kAllLayers, scene.link_masks};
    for (int edge = 0; edge < 6; ++edge) {
      const Values start = scene.configuration();
      const Values end = on_line(start, scene.configuration(), edge % 2 == 0 ? 1 : 0.2);
      const RobotImpact impact = scene.robot.time_of_impact(start, end, &scene.world, options);
      ASSERT_TRUE(impact.converged);
      EXPECT_EQ(impact.time == 0, scene.robot.any_collision(start, &scene.world, options).hit);
      if (impact.time == 0) continue;
      ++counts[int{impact.hit}];

      Values before;
      for (std::size_t k = 1; k <= kSamples; ++k) {
        const Values q =
            on_line(start, end, std::min(impact.time, 1.0) * static_cast<double>(k) / kSamples);
        before.insert(before.end(), q.begin(), q.end());
      }
      const auto samples = scene.robot.any_collision({before, kSamples}, &scene.world, options);
      ASSERT_TRUE(std::ranges::none_of(samples, &RobotCollision::hit));
      if (!impact) continue;
      const RobotScene::Gaps gaps = scene.plain_gaps(on_line(start, end, impact.time));
      const double room = impact.other_link == kNoIndex ? gaps.world[impact.link] - margin
                                                        : gaps.self[impact.link] - margin / 2;
      // What slips through a hole is near no triangle, but is inside a moment later.
      bool is_contact = room < 2e-5 * scene.scale;
      for (int k = 1; k <= 50 && !is_contact; ++k)
        is_contact =
            scene.robot
                .any_collision(on_line(start, end, impact.time + k * 1e-4), &scene.world, options)
                .hit;
      EXPECT_TRUE(is_contact) << room;
    }
  }
  EXPECT_GT(std::min(counts[0], counts[1]), 40);
}

TEST(RobotImpact, MotionBoundsHoldForEveryPairOfFrames) {
  for (int seed = 0; seed < trial_count(40); seed += 4) {
    RobotScene scene(seed);
    const detail::LinkTree tree(scene.robot.links(), scene.robot.joints());
    const detail::Kinematics kinematics(tree, scene.robot.joints());
    const Values start = scene.configuration();
    const Values end = scene.configuration();
    const detail::JointLine line = {kinematics, start.data(), end.data()};
    for (int trial = 0; trial < 200; ++trial) {
      const int a = scene.random.integer(0, static_cast<int>(kinematics.frames.size()) - 1);
      const int b = scene.random.integer(0, static_cast<int>(kinematics.frames.size()) - 1);
      const Sphere<double> ball = {scene.random.vector(), 0.1};
      const V point = ball.center + scene.random.direction() * ball.radius;
      std::vector<P> poses;
      const auto seen_from_b = [&](double time) {
        kinematics.place(on_line(start, end, time).data(), poses);
        return inverse(poses[b]) * (poses[a] * point);
      };
      constexpr double kStep = 1e-4;
      const double time = scene.random.uniform(kStep, 1 - kStep);
      const V ahead = seen_from_b(time + kStep);
      const V behind = seen_from_b(time - kStep);
      const V here = seen_from_b(time);
      const V velocity = poses[b].rotation * (ahead - behind) / (2 * kStep);
      const detail::MotionBound bound = line.bound(ball, a, b);
      EXPECT_LE(norm(velocity), bound.speed + 1e-6);
      EXPECT_LE(norm(ahead + behind - here * 2.0) / (kStep * kStep), bound.acceleration + 1e-5);
      EXPECT_CLOSE(line.twist(a, b, poses).at(poses[a] * point), velocity,
                   1e-4 * (1 + bound.speed));
    }
  }
}

TEST(RobotImpact, FindsAWireThatNoSampleWould) {
  const Soup blade = cube(1).moved({{1, 0, 0}, {{0.5, 0, 0}, {0, 1e-6, 0}, {0, 0, 0.1}}});
  const World world = world_of(Segment<double>{{0, 1, -1}, {0, 1, 1}});
  const RobotImpact impact = turning(blade.mesh()).time_of_impact(Values{0}, Values{100}, &world);
  const double angle = std::numbers::pi / 2 - 1e-6;
  EXPECT_LE(100 * impact.time, angle);
  EXPECT_NEAR(100 * impact.time, angle, 1e-5);
  EXPECT_EQ(impact.link, 1);
}

TEST(RobotImpact, FindsWhatSlipsThroughAHoleIntoASolid) {
  Soup cup = cube(1);
  cup.triangles.resize(10);
  const Mesh solid = cup.mesh(true);
  const Shape grain = PointCloud(std::vector<V>{{0, 0, 0}}, 0.01);
  const Shape soft = Deformable(cup.vertices, cup.triangles, {.solid = true});
  const Shape ball = Sphere<double>{{}, 0.01};
  for (const auto& [link, body, start] :
       std::vector<std::tuple<Shape, Shape, double>>{{solid, ball, -2},
                                                     {solid, grain, -2},
                                                     {ball, solid, 2},
                                                     {ball, Compound({solid}), 2},
                                                     {ball, soft, 2}}) {
    const Robot robot({{"base", {Point<double>{{3, 0, 0}}}}, {"arm", {link}}},
                      {{"slide", JointType::kPrismatic, "base", "arm"}});
    const World world = world_of(body);
    const double time = robot.time_of_impact(Values{start}, Values{0}, &world).time;
    EXPECT_LE(time, 0.5);
    EXPECT_GE(time, 0.499);
  }
}

TEST(RobotImpact, ASmallRobotPassesALargeSolidWithHoles) {
  Soup ball = blob(1);
  ball.triangles.pop_back();
  const World world = world_of(Compound({ball.mesh(true), at(ball.mesh(), shift(0, 4, 0))}));
  const Robot small({{"base"}, {"body", {Sphere<double>{{}, 0.001}}}},
                    {{"slide", JointType::kPrismatic, "base", "body"}});
  EXPECT_FALSE(small.at(shift(0, 2, 0)).time_of_impact(Values{-1}, Values{1}, &world));
}

TEST(RobotImpact, SlidesJustAboveAFloorAndLeavesAContact) {
  const Mesh block = cube(0.1).moved(shift(1, 0, 0.1)).mesh();
  const World floor = world_of(HalfSpace<double>{{0, 0, -1e-5}, {0, 0, 1}});
  EXPECT_FALSE(turning(block).time_of_impact(Values{0}, Values{6}, &floor));

  const World tiles =
      world_of(sheet(4).moved(shift(-0.5, -0.5, 0)).scaled(4).moved(shift(0, 0, -1e-5)).mesh());
  EXPECT_FALSE(turning(block).time_of_impact(Values{0}, Values{6}, &tiles));

  for (const Shape& shape : {Shape(HalfSpace<double>{{0, 0.8, 0}, {0, -1, 0}}),
                             Shape(cube(2).moved(shift(0, 2.8, 0)).mesh())}) {
    const World wall = world_of(shape);
    const RobotImpact stop = turning(block).time_of_impact(Values{0}, Values{1}, &wall);
    ASSERT_TRUE(stop.hit && stop.converged);
    EXPECT_FALSE(turning(block).time_of_impact(Values{stop.time}, Values{0}, &wall));
    EXPECT_EQ(turning(block).time_of_impact(Values{stop.time}, Values{1}, &wall).time, 0);
  }
}

TEST(RobotImpact, SaysWhenItIsCutShort) {
  const Robot robot = turning(Box<double>{{1, 0, 1}, {1, 1, 1}});
  const World floor = world_of(HalfSpace<double>{{0, 0, -1e-5}, {0, 0, 1}});
  const auto run = [&] { return robot.time_of_impact(Values{0}, Values{1e4}, &floor); };
  const RobotImpact impact = run();
  EXPECT_TRUE(impact.hit && !impact.converged);
  EXPECT_TRUE(impact.time > 0 && impact.time < 1);
  EXPECT_TRUE(is_interrupted_after(100, [&] { run(); }));
}

}  // namespace
}  // namespace abut::test
