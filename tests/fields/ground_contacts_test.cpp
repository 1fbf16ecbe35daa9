// The contacts of a height field: up and out, and with no ghosts.
#include "support/fields.hpp"

namespace abut::test {
namespace {

/// `shape` over `place`, lowered until it touches and then by `depth`.
std::optional<Shape> lowered_onto(const Shape& ground, const Shape& shape, const V& place,
                                  double depth) {
  const Impact<double> impact =
      time_of_impact(ground, moving(shape, P{place + V{0, 0, 5}}, P{place - V{0, 0, 5}}));
  if (!impact) return {};
  return at(shape, P{place + V{0, 0, 5 - 10 * impact.time - depth}});
}

/// The same, where it is sure to land.
Shape resting_on(const Shape& ground, const Shape& shape, const V& place, double depth) {
  const std::optional<Shape> body = lowered_onto(ground, shape, place, depth);
  if (!body) throw Error("the body fell past the ground");
  return *body;
}

TEST(GroundContacts, AwayFromTheBorderTheyAreThoseOfTheMesh) {
  Random random(1);
  for (const double roughness : {0.0, 0.05, 0.3}) {
    const Terrain terrain = Terrain::draw(random, 70, 24, roughness);
    const Shape field = terrain.field();
    const Shape mesh = terrain.closed_mesh(-40);
    for (int round = 0; round < trial_count(15 * kPartnerKinds); ++round) {
      SCOPED_TRACE(testing::Message() << roughness << ", round " << round);
      const Shape shape = at(random_partner(random, round % kPartnerKinds, 0.5), random.pose(0));
      const double depth = random.uniform(-0.02, 0.02);
      const Shape body = resting_on(mesh, shape, terrain.some_place(random, 9), depth);
      const ContactOptions options = {.margin = 0.025, .reduce = round % 3 == 0};
      const Push found = deepest_of(contacts(field, body, options));
      const Push wanted = deepest_of(contacts(mesh, body, options));
      ASSERT_NEAR(found.penetration, wanted.penetration, std::max(depth, 0.0) / 2 + 1e-4);
      ASSERT_NEAR(distance(field, body).distance, distance(mesh, body).distance,
                  std::abs(depth) / 10);
    }
  }
}

TEST(GroundContacts, TheyPushUpAndFreeABodyAtAnyDepth) {
  Random random(2);
  for (int round = 0; round < trial_count(25 * kPartnerKinds); ++round) {
    SCOPED_TRACE(round);
    const Terrain terrain = Terrain::draw(random, 7, 9, round % 2 * 0.15);
    const P pose = random.pose(10);
    const Shape field = at(terrain.field(), pose);
    const Shape shape = at(random_partner(random, round % kPartnerKinds, 0.4), random.pose(0));
    const double depth = std::pow(10.0, random.uniform(-3, 3));
    const auto sunk = lowered_onto(terrain.field(), shape, terrain.some_place(random), depth);
    if (!sunk) continue;
    Shape body = at(*sunk, pose);
    const Distance<double> gap = distance(field, body);
    ASSERT_GT(dot(gap.normal, pose.rotation.z), 0);
    ASSERT_GE(gap.distance, -1.05 * depth - 1e-4);
    ASSERT_FALSE(intersects(field, at(body, P{gap.normal * (1e-5 - gap.distance)})));
    for (int push = 0;; ++push) {
      const auto found = contacts(body, field, {.reduce = round % 3 == 0});
      ASSERT_FALSE(found.empty() && intersects(field, body));
      for (const Manifold<double>& manifold : found)
        ASSERT_LT(dot(manifold.normal, pose.rotation.z), 0);
      const Push deepest = deepest_of(found);
      if (deepest.penetration > -1e-4) break;
      ASSERT_LT(push, 30);
      body = at(body, P{deepest.normal * (deepest.penetration - 1e-6)});
    }
  }
}

/// The pushes on a ball from the points of some pieces that are locally nearest to it.
std::vector<Push> local_minima(std::span<const Shape> pieces, const Sphere<double>& ball,
                               double margin) {
  std::vector<Push> pushes;
  for (const Shape& piece : pieces) {
    const auto own = closest_point(piece, ball.center);
    const auto leads_nearer = [&](const Shape& other) {
      return signed_distance(other, own.point) < 1e-10 &&
             closest_point(other, ball.center).distance < own.distance - 1e-13;
    };
    if (own.distance <= ball.radius + margin && std::ranges::none_of(pieces, leads_nearer))
      pushes.push_back({own.normal, own.distance - ball.radius});
  }
  return pushes;
}

std::vector<Push> pushes_of(std::span<const Manifold<double>> manifolds) {
  std::vector<Push> pushes;
  for (const Manifold<double>& manifold : manifolds) pushes.push_back(deepest_of({&manifold, 1}));
  return pushes;
}

bool are_among(std::span<const Push> some, std::span<const Push> others, double angle = 1e-6,
               double depth = 1e-9) {
  return std::ranges::all_of(some, [&](const Push& own) {
    return std::ranges::any_of(others, [&](const Push& other) {
      return norm(own.normal - other.normal) < angle &&
             std::abs(own.penetration - other.penetration) < depth;
    });
  });
}

TEST(GroundContacts, ABallHasOneWhereverTheSurfaceIsLocallyNearest) {
  Random random(4);
  int several = 0;
  for (int round = 0; round < trial_count(300); ++round) {
    SCOPED_TRACE(round);
    const Terrain terrain = Terrain::draw(random, 16, 16, round % 3 * 0.1);
    Shape ground = terrain.field();
    std::vector<Shape> pieces;
    if (round % 4 == 0) {
      std::vector<V> samples(terrain.heights.size());
      for (int i = 0; i < 16 * 16; ++i) samples[i] = terrain.corner(i / 16, i % 16);
      const Voxels voxels(samples, 0.7);
      const Compound cubes = cubes_of(voxels);
      ground = voxels;
      pieces.assign(cubes.children().begin(), cubes.children().end());
    } else {
      const Mesh mesh = terrain.closed_mesh(-40);
      const auto corners = mesh.vertices();
      for (const auto& [a, b, c] : mesh.triangles().first(2 * 15 * 15))
        pieces.emplace_back(Triangle<double>{corners[a], corners[b], corners[c]});
    }
    const double radius = random.uniform(0.1, 0.7);  // Clear of the border.
    const auto sunk = lowered_onto(ground, Sphere<double>{{}, radius},
                                   terrain.some_place(random, 6), random.uniform(-0.05, 0.05));
    if (!sunk) continue;
    const Sphere<double> ball = {sunk->pose().position, radius};
    const std::vector<Push> wanted = local_minima(pieces, ball, 0.2);
    const std::vector<Push> found = pushes_of(contacts(ground, ball, {.margin = 0.2}));
    ASSERT_TRUE(are_among(found, wanted));
    ASSERT_TRUE(are_among(wanted, found));
    const auto merged = pushes_of(contacts(ground, ball, {.margin = 0.2, .reduce = true}));
    ASSERT_TRUE(are_among(merged, wanted));
    ASSERT_TRUE(are_among(wanted, merged, std::acos(detail::kMergedCosine), kInf));
    several += merged.size() > 1;
  }
  EXPECT_GT(several, 10);
}

/// A tile of the plane with this slope, whose first sample is over `(x, 0)`.
Shape tile_of_slope(double x, const V& slope) {
  Terrain tile = {9, 5, {0.25, 0.5}};
  for (int i = 0; i < 45; ++i) tile.heights[i] = dot(tile.corner(i / 5, i % 5) + V{x, 0, 0}, slope);
  return at(tile.field(), shift(x, 0, 0));
}

TEST(GroundContacts, NeighboringFieldsGiveNoGhosts) {
  Random random(3);
  for (int round = 0; round < trial_count(60 * kBoundedKinds); ++round) {
    SCOPED_TRACE(round);
    const V slope = round % 3 == 0 ? V{} : V{random.uniform(), random.uniform(), 0} * 0.7;
    const V normal = normalized(V{0, 0, 1} - slope);
    const std::vector<Shape> tiles = {tile_of_slope(-1, slope), tile_of_slope(0, slope)};
    const Compound both(tiles);
    const Shape shape = at(random_shape(random, round % kBoundedKinds, 0.25),
                           round % 5 == 0 ? P{} : random.pose(0));
    const double depth = round % 7 == 0 ? 0.25 : random.uniform(-0.01, 0.03);
    const Shape body = resting_on(both, shape, {random.uniform(-0.25, 0.25), 2, 0}, depth);
    for (const Shape& ground : {tiles[0], tiles[1], Shape(both)}) {
      for (const Manifold<double>& manifold : contacts(ground, body, {.margin = 0.02})) {
        ASSERT_LT(norm(manifold.normal - normal), 2e-3);
        for (const Contact<double>& point : manifold)
          ASSERT_GE(point.penetration, -depth * normal.z - 1e-4);
      }
    }
    ASSERT_NEAR(deepest_of(contacts(both, body, {.margin = 0.02})).penetration, -depth * normal.z,
                1e-4);
  }
}

TEST(GroundContacts, TogetherFieldsHaveTheirTrueRidge) {
  const Compound roof({tile_of_slope(-1, {0.5, 0, 0}), tile_of_slope(0, {-0.5, 0, 0})});
  const Push push = deepest_of(contacts(roof, Sphere<double>{{0, 1.8, 0.49}, 0.5}));
  EXPECT_CLOSE(push.normal, (V{0, 0, 1}), 1e-9);
  EXPECT_NEAR(push.penetration, -0.01, 1e-9);
}

TEST(GroundContacts, AHoleHasAnEdgeAndWalls) {
  Terrain terrain = {6, 6};
  terrain.holes[2 * 5 + 2] = 1;
  const HeightField field = terrain.field();
  const auto push_at = [&](double x, double z) {
    return deepest_of(contacts(field, Sphere<double>{{x, 2.5, z}, 0.25}));
  };
  EXPECT_EQ(push_at(2.5, 0).penetration, kInf);
  EXPECT_CLOSE(push_at(2.12, 0.16).normal, (V{0.6, 0, 0.8}), 1e-9);
  EXPECT_CLOSE(push_at(2.2, -300).normal, (V{1, 0, 0}), 1e-6);
  EXPECT_NEAR(push_at(2.2, -300).penetration, -0.05, 1e-6);
  // Its centre is underground, so it is sunk and not in the shaft.
  EXPECT_GT(push_at(1.9, -300).normal.z, 0.99);
}

TEST(GroundContacts, ABoxHasItsFourCornersAndNamesItsCells) {
  const HeightField field = Terrain{40, 40, {0.1, 0.1}}.field();
  const Box<double> box = {{2.03, 2.01, 0.49}, {0.5, 0.5, 0.5}};
  const auto merged = contacts(field, box, {.max_contacts = 4, .reduce = true});
  ASSERT_EQ(merged.size(), 1U);
  ASSERT_EQ(merged[0].count, 4);
  for (const Contact<double>& point : merged[0])
    EXPECT_CLOSE(detail::abs(point.position - box.center), box.half_extents, 1e-9);
  const auto each = contacts(Sphere<double>{{0.27, 0.12, 0}, 0.01}, field);
  ASSERT_EQ(each.size(), 1U);
  EXPECT_EQ(std::pair(each[0].child_b, each[0].triangle_b), std::pair(41, 82));
}

}  // namespace
}  // namespace abut::test
