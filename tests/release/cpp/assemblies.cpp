// The assembly check, and the readers of `abut::io`.
#include "common.hpp"

#include <algorithm>
#include <filesystem>
#include <string>

namespace user {
namespace {

const std::filesystem::path kInputs = ABUT_RELEASE_INPUTS;

TEST(Assemblies, Check) {
  const std::vector<Part> parts = {
      {"crate", crate_mesh()},
      {"pea", Sphere<double>{{0, 0, -0.5}, 0.125}},
      {"dent", at(kBall, lifted(1.25))},
      {"spike", at(Mesh(spike_at(-0.5), spike_triangles()), lifted(20))},
      {"moon", Sphere<double>{{1.75, 0, 0}, 0.5}},
      {"floor", HalfSpace<double>{-kUp}},
      {"ignored", kBall}};
  std::size_t reported_total = 0;
  ThreadPool pool(1);
  const CheckReport report = check(
      parts, {.clearance = 0.3,
              .touch = 1e-3,
              .self = true,
              .ignore = [](std::int32_t a, std::int32_t b) { return a == 6 || b == 6; },
              .progress = [&](std::size_t /*done*/, std::size_t total) { reported_total = total; },
              .executor = &pool});
  EXPECT_EQ(report.clearance, 0.3);
  EXPECT_EQ(report.touch, 1e-3);
  EXPECT_GT(reported_total, 0U);
  EXPECT_STREQ(to_string(report.treatments.at(0)), "solid");
  EXPECT_STREQ(to_string(report.treatments.at(3)), "surface");
  EXPECT_STREQ(to_string(Treatment::kSolidByWinding), "solid_by_winding");

  std::string found;
  for (const Finding& finding : report.findings)
    found += parts[finding.a].name + " " + to_string(finding.status) + " " + parts[finding.b].name +
             ", ";
  ASSERT_EQ(found,
            "pea inside crate, crate penetrating dent, spike self spike, crate close moon, crate "
            "touching floor, ");
  EXPECT_NEAR(report.findings[1].overlap.thickness, 0.25, 0.02);
  EXPECT_EQ(report.findings[2].triangle_pairs, 1U);
  EXPECT_CLOSE(report.findings[3].distance, 0.25);
  EXPECT_AT(report.findings[3].point_b - report.findings[3].point_a, 0.25, 0, 0);
  EXPECT_TRUE(check({}).findings.empty());
}

TEST(Assemblies, Overlap) {
  const Overlap found = overlap(kCrate, at(kCrate, lifted(1.5)), {.touch = 1e-3});
  EXPECT_TRUE(found.converged);
  EXPECT_NEAR(found.thickness, 0.5, 0.03);
  EXPECT_NEAR(found.center.z, 0.75, 0.03);
}

TEST(Assemblies, Files) {
  const std::filesystem::path wedges = kInputs / "wedges.obj";
  EXPECT_EQ(load_mesh(wedges).triangles().size(), 8U);
  EXPECT_FALSE(load_mesh(wedges, {.solid = false}).is_solid());
  EXPECT_CLOSE(volume(load_tet_mesh(kInputs / "corner.mesh", MeshOptions{})), 1.0 / 6);
  EXPECT_EQ(load_parts(wedges, MeshOptions{}).at(1).name, "second");
  EXPECT_EQ(load_assembly(std::vector{wedges, wedges}, MeshOptions{}).size(), 4U);
  EXPECT_EQ(split_parts(std::vector<Part>{{"both", load_mesh(wedges)}}, MeshOptions{}).size(), 2U);
  EXPECT_CLOSE(bounds(shape_from_json(R"({"type": "sphere", "radius": 2})")).max.z, 2);
  EXPECT_NE(shape_from_json(R"({"type": "mesh", "file": "wedges.obj"})", kInputs, MeshOptions{})
                .get_if<Mesh>(),
            nullptr);
  EXPECT_THROW(load_mesh(kInputs / "absent.obj"), FileError);
}

TEST(Assemblies, TwoSetsOfParts) {
  const std::vector<Part> parts = {
      {.name = "crate", .shape = kCrate, .unit = "mm"}, {"left", kBall}, {"right", kBall}};
  const CheckReport report =
      check(std::span(parts).first(1), {.against = std::span(parts).last(2)});
  EXPECT_EQ(report.findings.size(), 2U);
  EXPECT_EQ(report.unit, "mm");
  EXPECT_EQ(std::ranges::count(findings_csv(parts, report), '\n'), 3);
  EXPECT_EQ(parts[1].get<0>(), Part(parts[1]).get<0>());
}

TEST(Assemblies, FilesOfPointsAndRobots) {
  EXPECT_EQ(load_parts(kInputs / "wedges.obj", {}, {.groups = true}).size(), 2U);
  EXPECT_EQ(load_points(kInputs / "dots.ply", 2, {.drop_nan = true}).points().size(), 2U);
  const Robot robot =
      load_robot(kInputs / "slider.urdf", {.srdf = kInputs / "slider.srdf", .packages = {kInputs}});
  EXPECT_EQ(robot.excluded(), (std::vector<LinkPair>{{"base", "head"}}));
}

TEST(Assemblies, Show) {
  std::string text;
  try {
    text = show({.parts = {{"moon", kBall}}}, {.title = "sky"});
  } catch (const Error& error) {
    if (std::string(error.what()).find("three.js") == std::string::npos) throw;
    GTEST_SKIP() << error.what();
  }
  EXPECT_NE(text.find(R"("moon")"), std::string::npos);
}

}  // namespace
}  // namespace user
