#include "common.hpp"

#include <string>

namespace user {
namespace {

/// A ball that slides along z. At 0 it is 0.5 above its base, and 2.5 below a ceiling.
struct Robots : testing::Test {
  Robot robot{{{.name = "base", .shapes = {kCrate}}, {.name = "head", .shapes = {kBall}}},
              {{.name = "lift",
                .type = JointType::kPrismatic,
                .parent = "base",
                .child = "head",
                .origin = lifted(2),
                .axis = kUp,
                .limits = {.lower = -1, .upper = 9}}},
              {.excluded = std::vector<LinkPair>()}};
  World world;
  BodyId ceiling = world.add({.shape = kCrate, .pose = lifted(6)});
  std::vector<double> home = {0};
  std::vector<double> values = {-1, 4};
  JointRows low_and_high = {.values = values, .count = 2};
};

TEST_F(Robots, Description) {
  EXPECT_EQ(robot.links()[1].name, "head");
  EXPECT_EQ(robot.joints()[0].child, robot.link_names()[robot.link_index("head")]);
  EXPECT_EQ(listed(robot.joint_names()), std::vector<std::string>{"lift"});
  EXPECT_EQ(robot.limits()[0].upper, 9);
  EXPECT_TRUE(robot.excluded().empty());
  EXPECT_EQ(robot.at(lifted(1)).base(), lifted(1));
  EXPECT_EQ(robot.link_poses(home).at(1), lifted(2));
  EXPECT_EQ(robot.link_poses(low_and_high, PointOptions{}).at(3), lifted(6));
  EXPECT_TRUE(
      robot.attached("load", Sphere<double>{.radius = 1.5}, "head").any_collision(home, nullptr));
  EXPECT_FALSE(robot.attached("load", kCrate, "head", {"base"}).any_collision(home, nullptr));
}

TEST_F(Robots, Mimic) {
  std::vector<Link> links = listed(robot.links());
  std::vector<Joint> joints = listed(robot.joints());
  links.push_back({"shadow"});
  joints.push_back({.name = "follow",
                    .type = JointType::kPrismatic,
                    .parent = "base",
                    .child = "shadow",
                    .mimic = Mimic{.joint = "lift", .multiplier = 2, .offset = 1}});
  EXPECT_EQ(Robot(links, joints).link_poses(std::vector{3.0}).at(2), lifted(7));
}

TEST_F(Robots, Collisions) {
  EXPECT_FALSE(robot.any_collision(home, &world));
  EXPECT_TRUE(robot.any_collision(home, &world, {.self_margin = 0.75}).hit);
  const std::vector<RobotCollision> found = robot.any_collision(low_and_high, &world);
  EXPECT_EQ(found.at(0).link + found.at(0).other_link, 1);
  EXPECT_EQ(found.at(1).body, ceiling);

  const RobotImpact impact = robot.time_of_impact(home, std::vector{4.0}, &world, {.margin = 0.5});
  EXPECT_TRUE(impact.hit && impact.converged);
  EXPECT_NEAR(impact.time, 0.5, 1e-3);
  EXPECT_EQ(robot.time_of_impact(low_and_high, low_and_high, &world).at(1).time, 0);

  const std::vector<Vector> points = {{0, 0, 2.75}, {0, 0, 6}};
  EXPECT_EQ(robot.contains(home, points, {.margin = 0.5}), (std::vector<std::uint8_t>{1, 0}));
  EXPECT_EQ(robot.contains(low_and_high, points), (std::vector<std::uint8_t>{0, 0, 0, 1}));
}

TEST_F(Robots, Distances) {
  const RobotDistances found = robot.distances(home, &world, {.max_distance = 9});
  const LinkDistances& above = found.world;
  EXPECT_CLOSE(above.distance.at(1), 2.5);
  EXPECT_AT(above.point_a.at(1), 0, 0, 2.5);
  EXPECT_AT(above.point_b.at(1), 0, 0, 5);
  EXPECT_AT(above.normal.at(1), 0, 0, 1);
  EXPECT_LE(above.error_bound.at(1), kSlack);
  EXPECT_EQ(above.body.at(1), ceiling);
  EXPECT_CLOSE(above.gradient.at(1), -1);
  EXPECT_EQ(found.self.other_link, (std::vector{1, 0}));
  EXPECT_CLOSE(robot.distances(low_and_high, nullptr).self.distance.at(0), -0.5);
}

}  // namespace
}  // namespace user
