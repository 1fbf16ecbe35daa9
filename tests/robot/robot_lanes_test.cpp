// What the filters assume: that balls hold a link, and that `float` kinematics errs within bounds.
#include "support/robots.hpp"

#include <abut/robot/search/ball_filter.hpp>

namespace abut::test {
namespace {

TEST(RobotFilters, FloatKinematicsStaysWithinItsPadding) {
  for (int seed = 0; seed < trial_count(20); ++seed) {
    RobotScene scene(seed);
    Values q = scene.configuration();
    const detail::Kinematics& kinematics = scene.robot.data().kinematics;
    for (const detail::JointFrame& frame : std::span(kinematics.frames).subspan(1))
      q[frame.variable] += frame.turns ? 1e3 * scene.random.uniform() : 0;
    const detail::Surroundings around(scene.robot, nullptr, RobotMarginOptions(),
                                      kinematics.checked_travel({q, 1}, "q"), 0);
    detail::BallFilter filter(around);
    filter.place({q, 1}, 0, 1);
    std::vector<P> poses;
    kinematics.place(q.data(), poses);
    for (const auto& cover : scene.robot.data().covers) {
      const V point =
          cast<double>(cover->bound.center) + scene.random.direction() * cover->bound.radius;
      const P rough = cast<double>(detail::lane_of(filter.frame(cover->frame), 0));
      EXPECT_CLOSE(rough * point, poses[cover->frame] * point, around.error / 8);
    }
  }
}

TEST(RobotFilters, BallsHoldTheLinkAndLieWithinIt) {
  for (int seed = 0; seed < trial_count(20); ++seed) {
    RobotScene scene(seed);
    for (const auto& cover : scene.robot.data().covers) {
      const Shape link = at(Compound(scene.robot.links()[cover->link].shapes),
                            scene.robot.data().kinematics.mounts[cover->link].pose);
      const V center = cast<double>(cover->bound.center);
      for (int trial = 0; trial < 200; ++trial) {
        const V point =
            closest_point(link, center + scene.random.vector(1.5 * cover->bound.radius)).point;
        EXPECT_LE(norm(point - center), cover->bound.radius + 1e-6 * scene.scale);
        EXPECT_TRUE(std::ranges::any_of(cover->balls, [&](const detail::CoverBall& ball) {
          return norm(point - cast<double>(ball.center)) <= ball.outer;
        })) << seed;
      }
      for (const detail::CoverBall& ball : cover->balls)
        EXPECT_LE(signed_distance(link, cast<double>(ball.center)), -ball.inner) << seed;
    }
  }
}

}  // namespace
}  // namespace abut::test
