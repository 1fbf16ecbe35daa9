// The search for the largest ball in two solids, and the cells that it carves.
#include "support/meshes.hpp"

#include <abut/clash/ball/polytope.hpp>

#include <numbers>

namespace abut::test {
namespace {

/// The farthest along `direction` of the points where three planes meet and that all the others
/// keep.
double plain_support(const std::vector<std::pair<V, double>>& planes, const V& direction) {
  double top = -1e9;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        const Mat3<double> rows =
            transposed(Mat3<double>{planes[i].first, planes[j].first, planes[k].first});
        if (std::abs(determinant(rows)) < 1e-6) continue;
        const V point = inverse(rows) * V{planes[i].second, planes[j].second, planes[k].second};
        if (std::ranges::all_of(planes, [&](const auto& plane) {
              return dot(plane.first, point) <= plane.second + 1e-9;
            }))
          top = std::max(top, dot(point, direction));
      }
    }
  }
  return top;
}

TEST(ConvexCell, CutsMatchTheMeetingsOfPlanes) {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    detail::ConvexCell cell(Aabb<double>{{-1, -1, -1}, {1, 1, 1}});
    std::vector<std::pair<V, double>> planes;
    for (const V& axis : {V{1, 0, 0}, V{0, 1, 0}, V{0, 0, 1}})
      planes.insert(planes.end(), {{axis, 1}, {-axis, 1}});
    for (int cut = 0; cut < 12; ++cut) {
      // Those on the lattice pass through vertices, and repeat each other.
      const V normal = round % 2 == 0 ? random.vector(1) : random.lattice(1);
      const double level = round % 2 == 0 ? random.uniform(0.1, 1) : 1;
      planes.emplace_back(normal, level);
      if (cut % 2 == 0) cell.clip(normal, level);
      if (cut % 2 == 1 && normal != V{}) cell = cell.split(-normal, -level);
      const V direction = random.vector(1);
      ASSERT_NEAR(dot(cell.support(direction), direction), plain_support(planes, direction), 1e-8)
          << round;
    }
  }
}

/// A closed prism along z on an outline that is star-shaped about its first corner.
Soup extruded(const std::vector<V>& outline, double length) {
  Soup soup;
  const V up = {0, 0, length};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const V& p = outline[i];
    const V& q = outline[(i + 1) % outline.size()];
    soup.add({p, q, q + up}).add({p, q + up, p + up});
    if (i > 0 && i + 1 < outline.size())
      soup.add({outline[0], q, p}).add({outline[0] + up, p + up, q + up});
  }
  return soup;
}

Soup notched_star(Random& random) {
  std::vector<V> outline = {{}};
  for (int k = 0, count = random.integer(3, 12); k < count; ++k) {
    const double angle = 1.8 * std::numbers::pi * k / count;
    outline.push_back(V{std::cos(angle), std::sin(angle), 0} * random.uniform(0.2, 1));
  }
  return extruded(outline, random.uniform(0.1, 2));
}

TEST(InscribedBall, NoSampledCentreBeatsIt) {
  Random random(2);
  int overlapping = 0;
  for (int round = 0; round < 60; ++round) {
    const Shape firsts[] = {notched_star(random).mesh(), blob(2).mesh(),
                            Cylinder<double>{.radius = 0.4, .half_height = 1}};
    const Shape a = at(firsts[round % 3], random.pose(0.5));
    const Shape b =
        at((round % 2 == 0 ? notched_star(random) : notched_star(random).subdivided().subdivided())
               .mesh(),
           random.pose(0.5));
    const auto room_at = [&](const V& p) {
      return -2 * std::max(signed_distance(a, p), signed_distance(b, p));
    };
    const Overlap found = overlap(a, b, {.touch = 1e-4});
    ASSERT_TRUE(found.converged) << round;
    if (found.thickness > 0) {
      ASSERT_NEAR(room_at(found.center), found.thickness, 1e-9) << round;
      ++overlapping;
    }
    for (int start = 0; start < 8; ++start) {
      V point = random.vector(1);
      double room = room_at(point);
      for (int step = 0; step < 150; ++step) {
        const V next = point + random.vector(0.5 * std::pow(0.96, step));
        if (const double more = room_at(next); more > room)
          std::tie(point, room) = std::pair(next, more);
      }
      ASSERT_LE(room, std::max(1.05 * found.thickness, 1e-4)) << round << point;
    }
  }
  EXPECT_GT(overlapping, 30);
}

/// The tests of volumes and triangles stand in for the time.
std::pair<Finding, std::uint64_t> finding_and_work(const Soup& a, const Soup& b) {
  QueryStats stats;
  const CheckReport report =
      check(std::vector<Part>{{"", a.mesh()}, {"", b.mesh()}}, {.touch = 1e-5, .stats = &stats});
  EXPECT_TRUE(report.findings.at(0).overlap.converged);
  return {report.findings.at(0), stats.volume_tests + stats.triangle_tests};
}

TEST(InscribedBall, ALongSectionCostsWhatAShortOneDoes) {
  const double web = 0.004;
  const double flange = 0.013;
  const std::vector<V> tee = {{0, 0, 0},          {-0.09, 0, 0},      {-0.09, -flange, 0},
                              {-web, -flange, 0}, {-web, -0.4, 0},    {web, -0.4, 0},
                              {web, -flange, 0},  {0.09, -flange, 0}, {0.09, 0, 0}};
  const P pose = Random(3).pose();
  for (const double length : {1, 1000}) {
    const Soup wall =
        extruded({{-0.2, -3, 0.1}, {0.2, -3, 0.1}, {0.2, 1, 0.1}, {-0.2, 1, 0.1}}, length - 0.2);
    const auto [finding, work] =
        finding_and_work(extruded(tee, length).moved(pose), wall.moved(pose));
    // The ball touches the top of the flange and both inner corners.
    EXPECT_NEAR(finding.overlap.thickness / (flange + web * web / flange), 0.976, 0.0241) << length;
    EXPECT_LT(work, 20'000U) << length;
  }
}

TEST(InscribedBall, PartsThatFitAlongAZigzagAreSettledWhole) {
  Random random(4);
  std::vector<V> lower = {{6, -900, 0}};
  std::vector<V> upper = {{6, 900, 0}};
  for (int k = 0; k <= 12; ++k) {
    lower.push_back({12.0 - k, k % 2 * random.uniform(0.5, 2), 0});
    upper.insert(upper.begin() + 1, lower.back());
  }
  const P pose = random.pose();
  const auto [finding, work] =
      finding_and_work(extruded(lower, 50).moved(pose), extruded(upper, 50).moved(pose));
  EXPECT_EQ(finding.status, Status::kTouching);
  EXPECT_LT(work, 20'000U);
}

}  // namespace
}  // namespace abut::test
