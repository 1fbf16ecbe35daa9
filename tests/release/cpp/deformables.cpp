#include "common.hpp"

namespace user {
namespace {

TEST(Deformables, Bodies) {
  ThreadPool pool(1);
  Deformable body(spike_at(1), spike_triangles(), {.refit = Refit::kEager});
  EXPECT_EQ(listed(body.triangles()), spike_triangles());
  EXPECT_EQ(body.options().refit, Refit::kEager);
  EXPECT_FALSE(body.is_solid());
  EXPECT_TRUE(self_intersections(body).empty());
  body.update(spike_at(-0.5), {.executor = &pool});
  EXPECT_EQ(listed(body.vertices()), spike_at(-0.5));
  EXPECT_EQ(self_intersections(body, {.skip_neighbors = true}), (Pairs{{0, 1}}));
  EXPECT_TRUE(Deformable(corner_tet_mesh()).is_solid());
  EXPECT_FALSE(Deformable(corner_tet_mesh(), {.solid = false}).is_solid());

  const Deformable loose = Deformable::from_elements(
      spike_at(1), {.triangles = {{0, 1, 2}}, .edges = {{3, 4}}, .particles = {5}},
      {.thickness = 0.125,
       .vertex_thickness = {0, 0, 0, 0, 0, 0.25},
       .volume = VolumeKind::kSphere});
  EXPECT_EQ(loose.elements().particles, std::vector{5});
  EXPECT_CLOSE(distance(loose, Point<double>{{-0.5, 0, 3}}).distance, 0.625);
}

TEST(Deformables, Proximities) {
  const Proximities found =
      proximities(Deformable(spike_at(0.25), spike_triangles()), 0.5, {.thickness = 0.125});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found.kinds[0], FeatureKind::kVertexFace);
  EXPECT_EQ(found.vertices[0], (FeatureVertices{3, 0, 1, 2}));
  EXPECT_CLOSE(found.weights[0][0], -1);
  EXPECT_CLOSE(found.distances[0], 0.125);
  EXPECT_AT(found.normals[0], 0, 0, -1);
  EXPECT_AT(found.points[0], 0, 0, 0);
}

TEST(Deformables, Impacts) {
  const Deformable body(spike_at(0.5), spike_triangles());
  const FeatureImpact first =
      first_impact(body, spike_at(-0.5), {.thickness = 0.25, .skip_initial = true});
  EXPECT_TRUE(first && first.hit && first.converged);
  EXPECT_CLOSE(first.time, 0.25);
  EXPECT_EQ(first.kind, FeatureKind::kVertexFace);
  EXPECT_EQ(first.vertices[0], 3);
  EXPECT_CLOSE(first.weights[0], -1);
  EXPECT_AT(first.normal, 0, 0, -1);
  EXPECT_AT(first.point, 0, 0, 0);

  const Impacts all = impacts(body, spike_at(-0.5));
  EXPECT_EQ(all.vertex_face, (std::vector<FeatureVertices>{{3, 0, 1, 2}}));
  EXPECT_CLOSE(all.vertex_face_times.at(0), 0.5);
  EXPECT_TRUE(all.vertex_face_converged.at(0));
  EXPECT_TRUE(all.edge_edge.empty() && all.edge_edge_times.empty() &&
              all.edge_edge_converged.empty());
}

TEST(Deformables, OnePairOfFeatures) {
  const Vector vertex_face[8] = {{0, 0, 1},  {-1, -1, 0}, {1, -1, 0}, {0, 1, 0},
                                 {0, 0, -1}, {-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
  const Vector edge_edge[8] = {{-1, 0, 1},  {1, 0, 1},  {0, -1, 0}, {0, 1, 0},
                               {-1, 0, -1}, {1, 0, -1}, {0, -1, 0}, {0, 1, 0}};
  EXPECT_CLOSE(vertex_face_impact(vertex_face).time, 0.5);
  EXPECT_CLOSE(vertex_face_impact(vertex_face, {.thickness = 0.5}).time, 0.25);
  EXPECT_EQ(edge_edge_impact(edge_edge).kind, FeatureKind::kEdgeEdge);
  EXPECT_CLOSE(edge_edge_impact(edge_edge, {.thickness = 0.5}).time, 0.25);
}

TEST(Deformables, Backtracking) {
  const Deformable body(spike_at(1), spike_triangles());
  const auto fall = [](double time) { return spike_at(1 - time); };
  EXPECT_NEAR(backtrack(body, fall, 1.5, 1e-3).time, 1, 2e-3);

  const std::vector<Shape> obstacles = {Sphere<double>{{0, 0, 0.375}, 0.125}};
  const Backtrack stop = backtrack(body, fall, 0.75, 1e-3, {.obstacles = obstacles});
  EXPECT_TRUE(stop.converged);
  EXPECT_NEAR(stop.time, 0.5, 2e-3);
  EXPECT_EQ(stop.vertices, fall(stop.time));
  EXPECT_EQ(stop.contacts.kinds.at(0), FeatureKind::kRigid);
  EXPECT_EQ(stop.obstacles.at(0), (IndexPair{kNoIndex, 0}));
}

TEST(Deformables, RestVerticesAndSeparatingPairs) {
  const Deformable body = Deformable::from_mesh(Mesh(spike_at(0.125), spike_triangles()),
                                                {.rest_vertices = spike_at(1)});
  EXPECT_TRUE(first_impact(body, spike_at(1), {.thickness = 0.25}));
  EXPECT_FALSE(first_impact(body, spike_at(1), {.thickness = 0.25, .skip_separating = true}));
}

TEST(Deformables, Candidates) {
  const Deformable body(spike_at(0.5), spike_triangles());
  const Candidates pairs = candidates(body, spike_at(0), 0.5, {.thickness = 0.25});
  const std::vector<Vector> halfway = spike_at(0.25);
  EXPECT_GT(pairs.size(), 0U);
  EXPECT_EQ(pairs.margin(), 0.5);
  EXPECT_TRUE(pairs.covers(Candidates::State(halfway), 0));

  Proximities earlier = proximities(body, 1);
  const Proximities found = pairs.proximities(0.0, {.margin = 0.375, .reuse = &earlier});
  const NearestFeatures tip_on_floor = {.first = FeatureType::kVertex,
                                        .second = FeatureType::kFace};
  EXPECT_EQ(found.features(0), tip_on_floor);
  EXPECT_EQ(pairs.first_impact(1.0, {.start = 0.25}).features(), tip_on_floor);
  const Impacts all = pairs.impacts(1.0, {.skip_initial = true, .skip_separating = true});
  EXPECT_CLOSE(all.vertex_face_weights.at(0)[0], -1);
  EXPECT_EQ(all.vertex_face_features(0), tip_on_floor);

  const std::vector<Vector> crossed = {{-1, 0, 1}, {1, 0, 1}, {0, -1, 0}, {0, 1, 0}};
  const std::vector<Vector> next = {{-1, 0, -1}, {1, 0, -1}, {0, -1, 0}, {0, 1, 0}};
  const Impacts edges =
      impacts(Deformable::from_elements(crossed, {.edges = {{0, 1}, {2, 3}}}), next);
  EXPECT_CLOSE(edges.edge_edge_weights.at(0)[0], -0.5);
  EXPECT_EQ(edges.edge_edge_features(0).first, FeatureType::kEdge);
}

}  // namespace
}  // namespace user
