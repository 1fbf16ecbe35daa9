// The scene workloads in memory. workloads/scenes.py describes their files.
#pragma once

#include "workloads.hpp"

#include <numeric>
#include <random>

namespace bench {

using Vector = std::array<double, 3>;

inline Pose shifted(Pose pose, const Vector& step, double factor = 1) {
  for (int k = 0; k < 3; ++k) pose.m[k][3] += step[k] * factor;
  return pose;
}

// `pose`, turned about its own position.
inline Pose turned(const Pose& pose, const Pose& turn) {
  Pose result = pose;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      result.m[i][j] = 0;
      for (int k = 0; k < 3; ++k) result.m[i][j] += turn.m[i][k] * pose.m[k][j];
    }
  }
  return result;
}

// Converts items to a library's own type ahead of timing.
template <class Item, class Convert>
auto converted(const std::vector<Item>& items, const Convert& convert) {
  std::vector<decltype(convert(items[0]))> results;
  results.reserve(items.size());
  for (const Item& item : items) results.push_back(convert(item));
  return results;
}

// One row of the report.
struct Row {
  const Run& run;
  std::string query;
  // Each item's value is multiplied by this afterwards, which makes a share of a travel a length.
  std::vector<double> scales;
  // The value of a miss is dropped afterwards, since a branch on that would be timed too.
  bool only_hits_have_values = false;

  // Times `one(i)`, which returns a Result, for each item. Each pass takes them in a new order,
  // since the branch predictor would learn a few thousand by heart.
  template <class One>
  void time(const std::string& variant, const One& one) const {
    std::vector<Result> results(scales.size());
    std::vector<uint32_t> order(scales.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 random(1);
    const auto shuffle = [&] { std::ranges::shuffle(order, random); };
    const auto pass = [&] {
      for (const uint32_t i : order) results[i] = one(i);
    };
    run.listed(query, variant, results.size(), shuffle, pass, [&] {
      for (size_t i = 0; i < results.size(); ++i) {
        Result& result = results[i];
        result.value = result.hit || !only_hits_have_values ? result.value * scales[i] : 0;
      }
      return results;
    });
  }
};

inline Result hit_at(bool hit, double share) { return {hit, share}; }
inline Result gap_of(double distance) { return {distance <= 0, std::max(distance, 0.0)}; }

// Two shapes, of which the second slides out of the first along a line.
struct Approach {
  Shape a, b;
  std::vector<PosePair> aims;
  std::vector<Vector> slides;
  std::vector<double> touch;

  explicit Approach(const Run& run)
      : a(run, "a_"),
        b(run, "b_"),
        aims(run.load<PosePair>("poses", "<f8")),
        slides(run.load<Vector>("slides", "<f8")),
        touch(run.load<double>("touch", "<f8")) {}

  std::vector<PosePair> poses_at(const std::vector<double>& gaps) const {
    std::vector<PosePair> poses = aims;
    for (size_t i = 0; i < poses.size(); ++i) {
      if (std::isnan(touch[i])) throw std::runtime_error("run arrange_scene first");
      poses[i].b = shifted(poses[i].b, slides[i], touch[i] + gaps[i]);
    }
    return poses;
  }
};

// A distance stops at 0 and at the cut-off. The value of `kContacts` is the greatest depth.
struct PairRow : Row {
  enum Verb : std::uint8_t { kBoolean, kContacts, kDistance } verb;
  std::vector<PosePair> poses;
  double cutoff;
};

struct PairScene : Approach {
  std::vector<PairRow> rows;

  explicit PairScene(const Run& run) : Approach(run) {
    const auto add = [&](const char* query, PairRow::Verb verb, const char* gaps, double cutoff) {
      const Row row = {run, query, std::vector(aims.size(), 1.0)};
      rows.push_back({row, verb, poses_at(run.load<double>(gaps, "<f8")), cutoff});
    };
    add("boolean", PairRow::kBoolean, "near", HUGE_VAL);
    add("contacts", PairRow::kContacts, "near", HUGE_VAL);
    if (a.kind != Shape::kCompound && a.kind != Shape::kField) {  // no peer has those
      add("distance_near", PairRow::kDistance, "near", HUGE_VAL);
      add("distance_apart", PairRow::kDistance, "apart", HUGE_VAL);
    }
    if (!a.is_convex()) add("distance_cutoff", PairRow::kDistance, "apart", 0.2);
  }
};

// A shape that moves from `start` to `end`, past one that is at `obstacle`.
struct Cast {
  Pose obstacle, start, end;

  Vector travel() const {
    return {end.m[0][3] - start.m[0][3], end.m[1][3] - start.m[1][3], end.m[2][3] - start.m[2][3]};
  }
};

template <class Real>
double length(const std::array<Real, 3>& v) {
  return std::hypot(v[0], v[1], v[2]);
}

struct CastRow : Row {
  std::vector<Cast> casts;
  bool turns;

  CastRow(const Run& own, std::vector<Cast> all, bool turning)
      : Row{own, turning ? "cast_turning" : "cast",
            converted(all, [](const Cast& cast) { return length(cast.travel()); }), true},
        casts(std::move(all)),
        turns(turning) {}
};

struct CastScene : Approach {
  std::vector<CastRow> rows;

  explicit CastScene(const Run& run) : Approach(run) {
    const auto poses = poses_at(run.load<double>("gaps", "<f8"));
    const auto travels = run.load<Vector>("travels", "<f8");
    const auto turns = run.load<Pose>("turns", "<f8");
    for (const bool turning : {false, true}) {
      if (turning && a.kind == Shape::kField) break;  // no peer has those
      std::vector<Cast> casts(poses.size());
      for (size_t i = 0; i < poses.size(); ++i) {
        const Pose end = shifted(poses[i].b, travels[i]);
        casts[i] = {poses[i].a, poses[i].b, turning ? turned(end, turns[i]) : end};
      }
      rows.emplace_back(run, casts, turning);
    }
  }
};

// Each ray ends at `origin + direction`.
struct RayRow : Row {
  std::vector<Ray> rays;

  explicit RayRow(const Run& own) : Row{own, "ray", {}, true}, rays(own.load<Ray>("rays", "<f4")) {
    scales = converted(rays, [](const Ray& ray) { return length(ray.direction); });
  }
};

struct RayScene {
  Shape shape;
  RayRow row;

  explicit RayScene(const Run& run) : shape(run, "a_"), row(run) {}
};

// The pairs on the same shape confirm what is built.
struct BuildScene {
  const Run& run;
  Shape shape;

  explicit BuildScene(const Run& own) : run(own), shape(own, "a_") {}

  template <class Build>
  void time(const std::string& variant, const Build& build) const {
    run.listed(
        "build", variant, 1, [] {}, [&] { keep(build()); },
        [] { return std::vector{Result{true}}; });
  }
};

struct Bodies {
  std::vector<Shape> shapes;
  std::vector<int32_t> shape_of;
  std::vector<Pose> poses;

  explicit Bodies(const Run& run)
      : shape_of(run.load<int32_t>("bodies", "<i4")), poses(run.load<Pose>("poses", "<f8")) {
    for (int i = 0; i <= std::ranges::max(shape_of); ++i)
      shapes.emplace_back(run, std::to_string(i) + "_");
  }
};

// Static bodies, with rays and casts among them.
struct WorldScene : Bodies {
  RayRow rays;
  Shape cast_shape;
  CastRow casts;

  explicit WorldScene(const Run& run)
      : Bodies(run), rays(run), cast_shape(run, "b_"), casts(run, casts_along(rays), false) {}

 private:
  static std::vector<Cast> casts_along(const RayRow& row) {
    std::vector<Cast> all;
    for (const Pose& start : row.run.load<Pose>("starts", "<f8")) {
      const auto [x, y, z] = row.rays[all.size()].direction;
      all.push_back({{}, start, shifted(start, {x, y, z})});
    }
    return all;
  }
};

// Bodies at rest on the ground, which is body 0. Those that are awake tremble in each frame.
struct StepScene : Bodies {
  // Bodies this near each other are in contact. It is Jolt's speculative distance.
  static constexpr double kMargin = 0.02;

  const Run& run;
  std::vector<int32_t> moving;
  bool settles;

  explicit StepScene(const Run& own)
      : Bodies(own),
        run(own),
        moving(own.load<int32_t>("moving", "<i4")),
        settles(own.load<int32_t>("settles", "<i4").at(0) != 0) {}

  // For each row, whether a pair that has barely moved may keep its contacts.
  std::vector<bool> reuse_choices() const {
    return settles ? std::vector{true, false} : std::vector{true};
  }

  // How far along x the `k`th moving body is from its pose. Neighbours differ.
  static double tremor(size_t frame, size_t k) {
    return frame % 2 == 0 ? 1e-5 * static_cast<double>(1 + k % 4) : 0;
  }

  // Times `step(frame)`. The answers are how many others each body touches, from the pairs of
  // bodies that `touching()` then gives.
  template <class Step, class Touching>
  void time(bool reuses, const std::string& variant, const Step& step,
            const Touching& touching) const {
    const size_t frames = 2 * moving.size() > poses.size() ? 4 : 20;
    const auto pass = [&] {
      for (size_t frame = 0; frame < frames; ++frame) step(frame);
    };
    run.listed(
        reuses ? "frame" : "frame_afresh", variant, frames, [] {}, pass,
        [&] {
          std::vector<Result> results(poses.size());
          for (const auto& [a, b] : touching()) {
            for (Result* result : {&results.at(a), &results.at(b)})
              *result = {true, result->value + 1};
          }
          return results;
        });
  }
};

// Loads the scene that the workload's second word names, and gives it to `time`, if that takes it.
template <class Time>
void run_scene(const Run& run, const Time& time) {
  const auto offer = [&]<class Scene>(const char* start, std::type_identity<Scene>) {
    if constexpr (std::is_invocable_v<Time, const Scene&>) {
      if (run.workload().starts_with(start)) time(Scene(run));
    }
  };
  offer("scene_pair_", std::type_identity<PairScene>());
  offer("scene_cast_", std::type_identity<CastScene>());
  offer("scene_ray_", std::type_identity<RayScene>());
  offer("scene_build_", std::type_identity<BuildScene>());
  offer("scene_world_", std::type_identity<WorldScene>());
  offer("scene_step_", std::type_identity<StepScene>());
}

}  // namespace bench
