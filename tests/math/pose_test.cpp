#include "support/common.hpp"

#include <numbers>

namespace abut::test {
namespace {

TEST(Pose, QuaternionsAreWxyzOfAnyLength) {
  EXPECT_EQ(P::from_quaternion({1, 2, 3}, {3, 0, 0, 3}) * (V{1, 0, 0}), (V{1, 3, 3}));
  EXPECT_EQ(P::from_quaternion({}, {0, 1e-200, 0, 0}) * (V{0, 1, 0}), (V{0, -1, 0}));
  const auto third = Quat<double>::from_axis_angle({1, 1, 1}, 2 * std::numbers::pi / 3);
  EXPECT_CLOSE(rotation_matrix(third).x, (V{0, 1, 0}), 1e-15);
  EXPECT_CLOSE(rotation_matrix(third * third).x, (V{0, 0, 1}), 1e-15);
}

TEST(Pose, ComposesAndInverts) {
  Random random(1);
  const P a = random.pose();
  const P b = random.pose();
  const V point = random.vector();
  EXPECT_CLOSE((a * b) * point, a * (b * point), 1e-14);
  EXPECT_CLOSE(inverse(a) * (a * point), point, 1e-14);
}

TEST(Pose, IsValidOnlyIfRigid) {
  EXPECT_TRUE(is_valid(cast<double>(cast<float>(Random(1).pose()))));
  EXPECT_FALSE(is_valid(P{.rotation = {.x = {1.00001, 0, 0}}}));
  EXPECT_FALSE(is_valid(P{.rotation = {.x = {-1, 0, 0}}}));
  EXPECT_FALSE(is_valid(P{.rotation = {.y = {1e-5, 1, 0}}}));
  EXPECT_FALSE(is_valid(P{.rotation = {.z = {0, NAN, 1}}}));
  EXPECT_FALSE(is_valid(shift(0, kInf, 0)));
}

TEST(Vec3, NormalizesAtAnyLength) {
  for (const double scale : {1e-310, 1e-170, 1.0, 1e200}) {
    EXPECT_CLOSE(normalized(V{3, 0, 4} * scale), (V{0.6, 0, 0.8}), 1e-12);
  }
  EXPECT_EQ(normalized(V{}, {1, 0, 0}), (V{1, 0, 0}));
}

}  // namespace
}  // namespace abut::test
