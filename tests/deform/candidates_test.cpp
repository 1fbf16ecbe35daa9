// Candidates against fresh searches.
#include "deform/feature_oracle.hpp"
#include "support/convex.hpp"
#include "support/threads.hpp"

namespace abut::test::line_search {
namespace {

void expect_same_rows(const Proximities& found, const Proximities& wanted, double tolerance) {
  ASSERT_EQ(found.vertices, wanted.vertices);
  EXPECT_EQ(found.kinds, wanted.kinds);
  for (std::size_t row = 0; row < found.size(); ++row) {
    ASSERT_NEAR(found.distances[row], wanted.distances[row], tolerance);
    if (tolerance > 0) continue;
    ASSERT_EQ(found.weights[row], wanted.weights[row]);
    ASSERT_EQ(found.normals[row], wanted.normals[row]);
    ASSERT_EQ(found.points[row], wanted.points[row]);
  }
}

TEST(Candidates, AnswerAsTheBodyWouldInEachState) {
  Random random(1);
  std::size_t rows = 0;
  std::size_t hits = 0;
  for (int trial = 0; trial < trial_count(24); ++trial) {
    SCOPED_TRACE(trial);
    const Soup rest = pleated(12, 0.03).moved(random.pose(trial % 5 == 0 ? 100 : 1));
    const std::vector<V> start = shaken(random, rest.vertices, 0.01);
    std::vector<V> end = shaken(random, start, std::array{0.005, 0.03, 0.3}[trial % 3]);
    const V drift = random.vector(trial % 4);
    for (V& vertex : end) vertex += drift;
    const double margin = 0.02;
    const double thickness = 0.004 * (trial % 2);
    Deformable body(start, rest.triangles,
                    {.thickness = trial % 8 >= 4 ? 0.008 : 0,
                     .rest_vertices = trial % 7 < 3 ? rest.vertices : std::vector<V>()});
    const Candidates found = candidates(body, end, margin, {thickness});

    for (const double time : {0.0, random.uniform(0, 1), 1.0}) {
      const std::vector<V> now = time == 1 ? end : between(start, end, time);
      body.update(now);
      const Proximities near = proximities(body, margin, {thickness});
      expect_same_rows(found.proximities(now), near, 0);
      expect_same_rows(found.proximities(time), near, 1e-12);
      rows += near.size();

      // Vertices may stray by half of the margin that is not used.
      std::vector<V> astray = now;
      for (V& vertex : astray) vertex += random.direction() * (0.2 * margin);
      body.update(astray);
      expect_same_rows(found.proximities(astray, {margin / 2}),
                       proximities(body, margin / 2, {thickness}), 0);
      EXPECT_FALSE(found.covers(astray));

      const std::vector<V> goal = between(start, end, random.uniform(0, 1));
      for (const auto& [skip, separating] :
           {std::pair(false, false), {true, false}, {false, true}}) {
        const StepOptions options = {thickness, skip, nullptr, separating};
        const FeatureValues times = to_map(impacts(body, goal, options));
        ASSERT_EQ(to_map(found.impacts(goal, {astray, skip, separating})), times);
        EXPECT_EQ(found.first_impact(goal, {astray, skip, separating}).time,
                  first_impact(body, goal, options).time);
        hits += times.size();
      }
    }
    body.update(start);
    EXPECT_EQ(found.first_impact().time, first_impact(body, end, {thickness}).time);
  }
  EXPECT_GT(std::min(rows, hits), 10'000);
}

TEST(Candidates, AreFewWhereTheClothMovesAsAWhole) {
  const Soup soup = sheet(20).moved(Random(1).pose(1));
  const Deformable body(soup.vertices, soup.triangles);
  EXPECT_EQ(candidates(body, soup.moved(shift(3, 2, 1)).vertices, 0.02).size(), 0);
}

TEST(Candidates, RefuseWhatTheyCannotAnswer) {
  const Soup soup = sheet(2);
  const Deformable body(soup.vertices, soup.triangles);
  const Candidates found = candidates(body, soup.moved(shift(0, 0, 1)).vertices, 0.1);
  std::vector<V> astray = soup.vertices;
  astray[4].x += 0.0625;
  EXPECT_REFUSED(found.first_impact(astray), "vertex 4 is 0.0625 off the step");
  EXPECT_REFUSED(found.first_impact(1, {astray}), "vertex 4");
  EXPECT_REFUSED(found.proximities(soup.moved(shift(0, 0, 1.01)).vertices), "off the step");
  EXPECT_REFUSED(found.proximities(1.5), "the time is 1.5");
  EXPECT_REFUSED(found.impacts(std::nan("")), "the time is NaN");
  EXPECT_REFUSED(found.proximities(0, {0.2}), "margin is 0.2", "found for 0.1");
  EXPECT_FALSE(found.covers(0, 0.2));
  astray.pop_back();
  EXPECT_REFUSED(found.proximities(astray), "9 vertices in the body and 8 rows");
  EXPECT_REFUSED(candidates(body, astray, 0.1), "8 rows in next_vertices");
  EXPECT_REFUSED(candidates(body, soup.vertices, -1), "margin is negative");
}

/// Two sheets, and a rigid body that is near them.
struct Drape {
  Drape(Random& random, int trial, bool turns) {
    const int kind = trial % (kConvexKinds + 3);
    const Shape rigid = kind < kConvexKinds    ? random_shape(random, kind, 0.4)
                        : kind == kConvexKinds ? Shape(blob(1).scaled(0.3).mesh())
                        : kind == kConvexKinds + 1
                            ? Shape(sheet(2).scaled(0.5).mesh())
                            : Compound({random_shape(random, 8, 0.3), cube(0.2).mesh()});
    from = random.pose(0.2);
    to = from;
    if (turns)
      to = P::from_quaternion(from.position + random.vector(0.2),
                              Quat<double>::from_axis_angle({0, 0, 1}, 0.4));
    obstacle = world.add({rigid, from});
    world.add({Sphere<double>{{50, 0, 0}, 1}});
    for (int k = 0; k < 2; ++k) {
      const Soup soup = sheet(4).moved(shift(-0.5, -0.5, 0.25 + 0.06 * k));
      starts[k] = shaken(random, soup.vertices, 0.02);
      ends[k] = shaken(random, soup.moved(shift(0, 0, -0.1 - 0.1 * k)).vertices, 0.03);
      step[k] = {world.add({Deformable(starts[k], soup.triangles, {.thickness = 0.005})}), ends[k]};
    }
  }

  World world;
  BodyId obstacle;
  P from;
  P to;
  std::vector<V> starts[2];
  std::vector<V> ends[2];
  BodyDeformation step[2];
};

TEST(Candidates, AnswerAsAWorldWouldInEachState) {
  Random random(2);
  std::size_t rigid_rows = 0;
  for (int trial = 0; trial < trial_count(kConvexKinds + 3); ++trial) {
    SCOPED_TRACE(trial);
    Drape scene(random, trial, false);
    const BodyCandidates found =
        scene.world.candidates({.deformations = scene.step}, 0.03, {0.002});
    for (const double time : {0.0, 0.4, 0.9}) {
      const std::vector<V> now[] = {between(scene.starts[0], scene.ends[0], time),
                                    between(scene.starts[1], scene.ends[1], time)};
      const BodyDeformation state[] = {{scene.step[0].id, now[0]}, {scene.step[1].id, now[1]}};
      for (const auto& [id, vertices] : state) scene.world.deform(id, vertices);
      const BodyProximities near = scene.world.proximities(0.03, {0.002});
      expect_same_rows(found.proximities(state), near, 0);
      EXPECT_EQ(found.proximities(state).bodies, near.bodies);
      rigid_rows += std::ranges::count(near.kinds, FeatureKind::kRigid);
      for (const bool separating : {false, true}) {
        const WorldStepOptions options = {.thickness = 0.002, .skip_separating = separating};
        const BodyFeatureImpacts all = scene.world.impacts({.deformations = scene.step}, options);
        const BodyFeatureImpacts kept = found.impacts(1, {state, false, separating});
        expect_same_rows(kept, all, 0);
        EXPECT_EQ(kept.times, all.times);
        EXPECT_EQ(found.first_impact(1, {state, false, separating}).time,
                  scene.world.first_impact({.deformations = scene.step}, options).time);
      }
    }
  }
  EXPECT_GT(rigid_rows, 300);
}

TEST(Candidates, FollowARigidBodyThatMovesAndOutliveTheirWorld) {
  Random random(3);
  std::size_t rigid_rows = 0;
  for (int trial = 0; trial < trial_count(kConvexKinds + 3); ++trial) {
    SCOPED_TRACE(trial);
    auto scene = std::make_unique<Drape>(random, trial, true);
    World& world = scene->world;
    const BodyMove move = {scene->obstacle, scene->to};
    const BodyCandidates found = world.candidates({{&move, 1}, scene->step}, 0.03);
    EXPECT_REFUSED(found.proximities(scene->step), "a state must be a time");
    const double first = world.first_impact({{&move, 1}, scene->step}).time;
    const double time = random.uniform(0, 1);
    world.move(move.id, detail::Motion<double>(scene->from, scene->to, {}).at(time));
    for (int k = 0; k < 2; ++k)
      world.deform(scene->step[k].id, between(scene->starts[k], scene->ends[k], time));
    const BodyProximities near = world.proximities(0.03);
    scene.reset();

    EXPECT_EQ(found.first_impact().time, first);
    // Where a feature is deep in the shape, rounding may choose among its deepest points.
    const auto apart = [](const BodyProximities& rows) {
      FeatureValues gaps;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows.distances[row] > 0)
          gaps[{rows.kinds[row], rows.vertices[row]}] += rows.distances[row];
      }
      return gaps;
    };
    const FeatureValues gaps = apart(found.proximities(time));
    ASSERT_EQ(gaps.size(), apart(near).size());
    for (const auto& [key, gap] : apart(near)) EXPECT_NEAR(gaps.at(key), gap, 1e-8);
    rigid_rows += std::ranges::count(near.kinds, FeatureKind::kRigid);
  }
  EXPECT_GT(rigid_rows, 100);
}

TEST(Candidates, TakeOnlyTheirOwnDeformables) {
  Random random(4);
  const Drape scene(random, 0, false);
  const BodyCandidates found =
      scene.world.candidates({.deformations = scene.step}, 0.1, {.ignore = {&scene.step[1].id, 1}});
  EXPECT_TRUE(found.covers(scene.step));
  const BodyDeformation wrong[] = {{scene.obstacle, scene.ends[0]}};
  EXPECT_REFUSED(found.proximities(wrong), "names no deformable");
  const std::vector<V> astray = Soup{scene.ends[0], {}}.moved(shift(1, 0, 0)).vertices;
  const BodyDeformation far[] = {{scene.step[0].id, astray}};
  EXPECT_REFUSED(found.first_impact(far), "of body " + std::to_string(scene.step[0].id.value));
}

TEST(CandidatesThreads, AreFoundAndAskedFromSeveral) {
  Random random(5);
  ThreadPool one(1);
  PlainThreads two;
  const Soup soup = pleated(60, 0.01);
  const Deformable body(soup.vertices, soup.triangles, {.thickness = 0.001, .executor = &one});
  const std::vector<V> end = shaken(random, soup.vertices, 0.002);
  const Candidates found = candidates(body, end, 0.005, {.executor = &two});
  const Proximities wanted = proximities(body, 0.005, {.executor = &one});
  const FeatureValues times =
      to_map(impacts(body, end, {.executor = &one, .skip_separating = true}));
  ASSERT_GT(std::min(wanted.size(), times.size()), 100);
  two.run(2, [&](std::size_t /*index*/) {
    expect_same_rows(found.proximities(0, {.executor = &two}), wanted, 0);
    EXPECT_EQ(to_map(found.impacts(1, {.skip_separating = true, .executor = &two})), times);
  });
}

}  // namespace
}  // namespace abut::test::line_search
