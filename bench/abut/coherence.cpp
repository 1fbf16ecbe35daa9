// Volumes, caches, fronts and budgets, on a pair of meshes in slow motion.
#include "driver.hpp"

namespace driver {
namespace {

using bench::Result;

constexpr size_t kStepsInAMotion = 50;

/// Each of some poses starts a motion of `speed` times the size, and as many radians, in each step.
std::vector<std::array<Pose, 2>> slow_motion(const bench::Run& run, const abut::Mesh& mesh,
                                             double speed) {
  const auto starts = bench::load_poses(run, to_pose);
  const double size = norm(bounds(mesh).max - bounds(mesh).min);
  const Pose step = Pose::from_quaternion(normalized(Vec3{1, 1, -1}) * (speed * size),
                                          abut::Quat<double>::from_axis_angle({1, -1, 1}, speed));
  std::vector<std::array<Pose, 2>> poses(40 * kStepsInAMotion);
  for (size_t i = 0; i < poses.size(); ++i) {
    poses[i] = i % kStepsInAMotion == 0 ? starts.at(i / kStepsInAMotion)
                                        : std::array{poses[i - 1][0], poses[i - 1][1] * step};
  }
  return poses;
}

/// As `bench::each`, and with the number of volume tests as the answer's points.
template <class One>
void time_counted(const bench::Run& run, const std::string& query, const std::string& variant,
                  size_t count, const One& one) {
  bench::each(run, query, variant, count, [&](size_t i) {
    abut::QueryStats stats;
    Result result = one(i, &stats);
    result.points = static_cast<long>(stats.volume_tests);
    return result;
  });
}

void time_motion(const bench::Run& run, const abut::Mesh& a, const abut::Mesh& b, double speed,
                 const std::string& pace) {
  const auto poses = slow_motion(run, b, speed);
  for (const std::string variant : {"cold", "cache", "front"}) {
    abut::Cache kept_cache;
    abut::Front kept_front;
    abut::Cache* const cache = variant == "cache" ? &kept_cache : nullptr;
    abut::Front* const front = variant == "front" ? &kept_front : nullptr;
    time_counted(run, pace + "_boolean", variant, poses.size(),
                 [&](size_t i, abut::QueryStats* stats) {
                   return Result{intersects(at(a, poses[i][0]), at(b, poses[i][1]),
                                            {.cache = cache, .front = front, .stats = stats})};
                 });
    time_counted(run, pace + "_distance", variant, poses.size(),
                 [&](size_t i, abut::QueryStats* stats) {
                   const double gap =
                       distance(at(a, poses[i][0]), at(b, poses[i][1]),
                                {.cache = cache, .front = front, .stats = stats, .depth = false})
                           .distance;
                   return Result{gap <= 0, gap};
                 });
    if (cache != nullptr) continue;
    time_counted(
        run, pace + "_pairs", variant, poses.size(), [&](size_t i, abut::QueryStats* stats) {
          const size_t count =
              intersecting_triangles(at(a, poses[i][0]), at(b, poses[i][1]), {front, stats}).size();
          return Result{count > 0, static_cast<double>(count)};
        });
  }
}

/// Prints the 99th percentile of the CPU time of a run with a budget of 100 µs that uses it all.
void time_budgets(const bench::Run& run, const abut::Mesh& a, const abut::Mesh& b) {
  std::vector<double> times;
  for (const auto& [pose_a, pose_b] : bench::load_poses(run, to_pose)) {
    for (const abut::Question question :
         {abut::Question::kIntersectingTriangles, abut::Question::kDistance}) {
      for (abut::BudgetedQuery query(at(a, pose_a), at(b, pose_b), {question}); !query.is_done();) {
        const double start = bench::seconds(CLOCK_THREAD_CPUTIME_ID);
        query.run({.seconds = 100e-6});
        if (!query.is_done()) times.push_back(bench::seconds(CLOCK_THREAD_CPUTIME_ID) - start);
      }
    }
  }
  if (times.empty()) return;
  std::ranges::sort(times);
  run.figure("budget_100us", "percentile_99", times[times.size() * 99 / 100] * 1e9);
}

}  // namespace

void coherence(const bench::Run& run) {
  const bench::Mesh sources[] = {bench::Mesh(run, "a_"), bench::Mesh(run, "b_")};
  const auto poses = bench::load_poses(run, to_pose);
  abut::ThreadPool one_thread(1);
  for (const auto& [volume, name] : kVolumes) {
    const auto make = [&, kind = volume](const bench::Mesh& source) {
      return abut::Mesh(to_vecs(source.vertices), source.faces, {false, &one_thread, kind});
    };
    run.items("volume_build", name, sources[0].faces.size(),
              [&] { return bench::Answer{std::ssize(make(sources[0]).triangles())}; });
    const abut::Mesh a = make(sources[0]);
    const abut::Mesh b = make(sources[1]);
    time_counted(run, "volume_boolean", name, poses.size(), [&](size_t i, abut::QueryStats* stats) {
      return Result{intersects(at(a, poses[i][0]), at(b, poses[i][1]), {.stats = stats})};
    });
    time_counted(run, "volume_distance", name, poses.size(),
                 [&](size_t i, abut::QueryStats* stats) {
                   return Result{true, distance(at(a, poses[i][0]), at(b, poses[i][1]),
                                                {.stats = stats, .depth = false})
                                           .distance};
                 });
    if (volume != abut::VolumeKind::kBox) continue;
    time_motion(run, a, b, 1e-4, "slow");
    time_motion(run, a, b, 1e-2, "fast");
    time_budgets(run, a, b);
  }
}

}  // namespace driver
