// Every filter of a robot, against the verbs on each of its shapes.
#include "support/meshes.hpp"
#include "support/robots.hpp"
#include "support/threads.hpp"

namespace abut::test {
namespace {

constexpr std::size_t kRobotRows = 11;

std::vector<Values> some_configurations(RobotScene& scene) {
  std::vector<Values> rows(kRobotRows);
  for (Values& q : rows) q = scene.configuration();
  return rows;
}

Values joined_rows(const std::vector<Values>& rows) {
  Values all;
  for (const Values& q : rows) all.insert(all.end(), q.begin(), q.end());
  return all;
}

TEST(RobotQueries, LinkPosesFollowEachJointsDefinition) {
  for (int seed = 0; seed < trial_count(20); ++seed) {
    RobotScene scene(seed);
    const Values q = scene.configuration();
    const std::vector<P> found = scene.robot.link_poses(q);
    const std::vector<P> plain = plain_link_poses(scene.robot, q);
    for (std::size_t link = 0; link < plain.size(); ++link) {
      EXPECT_CLOSE(found[link].position, plain[link].position, 1e-10 * scene.scale);
      for (int k = 0; k < 3; ++k)
        EXPECT_CLOSE(found[link].rotation[k], plain[link].rotation[k], 1e-13);
    }
  }
}

/// Margins just above and below the least gaps leave the filters no room to be wrong.
void expect_verdicts_at_the_gaps(const RobotScene& scene, const Values& q,
                                 const RobotScene::Gaps& gaps) {
  const double to_world = std::ranges::min(gaps.world);
  const double to_self = std::ranges::min(gaps.self);
  const auto ask = [&](double world_slack, double self_slack) {
    const auto margin = [&](double gap, double slack) {
      return gap < kInf ? std::max(gap + slack * scene.scale, 0.0) : 0;
    };
    return scene.robot.any_collision(
        q, &scene.world,
        {margin(to_world, world_slack), margin(to_self, self_slack), kAllLayers, scene.link_masks});
  };
  constexpr double kSlack = 2e-6;
  if (std::min(to_world, to_self) == 0) return;
  EXPECT_FALSE(ask(-kSlack, -kSlack));
  const RobotCollision with_world = ask(kSlack, -kSlack);
  const RobotCollision with_self = ask(-kSlack, kSlack);
  EXPECT_EQ(with_world.hit && scene.world.contains(with_world.body), to_world < kInf);
  EXPECT_EQ(with_self.hit && with_self.other_link != kNoIndex, to_self < kInf);
}

TEST(RobotQueries, CollisionsAreThoseOfTheShapes) {
  int counts[2] = {};
  for (int seed = 0; seed < trial_count(40); ++seed) {
    SCOPED_TRACE(seed);
    RobotScene scene(seed);
    const std::vector<Values> rows = some_configurations(scene);
    const std::vector<RobotCollision> found = scene.robot.any_collision(
        {joined_rows(rows), kRobotRows}, &scene.world, {.link_masks = scene.link_masks});
    for (std::size_t row = 0; row < kRobotRows; ++row) {
      const RobotScene::Gaps gaps = scene.plain_gaps(rows[row]);
      const auto [hit, link, other_link, body] = found[row];
      ASSERT_EQ(hit, std::min(std::ranges::min(gaps.world), std::ranges::min(gaps.self)) == 0);
      EXPECT_TRUE(!hit || (other_link == kNoIndex ? gaps.world : gaps.self)[link] == 0);
      expect_verdicts_at_the_gaps(scene, rows[row], gaps);
      ++counts[int{hit}];
    }
  }
  EXPECT_GT(std::min(counts[0], counts[1]), 80);
}

void expect_distances(const Values& plain, const LinkDistances& found, std::size_t first,
                      double cutoff, double scale) {
  for (std::size_t link = 0; link < plain.size(); ++link) {
    const std::size_t entry = first + link;
    if (plain[link] > cutoff || plain[link] == kInf) {
      EXPECT_EQ(found.distance[entry], kInf);
      continue;
    }
    EXPECT_NEAR(found.distance[entry], plain[link], 1e-6 * scale);
    EXPECT_LE(found.error_bound[entry], 1e-5 * scale);
    EXPECT_CLOSE(found.point_a[entry] + found.normal[entry] * found.distance[entry],
                 found.point_b[entry], 1e-6 * scale);
  }
}

TEST(RobotQueries, DistancesAreThoseOfTheShapes) {
  for (int seed = 0; seed < trial_count(40); ++seed) {
    SCOPED_TRACE(seed);
    RobotScene scene(seed);
    const std::vector<Values> rows = some_configurations(scene);
    const Values all = joined_rows(rows);
    RobotDistanceOptions options = {.max_distance = seed % 3 == 0 ? 0.4 * scene.scale : kInf,
                                    .depth = false,
                                    .link_masks = scene.link_masks};
    const RobotDistances found = scene.robot.distances({all, kRobotRows}, &scene.world, options);
    options.each_link = false;
    for (std::size_t row = 0; row < kRobotRows; ++row) {
      const RobotScene::Gaps gaps = scene.plain_gaps(rows[row]);
      const std::size_t first = row * gaps.world.size();
      expect_distances(gaps.world, found.world, first, options.max_distance, scene.scale);
      expect_distances(gaps.self, found.self, first, options.max_distance, scene.scale);

      const RobotDistances least = scene.robot.distances(rows[row], &scene.world, options);
      for (const auto& [own, plain, parties] : {std::tuple(least.world.distance, gaps.world, 1),
                                                std::tuple(least.self.distance, gaps.self, 2)}) {
        const double nearest = std::ranges::min(plain);
        const auto is_found = [&](double gap) {
          return std::abs(gap - nearest) < 1e-6 * scene.scale;
        };
        const int expected = nearest < options.max_distance ? parties : 0;
        EXPECT_EQ(std::ranges::count_if(own, is_found), expected);
        EXPECT_EQ(std::ranges::count(own, kInf), std::ssize(own) - expected);
      }
    }
  }
}

TEST(RobotQueries, GradientsAreThoseOfFiniteDifferences) {
  int compared = 0;
  int differing = 0;
  for (int seed = 0; seed < 40; seed += 4) {
    RobotScene scene(seed);
    const Values q = scene.configuration();
    const RobotDistances found = scene.robot.distances(q, &scene.world, {.depth = false});
    for (std::size_t joint = 0; joint < q.size(); ++joint) {
      constexpr double kStep = 1e-5;
      const auto moved = [&](double step) {
        Values other = q;
        other[joint] += step;
        return scene.robot.distances(other, &scene.world, {.depth = false});
      };
      const RobotDistances ahead = moved(kStep);
      const RobotDistances behind = moved(-kStep);
      for (const auto side : {&RobotDistances::world, &RobotDistances::self}) {
        for (std::size_t link = 0; link < scene.robot.links().size(); ++link) {
          if ((found.*side).distance[link] == kInf) continue;
          const double slope =
              ((ahead.*side).distance[link] - (behind.*side).distance[link]) / (2 * kStep);
          differing +=
              int{!(std::abs(slope - (found.*side).gradient[link * q.size() + joint]) < 1e-3)};
          compared += int{slope != 0};
        }
      }
    }
  }
  EXPECT_EQ(differing, 0);
  EXPECT_GT(compared, 100);
}

TEST(RobotQueries, DepthsPartTheShapesAndAreAsShortAsTheVerbs) {
  Soup dented = cube(0.5).subdivided().subdivided();
  for (V& vertex : dented.vertices) {
    if (vertex == V{0, 0, 0.5}) vertex.z -= 0.002;
  }
  const Mesh meshes[] = {dented.mesh(), blob(1).scaled(0.5).mesh()};
  const Shape obstacles[] = {Box<double>{{}, {2, 2, 0.3}}, Cylinder<double>{{}, 0.2, 1}, meshes[0]};
  Random random(5);
  int overlaps = 0;
  for (int trial = 0; trial < trial_count(60); ++trial) {
    SCOPED_TRACE(trial);
    const Mesh& mesh = meshes[trial % 2];
    const Shape other = at(obstacles[trial % 3], random.pose(0.6));
    const Robot robot({{"a", {mesh}}, {"b", {other}}}, {{"j", JointType::kPrismatic, "a", "b"}},
                      {.excluded = std::vector<LinkPair>()});
    const LinkDistances found = robot.distances(Values{0}, nullptr).self;
    const Distance<double> plain = distance(mesh, other);
    if (plain.distance >= 0) continue;
    ++overlaps;
    const double depth = -found.distance[0];
    EXPECT_LE(depth - found.error_bound[0], -plain.distance + 1e-6);
    EXPECT_LE(depth, -plain.distance + 0.005);
    const auto moved = [&](double length) { return at(other, P{found.normal[0] * length}); };
    EXPECT_FALSE(intersects(mesh, moved(depth + 1e-5)));
    EXPECT_TRUE(intersects(mesh, moved(depth), {.margin = 1e-5}));
    EXPECT_NEAR(found.gradient[0], found.normal[0].z, 1e-12);
  }
  EXPECT_GT(overlaps, 30);
}

TEST(RobotQueries, PointsAreWithinTheShapes) {
  int inside = 0;
  for (int seed = 0; seed < trial_count(30); ++seed) {
    RobotScene scene(seed);
    const Values q = scene.configuration();
    const std::vector<P> poses = plain_link_poses(scene.robot, q);
    std::vector<V> points = {{kInf, 0, 0}, {0, std::nan(""), 0}, {1e300, 0, 0}};
    for (std::size_t k = 0; k < 400; ++k)
      points.push_back(poses[k % poses.size()] * scene.random.vector(0.4 * scene.scale));
    const double margin = seed % 3 * 0.03 * scene.scale;
    const std::vector<std::uint8_t> found = scene.robot.contains(q, points, {margin});
    for (std::size_t k = 0; k < points.size(); ++k) {
      bool plain = false;
      for (std::size_t link = 0; k >= 3 && link < poses.size(); ++link) {
        for (const Shape& shape : scene.robot.links()[link].shapes)
          plain |= intersects(at(shape, poses[link]), Point<double>{points[k]}, {margin});
      }
      ASSERT_EQ(found[k] != 0, plain) << seed << " " << k;
      inside += int{plain};
    }
  }
  EXPECT_GT(inside, 500);
}

TEST(RobotQueries, AgreeOnWhatIsInASolidWithHoles) {
  Soup cup = cube(1);
  cup.triangles.resize(10);
  World world;
  world.add({cup.mesh(true)});
  const Robot robot({{"a", {cube(0.3).mesh()}}}, {});
  const Values none;
  Random random(2);
  int hits = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const Robot placed = robot.at(shift(0, 0, 1) * random.pose(0.2));
    const bool hit = placed.any_collision(none, &world).hit;
    EXPECT_EQ(placed.distances(none, &world, {.depth = false}).world.distance[0] == 0, hit);
    hits += int{hit};
  }
  EXPECT_TRUE(hits > 5 && hits < 35);

  // The winding number of several open layers reaches a half beyond their hull.
  Soup layers;
  for (const double down : {0.0, 0.01, 0.02})
    layers.add(
        detail::shifted(Triangle<double>{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, V{-down, -down, -down}));
  const V point = V{1, 1, 1} * (1.0 / 3 + 0.01);
  ASSERT_TRUE(contains(layers.mesh(true), point));
  EXPECT_EQ(Robot({{"a", {layers.mesh(true)}}}, {}).contains(none, {&point, 1})[0], 0);
}

TEST(RobotQueries, MasksAndIgnoredBodiesHideOnlyThose) {
  const Robot robot({{"a", {Sphere<double>{{}, 1}}}}, {});
  World world;
  const BodyId ids[] = {world.add({.shape = Point<double>{}, .layer = 2}),
                        world.add({.shape = Point<double>{{3, 0, 0}}, .layer = 4})};
  const Values none;
  EXPECT_EQ(robot.any_collision(none, &world).body, ids[0]);
  EXPECT_FALSE(robot.any_collision(none, &world, {.mask = 4}));
  EXPECT_EQ(robot.any_collision(none, &world, {.margin = 2, .ignore = {ids, 1}}).body, ids[1]);
  EXPECT_EQ(robot.distances(none, &world, {.mask = 4}).world.distance[0], 2);
  world.remove(ids[0]);
  EXPECT_FALSE(robot.time_of_impact(none, none, &world));
}

TEST(RobotThreads, GrowTheHullTreesTogether) {
  for (const int seed : {0, 3, 4}) {
    RobotScene scene(seed);
    std::vector<Values> rows(64);
    for (Values& q : rows) q = scene.configuration();
    const Values all = joined_rows(rows);
    PlainThreads threads;
    const Robot built({scene.robot.links().begin(), scene.robot.links().end()},
                      {scene.robot.joints().begin(), scene.robot.joints().end()},
                      {.executor = &threads});
    ThreadPool one(1);
    const auto gaps = [&](const Robot& robot, Executor* executor) {
      return robot.distances({all, rows.size()}, &scene.world,
                             {.depth = false, .executor = executor});
    };
    const RobotDistances together = gaps(built.at(scene.robot.base()), &threads);
    const RobotDistances alone = gaps(scene.robot, &one);
    EXPECT_EQ(together.world.gradient, alone.world.gradient);
    EXPECT_EQ(together.self.distance, alone.self.distance);
  }
}

}  // namespace
}  // namespace abut::test
