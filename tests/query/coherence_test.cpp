// Every volume, a cache, a front and a resumed budget must all give the plain query's answers.
#include "support/files.hpp"
#include "support/meshes.hpp"
#include "support/threads.hpp"

#include <abut/io/read_model.hpp>

namespace abut::test {
namespace {

constexpr VolumeKind kVolumeKinds[] = {VolumeKind::kAabb, VolumeKind::kSphere, VolumeKind::kBox,
                                       VolumeKind::kKdop};

Mesh on_volume(const Mesh& mesh, VolumeKind volume) {
  return {{mesh.vertices().begin(), mesh.vertices().end()},
          {mesh.triangles().begin(), mesh.triangles().end()},
          {.volume = volume}};
}

struct Answers {
  std::vector<IndexPair> pairs;
  bool hit;
  bool near;
  double gap;

  Answers(const Shape& a, const Shape& b, Cache* cache = nullptr, Front* front = nullptr)
      : pairs(intersecting_triangles(a, b, {front})),
        hit(intersects(a, b, {.cache = cache, .front = front})),
        near(intersects(a, b, {.margin = 0.03, .cache = cache, .front = front})),
        gap(std::max(distance(a, b, {.cache = cache, .front = front}).distance, 0.0)) {}

  void expect(const Answers& found) const {
    EXPECT_EQ(found.pairs, pairs);
    EXPECT_EQ(std::pair(found.hit, found.near), std::pair(hit, near));
    EXPECT_NEAR(found.gap, gap, 1e-12 * (1 + gap));
  }

  void expect_under_budgets(const Shape& a, const Shape& b, std::uint64_t tests) const {
    for (const Question question :
         {Question::kIntersects, Question::kIntersectingTriangles, Question::kDistance}) {
      const bool truth = question == Question::kIntersectingTriangles ? !pairs.empty() : hit;
      BudgetedQuery query(a, b, {question});
      while (!query.is_done()) {
        ASSERT_NE(query.run({.tests = tests}), truth ? Verdict::kClear : Verdict::kHit);
        if (question != Question::kDistance) continue;
        EXPECT_LE(query.lower_bound(), gap + 1e-12 * (1 + gap));
        EXPECT_GE(query.upper_bound(), gap - 1e-12 * (1 + gap));
      }
      EXPECT_EQ(query.verdict(), truth ? Verdict::kHit : Verdict::kClear);
      EXPECT_TRUE(query.regions().empty());
      EXPECT_TRUE(question != Question::kIntersectingTriangles || query.pairs() == pairs);
      EXPECT_TRUE(question != Question::kDistance ||
                  std::abs(query.upper_bound() - gap) <= 1e-12 * (1 + gap));
    }
  }
};

/// Compares every way of asking about two meshes, at one pose after another.
class RigidPair {
 public:
  RigidPair(const Mesh& a, const Mesh& b) {
    for (const VolumeKind kind : kVolumeKinds) {
      a_.push_back(on_volume(a, kind));
      b_.push_back(on_volume(b, kind));
    }
  }

  void check(const P& pose_a, const P& pose_b) {
    const Answers plain(at(a_[2], pose_a), at(b_[2], pose_b));
    for (int k = 0; k < 4; ++k)
      plain.expect({at(a_[k], pose_a), at(b_[k], pose_b), nullptr, &fronts_[k]});
    plain.expect({at(a_[1], pose_a), at(b_[3], pose_b), &cache_});
    plain.expect({at(a_[2], pose_a), at(b_[2], pose_b), nullptr, &small_});
    EXPECT_LT(small_.memory(), 8000);
    plain.expect_under_budgets(at(a_[2], pose_a), at(b_[2], pose_b), 500);
  }

 private:
  std::vector<Mesh> a_;
  std::vector<Mesh> b_;
  Cache cache_;
  Front fronts_[4];
  Front small_{4000};
};

TEST(Coherence, RandomMotionWithTeleports) {
  Random random(1);
  RigidPair pair(blob(4).mesh(), (blob(3).scaled(0.6) + scattered(random, 20).scaled(0.3)).mesh());
  P pose;
  for (int frame = 0; frame < 150; ++frame) {
    SCOPED_TRACE(frame);
    const double speed = frame % 30 < 15 ? 0.002 : 0.05;
    pose = frame % 10 == 0 ? P{random.direction() * random.uniform(1.2, 2), random.pose().rotation}
                           : pose * P::from_quaternion(random.vector(speed), {1, speed, 0, -speed});
    const P shared = random.pose(100);
    pair.check(shared, shared * pose);
  }
}

TEST(Coherence, PublishedRigidPairs) {
  REQUIRE_DATA();
  for (const auto& [name, a, b] : {std::array{"fcl-env-rob", "env.obj", "rob.obj"},
                                   {"alpha-puzzle", "obstacle.obj", "robot.obj"}}) {
    const Path folder = data("rigid-pairs") / name;
    RigidPair pair(load_mesh(folder / a), load_mesh(folder / b));
    for (const auto& matrix : bench::load_npy<std::array<double, 12>>(folder / "poses.npy", "<f8"))
      pair.check({}, P::from_rows(matrix.data()));
  }
}

TEST(Coherence, AFrontSavesTestsAndNoticesOtherBodies) {
  const Mesh lump = blob(5).mesh();
  Front front;
  QueryStats cold;
  QueryStats warm;
  for (int frame = 0; frame < 30; ++frame) {
    const auto other = at(lump, shift(1.7 + 1e-4 * frame, 0, 0));
    EXPECT_EQ(intersecting_triangles(lump, other, {&front, &warm}),
              intersecting_triangles(lump, other, {nullptr, &cold}));
  }
  EXPECT_LT(warm.volume_tests, cold.volume_tests * 2 / 3);
  EXPECT_GT(cold.triangle_tests, 0);
  for (const double size : {0.1, 1.0, 0.2}) {
    const auto block = at(cube(size).mesh(), shift(1.7, 0, 0));
    EXPECT_EQ(intersects(lump, block, {.front = &front}), intersects(lump, block));
  }
}

TEST(Coherence, DeformablesInRandomMotion) {
  Random random(2);
  Soup soup = sheet(20);
  const Mesh lump = blob(2).scaled(0.3).mesh();
  PlainThreads two;
  std::vector<Deformable> bodies;
  for (const VolumeKind volume : {VolumeKind::kAabb, VolumeKind::kSphere, VolumeKind::kKdop})
    bodies.emplace_back(soup.vertices, soup.triangles, DeformableOptions{.volume = volume});
  Front fronts[3][3];
  for (int frame = 0; frame < 40; ++frame) {
    SCOPED_TRACE(frame);
    for (V& vertex : soup.vertices)
      vertex += random.vector(frame % 13 == 12 ? 0.08 : 0.004) + V{0, 0, 0.002};
    const Deformable fresh(soup.vertices, soup.triangles);
    const P pose = {{0.3, 0.2, 0.4 - 0.008 * frame}, Mat3<double>::from_z({0.1, 0, 1})};
    const Answers with_mesh(at(lump, pose), fresh);
    const Answers with_itself(fresh, at(fresh, pose));
    for (int k = 0; k < 3; ++k) {
      bodies[k].update(soup.vertices);
      EXPECT_EQ(self_intersections(bodies[k], {.executor = &two, .front = &fronts[k][0]}),
                self_intersections(fresh));
      with_mesh.expect({at(lump, pose), bodies[k], nullptr, &fronts[k][1]});
      with_itself.expect({bodies[k], at(bodies[k], pose), nullptr, &fronts[k][2]});
    }
    with_mesh.expect_under_budgets(at(lump, pose), fresh, 300);
  }
  EXPECT_REFUSED(Deformable(soup.vertices, soup.triangles, {.volume = VolumeKind::kBox}), "refit");
}

TEST(Coherence, PublishedSteps) {
  REQUIRE_DATA();
  for (const char* scene :
       {"cloth-funnel", "armadillo-rollers", "cloth-ball", "n-body-simulation"}) {
    const Path folder = data("deformable-steps") / scene;
    const detail::Geometry frames[] = {detail::read_geometry(folder / "t0.ply"),
                                       detail::read_geometry(folder / "t1.ply")};
    for (const VolumeKind volume : {VolumeKind::kAabb, VolumeKind::kSphere, VolumeKind::kKdop}) {
      Deformable body(frames[0].vertices, frames[0].triangles, {.volume = volume});
      Front front;
      for (const int k : {0, 1}) {
        body.update(frames[k].vertices);
        EXPECT_EQ(self_intersections(body, {.front = &front}),
                  bench::load_npy<IndexPair>(
                      folder / ("t" + std::to_string(k) + ".self_intersections.npy"), "<i4"));
      }
    }
    const Deformable body(frames[0].vertices, frames[0].triangles);
    const Shape other = at(body, P{(bounds(body).max - bounds(body).min) * 0.4});
    Answers(body, other).expect_under_budgets(body, other, 20'000);
  }
}

TEST(Budget, RegionsHoldWhatIsLeftAndPrioritySteersTheSearch) {
  const Soup soup = blob(4);
  const Mesh lump = soup.mesh();
  const P pose = shift(1.2, 0.1, 0);
  for (const double sign : {-1.0, 1.0}) {
    BudgetedQuery query(lump, at(lump, pose),
                        {Question::kIntersectingTriangles, [&](const Region& region) {
                           return sign * support(region.a, V{0, 0, sign}).z;
                         }});
    EXPECT_EQ(query.run({.seconds = 0}), Verdict::kUndecided);
    while (query.pairs().empty()) query.run({.tests = 1});
    EXPECT_GT(sign * soup.triangle(query.pairs()[0].a).a.z, 0.3);
    const std::vector<Region> regions = query.regions();
    for (const IndexPair pair : intersecting_triangles(lump, at(lump, pose))) {
      const auto holds = [&](const Region& region) {
        return contains(region.a, centroid(soup.triangle(pair.a))) &&
               contains(region.b, centroid(soup.triangle(pair.b, pose)));
      };
      EXPECT_TRUE(std::ranges::count(query.pairs(), pair) == 1 ||
                  std::ranges::any_of(regions, holds));
    }
  }
  EXPECT_EQ(BudgetedQuery(lump, Sphere<double>{.radius = 0.1}).run({.tests = 1}), Verdict::kHit);
  EXPECT_EQ(BudgetedQuery(lump, cube(0.1).mesh()).run({.tests = 1}), Verdict::kHit);
}

}  // namespace
}  // namespace abut::test
