// The kernels with one pair, ray or point in each lane, against single calls.
#include "support/batches.hpp"
#include "support/convex.hpp"

namespace abut::test {
namespace {

/// The kinds of `random_shape` that lanes take.
constexpr int kLaneShapeKinds = 9;
constexpr int kRoundAndSolidKinds[] = {2, 4, 5, 6, 8};

std::vector<P> random_poses(Random& random, int count, double reach, const V& center = {}) {
  std::vector<P> poses(count);
  for (P& pose : poses) pose = P{center} * random.pose(reach);
  return poses;
}

/// A shape with coordinates in quarters, which makes many features coincide.
Shape lattice_shape(Random& random, int kind) {
  const auto corner = [&] { return random.lattice(2) * 0.5; };
  const auto size = [&] { return 0.25 * random.integer(1, 3); };
  switch (kind) {
    case 0: return Sphere<double>{{}, size()};
    case 1: return Capsule<double>::along_z(0.25, size());
    case 2: return Box<double>{{}, {0.5, 0.5, 0.5}};
    case 3: return Box<double>{{}, {size(), size(), size()}};
    case 4: return Triangle<double>{corner(), corner(), corner()};
    default: return Tetrahedron<double>{corner(), corner(), corner(), corner()};
  }
}

/// Turns by multiples of 45° about two axes, from a place on the lattice.
P lattice_pose(Random& random) {
  const auto turn = [&] {
    const int eighths = random.integer(0, 2) == 0 ? random.integer(0, 7) : 2 * random.integer(0, 3);
    const V axis = Mat3<double>{}[random.integer(0, 2)];
    return P::from_quaternion(
        {}, Quat<double>::from_axis_angle(axis, eighths * detail::kPi<double> / 4));
  };
  const P first = turn();
  return P{random.lattice(3) * 0.25} * first * turn();
}

/// `pose`, off by about `error` in place and in angle.
P nudged(Random& random, const P& pose, double error) {
  const V turn = random.vector(error);
  return pose * P::from_quaternion(random.vector(error), {1, turn.x, turn.y, turn.z});
}

TEST(BatchKernels, AgreeInGeneralPosition) {
  Random random(1);
  for (int trial = 0; trial < trial_count(6) * kLaneShapeKinds * kLaneShapeKinds; ++trial) {
    const double scale = std::array{1.0, 1.0, 1e-6, 1e6, 1e-40}[random.integer(0, 4)];
    const Shape a = random_shape(random, trial % kLaneShapeKinds, scale);
    const Shape b = random_shape(random, trial / kLaneShapeKinds % kLaneShapeKinds,
                                 scale * (random.integer(0, 3) == 0 ? 30 : 1));
    const V center = random.vector(random.integer(0, 2) == 0 ? 1e6 * scale : 0);
    const int count = random.integer(1, 150);
    std::vector<P> poses_a = random_poses(random, count, 0.7 * scale, center);
    const std::vector<P> poses_b = random_poses(random, count, 0.7 * scale, center);
    // Rotations that were kept in float are only nearly rigid.
    if (random.integer(0, 3) == 0) {
      for (P& pose : poses_a) pose.rotation = cast<double>(cast<float>(pose.rotation));
    }
    ASSERT_TRUE(batches_agree(a, poses_a, b, poses_b, 0.2 * scale * random.integer(0, 1),
                              std::array{1, 2, 4, 8, 8}[random.integer(0, 4)]))
        << "trial " << trial;
  }
}

// Stacks and rests: exactly aligned, aligned but for rounding, and nearly so.
TEST(BatchKernels, AgreeWhereFeaturesCoincide) {
  Random random(2);
  for (int trial = 0; trial < trial_count(20) * 36; ++trial) {
    const Shape a = lattice_shape(random, trial % 6);
    const Shape b = lattice_shape(random, trial / 6 % 6);
    const P common = random.integer(0, 1) == 0 ? P{} : random.pose(10);
    const double error = random.integer(0, 1) == 0 ? 0 : std::pow(10, random.uniform(-16, -2));
    const double sunk = std::array{0.0, 1e-3, 0.01}[random.integer(0, 2)];
    std::vector<P> poses_a;
    std::vector<P> poses_b;
    for (int i = 0; i < 64; ++i) {
      poses_a.push_back(common * P{{0, 0, sunk}, lattice_pose(random).rotation});
      poses_b.push_back(common * nudged(random, lattice_pose(random), error));
    }
    ASSERT_TRUE(batches_agree(a, poses_a, b, poses_b, 0.25 * random.integer(0, 1),
                              std::array{1, 2, 4, 8}[random.integer(0, 3)]))
        << "trial " << trial;
  }
}

TEST(BatchKernels, WitnessPointsStayOnTheSurfacesAtPosesThatWereKeptInFloat) {
  Random random(7);
  for (int trial = 0; trial < trial_count(3000); ++trial) {
    const auto rounded = [&] { return cast<double>(cast<float>(random.pose(0.4))); };
    const Shape a = at(random_shape(random, random.integer(4, 9)), rounded());
    const Shape b = at(random_shape(random, random.integer(4, 9)), rounded());
    const Distance<double> gap = distance(a, b);
    ASSERT_NEAR(signed_distance(a, gap.point_a), 0, 1e-5) << "trial " << trial;
    ASSERT_NEAR(signed_distance(b, gap.point_b), 0, 1e-5) << "trial " << trial;
  }
}

// If lanes left everything to the single calls, the tests above would pass too.
TEST(BatchKernels, DecideNearlyAllPairs) {
  using namespace detail;
  Random random(3);
  const auto decided_share = [&](const Shape& a, const Shape& b, const auto& place_b) {
    const std::vector<P> poses_a(kBlockSize);
    int left = 0;
    constexpr int kBlocks = 8;
    for (int block = 0; block < kBlocks; ++block) {
      std::vector<P> poses_b(kBlockSize);
      std::ranges::generate(poses_b, place_b);
      const LaneOperand operands[] = {LaneOperand(a, poses_a), LaneOperand(b, poses_b)};
      OperandBlock sides[2];
      operands[0].fill(sides[0], 0, kBlockSize, true);
      const PairBlock pairs = {sides[0], sides[1], operands[1].fill(sides[1], 0, kBlockSize, true)};
      std::vector<std::uint8_t> hits(kBlockSize);
      std::vector<Manifold<double>> manifolds(kBlockSize);
      left += std::popcount(lane_intersects(pairs, 0, hits.data()) |
                            lane_contact(pairs, {.margin = 0.1}, manifolds.data()));
    }
    return 1 - static_cast<double>(left) / (kBlocks * kBlockSize);
  };
  for (const int first : kRoundAndSolidKinds) {
    for (const int second : kRoundAndSolidKinds) {
      const Shape a = random_shape(random, first);
      const Shape b = random_shape(random, second);
      EXPECT_GT(decided_share(a, b, [&] { return random.pose(); }), 0.85) << first << " " << second;
    }
  }
  const Box<double> crate = {.half_extents = {0.5, 0.5, 0.5}};
  for (const double error : {0.0, 1e-3}) {
    const auto on_top = [&] { return nudged(random, shift(0, 0, 0.99), error); };
    EXPECT_GT(decided_share(crate, crate, on_top), 0.85) << "a stack, off by " << error;
  }
}

TEST(BatchKernels, NoResultDependsOnTheOthers) {
  Random random(4);
  ThreadPool two(2);
  for (const int first : kRoundAndSolidKinds) {
    for (const int second : kRoundAndSolidKinds) {
      const Shape a = random_shape(random, first);
      const Shape b = random_shape(random, second);
      const std::vector<P> poses = random_poses(random, 601, 1);
      const auto gaps = distance(a, at_each(b, poses), {.executor = &two});
      const auto manifolds = contact(a, at_each(b, poses), {.margin = 0.1, .executor = &two});
      for (std::size_t i = 0; i < poses.size(); i += 5) {
        const auto alone = at_each(b, std::span(poses).subspan(i, 1));
        ASSERT_EQ(distance(a, alone)[0].point_b, gaps[i].point_b);
        ASSERT_TRUE(are_alike(contact(a, alone, {0.1})[0], manifolds[i], 0, 0, 1));
      }
    }
  }
}

TEST(BatchKernels, TakeTypedAndPlacedShapes) {
  Random random(5);
  const Box<float> crate = {.half_extents = {0.5F, 0.25F, 0.75F}};
  const auto rod = at(Capsule<double>::along_z(0.25, 0.5), random.pose(0.3));
  const Shape turned_crate = at(crate, random.pose(0.3));
  const std::vector<P> poses = random_poses(random, 70, 1);
  const auto typed = contact(at_each(crate, poses), rod);
  const auto mixed = contact(rod, at_each(turned_crate, poses));
  for (std::size_t i = 0; i < poses.size(); ++i) {
    ASSERT_TRUE(are_alike(typed[i], contact(at(crate, poses[i]), rod), 1e-13, 1e-12, 1));
    ASSERT_TRUE(are_alike(mixed[i], contact(rod, at(turned_crate, poses[i])), 1e-13, 1e-12, 1));
  }
}

TEST(BatchKernels, RefuseWhatSingleCallsRefuse) {
  const Shape crate = Box<double>{.half_extents = {1, 1, 1}};
  std::vector<P> poses(900, shift(5, 0, 0));
  EXPECT_REFUSED(contact(crate, at_each(crate, poses), {.max_contacts = 9}), "max_contacts");
  poses[333].rotation.x.x = poses[700].rotation.x.x = 2;
  EXPECT_REFUSED(intersects(crate, at_each(crate, poses)), "row 333");
  std::vector<V> points(100, {5, 0, 0});
  points[70].y = 1e20;
  EXPECT_REFUSED(contains(crate, points), "row 70");
  std::vector<Ray<double>> rays(100, {{5, 0, 0}, {1, 0, 0}});
  rays[9].direction.z = NAN;
  EXPECT_REFUSED(raycast(crate, rays), "row 9");
}

TEST(BatchKernels, RaysAndPointsAgree) {
  Random random(6);
  for (int trial = 0; trial < trial_count(600); ++trial) {
    const bool is_aligned = trial % 2 == 0;
    const P pose = is_aligned ? lattice_pose(random) : random.pose();
    const Shape shape = at(is_aligned ? lattice_shape(random, trial / 2 % 6)
                                      : random_shape(random, trial / 2 % kLaneShapeKinds),
                           pose);
    const auto somewhere = [&](double reach) {
      return pose * (is_aligned ? random.lattice(4) * (reach / 4) : random.vector(reach));
    };
    std::vector<V> points(random.integer(1, 100));
    std::vector<Ray<double>> rays;
    for (V& point : points) {
      point = somewhere(random.integer(1, 2));
      rays.push_back({point, somewhere(1) - point});
    }
    const double max_t = trial % 3 == 0 ? 1 : kInf;
    const auto hits = raycast(shape, rays, {max_t});
    const auto nearest = closest_point(shape, points);
    const auto depths = signed_distance(shape, points);
    const auto inside = contains(shape, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", row " << i);
      const RayHit<double> hit = raycast(shape, rays[i], {max_t});
      ASSERT_EQ(hits[i].hit, hit.hit);
      ASSERT_TRUE(hits[i].t == hit.t || std::abs(hits[i].t - hit.t) < 1e-10) << hits[i].t - hit.t;
      ASSERT_LE(norm(hits[i].normal - hit.normal), 1e-9);
      ASSERT_EQ(inside[i] != 0, contains(shape, points[i]));
      ASSERT_NEAR(depths[i], signed_distance(shape, points[i]), 1e-13);
      const SurfacePoint<double> point = closest_point(shape, points[i]);
      ASSERT_LE(norm(nearest[i].point - point.point) + norm(nearest[i].normal - point.normal),
                1e-9);
    }
  }
}

}  // namespace
}  // namespace abut::test
