#include "deform/feature_oracle.hpp"
#include "support/convex.hpp"
#include "support/threads.hpp"

#include <abut/io/read_model.hpp>

namespace abut::test {
namespace {

/// Every vertex of the named features has a weight, and their nearest points need them all.
void expect_features(const Proximities& near, std::size_t row, std::span<const V> x, double gap,
                     double tolerance) {
  std::vector<V> sides[2];
  const V origin = x[near.vertices[row][0]];
  for (int k = 0; k < 4; ++k) {
    const double weight = near.weights[row][k];
    if (weight != 0) sides[weight > 0 ? 1 : 0].push_back(x[near.vertices[row][k]] - origin);
  }
  const auto [first, second] = near.features(row);
  ASSERT_EQ(sides[0].size(), static_cast<int>(first) + 1);
  ASSERT_EQ(sides[1].size(), static_cast<int>(second) + 1);
  // The way between the nearest points is at right angles to both features.
  for (const std::vector<V>& side : sides) {
    for (const V& corner : side)
      EXPECT_NEAR(dot(corner - side[0], near.normals[row]) * gap, 0,
                  tolerance * norm(corner - side[0]));
  }
}

double pair_thickness(const Deformable& body, const FeatureKey& key, double call) {
  const DeformableOptions& options = body.options();
  double own[2] = {};
  for (int k = 0; k < 4 && !options.vertex_thickness.empty(); ++k) {
    double& side = own[k < (key.first == FeatureKind::kVertexFace ? 1 : 2) ? 0 : 1];
    side = std::max(side, options.vertex_thickness[key.second[k]]);
  }
  return (options.thickness + own[0]) + (options.thickness + own[1]) + call;
}

void expect_rows(const Proximities& near, const FeatureValues& gaps, const Deformable& body,
                 double call, double scale) {
  const std::span<const V> now = body.vertices();
  ASSERT_EQ(near.size(), gaps.size());
  for (std::size_t row = 0; const auto& [key, gap] : gaps) {
    ASSERT_EQ(FeatureKey(near.kinds[row], near.vertices[row]), key);
    EXPECT_NEAR(near.distances[row], gap, 1e-12 * scale);
    V offset;
    V point;
    for (int k = 0; k < 4; ++k) {
      offset += (now[key.second[k]] - now[key.second[0]]) * near.weights[row][k];
      point += now[key.second[k]] * std::max(near.weights[row][k], 0.0);
    }
    const double core_gap = near.distances[row] + pair_thickness(body, key, call);
    EXPECT_CLOSE(offset, near.normals[row] * core_gap, 1e-12 * scale);
    EXPECT_CLOSE(point, near.points[row], 1e-12 * scale);
    expect_features(near, row++, now, core_gap, 1e-12 * scale);
  }
}

TEST(Searches, AgreeWithEveryPairTestedAlone) {
  Random random(1);
  const Soup flat = sheet(7);
  const std::vector<FeatureKey> pairs = all_feature_pairs(flat);
  ThreadPool one(1);
  PlainThreads two;
  std::size_t counts[3] = {};
  for (int round = 0; round < trial_count(24); ++round) {
    SCOPED_TRACE(round);
    // Slow and fast steps take different trees. Without a shake, many edges are parallel.
    const double scale = std::array{1.0, 1e-9, 1e11}[round % 3];
    const double travel = std::array{0.01, 0.2, 0.03, 3.0}[round % 4] * scale;
    const bool skip = round % 5 == 1;
    const Soup rest = pleated(7, 0.02).moved(random.pose(round % 7 == 6 ? 1e3 : 1)).scaled(scale);
    const std::vector<V> now = shaken(random, rest.vertices, round % 5 == 0 ? 0 : 0.05 * scale);
    const std::vector<V> next = shaken(random, now, travel);
    const double call = 0.001 * scale * (round % 2);
    const double margin = 0.1 * scale;
    DeformableOptions options = {.thickness = 2 * call};
    for (std::size_t i = 0; i < now.size() && round % 8 >= 4; ++i)
      options.vertex_thickness.push_back(random.uniform(0, 0.02 * scale));
    if (round % 16 >= 8 || round == 5) options.rest_vertices = rest.vertices;
    Deformable body(flat.vertices, flat.triangles, options);
    proximities(body, 0);
    body.update(now);

    FeatureValues times;
    FeatureValues gaps;
    for (const FeatureKey& key : pairs) {
      const double thickness = pair_thickness(body, key, call);
      if (!options.rest_vertices.empty() && pair_gap(key, rest.vertices) <= thickness) {
        ++counts[2];
        continue;
      }
      const FeatureImpact impact = pair_impact(key, now, next, thickness);
      if (impact && !(skip && impact.time == 0)) times[key] = impact.time;
      if (const double gap = pair_gap(key, now) - thickness; gap <= margin) gaps[key] = gap;
    }
    counts[0] += times.size();
    counts[1] += gaps.size();
    ASSERT_EQ(to_map(impacts(body, next, {call, skip, &two})), times);
    const auto earliest =
        std::ranges::min_element(times, {}, [](const auto& entry) { return entry.second; });
    for (Executor* executor : std::initializer_list<Executor*>{&one, &two}) {
      const FeatureImpact first = first_impact(body, next, {call, skip, executor});
      ASSERT_EQ(first.hit, !times.empty());
      if (!first) continue;
      EXPECT_EQ(first.time, earliest->second);
      EXPECT_EQ(std::to_array(first.vertices), earliest->first.second);
    }

    const Proximities near = proximities(body, margin, {call, round % 2 == 0 ? &two : nullptr});
    expect_rows(near, gaps, body, call, scale);
  }
  EXPECT_GT(std::ranges::min(counts), 500);
}

TEST(Searches, NameTheNearestFeatures) {
  using enum FeatureType;
  const std::vector<V> face = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  for (const auto& [point, wanted] : {std::pair(V{0.2, 0.2, 1}, kFace),
                                      {{0.7, 0.6, 1}, kEdge},
                                      {{0.3, -1, 1}, kEdge},
                                      {{-1, 3, 1}, kVertex}}) {
    std::vector<V> x = face;
    x.push_back(point);
    const auto body = Deformable::from_elements(x, {.triangles = {{0, 1, 2}}, .particles = {3}});
    EXPECT_EQ(proximities(body, 9).features(0), (NearestFeatures{kVertex, wanted}));
    EXPECT_EQ(impacts(body, x, {9}).vertex_face_features(0), (NearestFeatures{kVertex, wanted}));
  }
  const V along = {0.3, 0.7, 0.1};
  for (const auto& [from, to, wanted] :
       {std::tuple(V{1, 0.3, 0}, V{-1, 0.4, 0.3}, NearestFeatures{kEdge, kEdge}),
        {{1, 0, 0}, {2, 0, 0}, {kEdge, kVertex}},
        {{0, -1, 0}, {0, -2, 0}, {kVertex, kVertex}},
        // Parallel edges have no one common normal, so a barrier needs an end.
        {V{0.07, -0.03, 0} + along * 0.3, V{0.07, -0.03, 0} + along * 0.6, {kEdge, kVertex}}}) {
    const auto body = Deformable::from_elements({{}, along, from, to}, {.edges = {{0, 1}, {2, 3}}});
    EXPECT_EQ(proximities(body, 9).features(0), wanted);
  }
  // A particle meets an edge as a face that repeats a corner.
  const auto loose = Deformable::from_elements({face[0], face[1], {0.5, 1, 0}},
                                               {.edges = {{0, 1}}, .particles = {2}});
  EXPECT_EQ(proximities(loose, 9).features(0), (NearestFeatures{kVertex, kEdge}));
}

TEST(Searches, AResultLendsItsMemoryToTheNext) {
  const Soup soup = pleated(6, 0.02);
  const Deformable body(soup.vertices, soup.triangles);
  Proximities wide = proximities(body, 0.2);
  const double* const memory = wide.distances.data();
  const Proximities narrow = proximities(body, 0.03, {.reuse = &wide});
  EXPECT_EQ(narrow.distances.data(), memory);
  EXPECT_EQ(wide.size(), 0);
  EXPECT_EQ(narrow.distances, proximities(body, 0.03).distances);
}

TEST(Searches, PublishedSteps) {
  REQUIRE_DATA();
  for (const char* scene :
       {"cloth-funnel", "armadillo-rollers", "cloth-ball", "n-body-simulation"}) {
    SCOPED_TRACE(scene);
    const Path folder = data("deformable-steps") / scene;
    const auto start = detail::read_geometry(folder / "t0.ply");
    const auto end = detail::read_geometry(folder / "t1.ply");
    Deformable body(start.vertices, start.triangles);
    const auto canonical = [](FeatureKey key) {
      FeatureVertices& v = key.second;
      std::sort(v.begin() + (key.first == FeatureKind::kVertexFace ? 1 : 2), v.end());
      if (key.first == FeatureKind::kVertexFace) return key;
      std::sort(v.begin(), v.begin() + 2);
      if (v[2] < v[0]) v = {v[2], v[3], v[0], v[1]};
      return key;
    };
    FeatureValues found;
    for (const auto& [key, time] : to_map(impacts(body, end.vertices)))
      found[canonical(key)] = time;
    std::size_t published = 0;
    double earliest = kInf;
    for (const auto& [kind, name] :
         {std::pair(FeatureKind::kVertexFace, "vf"), {FeatureKind::kEdgeEdge, "ee"}}) {
      const auto pairs =
          bench::load_npy<FeatureVertices>(folder / (name + std::string(".pairs.npy")), "<i4");
      const auto times = bench::load_npy<double>(folder / (name + std::string(".toi.npy")), "<f8");
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (std::isnan(times[i])) continue;
        ASSERT_LE(found.at(canonical({kind, pairs[i]})), times[i]);
        earliest = std::min(earliest, times[i]);
        ++published;
      }
    }
    EXPECT_LE(found.size(), published + published / 100);
    EXPECT_NEAR(first_impact(body, end.vertices).time, earliest, 1e-9);
    EXPECT_EQ(self_intersections(body),
              bench::load_npy<IndexPair>(folder / "t0.self_intersections.npy", "<i4"));
    body.update(end.vertices);
    EXPECT_EQ(self_intersections(body),
              bench::load_npy<IndexPair>(folder / "t1.self_intersections.npy", "<i4"));
  }
}

TEST(Searches, LooseParticlesAndEdgesMeetEachOtherOnce) {
  const std::vector<V> now = {{0, 0, 0}, {1, 0, 0}, {0.5, 0, 1}, {5, 0, 0}, {5, 0, 1}};
  const Deformable body =
      Deformable::from_elements(now, {.edges = {{0, 1}}, .particles = {2, 3, 4}});
  const Impacts found =
      impacts(body, std::vector<V>{now[0], now[1], {0.5, 0, -1}, now[3], {5, 0, -3}});
  ASSERT_EQ(found.vertex_face, (std::vector<FeatureVertices>{{2, 0, 1, 1}, {3, 4, 4, 4}}));
  EXPECT_NEAR(found.vertex_face_times[0], 0.5, 1e-12);
  EXPECT_NEAR(found.vertex_face_times[1], 0.25, 1e-12);
}

TEST(Backtrack, AParticleStopsBeforeAThinWallAndCanLeave) {
  const Soup wall = sheet(2);
  const std::vector<std::vector<Shape>> scenes = {
      {}, {wall.mesh()}, {Plane<double>{}}, {Deformable(wall.vertices, wall.triangles)}};
  for (const std::vector<Shape>& obstacles : scenes) {
    std::vector<V> state = wall.vertices;
    state.push_back({0.3, 0.4, 1});
    Deformable body = Deformable::from_elements(
        state, {.triangles = obstacles.empty() ? wall.triangles : std::vector<Corners>{},
                .particles = {9}});
    const auto fly = [&](double speed) {
      return [&state, speed](double time) {
        std::vector<V> later = state;
        later[9].z += speed * time * time;
        return later;
      };
    };
    const Backtrack stop = backtrack(body, fly(-100), 1, 1e-3, {obstacles});
    EXPECT_TRUE(stop.converged && stop.vertices[9].z > 0 && stop.vertices[9].z <= 1e-3);
    EXPECT_NEAR(stop.time, 0.1, 1e-4);
    ASSERT_EQ(stop.contacts.size(), 1);
    EXPECT_EQ(stop.obstacles[0], (IndexPair{kNoIndex, obstacles.empty() ? kNoIndex : 0}));

    body.update(state = stop.vertices);
    for (const double thickness : {0.0, 0.01}) {
      EXPECT_EQ(backtrack(body, fly(1), 1, 1e-3, {obstacles, thickness}).time, 1);
      EXPECT_GT(backtrack(body, fly(-100), 1, 1e-3, {obstacles, thickness}).vertices[9].z, 0);
    }
  }
}

TEST(Searches, AWorldFindsWhatOneBodyOfAllItsDeformablesWould) {
  Random random(2);
  const Soup lower = sheet(5);
  const Soup upper = sheet(5).moved({{0, 0, 0.3}, Mat3<double>::from_z({0.1, 0.1, 1})});
  Soup whole = lower;
  whole.vertices.insert(whole.vertices.end(), upper.vertices.begin(), upper.vertices.end());
  for (const auto& [i, j, k] : upper.triangles) whole.triangles.push_back({i + 36, j + 36, k + 36});
  const Deformable joined(whole.vertices, whole.triangles, {.thickness = 0.01});
  World world;
  const BodyId a = world.add({Deformable(lower.vertices, lower.triangles, {.thickness = 0.01})});
  const BodyId b = world.add({Deformable(upper.vertices, upper.triangles, {.thickness = 0.01})});
  // The rows of the world, with the vertices of the one body.
  const auto joined_rows = [&](const BodyProximities& rows, const std::vector<double>& values) {
    FeatureValues all;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      FeatureVertices vertices = rows.vertices[row];
      for (int k = 0; k < 4; ++k) {
        const bool is_first = k < (rows.kinds[row] == FeatureKind::kVertexFace ? 1 : 2);
        vertices[k] += (is_first ? rows.bodies[row].a : rows.bodies[row].b) == b ? 36 : 0;
      }
      all[{rows.kinds[row], vertices}] = values[row];
    }
    return all;
  };
  const BodyProximities near = world.proximities(0.27);
  const Proximities own = proximities(joined, 0.27);
  ASSERT_EQ(near.size(), own.size());
  const FeatureValues gaps = joined_rows(near, near.distances);
  for (std::size_t row = 0; row < own.size(); ++row)
    EXPECT_EQ(gaps.at({own.kinds[row], own.vertices[row]}), own.distances[row]);
  for (int round = 0; round < 20; ++round) {
    std::vector<V> next = whole.vertices;
    for (V& vertex : next) vertex += detail::times(random.vector(), {0.05, 0.05, 0.4});
    const BodyDeformation step[] = {{a, std::span(next).first(36)}, {b, std::span(next).last(36)}};
    EXPECT_NEAR(world.first_impact({.deformations = step}).time, first_impact(joined, next).time,
                1e-12);
    const BodyFeatureImpacts all = world.impacts({.deformations = step});
    EXPECT_EQ(joined_rows(all, all.times), to_map(impacts(joined, next)));
  }
  EXPECT_REFUSED(world.move(a, shift(1, 0, 0)), "no pose");
  world.deform(b, lower.vertices);
  world.update();
  EXPECT_EQ(world.began().size(), 1);
  world.exclude(a, b);
  EXPECT_FALSE(world.first_impact({}));
}

TEST(Searches, ADeformableMeetsRigidBodiesNoLaterThanSampling) {
  Random random(3);
  const Soup cloth = sheet(3).moved(shift(-0.5, -0.5, 0));
  int hits = 0;
  for (int trial = 0; trial < 110; ++trial) {
    SCOPED_TRACE(trial);
    const int kind = trial % (kConvexKinds + 2);
    const Shape rigid = kind < kConvexKinds ? random_shape(random, kind, 0.5)
                        : kind == kConvexKinds
                            ? Shape(blob(1).scaled(0.4).mesh())
                            : Shape(Compound({random_shape(random, 8, 0.3), cube(0.2).mesh()}));
    const V axis = random.direction();
    const auto pose_at = [&](double t) {
      return P::from_quaternion({0, 0, 2 - 3 * t},
                                Quat<double>::from_axis_angle(axis, t * (trial % 3)));
    };
    std::vector<V> next = cloth.vertices;
    for (V& vertex : next) vertex += random.vector(0.08);
    const auto cloth_at = [&](double t) {
      std::vector<V> now = cloth.vertices;
      for (std::size_t i = 0; i < now.size(); ++i) now[i] += (next[i] - now[i]) * t;
      return Mesh(now, cloth.triangles);
    };
    World world;
    const BodyMove move = {world.add({rigid, pose_at(0)}), pose_at(1)};
    const BodyDeformation bend = {
        world.add({Deformable(cloth.vertices, cloth.triangles, {.thickness = 0.01})}), next};
    const BodyFeatureImpact impact = world.first_impact({{&move, 1}, {&bend, 1}});
    for (int k = 0; k <= 50 && k < 50 * impact.time; ++k)
      ASSERT_FALSE(intersects(cloth_at(k / 50.0), at(rigid, pose_at(k / 50.0)), {0.01}));
    if (!impact || impact.time == 0) continue;
    ++hits;
    EXPECT_TRUE(impact.kind == FeatureKind::kRigid && impact.a == bend.id && impact.b == move.id);
    EXPECT_NEAR(distance(cloth_at(impact.time), at(rigid, pose_at(impact.time))).distance, 0.01,
                1e-5);
    world.move(move.id, pose_at(impact.time));
    world.deform(bend.id, cloth_at(impact.time).vertices());
    EXPECT_GT(world.proximities(1e-3).size(), 0);
  }
  EXPECT_GT(hits, 60);
}

}  // namespace
}  // namespace abut::test
