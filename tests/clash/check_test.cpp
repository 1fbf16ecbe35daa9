#include "support/files.hpp"
#include "support/meshes.hpp"

#include <numbers>

namespace abut::test {
namespace {

Soup block(const V& half, const V& center = {}) {
  return cube(1).moved({center, {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}});
}

/// A closed tube about z, or with no bore a rod.
Soup tube(double bore, double radius, double half_length, int sides) {
  const V section[] = {{bore, 0, -half_length},
                       {radius, 0, -half_length},
                       {radius, 0, half_length},
                       {bore, 0, half_length}};
  const auto corner = [&](int side, int k) {
    const double angle = 2 * std::numbers::pi * (side % sides) / sides;
    return V{section[k % 4].x * std::cos(angle), section[k % 4].x * std::sin(angle),
             section[k % 4].z};
  };
  Soup soup;
  for (int i = 0; i < 4 * sides; ++i) {
    soup.add({corner(i / 4, i), corner(i / 4 + 1, i), corner(i / 4 + 1, i + 1)})
        .add({corner(i / 4, i), corner(i / 4 + 1, i + 1), corner(i / 4, i + 1)});
  }
  return soup;
}

Finding only_finding(const Shape& a, const Shape& b) {
  const CheckReport report =
      check(std::vector<Part>{{"a", a}, {"b", b}}, {.clearance = 0.5, .touch = 0.01});
  EXPECT_EQ(report.findings.size(), 1);
  EXPECT_TRUE(report.findings.at(0).overlap.converged);
  return report.findings.at(0);
}

void expect_overlap(const Finding& finding, double thickness) {
  EXPECT_EQ(finding.status, Status::kPenetrating);
  EXPECT_NEAR(finding.overlap.thickness, thickness, 0.05 * thickness);
}

TEST(Check, VerdictsHoldAtAnyAngleRoundingAndTessellation) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const P pose = trial == 0 ? P{} : random.pose(20);
    const auto made = [&](Soup soup) {
      for (int level = 0; level < trial % 4; ++level) soup = soup.subdivided();
      return soup.moved(pose).rounded_to_float().mesh();
    };
    const auto against_cube = [&](const V& center, double half = 5) {
      return only_finding(made(cube(5)), made(cube(half).moved({center})));
    };
    for (const double sideways : {0.0, 3.0}) {
      EXPECT_EQ(against_cube({10, sideways, sideways}).status, Status::kTouching);
      expect_overlap(against_cube({9, sideways, sideways}), 1);
      expect_overlap(against_cube({9.98, sideways, sideways}), 0.02);
      const Finding close = against_cube({10.3, sideways, sideways});
      EXPECT_TRUE(close.status == Status::kClose && std::abs(close.distance - 0.3) < 1e-5);
    }
    const Finding inside = against_cube({}, 1);
    EXPECT_TRUE(inside.status == Status::kInside && inside.a == 1);
    expect_overlap(against_cube({3.995, 0, 0}, 1), 2);
    expect_overlap(against_cube({}), 10);
    expect_overlap(only_finding(made(block({50, 0.5, 0.5})), made(block({0.5, 50, 0.5}))), 1);
    expect_overlap(only_finding(made(block({50, 50, 0.1})), made(block({50, 50, 0.1}))), 0.2);
  }
}

TEST(Check, AShaftInItsBore) {
  const P pose = Random(2).pose();
  const Shape bush = at(tube(5, 8, 10, 96).mesh(), pose);
  EXPECT_EQ(only_finding(bush, at(tube(0, 5, 30, 96).mesh(), pose)).status, Status::kTouching);
  EXPECT_EQ(only_finding(bush, at(Cylinder<double>{.radius = 5, .half_height = 30}, pose)).status,
            Status::kTouching);
  expect_overlap(only_finding(bush, at(tube(0, 5.1, 30, 96).mesh(), pose)), 0.1);
}

TEST(Check, APartThatOverfillsACavityIsNotInside) {
  // The largest ball is in a corner of the wall between them.
  expect_overlap(only_finding((cube(5) + cube(2).flipped()).mesh(), cube(3).mesh()),
                 3 - std::numbers::sqrt3);
}

TEST(Check, DirtyPartsAreStillSolids) {
  Soup holed = cube(5).subdivided();
  holed.triangles.resize(holed.triangles.size() - 8);
  Soup flipped = holed;
  for (std::size_t i = 0; i < flipped.triangles.size(); i += 2)
    std::swap(flipped.triangles[i][0], flipped.triangles[i][1]);
  Soup cracked = Soup().add({{1, 1, 5}, {1, 1, 5}, {2, 2, 5}});
  Random random(3);
  for (std::size_t i = 0; i < 12; ++i)
    cracked.add(detail::map_corners((i % 3 == 0 ? cube(5).flipped() : cube(5)).triangle(i),
                                    [&](const V& v) { return v + random.vector(1e-4); }));
  for (const Soup& dirty : {holed, holed.flipped(), flipped, cracked}) {
    EXPECT_EQ(check(std::vector<Part>{{"", dirty.mesh()}}).treatments[0],
              Treatment::kSolidByWinding);
    expect_overlap(only_finding(dirty.mesh(), at(cube(5).mesh(), shift(9, 0, -3))), 1);
    EXPECT_EQ(only_finding(dirty.mesh(), at(cube(5).mesh(), shift(10, 0, -3))).status,
              Status::kTouching);
    EXPECT_EQ(only_finding(dirty.mesh(), cube(1).mesh()).status, Status::kInside);
  }
}

TEST(Check, SheetsAndPrimitives) {
  const Mesh leaf = sheet(4).scaled(20).moved(shift(-10, -10, 0)).mesh();
  const P turn = Random(4).pose();
  EXPECT_EQ(check(std::vector<Part>{{"", leaf}}).treatments[0], Treatment::kSurface);
  for (const Shape& flat :
       {Shape(leaf), Shape(Plane<double>{}), Shape(Disk<double>{.radius = 20})}) {
    for (const Shape& solid :
         {Shape(cube(5).mesh()), Shape(Box<double>{.half_extents = {5, 5, 5}})}) {
      EXPECT_EQ(only_finding(at(flat, turn * shift(0, 0, 4.995)), at(solid, turn)).status,
                Status::kTouching);
      expect_overlap(only_finding(at(solid, turn), at(flat, turn * shift(0, 0, 4.5))), 0.5);
    }
  }
  EXPECT_EQ(only_finding(leaf, at(leaf, shift(3, 0, 0))).status, Status::kTouching);
  EXPECT_EQ(only_finding(leaf, at(leaf, turn)).status, Status::kPenetrating);
  expect_overlap(only_finding(Sphere<double>{{0, 0, 0.7}, 1}, HalfSpace<double>{}), 0.3);
  expect_overlap(only_finding(Compound({Sphere<double>{{9, 0, 0}, 1}, cube(1).mesh()}),
                              Sphere<double>{{1.6, 0, 0}, 1}),
                 0.4);
  EXPECT_NEAR(overlap(cube(1).mesh(), at(cube(1).mesh(), shift(1.5, 0.25, 0.25))).thickness, 0.5,
              0.025);
  EXPECT_EQ(overlap(cube(1).mesh(), at(cube(1).mesh(), shift(3, 0, 0))).thickness, 0);
}

/// A part's winding number and distance at a point, by a plain sum over its triangles.
struct PlainPart {
  std::vector<Triangle<double>> triangles;

  explicit PlainPart(const Shape& shape) {
    const Mesh& mesh = *shape.get_if<Mesh>();
    for (const auto& [a, b, c] : mesh.triangles())
      triangles.push_back({shape.pose() * mesh.vertices()[a], shape.pose() * mesh.vertices()[b],
                           shape.pose() * mesh.vertices()[c]});
  }

  bool contains(const V& p) const {
    double half_angle = 0;
    for (const Triangle<double>& t : triangles) {
      const V a = normalized(t.a - p);
      const V b = normalized(t.b - p);
      const V c = normalized(t.c - p);
      half_angle += std::atan2(dot(cross(a, b), c), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return std::abs(half_angle) >= std::numbers::pi;
  }
};

TEST(Check, SamplingConfirmsTheEngine) {
  REQUIRE_DATA();
  const std::vector<Part> parts = load_parts(data("assembly/2CylinderEngine.glb"));
  const CheckReport report = check(parts, {.touch = 0.005});
  Random random(5);
  int penetrating = 0;
  for (const Finding& finding : report.findings) {
    SCOPED_TRACE(parts[finding.a].name + " " + parts[finding.b].name);
    const Shape& a = parts[finding.a].shape;
    const Shape& b = parts[finding.b].shape;
    const PlainPart plain[] = {PlainPart(a), PlainPart(b)};
    const auto room_at = [&](const V& p) {
      return 2 * std::min(closest_point(a, p).distance, closest_point(b, p).distance);
    };
    const auto is_in_both = [&](const V& p) {
      return plain[0].contains(p) && plain[1].contains(p);
    };
    EXPECT_TRUE(finding.overlap.converged);
    if (finding.status == Status::kPenetrating) {
      ++penetrating;
      EXPECT_TRUE(is_in_both(finding.overlap.center));
      EXPECT_NEAR(room_at(finding.overlap.center), finding.overlap.thickness, 1e-4);
    }
    // A larger ball would have its centre a little more than its radius behind a surface.
    const double most = std::max(report.touch, finding.overlap.thickness) * 1.05;
    for (int sample = 0, tested = 0; sample < 1500 && tested < 6; ++sample) {
      const std::vector<Triangle<double>>& own = plain[sample % 2].triangles;
      const Triangle<double>& t = own[random.integer(0, static_cast<int>(own.size()) - 1)];
      const SurfacePoint<double> near = closest_point(sample % 2 == 0 ? b : a, centroid(t));
      const V point =
          centroid(t) - normalized(detail::area_normal(t)) * (most * random.uniform(0.5, 0.7));
      if (near.distance > 4 * most + 1 || room_at(point) <= most) continue;
      ++tested;
      EXPECT_FALSE(is_in_both(point)) << point;
    }
  }
  EXPECT_GE(report.findings.size(), 97);
  EXPECT_TRUE(penetrating > 0 && penetrating < 80) << penetrating;
}

TEST(Check, TheDefaultTouchFollowsThePrecisionOfTheNumbers) {
  const auto report_on = [](const Soup& a, const Soup& b) {
    return check(std::vector<Part>{{"", a.mesh()}, {"", b.mesh()}});
  };
  const P site = shift(500000, 5400000, 100);
  // Whole numbers and halves fit a float without having been rounded to one.
  for (const double reach : {0.5, 0.003}) {
    const CheckReport report =
        report_on(cube(5).moved(site), cube(5).moved(site * shift(10 - reach, 0, 0)));
    EXPECT_EQ(report.touch, 2e-4);
    EXPECT_TRUE(report.warnings.empty());
    expect_overlap(report.findings.at(0), reach);
  }
  for (const double offset : {3e3, 3e5}) {
    const P pose = shift(offset, 7, 7) * Random(6).pose();
    const auto rounded = [&](double x) {
      return cube(5).moved(pose * shift(x, 1, 2)).rounded_to_float();
    };
    const CheckReport flush = report_on(rounded(0), rounded(10));
    EXPECT_GT(flush.touch, offset * 5e-8);
    EXPECT_EQ(flush.findings.at(0).status, Status::kTouching);
    EXPECT_EQ(flush.warnings.size(), offset > 1e5 ? 1U : 0U);
    EXPECT_EQ(report_on(rounded(0), rounded(9.9)).findings.at(0).status, Status::kPenetrating);
  }
  EXPECT_EQ(
      check(std::vector<Part>{{.name = "", .shape = cube(5).mesh(), .deflection = 0.012}}).touch,
      0.03);
  EXPECT_EQ(check(std::vector<Part>{{.name = "", .shape = cube(5).mesh(), .deflection = 0.1}})
                .warnings.size(),
            1U);
}

TEST(Check, PartsAreBroughtToOneUnitOnEitherSide) {
  const std::vector<Part> own = {{.name = "", .shape = cube(1).mesh(), .unit = "m"},
                                 {"", cube(1).mesh()}};
  std::vector<Part> others = {
      {.name = "", .shape = at(cube(500).mesh(), shift(1400, 0, 0)), .unit = "mm"}};
  const CheckReport report = check(own, {.against = others});
  EXPECT_EQ(report.unit, "m");
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_EQ(report.findings[0].b, 2);
  expect_overlap(report.findings[0], 0.1);
  others[0].unit = "cubit";
  EXPECT_REFUSED(check(own, {.against = others}), "cubit");
}

TEST(Check, TwoSidedMeshes) {
  const auto two_sided = [](const Soup& soup) { return (soup + soup.flipped()).mesh(); };
  Soup holed = cube(5).subdivided();
  holed.triangles.pop_back();
  for (const Mesh& solid : {two_sided(cube(5)), two_sided(holed)}) {
    EXPECT_EQ(only_finding(solid, cube(1).mesh()).status, Status::kInside);
    expect_overlap(only_finding(solid, at(cube(5).mesh(), shift(9, 0, -3))), 1);
  }
  for (const int side : {1, 3}) {
    const Mesh leaf = two_sided(sheet(side).scaled(20).moved(shift(-10, -10, 4)));
    EXPECT_EQ(check(std::vector<Part>{{"", leaf}}).treatments[0], Treatment::kSurface);
    expect_overlap(only_finding(leaf, cube(5).mesh()), 1);
  }
}

TEST(Check, SelfReachesIntoCompoundsAndTetrahedra) {
  std::vector<V> corners = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
  for (int k = 0; k < 4; ++k) corners.push_back(corners[k] + V{0.3, 0.3, 0.3});
  const TetMesh crossed(corners, {{0, 1, 2, 3}, {4, 5, 6, 7}});
  const Compound nested({Sphere<double>{}, at(Compound({crossed.boundary()}), shift(50, 0, 0))});
  const Compound sound({cube(1).mesh(), at(cube(1).mesh(), shift(1, 0.5, 0.5))});
  const CheckReport report = check(
      std::vector<Part>{
          {"", crossed}, {"", at(nested, shift(0, 9, 0))}, {"", at(sound, shift(0, -9, 0))}},
      {.self = true});
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_EQ(report.findings[1].triangle_pairs, self_intersections(crossed.boundary()).size());
  EXPECT_NEAR(norm(report.findings[1].point_a - report.findings[0].point_a - V{50, 9, 0}), 0,
              1e-13);
}

TEST(Check, SplitTakesApartPiecesThatTouch) {
  const std::vector<Part> whole = {
      {"all", (cube(1) + cube(1).moved(shift(2, 0, 0)) + sheet(2).moved(shift(9, 0, 0))).mesh()}};
  const std::vector<Part> pieces = split_parts(whole);
  ASSERT_EQ(pieces.size(), 3);
  EXPECT_EQ(pieces[2].name, "all#3");
  EXPECT_EQ(check(pieces).findings.at(0).status, Status::kTouching);
}

}  // namespace
}  // namespace abut::test
