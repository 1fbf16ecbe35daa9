#include "support/files.hpp"

namespace abut::test {
namespace {

using Row = std::array<std::int32_t, 3>;

void expect_rigid_pairs(const std::string& set, const char* fixed_file, const char* moving_file) {
  const Path folder = data("rigid-pairs/" + set);
  const Mesh fixed = load_mesh(folder / fixed_file, {.solid = false});
  const Mesh moving = load_mesh(folder / moving_file, {.solid = false});
  const auto poses = bench::load_npy<std::array<double, 12>>(folder / "poses.npy", "<f8");
  const auto distances = bench::load_npy<double>(folder / "distance.npy", "<f8");
  std::vector<Row> rows;
  for (int i = 0; i < std::ssize(poses); ++i) {
    const auto placed = at(moving, P::from_rows(poses[i].data()));
    for (const auto [a, b] : intersecting_triangles(fixed, placed)) rows.push_back({i, a, b});
    ASSERT_NEAR(distance(fixed, placed, {.depth = false}).distance, distances[i], 1e-6) << i;
    ASSERT_EQ(intersects(fixed, placed), distances[i] == 0) << i;
  }
  EXPECT_TRUE(rows == bench::load_npy<Row>(folder / "pairs.npy", "<i4")) << rows.size();
}

TEST(PublicData, RigidPairs) {
  REQUIRE_DATA();
  expect_rigid_pairs("fcl-env-rob", "env.obj", "rob.obj");
  expect_rigid_pairs("alpha-puzzle", "obstacle.obj", "robot.obj");
}

TEST(PublicData, DirtyMeshes) {
  REQUIRE_DATA();
  const nlohmann::json entries = read_json(data("dirty-meshes/expected.json"));
  EXPECT_EQ(entries.size(), 25U);
  for (const nlohmann::json& entry : entries) {
    Path file = data("dirty-meshes") / entry["file"].get<std::string>();
    SCOPED_TRACE(file);
    const Mesh mesh = load_mesh(file);
    std::vector<IndexPair> pairs;
    for (const Row& row : bench::load_npy<Row>(file.replace_extension(".pairs.npy"), "<i4")) {
      pairs.push_back({row[0], row[1]});
    }
    EXPECT_EQ(self_intersections(mesh), pairs);
    EXPECT_EQ(nlohmann::json(degenerate_triangles(mesh)), entry["degenerate_faces"]);
  }
}

}  // namespace
}  // namespace abut::test
