#include "support/command.hpp"

#include <set>

namespace abut::test {
namespace {

using nlohmann::json;

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(Command, SweepFindsTheStepInWhichATriangleFallsThroughAQuad) {
  const Scratch folder;
  // The quad is concave in the last frame, where alone it would be split the other way.
  const auto frame = [&](int number, const std::string& corner, const std::string& z,
                         const std::string& faces) {
    return Word(folder.write(std::to_string(number) + ".obj",
                             "v 0 0 0\nv " + corner + " 0\nv 8 8 0\nv 0 8 0\nv 1 4 " + z +
                                 "\nv 1 5 99\nv 2 5 99\nf 1 2 3 4\n" + faces));
  };
  const std::vector<std::string> frames = {frame(0, "8 0", "5", "f 5 6 7"),
                                           frame(1, "8 0", "1", "f 5 6 7"),
                                           frame(2, "8 0", "-3", "f 5 6 7")};
  const Output result = run_abut({"sweep", frames[0], frames[1], frames[2], "--json"});
  EXPECT_EQ(result.status, 1);
  const json steps = result.json()["steps"];
  EXPECT_TRUE(steps[0]["time"].is_null());
  EXPECT_NEAR(steps[1]["time"], 0.25, 1e-9);
  EXPECT_EQ(steps[1]["vertex_face"], 1);
  EXPECT_EQ(run_abut({"sweep", frames[0], frames[1]}).status, 0);
  EXPECT_EQ(run_abut({"sweep", frames[0], frames[1], "--thickness", "2"}).status, 1);
  EXPECT_NE(run_abut({"sweep", frames[0], frame(3, "3 4", "5", "f 5 6 7")}).status, 2);
  const Output refused = run_abut({"sweep", frames[0], frame(4, "8 0", "5", "f 5 7 6")});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(has(refused.err, "4.obj") && has(refused.err, "triangle 2 has other corners"))
      << refused.err;
}

TEST(Command, EveryVolumeGivesTheSamePairsAndItsOwnStats) {
  for (const char* volume : {"aabb", "sphere", "kdop"}) {
    const Output result =
        run_abut({"self", example("pump.obj"), "--json", "--volume", volume, "--stats"});
    EXPECT_EQ(result.out, run_abut({"self", example("pump.obj"), "--json"}).out);
    EXPECT_TRUE(has(result.err, " volume tests, ") && result.err[0] != '0') << result.err;
  }
  EXPECT_EQ(run_abut({"check", example("pump.obj"), "--volume", "cube"}).status, 2);
}

TEST(Command, CheckFindsOneOfEachKindInTheExample) {
  const Output result = run_abut({"check", example("pump.obj"), "--clearance", "0.5", "--json"});
  EXPECT_EQ(result.status, 1);
  const json report = result.json();
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["parts"][0],
            (json{{"name", "base"}, {"triangles", 12}, {"treated_as", "solid"}}));
  std::vector<std::string> found;
  for (const json& f : report["findings"]) {
    found.push_back(f["a"].get<std::string>() + " " + f["status"].get<std::string>() + " " +
                    f["b"].get<std::string>());
  }
  EXPECT_EQ(found, (std::vector<std::string>{"nut inside housing", "housing penetrating pipe",
                                             "housing close cover"}));
  EXPECT_NEAR(report["findings"][2]["distance"], 0.3, 1e-12);
  EXPECT_TRUE(has(run_abut({"check", example("pump.obj")}).out, "1 inside, 1 penetrating\n"));
}

TEST(Command, PassesWithNoFindings) {
  const Scratch scratch;
  const Word low = scratch.write("low.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
  const Word high = scratch.write("high.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3");
  EXPECT_EQ(run_abut({"check", low, high}).status, 0);
  EXPECT_EQ(run_abut({"check", low, high, "--clearance", "1"}).status, 1);
  EXPECT_EQ(run_abut({"self", low}).status, 0);
}

TEST(Command, SelfAndInfo) {
  const Scratch scratch;
  const Word file = scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\nf 1 1 2\nf 3 2 1");
  const Output self = run_abut({"self", file, "--json"});
  EXPECT_EQ(self.status, 1);
  EXPECT_EQ(self.json(), json::parse(R"({"version": 1, "pairs": [[0, 2]], "degenerate": [1]})"));
  EXPECT_EQ(run_abut({"info", file, "--json"}).json(), json::parse(R"({"version": 1, "triangles": 3,
    "bounds": [[0, 0, 0], [1, 2, 0]], "parts": [{"name": "a", "triangles": 3, "closed": true}]})"));
}

TEST(Command, CannotCheckGivesOneLineAndStatusTwo) {
  const Scratch scratch;
  const Word empty = scratch.write("empty.obj", "# nothing\n");
  const std::vector<std::pair<std::vector<Word>, std::string>> cases = {
      {{"check", "absent.stl"}, "absent.stl: cannot open it"},
      {{"check", scratch.write("bad.obj", "v 0 0 0\nv 1 x 0")},
       "bad.obj: line 2: expected a number"},
      {{"check", empty}, "no triangles"},
      {{"self", empty}, "no triangles"},
      {{"info", empty, "--json"}, "no triangles"},
      {{"check", example("pump.obj"), "--clearance", "-1"}, "--clearance is negative"},
      {{"check", example("pump.obj"), "--clearance", "nan"}, "--clearance is not finite"},
      {{"check", example("pump.obj"), "--threads", "-2"}, "threads is negative"},
      {{"check", example("pump.obj"), "--fast"}, "--fast"},
      {{"check"}, "FILE"}};
  for (const auto& [arguments, cause] : cases) {
    const Output result = run_abut(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(has(result.err, cause)) << result.err;
    EXPECT_EQ(result.err.find('\n'), result.err.size() - 1) << result.err;
  }
}

TEST(Command, NamesStayText) {
  const Scratch scratch;
  const std::string name = "\x1b[2J\"{}\\ 部品";
  const Word file = scratch.write("a.obj", "o " + name + "\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3");
  EXPECT_TRUE(has(run_abut({"info", file}).out, "\\u001b[2J\"{}\\ 部品"));
  EXPECT_EQ(run_abut({"info", file, "--json"}).json()["parts"][0]["name"], name);
}

TEST(Command, HelpAndVersion) {
  EXPECT_TRUE(has(run_abut({"--help"}).out, "abut check engine.glb"));
  EXPECT_TRUE(has(run_abut({"self", "--help"}).out, "abut self scan.ply"));
  EXPECT_TRUE(has(run_abut({"--version"}).out, std::to_string(simd_target().lanes) + " lanes"));
}

TEST(Command, EngineHasItsNinetySevenNearPairs) {
  REQUIRE_DATA();
  const json expected = read_json(data("assembly/expected.json"));
  std::vector<Word> arguments = {
      "check", data("assembly/2CylinderEngine.glb"), "--clearance", "0.005", "--touch", "0.005",
      "--json"};
  const Output result = run_abut(arguments);
  const json report = result.json();
  ASSERT_EQ(report["parts"].size(), 67U);

  // Parts are matched to the expected nodes by where they are.
  std::map<std::string, int> node_of;
  for (const Part& part : load_parts(data("assembly/2CylinderEngine.glb"))) {
    for (const json& entry : expected["parts"]) {
      const P world = P::from_rows(entry["world"].get<std::vector<double>>().data());
      if (part.name.substr(0, part.name.find('#')) == entry["name"].get<std::string>() &&
          norm(world * V{1, 2, 3} - part.shape.pose() * V{1, 2, 3}) < 1e-3) {
        node_of[part.name] = entry["node"];
      }
    }
  }
  ASSERT_EQ(node_of.size(), 67U);
  std::set<std::set<int>> found;
  for (const json& finding : report["findings"]) {
    if (finding["status"] != "inside") found.insert({node_of[finding["a"]], node_of[finding["b"]]});
  }
  std::set<std::set<int>> near;
  for (const json& pair : expected["part_pairs_within_1"]) {
    if (pair["distance"] <= 0.005) near.insert(pair["nodes"].get<std::set<int>>());
  }
  EXPECT_EQ(near.size(), 97U);
  EXPECT_EQ(found, near);

  arguments.insert(arguments.end(), {"--threads", "1"});
  EXPECT_EQ(run_abut(arguments).out, result.out);
}

}  // namespace
}  // namespace abut::test
