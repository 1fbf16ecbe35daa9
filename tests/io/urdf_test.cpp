#include "support/files.hpp"

namespace abut::test {
namespace {

/// A corner of the unit cube, with its slanted face missing.
constexpr std::string_view kOpenCorner =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";

std::string urdf_link(const std::string& name, const std::string& shape = "<sphere radius='1'/>") {
  return "<link name='" + name + "'><collision><geometry>" + shape +
         "</geometry></collision></link>";
}

std::string urdf_joint(const std::string& ends, const std::string& type,
                       const std::string& more = "") {
  return "<joint name='" + ends + "' type='" + type + "'><parent link='" + ends[0] +
         "'/><child link='" + ends[1] + "'/>" + more + "</joint>";
}

class Urdf : public testing::Test {
 protected:
  Robot load(const std::string& body, const std::string& srdf = "") {
    if (!srdf.empty()) options.srdf = folder.write("r.srdf", "<robot>" + srdf + "</robot>");
    return load_robot(folder.write("r.urdf", "<robot name='r'>" + body + "</robot>"), options);
  }

  Scratch folder;
  RobotFileOptions options;
};

TEST_F(Urdf, GivesJointsDepthFirstWithTheirDefaults) {
  const Robot robot = load(
      urdf_link("d") + urdf_link("c") + urdf_link("b") + urdf_link("a") + urdf_link("e") +
      urdf_joint("bc", "prismatic", "<limit upper='2'/>") +
      urdf_joint("ab", "continuous",
                 "<origin xyz=' 0\n0\t1 ' rpy='1.5707963267948966 0 1.5707963267948966'/><limit "
                 "lower='0' upper='0'/>") +
      urdf_joint("ad", "floating") +
      urdf_joint("ce", "prismatic",
                 "<axis xyz='0 -2 0'/><mimic joint='bc' multiplier='2' offset='1'/>") +
      "<transmission><joint name='ab'/></transmission><gazebo><xacro:left over='${x}'/></gazebo>");
  EXPECT_TRUE(std::ranges::equal(robot.link_names(), std::vector{"a", "b", "c", "e", "d"}));
  EXPECT_TRUE(std::ranges::equal(
      robot.joint_names(),
      std::vector{"ab", "bc", "ad/x", "ad/y", "ad/z", "ad/yaw", "ad/pitch", "ad/roll"}));
  EXPECT_EQ(robot.limits()[0].upper, kInf);
  EXPECT_EQ(robot.limits()[1].lower, 0);
  const std::vector<P> poses = robot.link_poses(std::vector<double>{0, 3, 0, 0, 0, 0, 0, 0});
  EXPECT_CLOSE(poses[2].position, (V{0, 3, 1}), 1e-14);
  EXPECT_CLOSE(poses[3].position, (V{0, 3, -6}), 1e-14);
}

TEST_F(Urdf, ReadsEveryShapeOfALink) {
  folder.write("corner.obj", kOpenCorner);
  const Robot robot = load(R"(<link name="a">
    <visual><geometry><mesh filename="absent.dae"/></geometry></visual>
    <collision><origin xyz="9 0 0" quat_xyzw="0 0 1 1"/><geometry><box size="4 2 6"/></geometry></collision>
    <collision><geometry><cylinder radius="1" length="6"/></geometry></collision>
    <collision><geometry><capsule radius="1" length="6"/></geometry></collision>
    <collision><geometry><mesh filename="corner.obj" scale="-2 1 1"/></geometry></collision></link>)");
  const std::vector<Shape>& shapes = robot.links()[0].shapes;
  ASSERT_EQ(shapes.size(), 4);
  EXPECT_CLOSE(bounds(shapes[0]).max, (V{10, 2, 3}), 1e-14);
  EXPECT_EQ(bounds(shapes[1]).max, (V{1, 1, 3}));
  EXPECT_EQ(bounds(shapes[2]).max, (V{1, 1, 4}));
  EXPECT_EQ(bounds(shapes[3]).min, (V{-2, 0, 0}));
  EXPECT_TRUE(contains(shapes[3], V{-0.1, 0.05, 0.05}));
  EXPECT_EQ(shapes[3].get_if<Mesh>()->triangles()[0], (Corners{0, 1, 2}));
}

TEST_F(Urdf, FindsMeshesInPackages) {
  std::filesystem::create_directories(folder.path("ws/tools/meshes"));
  const Path file = folder.write("ws/tools/meshes/corner.obj", kOpenCorner);
  const auto naming = [](const std::string& name) {
    return urdf_link("a", "<mesh filename='" + name + "'/>");
  };
  const std::string link = naming("package://tools/meshes/corner.obj");
  const auto shapes = [](const Robot& robot) { return robot.links()[0].shapes.size(); };
  EXPECT_REFUSED(load(link), "link \"a\"", "package://tools/meshes/corner.obj", "`packages`");
  EXPECT_THROW(load(naming("corner.obj")), FileError);
  EXPECT_EQ(shapes(load(
                naming((file.has_root_name() ? "file:///" : "file://") + detail::path_text(file)))),
            1);
  EXPECT_EQ(
      shapes(load_robot(folder.write("ws/tools/meshes/r.urdf", "<robot>" + link + "</robot>"))), 1);
  for (const char* const root : {"ws", "ws/tools", "ws/tools/"}) {
    options.packages = {folder.path("absent"), folder.path(root)};
    EXPECT_EQ(shapes(load(link)), 1) << root;
  }
  const std::string renamed = naming("package://grippers/meshes/corner.obj");
  EXPECT_REFUSED(load(renamed), "package.xml");
  folder.write("ws/tools/package.xml", "<package><name> grippers </name></package>");
  EXPECT_EQ(shapes(load(renamed)), 1);
}

TEST_F(Urdf, AnSrdfReplacesTheAdjacentPairs) {
  using Pairs = std::vector<LinkPair>;
  const std::string body = urdf_link("a") + urdf_link("b") + urdf_link("c") + urdf_link("d") +
                           urdf_joint("ab", "continuous") + urdf_joint("bc", "continuous") +
                           urdf_joint("cd", "fixed");
  EXPECT_EQ(load(body).excluded(), (Pairs{{"a", "b"}, {"b", "c"}, {"c", "d"}}));
  EXPECT_EQ(
      load(body,
           "<disable_collisions link1='c' link2='a'/><disable_collisions link1='z' link2='a'/>")
          .excluded(),
      (Pairs{{"a", "c"}, {"c", "d"}}));
  EXPECT_EQ(
      load(body, "<disable_default_collisions link='a'/><enable_collisions link1='c' link2='a'/>")
          .excluded(),
      (Pairs{{"a", "b"}, {"a", "d"}, {"c", "d"}}));
  EXPECT_REFUSED(load(body, "<disable_collisions link1='y' link2='z'/>"), "r.srdf",
                 "none of its pairs");
  EXPECT_REFUSED(load(body, body), "r.srdf", "not an SRDF");
}

TEST_F(Urdf, RefusesByTheCause) {
  const std::string two = urdf_link("a") + urdf_link("b");
  EXPECT_REFUSED(load("<xacro:include filename='a'/>" + urdf_link("a")), "xacro:include",
                 "Run `xacro");
  EXPECT_REFUSED(load("<link name='a'><xacro:shell/></link>"), "xacro:shell", "Run `xacro");
  EXPECT_REFUSED(load(urdf_link("a", "<sphere radius='${r}'/>")), "${r}", "Run `xacro");
  EXPECT_REFUSED(load(urdf_link("a", "<mesh filename='$(find p)/a.stl'/>")), "Run `xacro");
  EXPECT_REFUSED(load(urdf_link("a", "<torus/>")), "link \"a\"", "<torus>");
  EXPECT_REFUSED(load(urdf_link("a", "")), "link \"a\"", "no shape");
  EXPECT_REFUSED(load(urdf_link("a", "<box size='1 2'/>")), "size of <box>", "3 numbers");
  EXPECT_REFUSED(load(urdf_link("a", "<sphere radius='0,5'/>")), "decimal comma");
  EXPECT_REFUSED(load(urdf_link("a", "<sphere radius='-1'/>")), "link \"a\"", "radius");
  EXPECT_REFUSED(load(two + urdf_joint("ab", "screw")), "joint \"ab\"", "\"screw\"");
  EXPECT_REFUSED(load(two + urdf_joint("ab", "fixed") + urdf_joint("ba", "fixed")), "r.urdf",
                 "loop");
  EXPECT_REFUSED(load("<link name='a'>"), "malformed");
  EXPECT_REFUSED(load_robot(folder.write("r.sdf", "<sdf/>")), "<sdf>", "<robot>");
  folder.write("empty.obj", "v 0 0 0\n");
  EXPECT_REFUSED(load(urdf_link("a", "<mesh filename='empty.obj'/>")), "empty.obj", "no triangles");
}

}  // namespace
}  // namespace abut::test
