#include "support/convex.hpp"
#include "support/small_stack.hpp"

namespace abut::test {
namespace {

using nlohmann::json;

int expect_cases_in(const Path& file) {
  std::istringstream lines(read_text(file));
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) expect_case(json::parse(line));
  return count;
}

TEST(HardCases, Reported) {
  REQUIRE_DATA();
  EXPECT_EQ(expect_cases_in(data_root() / "cases/reported.jsonl"), 75);
}

TEST(HardCases, Generated) {
  REQUIRE_GENERATED_CASES();
  EXPECT_GT(expect_cases_in(generated_cases()), 0);
}

// A whole ring of directions is nearly as good as the one along the axis.
TEST(HardCases, FlatFaceBeatsARingByAHair) {
  const Cylinder<double> can = {.radius = 0.75, .half_height = 0.75};
  EXPECT_NEAR(distance(can, at(can, shift(4e-6, 1e-6, -9e-6))).distance, -1.5 + 9e-6, 1e-8);
  const Cone<double> cone = {.radius = 0.8352, .half_height = 0.7231};
  EXPECT_NEAR(distance(cone, cone).distance, -2 * 0.7231, 1e-8);
}

// No direction is much better than another, so EPA grows to its largest.
TEST(HardCases, ConcentricRoundHullsFitASmallStack) {
  on_a_small_stack([] {
    Random random(1);
    std::vector<V> points(4000);
    for (V& point : points) point = random.direction();
    const ConvexHull ball(points);
    EXPECT_NEAR(distance(ball, at(ball, random.pose(0))).distance, -2, 0.02);
    EXPECT_TRUE(contact(Shape(ball), Shape(Ellipsoid<double>{{}, {1, 1, 1}})));
  });
}

Shape peridyno_shape(const json& s) {
  const std::string type = s["type"];
  const auto vertex = [&](int k) { return to_vec(s["vertices"][k]); };
  if (type == "point") return Point<double>{to_vec(s["at"])};
  if (type == "sphere") return Sphere<double>{to_vec(s["center"]), s["radius"]};
  if (type == "capsule") return Capsule<double>{vertex(0), vertex(1), s["radius"]};
  if (type == "disk")
    return Disk<double>::from_normal(to_vec(s["center"]), to_vec(s["normal"]), s["radius"]);
  if (type != "box") return shape_from_json(s.dump());
  const json& q = s["quaternion_xyzw"];
  return Box<double>::from_quaternion(to_vec(s["center"]), to_vec(s["half_extents"]),
                                      {q[3], q[0], q[1], q[2]});
}

TEST(PeriDyno, DistancesAndContacts) {
  REQUIRE_DATA();
  const json cases = read_json(data("peridyno-cases/cases.json"));
  EXPECT_EQ(cases["distance"].size() + cases["contact"].size(), 62U + 31U);
  for (const json& c : cases["distance"]) {
    EXPECT_NEAR(distance(peridyno_shape(c["a"]), peridyno_shape(c["b"])).distance, c["distance"],
                1e-7)
        << c;
  }
  for (const json& c : cases["contact"]) {
    SCOPED_TRACE(c.dump());
    const Shape a = peridyno_shape(c["a"]);
    const Shape b = peridyno_shape(c["b"]);
    const double expected = c["recomputed_signed_distance"];
    EXPECT_NEAR(distance(a, b).distance, expected, 1e-9);
    const Manifold<double> manifold = contact(a, b);
    EXPECT_EQ(manifold.count > 0, expected <= 1e-12);
    if (manifold.count == 0 || !c["published"].contains("normal")) continue;
    for (int k = 0; k < 3; ++k) {
      if (c["published"]["normal"][k].is_null()) continue;
      EXPECT_NEAR(manifold.normal[k], c["published"]["normal"][k], 1e-3);
    }
  }
}

TEST(PeriDyno, LinesThroughPlanesAndBoxes) {
  REQUIRE_DATA();
  const json cases = read_json(data("peridyno-cases/cases.json"))["intersection"];
  EXPECT_EQ(cases.size(), 15U);
  for (const json& c : cases) {
    SCOPED_TRACE(c.dump());
    const Shape a = peridyno_shape(c["a"]);
    const Shape b = peridyno_shape(c["b"]);
    if (c.contains("point")) {
      EXPECT_CLOSE(crossing(*a.get_if<Line<double>>(), *b.get_if<Plane<double>>()).point,
                   to_vec(c["point"]), 1e-14);
      continue;
    }
    const Box<double>& box = *b.get_if<Box<double>>();
    const Span<double> span = c["a"]["type"] == "line" ? span_inside(*a.get_if<Line<double>>(), box)
                              : c["a"]["type"] == "ray"
                                  ? span_inside(*a.get_if<Ray<double>>(), box)
                                  : span_inside(*a.get_if<Segment<double>>(), box);
    EXPECT_EQ(span.hit, intersects(a, b));
    EXPECT_TRUE(span.hit || c["returned_count"] == 0);
  }
}

}  // namespace
}  // namespace abut::test
