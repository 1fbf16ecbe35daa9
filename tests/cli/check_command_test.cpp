#include "support/command.hpp"
#include "support/meshes.hpp"

#include <fstream>
#include <sstream>

namespace abut::test {
namespace {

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
  const Path mated = folder.write("mated.json", row_of_cubes({{"a", 0}, {"b", 9.999}}));
  EXPECT_EQ(run_abut({"check", mated, "--touch", "0.01"}).status, 0);
  EXPECT_EQ(run_abut({"check", mated, "--touch", "0.0001"}).status, 1);
  EXPECT_EQ(run_abut({"check", "--fail-on", "inside,touching", mated, "--touch", "0.01"}).status,
            1);
  EXPECT_EQ(run_abut({"check", mated, "--touch", "0", "--fail-on", "none"}).status, 0);
  EXPECT_EQ(run_abut({"check", mated, "--fail-on", "tuching"}).status, 2);
  EXPECT_EQ(run_abut({"check", mated, "--touch", "-1"}).status, 2);
  EXPECT_NEAR(run_abut({"check", mated, "--json"}).json()["touch"], 2e-4, 1e-12);
}

TEST(CheckCommand, PrintsRoundingInAPlaceAsZero) {
  const Scratch folder;
  const Path scene = folder.write("a.json", R"({"version": 1, "bodies": [
    {"name": "a", "type": "sphere", "radius": 1, "position": [1e-15, 0, 0]},
    {"name": "b", "type": "sphere", "radius": 1, "position": [1e-15, 0, 2.5]}]})");
  EXPECT_NE(run_abut({"check", scene, "--clearance", "1"}).out.find(" 0, 0, 1.25\n"),
            std::string::npos);
}

TEST(CheckCommand, IgnoreTakesPartsAndPairs) {
  const Scratch folder;
  const Path scene = folder.write("a.json", row_of_cubes({{"bolt 1", 0}, {"n:ut", 9}, {"齿", 18}}));
  const std::pair<std::string, int> cases[] = {{"bolt*", 1},       {"n:ut", 0},    {"?", 1},
                                               {"n:ut:bolt ?", 1}, {"bolt*:?", 2}, {"bolt", 2}};
  for (const auto& [pattern, left] : cases) {
    EXPECT_EQ(run_abut({"check", "--ignore", pattern, scene, "--json"}).json()["findings"].size(),
              left)
        << pattern;
  }
}

TEST(CheckCommand, WarnsOfAPatternThatMatchesNothing) {
  const Scratch folder;
  const Path scene = folder.write("a.json", row_of_cubes({{"bolt 1", 0}, {"n:ut", 9}}));
  const Output result = run_abut({"check", scene, "--ignore", "n:ut:bolt*", "--ignore", "bolt",
                                  "--ignore", "n:ut", "--ignore", "bolt*:nut"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err,
            "abut: warning: --ignore \"bolt\" matches nothing\n"
            "abut: warning: --ignore \"bolt*:nut\" matches nothing\n");
}

TEST(CheckCommand, ABaselineAcceptsOnlyWhatItHas) {
  const Scratch folder;
  const auto check_with = [&](const std::vector<std::pair<std::string, double>>& cubes,
                              const Path& baseline) {
    return run_abut({"check", folder.write("now.json", row_of_cubes(cubes)), "--clearance", "1",
                     "--baseline", baseline})
        .status;
  };
  const Path before = folder.write("before.json", row_of_cubes({{"a", 0}, {"b", 9}, {"c", 19.5}}));
  const Path baseline =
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
  const Path file = folder.write("a.stl", stl.str() + "endsolid\n");
  EXPECT_EQ(run_abut({"check", file}).status, 0);
  EXPECT_EQ(run_abut({"check", file, "--self", "--json"}).json()["findings"][0]["status"], "self");
  const nlohmann::json finding =
      run_abut({"check", file, "--split", "--json"}).json()["findings"][0];
  EXPECT_EQ(finding["b"], "all#2");
  EXPECT_NEAR(finding["overlap"], 1, 0.05);
}

TEST(CheckCommand, AgainstKeepsOnlyThePairsAcross) {
  const Scratch folder;
  const Path own = folder.write("a.json", row_of_cubes({{"a", 0}, {"b", 9}}));
  const Path near = folder.write("b.json", row_of_cubes({{"a", 18}, {"d", 27}}));
  const nlohmann::json findings =
      run_abut({"check", own, "--against", near, "--json"}).json()["findings"];
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0]["a"], "b");
  EXPECT_EQ(findings[0]["b"], "a#2");
  EXPECT_EQ(run_abut({"check", own, "--against", folder.write("c.json", row_of_cubes({{"c", 50}}))})
                .status,
            0);
}

TEST(CheckCommand, ACsvKeepsNamesAsTextAndNeverReplacesAnInput) {
  const Scratch folder;
  const Path csv = folder.path("out.csv");
  const std::pair<std::string, std::string> cells[] = {
      {"=1+1", "'=1+1"}, {"@x", "'@x"},          {"007", "'007"},
      {"1-2", "'1-2"},   {"1E5", "'1E5"},        {"MAR1", "'MAR1"},
      {"true", "'true"}, {"M8 bolt", "M8 bolt"}, {"a,\"齿\"\nb", "a,\"\"齿\"\"\nb"}};
  for (const auto& [name, cell] : cells) {
    EXPECT_EQ(run_abut({"check", folder.write("a.json", row_of_cubes({{name, 0}, {"b", 9}})),
                        "--csv", csv})
                  .status,
              1);
    EXPECT_NE(read_text(csv).find("\r\npenetrating,\"" + cell + "\",\"b\","), std::string::npos)
        << read_text(csv);
  }
  EXPECT_TRUE(read_text(csv).starts_with("\xEF\xBB\xBFstatus,a,b,overlap,"));
  const Path scene = folder.path("a.json");
  const std::string before = read_text(scene);
  EXPECT_EQ(run_abut({"check", scene, "--csv", scene}).status, 2);
  EXPECT_EQ(run_abut({"check", scene, "--csv", csv, "--html", csv}).status, 2);
  EXPECT_EQ(read_text(scene), before);
}

TEST(CheckCommand, SiteCoordinatesArePrintedInFullAndCoarseOnesEarnAWarning) {
  const Scratch folder;
  const Output precise = run_abut(
      {"check", folder.write("a.json", row_of_cubes({{"a", 5400000.1}, {"b", 5400009.6}}))});
  EXPECT_EQ(precise.status, 1);
  EXPECT_NE(precise.out.find(" 5400004.8"), std::string::npos) << precise.out;
  EXPECT_EQ(precise.err, "");

  const auto binary_stl = [&](const std::string& name, double y) {
    const Soup soup = cube(5).moved(shift(500000, y, 100));
    std::string bytes = std::string(80, ' ') + std::string("\x0C\0\0\0", 4);
    for (std::size_t i = 0; i < 12; ++i) {
      const Triangle<double> t = soup.triangle(i);
      const std::array<Vec3<float>, 4> record = {Vec3<float>{}, cast<float>(t.a), cast<float>(t.b),
                                                 cast<float>(t.c)};
      bytes += std::string(reinterpret_cast<const char*>(record.data()), 48) + std::string(2, '\0');
    }
    return folder.write(name, bytes);
  };
  const Output coarse =
      run_abut({"check", binary_stl("a.stl", 5400000), binary_stl("b.stl", 5400009.5), "--json"});
  EXPECT_EQ(coarse.status, 1);
  EXPECT_NE(coarse.err.find("warning: the coordinates are only precise to about 1,"),
            std::string::npos)
      << coarse.err;
  EXPECT_EQ(coarse.json()["warnings"].size(), 1U);
}

TEST(CheckCommand, FilesAsOtherProgramsWriteThem) {
  REQUIRE_DATA();
  for (const nlohmann::json& expected : read_json(data("exports/expected.json"))) {
    SCOPED_TRACE(expected.dump());
    std::vector<Word> words = {"check", "--json"};
    for (const std::string& option : expected.value("options", std::vector<std::string>()))
      words.emplace_back(option);
    for (const std::string file : expected.at("files")) words.emplace_back(data("exports/" + file));
    const auto [status, out, err] = run_abut(words);
    if (!ABUT_HAS_DRACO && err.find("needs Draco") != std::string::npos) continue;
    if (!ABUT_HAS_ASSIMP && err.find("needs Assimp") != std::string::npos) continue;
    if (status == 2 && (expected.contains("may_refuse") || expected.value("check_exit", 0) == 2))
      continue;
    ASSERT_EQ(status, expected.value("check_exit", status == 1 ? 1 : 0));
    if (!expected.contains("bounds")) continue;
    words[0] = "info";
    const nlohmann::json read = run_abut(words).json();
    EXPECT_EQ(read["triangles"], expected.at("triangles"));
    EXPECT_EQ(read["parts"].size(), expected.value("parts", 1U));
    for (int end = 0; end < 2; ++end)
      EXPECT_LT(norm(to_vec(read["bounds"][end]) - to_vec(expected["bounds"][end])), 1e-3);
  }
}

TEST(CheckCommand, APageIsWholeAndNeverReplacesAnInput) {
  const Scratch folder;
  const std::string text = row_of_cubes({{"a", 0}, {"</script><b>", 9}});
  const std::filesystem::path scene = folder.write("a.json", text);
  const std::filesystem::path link = scene.parent_path() / "link.html";
  std::error_code unsupported;  // by Windows, without a privilege
  std::filesystem::create_symlink(scene, link, unsupported);
  if (unsupported) std::filesystem::create_hard_link(scene, link);
  const std::filesystem::path other = folder.write("other.stl", "solid");
  for (const std::filesystem::path& target :
       {scene, link, other, scene.parent_path() / "absent/a.html"}) {
    EXPECT_EQ(run_abut({"check", scene, "--html", target}).status, 2) << target;
  }
  EXPECT_EQ(read_text(scene) + read_text(other), text + "solid");

  const std::filesystem::path page = folder.write("page.html", "earlier");
  EXPECT_EQ(run_abut({"check", other, "--html", page}).status, 2);
  EXPECT_EQ(read_text(page), "earlier");
  const Output written = run_abut({"check", scene, "--html", page});
  if (!ABUT_HAS_THREE) {
    EXPECT_NE(written.err.find("needs three.js"), std::string::npos);
    EXPECT_EQ(read_text(page), "earlier");
    GTEST_SKIP() << "this build has no three.js";
  }
  EXPECT_EQ(written.status, 1);
  EXPECT_TRUE(read_text(page).ends_with("</html>\n"));
  EXPECT_EQ(read_text(page).find("</script><b>"), std::string::npos);
}

}  // namespace
}  // namespace abut::test
