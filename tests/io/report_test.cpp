#include "support/files.hpp"
#include "support/meshes.hpp"

#include <abut/io/report/json_report.hpp>

namespace abut::test {
namespace {

TEST(Report, APartCountsTheTrianglesOfAllItsMeshes) {
  const TetMesh tetrahedron({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2, 3}});
  const Compound closed({cube(1).mesh(), Sphere<double>{}, tetrahedron});
  const std::vector<Part> parts = {{"tets", tetrahedron},
                                   {"closed", closed},
                                   {"open", Compound({closed, sheet(1).mesh()})},
                                   {"ball", Sphere<double>{}}};
  const auto report = nlohmann::json::parse(detail::info_json(parts));
  EXPECT_EQ(report["triangles"], 38);
  EXPECT_EQ(report["parts"], nlohmann::json::parse(R"([
    {"name": "tets", "triangles": 4, "closed": true},
    {"name": "closed", "triangles": 16, "closed": true},
    {"name": "open", "triangles": 18, "closed": false},
    {"name": "ball", "triangles": 0, "closed": true}])"));
}

TEST(Report, ShowListsTheContactsOfARobotInAWorld) {
  REQUIRE_LIBRARY(ABUT_HAS_THREE, "three.js", show({}));
  World world;
  world.add({.shape = HalfSpace<double>{}, .is_static = true});
  const Robot lift({{"base"}, {"ball", {Sphere<double>{{}, 1}}}},
                   {{"rise", JointType::kPrismatic, "base", "ball"}});
  const std::string page = show({.world = &world, .robot = &lift, .q = {3, 0.75}});
  EXPECT_NE(page.find(R"("penetrating","ball [1]","body 0")"), std::string::npos);
  EXPECT_NE(page.find("Shapes: 3. Pairs in contact: 1."), std::string::npos);

  const Robot door({{"frame"}, {"leaf"}}, {{"slide", JointType::kPlanar, "frame", "leaf"}});
  EXPECT_REFUSED(show({.robot = &door, .q = {1, 2, 3, 4}}), "4");
  Manifold<double> damaged;
  damaged.count = 9;
  EXPECT_REFUSED(show({}, {.contacts = {{damaged}}}), "count of 9");
}

}  // namespace
}  // namespace abut::test
