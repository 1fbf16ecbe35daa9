#include "support/meshes.hpp"

namespace abut::test {
namespace {

/// Runs tasks last to first, so that any reliance on their order shows.
class Backwards : public Executor {
 public:
  int runs = 0;

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    ++runs;
    while (count > 0) task(--count);
  }
};

TEST(Batch, EqualsSingleCallsOnAnyExecutor) {
  Random random(1);
  const Mesh mesh = blob(3).mesh();
  std::vector<P> poses;
  std::vector<V> points;
  std::vector<Ray<double>> rays;
  for (int i = 0; i < 300; ++i) {
    poses.push_back(random.pose(2));
    points.push_back(random.vector(1.5));
    rays.push_back({points.back(), random.vector()});
  }
  Backwards backwards;
  ThreadPool two(2);
  for (Executor* executor : std::initializer_list<Executor*>{nullptr, &two, &backwards}) {
    const auto hits = intersects(mesh, at_each(mesh, poses), {.executor = executor});
    const auto gaps = distance(at_each(mesh, poses), mesh, {.executor = executor});
    const auto casts = raycast(mesh, rays, {.executor = executor});
    const auto nearest = closest_point(mesh, points, {.executor = executor});
    const auto depths = signed_distance(mesh, points, {.executor = executor});
    const auto inside = contains(mesh, points, {.executor = executor});
    for (std::size_t i = 0; i < poses.size(); ++i) {
      ASSERT_EQ(hits[i] != 0, intersects(mesh, at(mesh, poses[i])));
      ASSERT_EQ(gaps[i].point_a, distance(at(mesh, poses[i]), mesh).point_a);
      ASSERT_EQ(casts[i].t, raycast(mesh, rays[i]).t);
      ASSERT_EQ(nearest[i].point, closest_point(mesh, points[i]).point);
      ASSERT_EQ(depths[i], signed_distance(mesh, points[i]));
      ASSERT_EQ(inside[i] != 0, depths[i] <= 0);
    }
  }
  EXPECT_EQ(backwards.runs, 6);
}

TEST(Batch, NamesTheFirstBadRow) {
  const Mesh mesh = cube(1).mesh();
  std::vector<P> poses(900);
  poses[300].position.x = poses[700].position.x = NAN;
  Backwards backwards;
  EXPECT_REFUSED(intersects(mesh, at_each(mesh, poses), {.executor = &backwards}), "row 300");
  EXPECT_REFUSED(distance(at_each(mesh, poses), at_each(mesh, {})), "900 and 0");
  EXPECT_REFUSED(ThreadPool(-1), "threads", "negative");
}

}  // namespace
}  // namespace abut::test
