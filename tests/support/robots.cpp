#include "support/robots.hpp"

#include "support/convex.hpp"
#include "support/meshes.hpp"

namespace abut::test {
namespace {

P turn_about(const V& axis, double angle) {
  return P::from_quaternion({}, Quat<double>::from_axis_angle(axis, angle));
}

/// Three beams in the form of a U.
Soup horseshoe() {
  const auto beam = [](const V& center, const V& half) {
    return cube(1).moved({center, {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}});
  };
  return beam({0, 0, -0.5}, {0.6, 0.1, 0.1}) + beam({-0.45, 0, 0}, {0.08, 0.08, 0.55}) +
         beam({0.45, 0, 0}, {0.08, 0.08, 0.55});
}

Shape any_bounded_shape(Random& random, double size) {
  switch (random.integer(0, 11)) {
    case 0:
    case 1: return blob(random.integer(1, 2)).scaled(size / 2).mesh();
    case 2: return horseshoe().scaled(size).mesh();
    case 3: return cube(size / 3).subdivided().mesh();
    case 4: {
      Soup holed = blob(1).scaled(size / 2);
      holed.triangles.pop_back();
      return holed.mesh(random.integer(0, 1) == 1);
    }
    case 5:
      return Compound({at(any_bounded_shape(random, size / 2), random.pose(size / 2)),
                       at(any_bounded_shape(random, size / 2), random.pose(size / 2))});
    case 6: {
      std::vector<V> points(30);
      for (V& point : points) point = random.vector(size / 2);
      if (random.integer(0, 1) == 0) return Voxels(points, size / 8);
      return PointCloud(points, random.integer(0, 1) * size / 20);
    }
    default: return random_shape(random, random.integer(0, kBoundedKinds - 1), size);
  }
}

Joint random_joint(Random& random, int child, std::span<const Joint> earlier, double scale) {
  using enum JointType;
  constexpr JointType kTypes[] = {kRevolute,  kRevolute, kRevolute, kContinuous, kRevolute,
                                  kPrismatic, kFixed,    kPlanar,   kFloating};
  Joint joint = {"j" + std::to_string(child),
                 kTypes[random.integer(0, 8)],
                 std::to_string(std::max(child - 1 - random.integer(0, 3) / 2, 0)),
                 std::to_string(child),
                 random.pose(scale),
                 random.vector(3)};
  const auto turns = [](const Joint& own) { return own.type == kRevolute; };
  if (!earlier.empty() && turns(earlier.back()) && turns(joint) && random.integer(0, 1) == 0)
    joint.mimic = {earlier.back().name, random.uniform(-2, 2), random.uniform()};
  return joint;
}

Robot random_robot(Random& random, double scale, double distance) {
  std::vector<Link> links;
  std::vector<Joint> joints;
  for (int index = 0, count = random.integer(3, 6); index < count; ++index) {
    Link& link = links.emplace_back(Link{std::to_string(index)});
    for (int shapes = (random.integer(0, 7) + 5) / 6; shapes > 0; --shapes)
      link.shapes.emplace_back(
          at(any_bounded_shape(random, 0.4 * scale), random.pose(0.2 * scale)));
    if (index > 0) joints.push_back(random_joint(random, index, joints, 0.6 * scale));
  }
  ThreadPool this_thread(1);  // ThreadSanitizer cannot follow oneTBB
  return Robot(links, joints, {.executor = &this_thread}).at(random.pose(distance));
}

Shape any_obstacle(Random& random, double scale) {
  switch (random.integer(0, 15)) {
    case 0: return HalfSpace<double>{{0, 0, -2 * scale}, {0, 0, 1}};
    case 1: return random_shape(random, random.integer(kBoundedKinds + 1, kConvexKinds - 1), scale);
    case 2: return Box<double>{{0, 0, -2 * scale}, V{500, 500, 0.1} * scale};
    case 3: {
      std::vector<double> heights(36);
      for (double& height : heights) height = random.uniform(-2.2, -1.8) * scale;
      return HeightField(heights, 6, 6, {.spacing = {scale / 3, scale / 3}});
    }
    case 4: {
      const Soup cloth = sheet(3).scaled(scale);
      return Deformable(cloth.vertices, cloth.triangles, {.thickness = 0.02 * scale});
    }
    default: return any_bounded_shape(random, 0.7 * scale);
  }
}

}  // namespace

std::vector<P> plain_link_poses(const Robot& robot, const Values& q) {
  const auto names = robot.joint_names();
  const auto value = [&](const std::string& name) {
    return q.at(std::ranges::find(names, name) - names.begin());
  };
  std::map<std::string, double> values;
  std::vector<P> poses(robot.links().size(), robot.base());
  for (const Joint& joint : robot.joints()) {
    const V axis = normalized(joint.axis);
    const auto part = [&](const char* suffix) { return value(joint.name + "/" + suffix); };
    P motion;
    if (joint.type == JointType::kPlanar) {
      motion = P{Mat3<double>::from_z(axis) * V{part("x"), part("y"), 0}} *
               turn_about(axis, part("yaw"));
    } else if (joint.type == JointType::kFloating) {
      motion = shift(part("x"), part("y"), part("z")) * turn_about({0, 0, 1}, part("yaw")) *
               turn_about({0, 1, 0}, part("pitch")) * turn_about({1, 0, 0}, part("roll"));
    } else if (joint.type != JointType::kFixed) {
      const std::optional<Mimic>& mimic = joint.mimic;
      const double own = values[joint.name] =
          mimic ? mimic->multiplier * values.at(mimic->joint) + mimic->offset : value(joint.name);
      motion = joint.type == JointType::kPrismatic ? P{axis * own} : turn_about(axis, own);
    }
    poses[robot.link_index(joint.child)] =
        poses[robot.link_index(joint.parent)] * joint.origin * motion;
  }
  return poses;
}

RobotScene::RobotScene(int seed)
    : random(seed),
      scale(seed % 4 == 1 ? std::pow(10.0, random.integer(-4, 4)) : 1),
      robot(random_robot(random, scale, scale * (seed % 4 == 2 ? 1e4 : 1))) {
  const auto add = [&](const Shape& shape) {
    const P pose = {robot.base() * random.vector(1.5 * scale), random.pose().rotation};
    const std::uint64_t layer = random.integer(1, 3);
    if (const Deformable* const cloth = shape.get_if<Deformable>()) {
      std::vector<V> vertices(cloth->vertices().begin(), cloth->vertices().end());
      for (V& vertex : vertices) vertex = pose * vertex;
      world.deform(world.add({.shape = shape, .layer = layer}), vertices);
    } else {
      world.add({shape, pose, layer});
    }
  };
  for (int count = 0; count < 4; ++count) add(any_obstacle(random, scale));
  for (int count = 0; seed % 5 == 3 && count < 300; ++count)
    add(random_shape(random, random.integer(0, kBoundedKinds - 1), 0.01 * scale));
  link_masks.resize(robot.links().size());
  for (std::uint64_t& mask : link_masks) mask = std::min(random.integer(1, 6), 3);
}

Values RobotScene::configuration() {
  Values q;
  for (const Joint& joint : robot.joints()) {
    if (joint.mimic || joint.type == JointType::kFixed) continue;
    const bool floats = joint.type == JointType::kFloating;
    const int slides = floats ? 3
                       : joint.type == JointType::kPlanar
                           ? 2
                           : int{joint.type == JointType::kPrismatic};
    const int turns = floats ? 3 : int{joint.type != JointType::kPrismatic};
    for (int k = 0; k < slides + turns; ++k)
      q.push_back(random.uniform() * (k < slides ? 0.5 * scale : 4));
  }
  return q;
}

RobotScene::Gaps RobotScene::plain_gaps(const Values& q, bool depth) const {
  const std::vector<P> poses = plain_link_poses(robot, q);
  const std::span<const Link> links = robot.links();
  const std::vector<LinkPair> excluded = robot.excluded();
  Gaps gaps = {Values(links.size(), kInf), Values(links.size(), kInf)};
  for (std::size_t b = 0; b < links.size(); ++b) {
    for (const Shape& shape : links[b].shapes) {
      const auto gap_to = [&](const Shape& other, const P& pose) {
        return distance(at(shape, poses[b]), at(other, pose), {.depth = depth}).distance;
      };
      for (const BodyId id : world.ids()) {
        const Body& body = world.body(id);
        if ((body.layer & link_masks[b]) != 0)
          gaps.world[b] = std::min(gaps.world[b], gap_to(body.shape, body.pose));
      }
      for (std::size_t a = 0; a < b; ++a) {
        if (std::ranges::count(excluded, LinkPair{links[a].name, links[b].name}) != 0) continue;
        for (const Shape& other : links[a].shapes) {
          const double gap = gap_to(other, poses[a]);
          gaps.self[a] = std::min(gaps.self[a], gap);
          gaps.self[b] = std::min(gaps.self[b], gap);
        }
      }
    }
  }
  return gaps;
}

}  // namespace abut::test
