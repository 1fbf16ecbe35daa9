// Height fields, clouds and voxels among other bodies: in a world, under cloth, in files and in the
// check.
#include "support/command.hpp"
#include "support/fields.hpp"

namespace abut::test {
namespace {

TEST(FieldScenes, AWorldOfTilesAnswersAsItsBodiesDo) {
  Random random(1);
  // With y up, as many games have it.
  const P upright = P::from_quaternion({}, {1, -1, 0, 0});
  World world({.margin = 0.01});
  std::vector<BodyId> ids;
  for (int k = 0; k < 16; ++k) {
    Terrain tile = Terrain::draw(random, 5, 5, 0.1, 0.1);
    tile.spacing = {0.5, 0.5};
    const int row = k / 4;
    ids.push_back(
        world.add({tile.field(), upright * shift(2 * (k % 4), 2 * row, 0), 1, kAllLayers, true}));
  }
  ids.push_back(world.add(
      {PointCloud(scan_points(random, 300), 0.05), shift(2, 2, -2), 1, kAllLayers, true}));
  ids.push_back(
      world.add({Voxels(scan_points(random, 300), 0.3), shift(6, 2, -6), 1, kAllLayers, true}));
  const Shape ball = Sphere<double>{{}, 0.3};
  const BodyId mover = world.add({ball});
  for (int round = 0; round < 300; ++round) {
    const P pose = upright * P{V{4, 4, round % 4 == 0 ? -500.0 : 1.0} +
                               detail::times(random.vector(), V{5, 5, 2})};
    world.move(mover, pose);
    world.update();
    const Ray<double> ray = {pose.position, random.direction()};
    const auto path = moving(ball, pose, P{random.vector(3)} * pose);
    std::size_t touching = 0;
    double gap = kInf;
    double t = kInf;
    double time = kInf;
    for (const BodyId id : ids) {
      const Shape body = at(world.body(id).shape, world.body(id).pose);
      touching += int{intersects(body, at(ball, pose), {0.01})};
      gap = std::min(gap, distance(body, at(ball, pose), {.depth = false}).distance);
      t = std::min(t, raycast(body, ray).t);
      time = std::min(time, time_of_impact(body, path).time);
    }
    ASSERT_EQ(world.contacts().size(), touching) << round;
    ASSERT_NEAR(
        world.closest_body(at(ball, pose), {.depth = false, .ignore = {&mover, 1}}).distance, gap,
        1e-9);
    ASSERT_EQ(world.raycast(ray, {.ignore = {&mover, 1}}).t, t) << round;
    ASSERT_NEAR(std::min(world.cast(path, {.ignore = {&mover, 1}}).time, 2.0), std::min(time, 2.0),
                1e-6);
  }
}

TEST(FieldScenes, ABodyThatRestsSlidesOnAcrossTiles) {
  World world;
  for (const double x : {0.0, 4.0})
    world.add({Terrain{5, 5}.field(), shift(x, 0, 0), 1, kAllLayers, true});
  const Shape box = Box<double>{.half_extents = {0.3, 0.3, 0.3}};
  const WorldMarginOptions options = {.skip_separating = true};
  EXPECT_FALSE(world.cast(moving(box, shift(1, 2, 0.299), shift(7, 2, 0.299)), options));
  EXPECT_TRUE(world.cast(moving(box, shift(1, 2, 0.299), shift(7, 2, 0.2)), options));
}

TEST(FieldScenes, ClothMeetsThemAsItMeetsTheirEquals) {
  Random random(2);
  const Terrain terrain = Terrain::draw(random, 9, 9, 0.1, 0.1);
  const PointCloud cloud(scan_points(random, 400), 0.05);
  const Voxels voxels(scan_points(random, 400), 0.3);
  const std::pair<Shape, Shape> equals[] = {{terrain.field(), terrain.closed_mesh(-40)},
                                            {cloud, balls_of(cloud)},
                                            {voxels, cubes_of(voxels)}};
  for (int round = 0; round < 30; ++round) {
    const Soup cloth = sheet(4).moved(P{{1, 1, 2.8}} * random.pose(0.2));
    const std::vector<V> next = cloth.moved(shift(0, 0, -4)).vertices;
    std::array<double, 2> times = {};
    std::array<double, 2> gaps = {};
    for (int k = 0; k < 2; ++k) {
      World world;
      world.add({k == 0 ? equals[round % 3].first : equals[round % 3].second});
      const BodyId id =
          world.add({Deformable(cloth.vertices, cloth.triangles, {.thickness = 0.01})});
      const BodyDeformation step = {id, next};
      times[k] = world.first_impact({.deformations = {&step, 1}}).time;
      ASSERT_LT(times[k], 1);
      const Soup landed = cloth.moved(shift(0, 0, 0.02 - 4 * times[k]));
      world.remove(id);
      world.add({Deformable(landed.vertices, landed.triangles, {.thickness = 0.01})});
      gaps[k] = std::ranges::min(world.proximities(0.05).distances);
    }
    EXPECT_NEAR(times[0], times[1], 1e-6) << round;
    EXPECT_NEAR(gaps[0], gaps[1], 1e-5) << round;
  }
}

TEST(FieldScenes, TheCheckMeasuresThemAsSolids) {
  const Scratch scratch;
  scratch.write("scan.ply",
                "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                "property float z\nend_header\nnan nan nan\n1000 1000 5000\n3000 3000 3000\n");
  const Path scene = scratch.write("site.json", R"({"bodies": [
    {"name": "ground", "type": "height_field", "heights": [[0, 0, 0], [0, 0, 0], [0, 0, 0]], "spacing": 4, "holes": [[1, 1]]},
    {"name": "next", "type": "height_field", "heights": [[0, 0], [0, 1]], "spacing": [4, 8], "position": [8, 0, 0]},
    {"name": "pipe", "type": "sphere", "radius": 0.5, "position": [2, 6, -900]},
    {"name": "well", "type": "sphere", "radius": 0.5, "position": [6, 6, -9]},
    {"name": "post", "type": "box", "half_extents": [1, 1, 1], "position": [6, 2, 0.7]},
    {"name": "scan", "type": "point_cloud", "file": "scan.ply", "scale": 0.001, "drop_nan": true, "radius": 0.1},
    {"name": "lamp", "type": "box", "half_extents": [0.5, 0.5, 0.5], "position": [1, 1, 5.55]},
    {"name": "heap", "type": "voxels", "size": 1, "points": [[20, 0, 0], [21, 0, 0]]},
    {"name": "ring", "type": "box", "half_extents": [0.8, 0.2, 0.2], "position": [21, 0.5, 0.5]}]})");
  const nlohmann::json report = run_abut({"check", scene, "--json"}).json();
  std::map<std::string, double> found;
  for (const auto& f : report["findings"]) {
    found[f["a"].get<std::string>() + " " + f["status"].get<std::string>() + " " +
          f["b"].get<std::string>()] = f["overlap"];
  }
  const std::map<std::string, double> wanted = {{"pipe inside ground", 1},
                                                {"ring inside heap", 0.4},
                                                {"ground penetrating post", 0.3},
                                                {"scan penetrating lamp", 0.05},
                                                {"ground touching next", 0}};
  ASSERT_EQ(found.size(), wanted.size()) << report["findings"];
  for (const auto& [name, thickness] : wanted)
    EXPECT_NEAR(found.at(name), thickness, 0.05 * thickness + 1e-3) << name;
  EXPECT_EQ(report["parts"][0]["triangles"], 6);
  EXPECT_EQ(report["parts"][7]["triangles"], 20);
}

TEST(FieldScenes, PointsAreLoadedWithOrWithoutFaces) {
  const Scratch scratch;
  const std::string header =
      "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
  const float values[] = {1, 2, 3, NAN, 0, 0, 4, 5, 6};
  const Path binary = scratch.write(
      "a.PLY", "ply\nformat binary_little_endian 1.0\n" + header + "end_header\n" +
                   std::string(reinterpret_cast<const char*>(values), sizeof(values)));
  EXPECT_EQ(load_points(binary, 0, {.drop_nan = true}).points()[2], (V{4, 5, 6}));
  EXPECT_REFUSED(load_points(binary), "a.PLY", "point 1", "drop_nan");
  const std::string text = "ply\nformat ascii 1.0\n" + header;
  const std::string faces = "element face 1\nproperty list uchar int vertex_indices\n";
  EXPECT_EQ(
      load_points(
          scratch.write("b.ply", text + faces + "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"), 2)
          .radius(),
      2);
  EXPECT_REFUSED(load_points(scratch.write("c.ply", text + "end_header\n0 0 0\n")), "c.ply",
                 "cut off");
  EXPECT_REFUSED(
      load_assembly(std::array{scratch.write("d.ply", text + "end_header\n0 0 0\n1 0 0\n0 1 0\n")}),
      "point_cloud");
  EXPECT_REFUSED(load_points(scratch.write("e.obj", "v 0 0 0")), "e.obj", ".ply");
}

TEST(FieldScenes, FaultsInASceneAreNamed) {
  const std::string flat = R"({"type": "height_field", "heights": [[0, 0], [0, 0]], )";
  EXPECT_REFUSED(shape_from_json(R"({"type": "height_field", "heights": [[0, 0], [0]]})"),
                 "heights[1]");
  EXPECT_REFUSED(shape_from_json(R"({"type": "height_field", "heights": []})"), "at least 2 by 2");
  EXPECT_REFUSED(shape_from_json(flat + R"("holes": [[0, 1]]})"), "[0, 1] is no cell");
  EXPECT_REFUSED(shape_from_json(flat + R"("holes": [[0]]})"), "[row, column]");
  EXPECT_REFUSED(shape_from_json(R"({"type": "voxels", "points": []})"), "size", "missing");
  EXPECT_REFUSED(shape_from_json(R"({"type": "point_cloud", "points": [], "file": "a.ply"})"),
                 "both");
}

}  // namespace
}  // namespace abut::test
