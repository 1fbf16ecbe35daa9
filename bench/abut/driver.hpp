// abut's side of each workload, through the public interface. Lines with the variant "default"
// are in double, on one thread, one call per item and with no cache. Those with "batch" are one
// call on all items, on one thread.
#pragma once

#include "workloads.hpp"

#include <abut/abut.hpp>
#include <abut/runtime/worker_threads.hpp>

namespace driver {

using Vec3 = abut::Vec3<double>;
using Pose = abut::Pose<double>;

inline Vec3 to_vec(const bench::Point& p) { return {p[0], p[1], p[2]}; }
inline Pose to_pose(const bench::Pose& p) { return Pose::from_rows(&p.m[0][0]); }

inline std::vector<Vec3> to_vecs(const std::vector<bench::Point>& points) {
  std::vector<Vec3> converted(points.size());
  std::transform(points.begin(), points.end(), converted.begin(), to_vec);
  return converted;
}

inline std::span<const abut::Vec3<float>> to_float_vecs(const std::vector<bench::Point>& points) {
  return {reinterpret_cast<const abut::Vec3<float>*>(points.data()), points.size()};
}

abut::HeightField to_field(const bench::Shape& shape, abut::Executor* executor);
/// A mesh is a surface, as it is to the peers.
abut::Shape to_shape(const bench::Shape& shape);

/// Two threads of the pool that a build without oneTBB has.
class PlainPool final : public abut::Executor {
 public:
  void run(size_t count, abut::FunctionRef<void(size_t)> task) override {
    workers_.run(count, 1, task);
  }

 private:
  abut::detail::WorkerThreads workers_{1};
};

/// Times `pass(executor)` by the wall clock: on one thread, on two, and on two of the plain pool.
template <class Pass>
void time_threads(const bench::Run& run, const std::string& query, size_t count, const Pass& pass) {
  for (const int threads : {1, 2}) {
    abut::ThreadPool pool(threads);
    run.threaded().items(query, "threads_" + std::to_string(threads), count,
                         [&] { return pass(&pool); });
  }
  PlainPool plain;
  run.threaded().items(query, "plain_2", count, [&] { return pass(&plain); });
}

/// Times `call(executor)`, which makes an array of results, as the variant "batch" and then as
/// `time_threads` does. `answer_of(results)` is not timed.
template <class Call, class AnswerOf>
void time_batch(const bench::Run& run, const std::string& query, size_t count, const Call& call,
                const AnswerOf& answer_of) {
  const auto time = [&](const bench::Run& timer, const char* variant, int threads) {
    abut::ThreadPool pool(threads);
    std::optional<bench::Answer> answer;
    timer.items(query, variant, count, [&] {
      const auto results = call(&pool);
      bench::keep(results);
      if (!answer) answer = answer_of(results);  // only in the first of the passes
      return *answer;
    });
  };
  time(run, "batch", 1);
  time(run.threaded(), "threads_1", 1);
  time(run.threaded(), "threads_2", 2);
}

/// Times `step(frame, executor)` on one thread, and then by the wall clock on one and on two.
template <class Reset, class Step>
void time_frames(const bench::Run& run, size_t frames, const Reset& reset, const Step& step) {
  for (const int threads : {0, 1, 2}) {
    abut::ThreadPool pool(std::max(threads, 1));
    (threads == 0 ? run : run.threaded())
        .frames(
            threads == 0 ? "default" : "threads_" + std::to_string(threads), frames,
            [&] { reset(&pool); }, [&](size_t frame) { return step(frame, &pool); });
  }
  PlainPool plain;
  run.threaded().frames(
      "plain_2", frames, [&] { reset(&plain); }, [&](size_t frame) { return step(frame, &plain); });
}

/// Adds up `result_of(item)` over the results of a batch. `truth` holds the known hits, if any.
template <class Items, class ResultOf>
bench::Answer sum_up(const Items& items, const ResultOf& result_of,
                     const int32_t* truth = nullptr) {
  bench::Answer answer;
  for (const auto& item : items) {
    const bench::Result result = result_of(item);
    answer.count += result.hit ? 1 : 0;
    answer.sum += result.value;
    answer.points += result.points;
    if (truth != nullptr) answer.wrong += result.hit != (*truth++ != 0) ? 1 : 0;
  }
  return answer;
}

void broad(const bench::Run& run);
inline constexpr std::pair<abut::VolumeKind, const char*> kVolumes[] = {
    {abut::VolumeKind::kBox, "box"},
    {abut::VolumeKind::kAabb, "aabb"},
    {abut::VolumeKind::kSphere, "sphere"},
    {abut::VolumeKind::kKdop, "kdop"}};

void coherence(const bench::Run& run);
void cloth(const bench::Run& run);
void steps(const bench::Run& run);
void barrier(const bench::Run& run);
void world(const bench::Run& run);
void convex(const bench::Run& run);
void mesh(const bench::Run& run);
void resting(const bench::Run& run);
void rays(const bench::Run& run);
void scene(const bench::Run& run);
void field(const bench::Run& run);
void cloud(const bench::Run& run);
void holes(const bench::Run& run);
void points(const bench::Run& run);

}  // namespace driver
