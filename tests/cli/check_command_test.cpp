#include "support/command.hpp"
#include "support/meshes.hpp"

#include <fstream>
#include <sstream>

namespace abut::test {
namespace {

std::string text_of(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

/// Cubes of side 10 along x.
std::string row_of_cubes(const std::vector<std::pair<std::string, double>>& cubes) {
  nlohmann::json bodies;
  for (const auto& [name, x] : cubes)
    bodies.push_back(
        {{"name", name}, {"type", "box"}, {"half_extents", {5, 5, 5}}, {"position", {x, 0, 0}}});
  return nlohmann::json{{"version", 1}, {"bodies", bodies}}.dump();
}

TEST(CheckCommand, OptionsDecideWhatFails) {
  const Scratch folder;
  const std::string mated = folder.write("mated.json", row_of_cubes({{"a", 0}, {"b", 9.999}}));
  EXPECT_EQ(run_abut({"check", mated, "--touch", "0.01"}).status, 0);
  EXPECT_EQ(run_abut({"check", mated, "--touch", "0.0001"}).status, 1);
  EXPECT_EQ(run_abut({"check", "--fail-on", "inside,touching", mated, "--touch", "0.01"}).status,
            1);
  EXPECT_EQ(run_abut({"check", mated, "--touch", "0", "--fail-on", "none"}).status, 0);
  EXPECT_EQ(run_abut({"check", mated, "--fail-on", "tuching"}).status, 2);
  EXPECT_EQ(run_abut({"check", mated, "--touch", "-1"}).status, 2);
  EXPECT_NEAR(run_abut({"check", mated, "--json"}).json()["touch"], 2e-4, 1e-12);
}

TEST(CheckCommand, IgnoreTakesPartsAndPairs) {
  const Scratch folder;
  const std::string scene =
      folder.write("a.json", row_of_cubes({{"bolt 1", 0}, {"n:ut", 9}, {"齿", 18}}));
  const std::pair<std::string, int> cases[] = {{"bolt*", 1},       {"n:ut", 0},    {"?", 1},
                                               {"n:ut:bolt ?", 1}, {"bolt*:?", 2}, {"bolt", 2}};
  for (const auto& [pattern, left] : cases) {
    EXPECT_EQ(run_abut({"check", "--ignore", pattern, scene, "--json"}).json()["findings"].size(),
              left)
        << pattern;
  }
}

TEST(CheckCommand, ABaselineAcceptsOnlyWhatItHas) {
  const Scratch folder;
  const auto check_with = [&](const std::vector<std::pair<std::string, double>>& cubes,
                              const std::string& baseline) {
    return run_abut({"check", folder.write("now.json", row_of_cubes(cubes)), "--clearance", "1",
                     "--baseline", baseline})
        .status;
  };
  const std::string before =
      folder.write("before.json", row_of_cubes({{"a", 0}, {"b", 9}, {"c", 19.5}}));
  const std::string baseline =
      folder.write("baseline.json", run_abut({"check", before, "--clearance", "1", "--json"}).out);
  EXPECT_EQ(check_with({{"c", 19.5}, {"b", 9}, {"a", 0}}, baseline), 0);
  EXPECT_EQ(check_with({{"a", 0}, {"b", 9}, {"c", 18}}, baseline), 1);
  EXPECT_EQ(check_with({{"a", 0}, {"b", 9}, {"d", -9}}, baseline), 1);
  EXPECT_EQ(check_with({{"a", 0}}, before), 2);
}

TEST(CheckCommand, SplitAndSelfFindWhatOnePartHides) {
  const Scratch folder;
  const Soup both = cube(5) + cube(5).moved(shift(9, 1, 2));
  std::ostringstream stl;
  stl << "solid all\n";
  for (std::size_t i = 0; i < both.triangles.size(); ++i) {
    stl << "facet normal 0 0 0\nouter loop\n";
    for (const std::int32_t corner : both.triangles[i])
      stl << "vertex " << both.vertices[corner].x << ' ' << both.vertices[corner].y << ' '
          << both.vertices[corner].z << '\n';
    stl << "endloop\nendfacet\n";
  }
  const std::string file = folder.write("a.stl", stl.str() + "endsolid\n");
  EXPECT_EQ(run_abut({"check", file}).status, 0);
  EXPECT_EQ(run_abut({"check", file, "--self", "--json"}).json()["findings"][0]["status"], "self");
  const nlohmann::json finding =
      run_abut({"check", file, "--split", "--json"}).json()["findings"][0];
  EXPECT_EQ(finding["b"], "all#2");
  EXPECT_NEAR(finding["overlap"], 1, 0.05);
}

TEST(CheckCommand, APageIsWholeAndNeverReplacesAnInput) {
  const Scratch folder;
  const std::string text = row_of_cubes({{"a", 0}, {"</script><b>", 9}});
  const std::filesystem::path scene = folder.write("a.json", text);
  const std::filesystem::path link = scene.parent_path() / "link.html";
  std::filesystem::create_symlink(scene, link);
  const std::filesystem::path other = folder.write("other.stl", "solid");
  for (const std::filesystem::path& target :
       {scene, link, other, scene.parent_path() / "absent/a.html"}) {
    EXPECT_EQ(run_abut({"check", scene, "--html", target}).status, 2) << target;
  }
  EXPECT_EQ(text_of(scene) + text_of(other), text + "solid");

  const std::filesystem::path page = folder.write("page.html", "earlier");
  EXPECT_EQ(run_abut({"check", other, "--html", page}).status, 2);
  EXPECT_EQ(text_of(page), "earlier");
  EXPECT_EQ(run_abut({"check", scene, "--html", page}).status, 1);
  EXPECT_TRUE(text_of(page).ends_with("</html>\n"));
  EXPECT_EQ(text_of(page).find("</script><b>"), std::string::npos);
}

}  // namespace
}  // namespace abut::test
