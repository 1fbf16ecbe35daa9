#include "driver.hpp"

#include <numeric>

namespace driver {
namespace {

/// A mesh at the start of a step, and where its vertices go.
struct MeshStep {
  explicit MeshStep(const bench::Run& run)
      : vertices(run.load<Vec3>("vertices", "<f8")),
        start(vertices.data(), vertices.size() / 2),
        end(std::span(vertices).subspan(start.size())),
        body({start.begin(), start.end()}, run.load<bench::Face>("faces", "<i4")) {
    abut::proximities(body, 0);  // groups the edges, as the peer's mesh has done beforehand
  }

  std::vector<Vec3> vertices;
  std::span<const Vec3> start;
  std::span<const Vec3> end;
  abut::Deformable body;
};

void add_rows(bench::Answer& answer, const abut::Proximities& near) {
  answer.count += std::ssize(near.distances);
  answer.sum += std::reduce(near.distances.begin(), near.distances.end());
}

}  // namespace

void cloth(const bench::Run& run) {
  const bench::ClothWork work(run);
  std::vector<std::vector<Vec3>> frames(work.frames);
  for (size_t f = 0; f < work.frames; ++f) frames[f] = to_vecs({work.frame(f), work.frame(f + 1)});
  abut::ThreadPool one_thread(1);
  abut::Deformable body({}, {});
  const auto start = [&](abut::Refit refit) {
    body = {frames[0], work.faces, {.refit = refit, .executor = &one_thread}};
  };
  const auto step = [&](size_t f, abut::Executor* executor) {
    body.update(frames[f], {executor});
    return self_intersections(body, {.skip_neighbors = true, .executor = executor}).size();
  };
  time_frames(
      run, work.frames, [&](abut::Executor*) { start(abut::DeformableOptions().refit); }, step);

  for (const auto& [volume, name] : std::span(kVolumes).subspan(1)) {
    const auto reset = [&, kind = volume] {
      body = {frames[0], work.faces, {.executor = &one_thread, .volume = kind}};
    };
    run.frames(name, work.frames, reset, [&](size_t f) { return step(f, &one_thread); });
  }
  abut::Front front;
  run.frames(
      "front", work.frames, [&] { start(abut::Refit::kEager); },
      [&](size_t f) {
        body.update(frames[f], {&one_thread});
        return self_intersections(body, {true, &one_thread, &front}).size();
      });

  // A small tool touches one spot of the cloth.
  const abut::Sphere<double> tool = {frames[0][work.n / 2], 0.01};
  for (const auto& [refit, name] :
       {std::pair(abut::Refit::kEager, "eager"), {abut::Refit::kLazy, "lazy"}}) {
    run.frames(
        name, work.frames, [&, mode = refit] { start(mode); },
        [&](size_t f) { return step(f, &one_thread); });
    run.items("probe", name, work.frames - 1, [&] {
      bench::Answer answer;
      for (size_t f = 1; f < work.frames; ++f) {
        body.update(frames[f], {&one_thread});
        answer.count += std::ssize(contacts(body, tool));
      }
      return answer;
    });
  }
}

void steps(const bench::Run& run) {
  const auto pairs = run.load<int32_t>("pairs", "<i4");
  const auto times = run.load<double>("times", "<f8");
  MeshStep step(run);
  const auto start = step.start;
  const auto end = step.end;
  abut::Deformable& body = step.body;

  const auto earliest = [&](abut::Executor* executor) {
    body.update(start, {executor});
    const double time = abut::first_impact(body, end, {.executor = executor}).time;
    const double lead = std::min(times[0], times[1]) - time;
    return bench::Answer{.count = 1, .sum = time, .wrong = lead >= 0 && lead < 1e-4 ? 0 : 1};
  };
  const auto all = [&](abut::Executor* executor) {
    body.update(start, {executor});
    const abut::Impacts found = abut::impacts(body, end, {.executor = executor});
    const long count = std::ssize(found.vertex_face) + std::ssize(found.edge_edge);
    const long wanted = pairs[0] + pairs[1];
    double first = 1;
    for (const double time : found.vertex_face_times) first = std::min(first, time);
    for (const double time : found.edge_edge_times) first = std::min(first, time);
    return bench::Answer{.count = count,
                         .sum = first,
                         .wrong = count >= wanted && count <= wanted + wanted / 100 ? 0 : 1};
  };
  abut::ThreadPool one_thread(1);
  run.items("earliest", "default", 1, [&] { return earliest(&one_thread); });
  run.items("all", "default", 1, [&] { return all(&one_thread); });
  time_threads(run, "all", 1, all);
}

void barrier(const bench::Run& run) {
  constexpr int kTrials = 10;
  const double margin = run.load<double>("margin", "<f8")[0];
  MeshStep step(run);
  abut::Deformable& body = step.body;
  abut::ThreadPool one_thread(1);

  abut::Proximities rows;
  const auto near = [&](abut::Executor* executor, abut::Proximities* reuse) {
    body.update(step.start, {executor});
    rows = abut::proximities(body, margin, {.executor = executor, .reuse = reuse});
    bench::Answer answer;
    add_rows(answer, rows);
    return answer;
  };
  run.items("proximities", "new_memory", 1, [&] {
    rows = {};
    return near(&one_thread, nullptr);
  });
  run.items("proximities", "default", 1, [&] { return near(&one_thread, &rows); });
  time_threads(run, "proximities", 1,
               [&](abut::Executor* executor) { return near(executor, &rows); });

  // A line search bounds the step, and then tries it whole, halved, halved again, and so on.
  const auto with_candidates = [&] {
    body.update(step.start, {&one_thread});
    const auto found = abut::candidates(body, step.end, margin, {.executor = &one_thread});
    bench::keep(found.first_impact(1, {.executor = &one_thread}));
    bench::Answer answer;
    for (int trial = 0; trial < kTrials; ++trial) {
      rows = found.proximities(std::ldexp(1, -trial), {.executor = &one_thread, .reuse = &rows});
      add_rows(answer, rows);
    }
    return answer;
  };
  std::vector<Vec3> tried(step.start.size());
  const auto afresh = [&] {
    body.update(step.start, {&one_thread});
    bench::keep(abut::first_impact(body, step.end, {.executor = &one_thread}));
    bench::Answer answer;
    for (int trial = 0; trial < kTrials; ++trial) {
      const double time = std::ldexp(1, -trial);
      for (size_t i = 0; i < tried.size(); ++i)
        tried[i] = step.start[i] + (step.end[i] - step.start[i]) * time;
      body.update(tried, {&one_thread});
      rows = abut::proximities(body, margin, {.executor = &one_thread, .reuse = &rows});
      add_rows(answer, rows);
    }
    return answer;
  };
  run.items("line_search", "default", 1, with_candidates);
  run.items("line_search", "afresh", 1, afresh);
}

}  // namespace driver
