// The searches that only meshes and pairs of compounds have, against the ways that any composite
// has.
#include "support/convex.hpp"
#include "support/meshes.hpp"
#include "support/overlaps.hpp"

namespace abut::test::quick_paths {
namespace {

Soup hills(int side) {
  Soup ground = sheet(side).scaled(8).moved(shift(-4, -4, 0));
  for (V& p : ground.vertices)
    p.z = 0.4 * std::sin(p.x) * std::cos(p.y) + 0.08 * std::sin(4 * p.x + 1) * std::sin(3 * p.y);
  return ground;
}

TEST(ConvexOnMesh, AgreesWithEachTriangleAlone) {
  const Soup soups[] = {hills(12), blob(2)};
  const VolumeKind volumes[] = {VolumeKind::kBox, VolumeKind::kAabb, VolumeKind::kSphere};
  for (int seed = 0; seed < trial_count(6 * kBoundedKinds) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double scale = std::array{1.0, 1e-4, 1e5}[seed % 3];
    const Soup soup = soups[random.integer(0, 1)].scaled(scale);
    const P pose = random.pose(scale * (seed % 5 == 0 ? 1e4 : 1));
    const Shape mesh = at(Mesh(soup.vertices, soup.triangles,
                               {.solid = false, .volume = volumes[random.integer(0, 2)]}),
                          pose);
    const Shape own =
        random_shape(random, seed % kBoundedKinds, scale * std::exp(random.uniform(-4, 0)));
    const Shape shape = at(own, pose * random.pose(2 * scale));
    double least = kInf;
    for (std::size_t i = 0; i < soup.triangles.size(); ++i)
      least =
          std::min(least, distance(at(soup.triangle(i), pose), shape, {.depth = false}).distance);
    const double tolerance = 1e-8 * scale;
    EXPECT_NEAR(distance(mesh, shape, {.depth = false}).distance, least, tolerance);
    EXPECT_TRUE(intersects(mesh, shape, {.margin = least + tolerance}));
    EXPECT_FALSE(contacts(mesh, shape, {.margin = least + tolerance}).empty());
    if (least > tolerance) {
      EXPECT_FALSE(intersects(mesh, shape, {.margin = least - tolerance}));
    }
  }
}

// A compound around the shape keeps the pair off the lift.
TEST(ConvexOnMesh, ShallowContactsAreAsDeepAsWithoutTheLift) {
  const Shape grounds[] = {hills(16).mesh(), hills(120).mesh(), blob(3).scaled(2).mesh()};
  // The first two are a segment and a rectangle that are nearly clear from behind.
  std::vector<int> seeds = {1473, 7747};
  for (int seed = 0; seed < trial_count(18 * kBoundedKinds); ++seed) seeds.push_back(seed);
  for (const int seed : seeds) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Shape& ground = grounds[seed % 3];
    const Shape own = seed % 7 == 0 ? Box<double>{.half_extents = {2, 0.2, 0.05}}
                                    : random_shape(random, seed % kBoundedKinds);
    P pose = {V{random.uniform(), random.uniform(), 6}, random.pose().rotation};
    const P below = {pose.position - V{0, 0, 12}, pose.rotation};
    const double depth = std::exp(random.uniform(-9, -4));
    const Impact<double> landing = time_of_impact(ground, moving(own, pose, below));
    if (!landing) continue;
    pose.position.z -= 12 * landing.time + depth;
    const Shape shape = at(own, pose);
    const double margin = seed % 2 * 0.02;
    const double quick = -deepest_of(contacts(ground, shape, {.margin = margin})).penetration;
    const double plain =
        -deepest_of(contacts(ground, Compound({shape}), {.margin = margin})).penetration;
    const double whole = -distance(ground, shape).distance;
    EXPECT_LE(quick, std::max(2 * whole, plain) + 1e-4);
    EXPECT_GE(quick, std::min(whole / 2, plain) - 1e-4);
  }
}

TEST(ConvexOnMesh, APlankIsNotPushedThroughARidge) {
  const Box<double> plank = {{0, 0.3, 0.4865427526}, {2, 0.2, 0.05}};
  Soup ground = sheet(60).scaled(12).moved(shift(-6, -6, 0));
  for (V& p : ground.vertices) {
    p.z = 0.4 * std::sin(p.x) * std::cos(0.8 * p.y) +
          0.08 * std::sin(4 * p.x + 1) * std::sin(3 * p.y);
  }
  const Push push = deepest_of(contacts(ground.mesh(), plank));
  EXPECT_NEAR(push.penetration, -0.01, 1e-6);
  EXPECT_CLOSE(push.normal, (V{0, 0, 1}), 1e-6);
}

TEST(CompoundPairs, AgreeWithEachPairOfChildren) {
  int apart = 0;
  const int trials = trial_count(40);
  for (int seed = 0; seed < trials && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto children_of = [&] {
      std::vector<Shape> children = {Compound(), at(cube(0.1).mesh(), random.pose()),
                                     Compound({Sphere<double>{random.vector(), 0.1}})};
      for (int count = random.integer(0, 30); count > 0; --count) {
        children.emplace_back(
            at(random_shape(random, random.integer(0, kBoundedKinds - 1), 0.2), random.pose()));
      }
      return children;
    };
    const Compound a(children_of());
    const Compound b(children_of());
    const P pose_a = random.pose(seed % 4 == 0 ? 1e5 : 1);
    const P pose_b = pose_a * random.pose(1.5);
    const auto gap_of = [&](std::size_t i, std::size_t j) {
      return distance(at(a.children()[i], pose_a), at(b.children()[j], pose_b), {.depth = false})
          .distance;
    };
    double least = kInf;
    for (std::size_t i = 0; i < a.children().size(); ++i) {
      for (std::size_t j = 0; j < b.children().size(); ++j) least = std::min(least, gap_of(i, j));
    }
    const Distance<double> gap = distance(at(a, pose_a), at(b, pose_b), {.depth = false});
    EXPECT_NEAR(gap.distance, least, 1e-8);
    EXPECT_NEAR(gap_of(gap.child_a, gap.child_b), least, 1e-8);
    EXPECT_EQ(intersects(at(a, pose_a), at(b, pose_b)), least == 0);
    EXPECT_TRUE(intersects(at(a, pose_a), at(b, pose_b), {.margin = least + 1e-8}));
    EXPECT_FALSE(contacts(at(a, pose_a), at(b, pose_b), {.margin = least + 1e-8}).empty());
    apart += least > 0 ? 1 : 0;
  }
  EXPECT_GT(apart, trials / 4);
  EXPECT_LT(apart, trials);
}

}  // namespace
}  // namespace abut::test::quick_paths
