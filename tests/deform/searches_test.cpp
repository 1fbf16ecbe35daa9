#include "support/convex.hpp"
#include "support/meshes.hpp"
#include "support/threads.hpp"

#include <abut/io/read_model.hpp>

#include <map>
#include <set>

namespace abut::test {
namespace {

using Key = std::pair<FeatureKind, FeatureVertices>;

/// Every pair of features that share no vertex.
std::vector<Key> all_feature_pairs(const Soup& soup) {
  std::set<std::array<int, 2>> edges;
  std::vector<Key> pairs;
  for (const Corners& c : soup.triangles) {
    for (int k = 0; k < 3; ++k)
      edges.insert({std::min(c[k], c[(k + 1) % 3]), std::max(c[k], c[(k + 1) % 3])});
    for (int v = 0; v < std::ssize(soup.vertices); ++v)
      pairs.push_back({FeatureKind::kVertexFace, {v, c[0], c[1], c[2]}});
  }
  for (const auto& a : edges) {
    for (const auto& b : edges) {
      if (a < b) pairs.push_back({FeatureKind::kEdgeEdge, {a[0], a[1], b[0], b[1]}});
    }
  }
  std::erase_if(pairs, [](const Key& key) {
    return std::set(key.second.begin(), key.second.end()).size() < 4;
  });
  return pairs;
}

std::map<Key, double> to_map(const Impacts& found) {
  std::map<Key, double> times;
  for (std::size_t i = 0; i < found.vertex_face.size(); ++i)
    times[{FeatureKind::kVertexFace, found.vertex_face[i]}] = found.vertex_face_times[i];
  for (std::size_t i = 0; i < found.edge_edge.size(); ++i)
    times[{FeatureKind::kEdgeEdge, found.edge_edge[i]}] = found.edge_edge_times[i];
  EXPECT_EQ(times.size(), found.vertex_face.size() + found.edge_edge.size());
  return times;
}

TEST(Searches, AgreeWithEveryPairTestedAlone) {
  Random random(1);
  Soup soup = sheet(8);
  const std::vector<Key> pairs = all_feature_pairs(soup);
  Deformable body(soup.vertices, soup.triangles, {.thickness = 0.002});
  ThreadPool one(1);
  PlainThreads two;
  for (int round = 0; round < 6; ++round) {
    const std::vector<V> now = soup.vertices;
    for (V& vertex : soup.vertices) vertex += random.vector(0.1) + V{round * 3.0, 0, 0};
    const std::vector<V>& next = soup.vertices;
    const bool skip = round % 2 == 1;
    std::map<Key, double> times;
    std::map<Key, double> gaps;
    for (const auto& [kind, v] : pairs) {
      const V x[8] = {now[v[0]],  now[v[1]],  now[v[2]],  now[v[3]],
                      next[v[0]], next[v[1]], next[v[2]], next[v[3]]};
      const bool has_face = kind == FeatureKind::kVertexFace;
      const FeatureImpact impact =
          has_face ? vertex_face_impact(x, {0.005}) : edge_edge_impact(x, {0.005});
      if (impact && !(skip && impact.time == 0)) times[{kind, v}] = impact.time;
      const double gap =
          (has_face ? distance(Point<double>{x[0]}, Triangle<double>{x[1], x[2], x[3]})
                    : distance(Segment<double>{x[0], x[1]}, Segment<double>{x[2], x[3]}))
              .distance -
          0.005;
      if (gap <= 0.1) gaps[{kind, v}] = gap;
    }
    ASSERT_EQ(to_map(impacts(body, next, {0.001, skip, &two})), times);
    const auto earliest =
        std::ranges::min_element(times, {}, [](const auto& entry) { return entry.second; });
    for (Executor* executor : std::initializer_list<Executor*>{&one, &two}) {
      const FeatureImpact first = first_impact(body, next, {0.001, skip, executor});
      EXPECT_EQ(first.time, earliest->second);
      EXPECT_EQ(std::to_array(first.vertices), earliest->first.second);
    }

    const Proximities near = proximities(body, 0.1, {0.001});
    ASSERT_EQ(near.size(), gaps.size());
    for (std::size_t row = 0; row < near.size(); ++row) {
      EXPECT_NEAR(near.distances[row], gaps.at({near.kinds[row], near.vertices[row]}), 1e-12);
      V between;
      for (int k = 0; k < 4; ++k) between += now[near.vertices[row][k]] * near.weights[row][k];
      EXPECT_CLOSE(between, near.normals[row] * (near.distances[row] + 0.005), 1e-12);
    }
    body.update(next);
  }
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
    const auto canonical = [](Key key) {
      FeatureVertices& v = key.second;
      std::sort(v.begin() + (key.first == FeatureKind::kVertexFace ? 1 : 2), v.end());
      if (key.first == FeatureKind::kVertexFace) return key;
      std::sort(v.begin(), v.begin() + 2);
      if (v[2] < v[0]) v = {v[2], v[3], v[0], v[1]};
      return key;
    };
    std::map<Key, double> found;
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
  EXPECT_EQ(world.proximities(0.27).size(), proximities(joined, 0.27).size());
  for (int round = 0; round < 20; ++round) {
    std::vector<V> next = whole.vertices;
    for (V& vertex : next) vertex += detail::times(random.vector(), {0.05, 0.05, 0.4});
    const BodyDeformation step[] = {{a, std::span(next).first(36)}, {b, std::span(next).last(36)}};
    EXPECT_NEAR(world.first_impact({.deformations = step}).time, first_impact(joined, next).time,
                1e-12);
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
