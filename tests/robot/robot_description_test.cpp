#include "support/robots.hpp"

namespace abut::test {
namespace {

std::vector<Link> balls_called(std::string_view letters) {
  std::vector<Link> links;
  for (const char letter : letters) {
    links.push_back({std::string(1, letter)});
    if (letter >= 'a') links.back().shapes.emplace_back(Sphere<double>{{}, 1});
  }
  return links;
}

Joint hinge(const std::string& ends, JointType type = JointType::kRevolute) {
  return {ends, type, ends.substr(0, 1), ends.substr(1, 1)};
}

Joint mimicking(Joint joint, const std::string& other) {
  joint.mimic = {other};
  return joint;
}

TEST(RobotDescription, ExcludesAdjacentAndRigidLinksByDefault) {
  // Capitals have no shapes. So b and c are adjacent, while two joints move between c and d.
  const Robot robot(balls_called("abXcYde"),
                    {hinge("ab"), hinge("bX"), hinge("Xc", JointType::kFixed), hinge("cY"),
                     hinge("Yd"), hinge("Xe", JointType::kFixed)});
  EXPECT_EQ(robot.excluded(),
            (std::vector<LinkPair>{{"a", "b"}, {"b", "c"}, {"b", "e"}, {"c", "e"}}));
  // Two arms on one bare root still collide.
  EXPECT_TRUE(
      Robot(balls_called("Wab"), {hinge("Wa"), hinge("Wb")}).any_collision(Values(2), nullptr));
}

TEST(RobotDescription, AnAttachedShapeMovesWithItsLinkAndHitsTheOthers) {
  Joint slide = hinge("ab", JointType::kPrismatic);
  slide.origin = shift(0, 0, 5);
  const Robot bare = Robot(balls_called("ab"), {slide}).at(shift(7, 0, 0));
  const Shape rod = Segment<double>{{}, {0, 0, -3}};
  const Robot holding = bare.attached("rod", rod, "b");
  EXPECT_EQ(holding.link_poses(Values{1})[2].position, (V{7, 0, 6}));
  EXPECT_FALSE(holding.any_collision(Values{-0.9}, nullptr));
  EXPECT_EQ(holding.any_collision(Values{-1.1}, nullptr).other_link, 2);
  EXPECT_FALSE(bare.any_collision(Values{-1.1}, nullptr));
  EXPECT_FALSE(bare.attached("rod", rod, "b", {"a"}).any_collision(Values{-1.1}, nullptr));
  EXPECT_REFUSED(bare.attached("rod", rod, "hand"), "no link \"hand\"");
  EXPECT_REFUSED(bare.attached("rod", rod, "b", {"thumb"}), "no link \"thumb\"");
  EXPECT_REFUSED(bare.attached("a", rod, "b"), "two links", "\"a\"");
}

TEST(RobotDescription, AnAttachedShapeIgnoresTheLinksThatItIsFixedTo) {
  const Shape ball = Sphere<double>{{}, 1};
  const Robot arm({{"base", {ball}}, {"arm", {ball}}, {"tool"}, {"camera", {ball}}},
                  {{"lift", JointType::kPrismatic, "base", "arm"},
                   {"flange", JointType::kFixed, "arm", "tool"},
                   {"mount", JointType::kFixed, "arm", "camera"}},
                  {.excluded = {{{"base", "arm"}, {"base", "camera"}, {"arm", "camera"}}}});
  const Robot holding = arm.attached("can", ball, "tool");
  EXPECT_FALSE(holding.any_collision(Values{3}, nullptr));
  EXPECT_TRUE(holding.any_collision(Values{1}, nullptr));
}

TEST(RobotDescription, RefusesWhatIsNoTree) {
  const std::vector<Link> links = balls_called("abc");
  EXPECT_REFUSED(Robot({}, {}), "no links");
  EXPECT_REFUSED(Robot(links, {hinge("ab")}), "\"a\"", "\"c\"", "no parent");
  EXPECT_REFUSED(Robot(links, {hinge("ab"), hinge("bz")}), "\"bz\"", "\"z\"", "does not exist");
  EXPECT_REFUSED(Robot(links, {hinge("ab"), hinge("bc"), hinge("ac")}), "loop", "leave out");
  EXPECT_REFUSED(Robot(links, {hinge("ab"), hinge("bc"), hinge("ca")}), "loop", "leave out");
  EXPECT_REFUSED(Robot(links, {hinge("ab"), hinge("cc")}), "\"c\"", "loop");
  EXPECT_REFUSED(Robot(links, {hinge("ab"), hinge("ab")}), "two joints");
}

TEST(RobotDescription, RefusesBadJointsAndShapes) {
  const std::vector<Link> links = balls_called("abc");
  const auto with = [&](const Joint& joint) { return Robot(links, {hinge("ab"), joint}); };
  Joint joint = hinge("bc");
  joint.axis = {};
  EXPECT_REFUSED(with(joint), "axis", "\"bc\"", "zero");
  joint = hinge("bc");
  joint.limits = {1, -1};
  EXPECT_REFUSED(with(joint), "lower limit", "\"bc\"");
  joint.type = JointType::kPlanar;
  EXPECT_REFUSED(with(joint), "planar", "no limits");
  EXPECT_REFUSED(with(mimicking(hinge("bc"), "zz")), "mimics", "\"zz\"");
  EXPECT_REFUSED(with(mimicking(hinge("bc"), "bc")), "loop");
  EXPECT_REFUSED(with(mimicking(hinge("bc", JointType::kPlanar), "ab")), "cannot mimic");
  EXPECT_REFUSED(Robot(links, {hinge("ab", JointType::kFixed), mimicking(hinge("bc"), "ab")}),
                 "fixed");
  EXPECT_REFUSED(Robot({{"a", {HalfSpace<double>{}}}}, {}), "\"a\"", "unbounded");
  EXPECT_REFUSED(Robot(std::vector<Link>(limits::kLinks + 1), {}), "limit of 2000");
  Shape nested = Point<double>{};
  for (int level = 0; level < 40; ++level) nested = Compound({nested, nested});
  EXPECT_REFUSED(Robot({{"a", {nested}}}, {}), "limit of 100000");
}

TEST(RobotDescription, RefusesBadArguments) {
  const Robot robot(balls_called("ab"), {hinge("ab")});
  const Values q = {0};
  const Values rows = {0, std::nan("")};
  const std::uint64_t masks[] = {1};
  EXPECT_REFUSED(robot.link_poses(rows), "q has 2 values", "needs 1");
  EXPECT_REFUSED(robot.any_collision({rows, 2}, nullptr), "row 1", "\"ab\"", "NaN");
  EXPECT_REFUSED(robot.time_of_impact(q, Values{2e6}, nullptr), "end", "at most");
  EXPECT_REFUSED(robot.time_of_impact({q, 1}, {rows, 2}, nullptr), "start", "end");
  EXPECT_REFUSED(robot.any_collision(q, nullptr, {.self_margin = -1}), "self_margin");
  EXPECT_REFUSED(robot.any_collision(q, nullptr, {.link_masks = masks}), "link_masks");
  EXPECT_REFUSED(robot.distances(q, nullptr, {.max_distance = -1}), "max_distance");
  EXPECT_REFUSED(robot.contains(q, {}, {.margin = kInf}), "margin");
  const Robot still(balls_called("a"), {});
  EXPECT_REFUSED(still.distances({{}, 1'000'000'000}, nullptr), "limit of 2000000000");
  EXPECT_REFUSED(still.link_poses({{}, 1'000'000'000}), "limit of 2000000000");
}

}  // namespace
}  // namespace abut::test
