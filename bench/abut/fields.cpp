// How height fields, clouds and voxels scale. The scenes compare them with the peers.
#include "driver.hpp"

#include <malloc.h>

namespace driver {
namespace {

using bench::Result;

/// `build(executor)` makes the shape, of `count` samples or points. `name` starts each query.
template <class Build>
void time_shape(const bench::Run& run, const std::string& name, size_t count, const Build& build) {
  const auto measure = [&](abut::Executor* executor) {
    const auto bytes = static_cast<double>(build(executor).memory());
    // The next build then pays for fresh pages, as a first one does. Otherwise only large ones
    // would.
    malloc_trim(0);
    return bench::Answer{.count = static_cast<long>(count),
                         .bytes_per_item = bytes / static_cast<double>(count)};
  };
  abut::ThreadPool one_thread(1);
  run.items(name + "build", "default", count, [&] { return measure(&one_thread); });
  time_threads(run, name + "build", count, measure);

  const auto shape = build(&one_thread);
  const abut::Shape probe = to_shape(bench::Shape(run, "b_"));
  const auto poses = bench::load_poses(run, to_pose);
  bench::each(run, name + "boolean", "default", poses.size(),
              [&](size_t i) { return Result{abut::intersects(shape, at(probe, poses[i][1]))}; });
  bench::each(run, name + "distance", "default", poses.size(), [&](size_t i) {
    const double gap = abut::distance(shape, at(probe, poses[i][1]), {.depth = false}).distance;
    return Result{gap <= 0, gap};
  });
  const auto rays = run.load<bench::Ray>("rays", "<f4");
  bench::each(run, name + "ray", "default", rays.size(), [&](size_t i) {
    return Result{abut::raycast(shape, {to_vec(rays[i].origin), to_vec(rays[i].direction)}).hit};
  });
}

}  // namespace

void field(const bench::Run& run) {
  const bench::Shape source(run, "a_");
  time_shape(run, "", source.heights.size(),
             [&](abut::Executor* executor) { return to_field(source, executor); });

  constexpr size_t kSide = 32;
  const abut::HeightField whole = to_field(source, nullptr);
  const std::vector<double> crater(kSide * kSide, -1);
  bench::each(run, "edit", "default", 100, [&](size_t i) {
    const size_t start = i * 97 % (source.side - kSide);
    return Result{whole.with_heights({start, start, kSide, kSide}, crater).height(start, start) <
                  0};
  });
}

void cloud(const bench::Run& run) {
  const bench::Shape source(run, "a_");
  const auto points = to_float_vecs(source.mesh.vertices);
  time_shape(run, "", points.size(), [&](abut::Executor* executor) {
    return abut::PointCloud(points, source.size[0], {.executor = executor});
  });
  time_shape(run, "voxels_", points.size(), [&](abut::Executor* executor) {
    return abut::Voxels(points, source.size[1], {.executor = executor});
  });
}

}  // namespace driver
