// What a robot is made of. abut/joints.py has the class of its joints.
#include "robot/robot.hpp"

#include "module.hpp"
#include "shapes/shapes.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace abut::python {
namespace {

using Range = std::array<double, 2>;

std::string read_name(nb::handle value, const char* what) {
  if (!nb::isinstance<nb::str>(value))
    throw nb::type_error((std::string(what) + " must be a string").c_str());
  return nb::cast<std::string>(value);
}

Pose<double> read_pose(nb::handle value, const char* name) {
  if (value.is_none()) return {};
  const Poses poses(value, name);
  if (!poses.dims.empty()) throw Error(std::string(name) + " must be one pose, not a batch");
  return poses[0];
}

std::vector<Link> read_links(const nb::dict& given) {
  std::vector<Link> links;
  for (const nb::handle item : nb::list(given.items())) {
    Link& link = links.emplace_back(Link{read_name(item[0], "the name of a link")});
    const nb::object shapes = item[1];
    const std::string label = "a shape of link \"" + link.name + '"';
    const auto add = [&](nb::handle shape) {
      link.shapes.push_back(Operand(shape, label.c_str()).single(label.c_str()));
    };
    if (nb::isinstance<nb::list>(shapes) || nb::isinstance<nb::tuple>(shapes)) {
      for (const nb::handle shape : shapes) add(shape);
    } else if (!shapes.is_none()) {
      add(shapes);
    }
  }
  return links;
}

nb::object joint_class() { return nb::module_::import_("abut.joints").attr("Joint"); }

Joint read_joint(nb::handle given) {
  if (!nb::isinstance(given, joint_class())) throw nb::type_error("each joint must be a Joint");
  const auto text = [&](const char* field) { return read_name(given.attr(field), field); };
  const auto number = [&](const char* field) { return read_one<double>(given.attr(field), field); };
  const std::string name = text("name");
  try {
    Joint joint = {name,
                   detail::joint_type_called(text("type")),
                   text("parent"),
                   text("child"),
                   read_pose(given.attr("origin"), "origin"),
                   read_one<Vec>(given.attr("axis"), "axis")};
    const auto [lower, upper] = read_one<Range>(given.attr("limits"), "limits");
    joint.limits = {lower, upper};
    if (!given.attr("mimic").is_none())
      joint.mimic = {text("mimic"), number("multiplier"), number("offset")};
    if (!joint.mimic && (number("multiplier") != 1 || number("offset") != 0))
      throw Error("a multiplier or an offset needs `mimic`, the name of a joint");
    return joint;
  } catch (const Error& error) {
    throw Error("joint \"" + name + "\": " + error.what());
  }
}

void make_robot(Robot* self, const nb::dict& links, const nb::iterable& joints,
                std::optional<std::vector<LinkPair>> excluded, nb::handle base, Threads threads) {
  std::vector<Link> all_links = read_links(links);
  std::vector<Joint> all_joints;
  for (const nb::handle joint : joints) all_joints.push_back(read_joint(joint));
  const Pose<double> pose = read_pose(base, "base");
  new (self) Robot(without_gil(threads, [&](Executor* executor) {
    return Robot(std::move(all_links), std::move(all_joints), {std::move(excluded), executor})
        .at(pose);
  }));
}

nb::dict links_of(const Robot& robot) {
  Wrapper wrap;
  nb::dict links;
  for (const Link& link : robot.links()) {
    nb::list shapes;
    for (const Shape& shape : link.shapes) shapes.append(wrap(shape));
    links[to_str(link.name)] = nb::tuple(shapes);
  }
  return links;
}

nb::tuple joints_of(const Robot& robot) {
  nb::list joints;
  for (const Joint& joint : robot.joints()) {
    const Mimic mimic = joint.mimic.value_or(Mimic());
    joints.append(joint_class()(
        to_str(joint.name), to_str(detail::to_string(joint.type)), to_str(joint.parent),
        to_str(joint.child), to_python(to_matrix(joint.origin)),
        nb::make_tuple(joint.axis.x, joint.axis.y, joint.axis.z),
        nb::make_tuple(joint.limits.lower, joint.limits.upper),
        joint.mimic ? to_str(mimic.joint) : nb::none(), mimic.multiplier, mimic.offset));
  }
  return nb::tuple(joints);
}

nb::list to_names(std::span<const std::string> names) {
  nb::list list;
  for (const std::string& name : names) list.append(to_str(name));
  return list;
}

nb::object limits_of(const Robot& robot) {
  std::vector<Range> ranges(robot.limits().size());
  std::ranges::transform(robot.limits(), ranges.begin(),
                         [](JointLimits own) { return Range{own.lower, own.upper}; });
  return to_rows(ranges);
}

Robot attached(const Robot& self, const std::string& name, nb::handle shape,
               const std::string& link, const std::vector<std::string>& touching) {
  const Shape held = Operand(shape, "shape").single("shape");
  return without_gil(1, [&](Executor*) { return self.attached(name, held, link, touching); });
}

}  // namespace

void bind_robot(nb::module_& module) {
  const auto none = nb::none();
  nb::class_<Robot> type(module, "Robot", nb::is_weak_referenceable(),
                         R"(A tree of links and joints, and collision queries in its joint space.

`links` maps each link's name to its shape, a list of shapes, or None. `joints` is a list of
`Joint`. `excluded` lists the pairs of links that never collide: by default, those that a joint
connects and those that are fixed to each other. `base` is the pose of the root link.

A robot never changes. Its configurations `q` are arrays of the shape (..., joints), with a value
for each of `joint_names`, in radians or units of length.

>>> beam = abut.Capsule(radius=0.1, start=(0, 0, 0), end=(1, 0, 0))
>>> turn = abut.Joint("turn", "continuous", parent="base", child="arm")
>>> robot = abut.Robot({"base": None, "arm": beam}, [turn])
>>> world = abut.World()
>>> post = world.add(abut.Sphere(0.1, center=(0, 1, 0)))
>>> robot.any_collision([[0], [1.5]], world).hit
array([False,  True])
)");
  type.def("__init__", make_robot, "links"_a, "joints"_a = nb::tuple(), nb::kw_only(),
           "excluded"_a = none, "base"_a = none, "threads"_a = none)
      .def_prop_ro("links", links_of,
                   "A dict from the name of each link to its shapes, in the link's frame.")
      .def_prop_ro(
          "joints", joints_of,
          "All joints as they were given, including those that are fixed or mimic another.")
      .def_prop_ro("excluded", &Robot::excluded, "The pairs of links that never collide.")
      .def_prop_ro(
          "base", [](const Robot& self) { return to_python(to_matrix(self.base())); },
          "The pose of the root link in the world.")
      .def_prop_ro(
          "link_names", [](const Robot& self) { return to_names(self.link_names()); },
          "The name of each link. Results name a link by its index here.")
      .def_prop_ro(
          "joint_names", [](const Robot& self) { return to_names(self.joint_names()); },
          "What each number of a configuration drives: the joints that move and mimic no other.")
      .def_prop_ro(
          "limits", limits_of,
          "The (joints, 2) lower and upper limits, which are infinite where there are none.")
      .def(
          "at", [](const Robot& self, nb::handle pose) { return self.at(read_pose(pose, "pose")); },
          "pose"_a, "A copy of the robot whose base is moved on by `pose`.")
      .def("attached", attached, "name"_a, "shape"_a, "link"_a, "touching"_a = nb::tuple(),
           R"(A copy of the robot with one more link, called `name`, which is fixed to `link`.

`shape` is in the frame of `link`. It collides with the world, and with all links but `link`,
those fixed to it, and those of `touching`.
)");
  bind_robot_queries(type);
  describe(type, {"links", "joints", "excluded", "base"});
  type.attr("__repr__") = nb::cpp_function(
      [](const Robot& self) {
        return nb::str("<Robot of {} links, with joint_names={}>")
            .format(self.links().size(), to_names(self.joint_names()));
      },
      nb::is_method());
}

}  // namespace abut::python
