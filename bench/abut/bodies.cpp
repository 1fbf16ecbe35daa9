#include "driver.hpp"

namespace driver {

void broad(const bench::Run& run) {
  const bench::BroadWork work(run);
  std::vector<std::vector<abut::Aabb<double>>> frames(work.frames);
  const auto to_box = [](const bench::Box& box) {
    return abut::Aabb<double>{to_vec(box.lo), to_vec(box.hi)};
  };
  std::transform(work.frame(0), work.frame(1), std::back_inserter(frames[0]), to_box);
  for (size_t f = 1; f < work.frames; ++f) {
    for (const int id : work.moving) frames[f].push_back(to_box(work.frame(f)[id]));
  }
  abut::BroadPhase phase;
  const auto reset = [&](abut::Executor* executor) {
    phase = {};
    phase.add_each(frames[0]);
    phase.pairs({executor});
    // As with the peers, a tree over resting boxes is built before the clock starts.
    if (!work.all_move()) phase.overlapping({});
  };
  time_frames(run, work.frames, reset, [&](size_t f, abut::Executor* executor) {
    phase.move_each(work.moving, frames[f], {executor});
    return phase.pairs({executor}).size();
  });
}

void world(const bench::Run& run) {
  const bench::WorldWork work(run);
  std::vector<abut::Shape> shapes(work.shapes.size());
  std::ranges::transform(work.shapes, shapes.begin(), to_shape);
  std::vector<Pose> poses(work.poses.size());
  std::ranges::transform(work.poses, poses.begin(), to_pose);
  abut::World world;
  std::vector<abut::BodyId> ids(work.n);
  const auto reset = [&](abut::Executor* executor) {
    world = abut::World({.max_contacts = 4});  // as many as the peers keep
    for (size_t i = 0; i < work.n; ++i) ids[i] = world.add({shapes[work.shape_of(i)], poses[i]});
    world.update({executor});
  };
  time_frames(run, work.frames, reset, [&](size_t f, abut::Executor* executor) {
    world.move_each(ids, std::span(poses).subspan(f * work.n, work.n), {executor});
    world.update({executor});
    return world.contacts().size();
  });
}

}  // namespace driver
