#include <abut/io/parse/file.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/io/read_model.hpp>
#include <abut/io/robot/robot_xml.hpp>
#include <abut/io/robot/urdf.hpp>
#include <abut/robot/model/link_tree.hpp>
#include <abut/runtime/validate.hpp>

namespace abut::detail {
namespace {

using Path = std::filesystem::path;

/// Roll, pitch and yaw turn about the fixed x, y and z, in that order.
Pose<double> origin_of(pugi::xml_node holder) {
  const pugi::xml_node origin = holder.child("origin");
  const Vec3<double> position = vector_of(origin, "xyz", Vec3<double>{});
  if (!origin.attribute("quat_xyzw").empty()) {
    if (!origin.attribute("rpy").empty()) throw Error("<origin> has both rpy and quat_xyzw");
    const std::vector<double> q = numbers_of(origin, "quat_xyzw", 4);
    if (std::ranges::count(q, 0) == 4) throw Error("quat_xyzw of <origin> is zero");
    return Pose<double>::from_quaternion(position, {q[3], q[0], q[1], q[2]});
  }
  const Vec3<double> angles = vector_of(origin, "rpy", Vec3<double>{});
  require_coordinates(angles, "rpy of <origin>");
  const auto turn = [&](int axis) {
    return Quat<double>::from_axis_angle(Mat3<double>{}[axis], angles[axis]);
  };
  return Pose<double>::from_quaternion(position, turn(2) * turn(1) * turn(0));
}

std::string link_named_by(pugi::xml_node joint, const char* end) {
  if (joint.child(end).empty()) throw Error(std::string("it has no <") + end + ">");
  return text_of(joint.child(end), "link");
}

void read_joint(pugi::xml_node element, Joint& joint) {
  joint.type = joint_type_called(printable(text_of(element, "type")));
  joint.parent = link_named_by(element, "parent");
  joint.child = link_named_by(element, "child");
  joint.origin = origin_of(element);
  if (joint.type == JointType::kFixed) return;
  joint.axis = vector_of(element.child("axis"), "xyz", Vec3<double>{1, 0, 0});
  if (const pugi::xml_node limit = element.child("limit"); !limit.empty() && has_limits(joint.type))
    joint.limits = {number_of(limit, "lower", 0), number_of(limit, "upper", 0)};
  if (const pugi::xml_node mimic = element.child("mimic")) {
    joint.mimic = {text_of(mimic, "joint"), number_of(mimic, "multiplier", 1),
                   number_of(mimic, "offset", 0)};
  }
}

bool is_file(const Path& path) {
  std::error_code unknown;
  return std::filesystem::is_regular_file(path, unknown);
}

/// A download or a clone may have given the folder another name than its manifest has.
bool is_package(const Path& folder, std::string_view name) {
  const Path manifest = folder / "package.xml";
  return path_text(folder.filename()) == name ||
         (is_file(manifest) && naming_file(manifest, [&] {
            const pugi::xml_document document = parse_xml(decode_text(read_file(manifest)));
            return Tokenizer(document.document_element().child_value("name")).any_word() == name;
          }));
}

class LinkReader {
 public:
  LinkReader(const Path& folder, const RobotFileOptions& options)
      : folder_(folder), executor_(options.executor) {
    const auto whole = [](const Path& path) {
      std::error_code unknown;
      return std::filesystem::absolute(path / ".", unknown).lexically_normal().parent_path();
    };
    std::ranges::transform(options.packages, std::back_inserter(roots_), whole);
    for (Path above = whole(folder); above.has_relative_path(); above = above.parent_path())
      roots_.push_back(above);
  }

  void read(pugi::xml_node element, Link& link) {
    for (const pugi::xml_node collision : element.children("collision")) {
      const std::size_t before = link.shapes.size();
      for (const pugi::xml_node geometry : collision.children("geometry")) {
        for (const pugi::xml_node form : geometry.children()) {
          if (form.type() != pugi::node_element) continue;
          require_count(++shape_count_, limits::kLinkShapes, "shapes on links");
          link.shapes.emplace_back(at(shape_of(form), origin_of(collision)));
        }
      }
      if (link.shapes.size() == before) throw Error("a <collision> has no shape in its <geometry>");
    }
  }

 private:
  Shape shape_of(pugi::xml_node form) {
    const std::string_view kind = form.name();
    if (kind == "mesh") return mesh_of(form);
    const auto length = [&](const char* name) {
      require_length(number_of(form, name), name);
      return number_of(form, name);
    };
    if (kind == "box") {
      const Vec3<double> size = vector_of(form, "size");
      require_length(min_component(size), "size");
      return Box<double>{{}, size / 2.0};
    }
    if (kind == "sphere") return Sphere<double>{{}, length("radius")};
    if (kind == "cylinder") return Cylinder<double>{{}, length("radius"), length("length") / 2};
    if (kind == "capsule" || kind == "drake:capsule")
      return Capsule<double>::along_z(length("radius"), length("length") / 2);
    throw Error("<" + printable(kind) + "> is not a box, sphere, cylinder, capsule or mesh");
  }

  Mesh mesh_of(pugi::xml_node form) {
    const Path path = locate(text_of(form, "filename"));
    const Vec3<double> scale = vector_of(form, "scale", uniform(1.0));
    require_coordinates(scale, "scale of <mesh>");
    const auto [entry, is_new] = meshes_.try_emplace({path, scale.x, scale.y, scale.z});
    if (!is_new) return entry->second;
    return entry->second = naming_file(path, [&] {
             Geometry geometry = read_geometry(path);
             if (geometry.triangles.empty()) throw Error("it has no triangles");
             require_element_count(triangle_count_ += geometry.triangles.size());
             return scaled_mesh(std::move(geometry), scale, {.solid = true, .executor = executor_});
           });
  }

  Path locate(std::string_view name) const {
    constexpr std::string_view kPackage = "package://";
    constexpr std::string_view kFile = "file://";
    if (name.starts_with(kPackage)) return in_package(name.substr(kPackage.size()));
    Path named = path_from(name.substr(name.starts_with(kFile) ? kFile.size() : 0));
    // In file:///C:/meshes, the third slash is no part of the path.
    if (Path(named.relative_path().native()).has_root_name())
      named = named.relative_path().native();
    Path path = folder_ / named;
    if (is_file(path)) return path;
    throw FileError("the mesh " + printable(name) + " is not at " + printable(path_text(path)) +
                    ". Put it there, or correct its filename");
  }

  /// A folder may hold the package, or be it.
  Path in_package(std::string_view name) const {
    const std::string_view package = name.substr(0, name.find('/'));
    const Path within = path_from(name.substr(package.size())).relative_path();
    for (const Path& root : roots_) {
      if (Path path = root / path_from(package) / within; is_file(path)) return path;
      if (is_file(root / within) && is_package(root, package)) return root / within;
    }
    throw FileError("the mesh package://" + printable(name) +
                    " is not found. List in `packages` a folder that is called " +
                    in_quotes(package) + ", holds that one, or has its package.xml");
  }

  Path folder_;
  Executor* executor_;
  std::vector<Path> roots_;
  std::map<std::tuple<Path, double, double, double>, Mesh> meshes_;
  std::size_t shape_count_ = 0;
  std::size_t triangle_count_ = 0;
};

}  // namespace

RobotParts read_urdf(std::string bytes, const Path& folder, const RobotFileOptions& options) {
  const pugi::xml_document document = parse_robot_xml(std::move(bytes));
  const pugi::xml_node robot = document.document_element();
  const std::vector elements(robot.children("link").begin(), robot.children("link").end());
  RobotParts given;
  for (const pugi::xml_node element : elements) given.links.push_back({text_of(element, "name")});
  for (const pugi::xml_node element : robot.children("joint")) {
    Joint& joint = given.joints.emplace_back();
    joint.name = text_of(element, "name");
    naming_place("joint " + in_quotes(joint.name), [&] { read_joint(element, joint); });
  }

  const LinkTree tree(given.links, given.joints);
  LinkReader reader(folder, options);
  RobotParts ordered;
  for (const std::int32_t index : tree.depth_first()) {
    Link& link = ordered.links.emplace_back(given.links[index]);
    naming_place("link " + in_quotes(link.name), [&] { reader.read(elements[index], link); });
    if (const std::int32_t joint = tree.node(index).joint; joint != kNoIndex)
      ordered.joints.push_back(given.joints[joint]);
  }
  return ordered;
}

}  // namespace abut::detail
