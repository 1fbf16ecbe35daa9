#include "support/files.hpp"

namespace abut::test {
namespace {

using Query = std::array<V, 8>;

FeatureImpact impact_of(bool has_face, const Query& query, double thickness = 0) {
  V x[8];
  std::ranges::copy(query, x);
  return has_face ? vertex_face_impact(x, {thickness}) : edge_edge_impact(x, {thickness});
}

Distance<double> gap_at(bool has_face, const Query& x, double t) {
  const auto at = [&](int k) { return x[k] + (x[k + 4] - x[k]) * t; };
  return has_face ? distance(Point<double>{at(0)}, Triangle<double>{at(1), at(2), at(3)})
                  : distance(Segment<double>{at(0), at(1)}, Segment<double>{at(2), at(3)});
}

TEST(FeatureImpact, PublishedQueries) {
  REQUIRE_DATA();
  int total = 0;
  int false_hits = 0;
  int simulated_hits = 0;
  int imprecise = 0;
  for (const Path& path : std::filesystem::directory_iterator(data("ccd-queries"))) {
    const std::string name = path.string().substr(0, path.string().rfind(".queries.npy"));
    if (name == path.string()) continue;
    const bool is_simulated = path.filename().string().starts_with("sim-");
    const auto queries = bench::load_npy<Query>(path, "<f8");
    const auto times = bench::load_npy<double>(name + ".toi.npy", "<f8");
    for (std::size_t i = 0; i < queries.size(); ++i, ++total) {
      const FeatureImpact impact = impact_of(name.ends_with("vf"), queries[i]);
      if (std::isnan(times[i])) {
        false_hits += impact.hit ? 1 : 0;
        EXPECT_FALSE(impact.hit && is_simulated) << name << " " << i;
        continue;
      }
      EXPECT_LE(impact.time, times[i]) << name << " " << i;
      simulated_hits += is_simulated ? 1 : 0;
      imprecise += is_simulated && impact.time < times[i] - 1e-4 ? 1 : 0;
    }
  }
  EXPECT_EQ(total, 10'286);
  EXPECT_LE(false_hits, total * 3 / 100);
  EXPECT_LE(imprecise, simulated_hits / 100);
}

TEST(FeatureImpact, PeridynoCases) {
  REQUIRE_DATA();
  const nlohmann::json cases = read_json(data("peridyno-cases/cases.json")).at("ccd");
  for (const auto& one : {cases[0], cases[1]}) {
    Query query;
    std::ranges::transform(one.at("positions"), query.begin(), to_vec);
    EXPECT_NEAR(impact_of(one.at("kind") == "vf", query).time,
                one.at("recomputed_toi").get<double>(), 1e-12);
  }
  std::vector<V> start;
  std::vector<V> end;
  for (const char* key : {"a_t0", "b_t0"})
    std::ranges::transform(cases[2].at(key), std::back_inserter(start), to_vec);
  for (const char* key : {"a_t1", "b_t1"})
    std::ranges::transform(cases[2].at(key), std::back_inserter(end), to_vec);
  EXPECT_EQ(first_impact(Deformable(start, {{0, 1, 2}, {3, 4, 5}}), end).time, 0);
}

TEST(FeatureImpact, MotionWithinOnePlane) {
  const FeatureImpact impact = edge_edge_impact(
      {{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 2, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -3, 0}, {0, -2, 0}});
  EXPECT_TRUE(impact.converged && impact.time <= 0.25 && impact.time > 0.25 - 1e-12) << impact.time;
  EXPECT_CLOSE(impact.normal, (V{0, 1, 0}), 1e-12);
}

TEST(FeatureImpact, NearMissesAreMisses) {
  const V p = {0.35, 0, 0.35};
  const V a = {0.34604643638, 0.0027847887896, 0.3465812116};
  const V b = {0.35000819263, -1.5763377304e-6, 0.35001214242};
  const V c = {0.34903882032, -0.0015866575093, 0.34560164356};
  EXPECT_FALSE(
      vertex_face_impact({p, a, b, c, p, a + V{1.0120300789e-7, -1.4009994248e-4, -8.5653091896e-5},
                          b + V{-9.2976239634e-7, 1.4361165221e-6, 5.5168830145e-7},
                          c + V{1.1649271683e-4, -3.6172565398e-5, -4.7128237917e-5}}));
  EXPECT_FALSE(vertex_face_impact(
      {{0.1, 0.1, 1e-9}, {}, {1, 0, 0}, {0, 1, 0}, {0.6, 0.1, 1e-9}, {}, {1, 0, 0}, {0, 1, 0}}));
}

TEST(FeatureImpact, IsNeverLaterThanSamplingAndEndsInContact) {
  Random random(1);
  int hits = 0;
  int cut_short = 0;
  for (int trial = 0; trial < 12'000; ++trial) {
    SCOPED_TRACE(trial);
    const bool has_face = trial % 2 == 0;
    const double thickness = trial % 3 == 0 ? 0.125 : 0;
    // On a lattice, and in one plane, features are often parallel, degenerate or just touching.
    const int style = trial / 6 % 3;
    Query x;
    for (V& point : x)
      point = style == 0 ? random.vector()
                         : detail::times(random.lattice(2), {1, 1, style == 1 ? 1.0 : 0.0});
    const FeatureImpact impact = impact_of(has_face, x, thickness);
    for (int k = 0; k <= 48 && k / 48.0 < impact.time - 1e-15; ++k)
      ASSERT_GT(gap_at(has_face, x, k / 48.0).distance, thickness) << k;
    if (!impact) continue;
    ++hits;
    cut_short += impact.converged ? 0 : 1;
    EXPECT_LE(gap_at(has_face, x, impact.time).distance, thickness + 1e-6);
    V between;
    for (int k = 0; k < 4; ++k)
      between += (x[k] + (x[k + 4] - x[k]) * impact.time) * impact.weights[k];
    if (impact.time > 0) {
      EXPECT_CLOSE(between, impact.normal * thickness, 1e-6);
    }
  }
  EXPECT_GT(hits, 3000);
  EXPECT_LT(cut_short, hits / 100);
}

}  // namespace
}  // namespace abut::test
