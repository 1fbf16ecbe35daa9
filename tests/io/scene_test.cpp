#include "support/command.hpp"

namespace abut::test {
namespace {

TEST(Scene, TheExampleHasEveryType) {
  const nlohmann::json report =
      run_abut({"check", example("shelf.json"), "--clearance", "0.1", "--json"}).json();
  EXPECT_EQ(report["parts"].size(), 24U);
  std::vector<std::string> found;
  for (const auto& f : report["findings"]) {
    found.push_back(f["a"].get<std::string>() + " " + f["status"].get<std::string>() + " " +
                    f["b"].get<std::string>());
  }
  EXPECT_EQ(found, (std::vector<std::string>{"pea inside crate", "floor penetrating lawn",
                                             "can penetrating laser", "floor close ball"}));
}

TEST(Scene, MeshesAreScaledPlacedAndShared) {
  const Scratch scratch;
  scratch.write("mug.obj", "v 0 0 0\nv 1000 0 0\nv 0 1000 0\nf 1 2 3");
  const std::vector<Part> parts = load_parts(scratch.write("a.JSON",
                                                           "\xEF\xBB\xBF"
                                                           R"({"version": 1, "bodies": [
    {"type": "mesh", "file": "mug.obj", "scale": 0.001, "position": [0, 0, 2], "quaternion": [2, 0, 0, 2]},
    // The same mesh again, and mirrored.
    {"TYPE": "Mesh", "file": "mug.obj", "scale": 0.001},
    {"type": "mesh", "file": "mug.obj", "scale": [-1, 1, 1]}]})"));
  EXPECT_EQ(parts[1].name, "mug#2");
  EXPECT_EQ(bounds(parts[0].shape).min, (V{-1, 0, 2}));
  EXPECT_EQ(parts[0].shape.get_if<Mesh>()->vertices().data(),
            parts[1].shape.get_if<Mesh>()->vertices().data());
  EXPECT_EQ(bounds(parts[2].shape).min.x, -1000);
}

TEST(Scene, FaultsNameTheBodyAndTheCause) {
  const Scratch scratch;
  const auto with_body = [&](const std::string& fields) {
    return load_parts(
        scratch.write("a.json", R"({"version": 1, "bodies": [{"name": "x", )" + fields + "}]}"));
  };
  EXPECT_REFUSED(with_body(R"("type": "sphere", "raduis": 1)"), "a.json", "body \"x\"",
                 "did you mean \"radius\"");
  EXPECT_REFUSED(with_body(R"("type": "cilinder")"), "did you mean \"cylinder\"");
  EXPECT_REFUSED(with_body(R"("type": "sphere")"), "\"radius\" is missing");
  EXPECT_REFUSED(with_body(R"("type": "sphere", "radius": -1)"), "radius is negative");
  EXPECT_REFUSED(with_body(R"("type": "sphere", "radius": "1,5")"), "must be a number", "1,5");
  EXPECT_REFUSED(with_body(R"("type": "sphere", "radius": 1, "radius": 2)"), "twice");
  EXPECT_REFUSED(with_body(R"("type": "box", "half_extents": [1, 2])"), "3 numbers");
  EXPECT_REFUSED(with_body(R"("type": "point", "quaternion": [0, 0, 0, 0])"), "is zero");
  EXPECT_REFUSED(with_body(R"("type": "mesh", "file": "gone.stl")"), "gone.stl", "cannot open");
  EXPECT_REFUSED(with_body(R"("type": "mesh", "file": "a.json")"), "not a single mesh");
  EXPECT_REFUSED(with_body("\n\"type\": "), "line 2");
  EXPECT_REFUSED(load_parts(scratch.write("a.json", R"({"version": 2, "bodies": []})")),
                 "version 2");
  EXPECT_REFUSED(load_parts(scratch.write("a.json", std::string(100000, '['))),
                 "nest beyond the limit");
}

}  // namespace
}  // namespace abut::test
