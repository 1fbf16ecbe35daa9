#include <abut/robot/model/kinematics.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// One degree of freedom of a joint, in the frame of the joint's child.
struct Freedom {
  const char* suffix;
  bool turns;
  Vec3<double> axis;
};

std::vector<Freedom> freedoms_of(const Joint& joint) {
  const auto [x, y, z] =
      joint.type == JointType::kFloating ? Mat3<double>{} : Mat3<double>::from_z(joint.axis);
  switch (joint.type) {
    case JointType::kFixed: break;
    case JointType::kRevolute:
    case JointType::kContinuous: return {{"", true, z}};
    case JointType::kPrismatic: return {{"", false, z}};
    case JointType::kPlanar: return {{"/x", false, x}, {"/y", false, y}, {"/yaw", true, z}};
    case JointType::kFloating:
      return {{"/x", false, x},  {"/y", false, y},    {"/z", false, z},
              {"/yaw", true, z}, {"/pitch", true, y}, {"/roll", true, x}};
  }
  return {};
}

void check_joint(const Joint& joint) {
  const std::string name = "joint " + quoted_name(joint.name);
  require_rigid(joint.origin, "the origin of " + name);
  if (joint.type == JointType::kFixed) return;
  require_coordinates(joint.axis, "the axis of " + name);
  if (joint.type != JointType::kFloating && joint.axis == Vec3<double>{})
    throw Error("the axis of " + name + " is zero");
  const auto [lower, upper] = joint.limits;
  if (!has_limits(joint.type) && (is_finite(lower) || is_finite(upper)))
    throw Error(name + " is " + std::string(to_string(joint.type)) + ", and so takes no limits");
  if (!(lower <= upper)) {
    throw Error("the lower limit of " + name + ", " + to_text(lower) +
                ", must be at most its upper limit, " + to_text(upper));
  }
  if (!joint.mimic) return;
  if (freedoms_of(joint).size() > 1) throw Error(name + " has several values, so it cannot mimic");
  if (!in_range(joint.mimic->multiplier) || !in_range(joint.mimic->offset))
    throw Error("the multiplier and the offset of " + name + " must be finite");
}

/// Follows a chain of mimics to the variable that drives joint `index`.
JointFrame drive_of(const LinkTree& tree, std::span<const Joint> joints,
                    std::span<const std::int32_t> variables, std::int32_t index) {
  JointFrame drive;
  const std::string name = "joint " + quoted_name(joints[index].name);
  for (std::size_t step = 0; step <= joints.size(); ++step) {
    const std::optional<Mimic>& mimic = joints[index].mimic;
    if (!mimic) {
      drive.variable = variables[index];
      return drive;
    }
    drive.offset += drive.multiplier * mimic->offset;
    drive.multiplier *= mimic->multiplier;
    try {
      index = tree.joint_index(mimic->joint);
    } catch (const Error& error) {
      throw Error(name + " mimics another, but " + error.what());
    }
    if (freedoms_of(joints[index]).size() != 1) {
      throw Error(name + " mimics " + quoted_name(mimic->joint) + ", which is " +
                  std::string(to_string(joints[index].type)) + " and so has no single value");
    }
  }
  throw Error(name + " mimics joints that mimic each other in a loop");
}

}  // namespace

Pose<double> orthonormalized(const Pose<double>& pose) {
  const Vec3<double> z = normalized(pose.rotation.z);
  const Vec3<double> x = normalized(cross(pose.rotation.y, z));
  const Mat3<double> rigid = {x, cross(z, x), z};
  const Mat3<double>& given = pose.rotation;
  const double change =
      max_norm(max(abs(rigid.x - given.x), abs(rigid.y - given.y), abs(z - given.z)));
  return {pose.position, change <= kDoubleSlack ? given : rigid};
}

Kinematics::Kinematics(const LinkTree& tree, std::span<const Joint> joints)
    : frames(1), mounts(tree.depth_first().size()) {
  std::ranges::for_each(joints, check_joint);
  const std::vector<std::int32_t> variables = name_variables(joints);
  for (const std::int32_t link : tree.depth_first().subspan(1)) {
    const auto [parent, joint] = tree.node(link);
    const bool moves = joints[joint].type != JointType::kFixed;
    mounts[link] = add_frames(joints[joint], mounts[parent],
                              moves ? drive_of(tree, joints, variables, joint) : JointFrame());
  }
  std::vector<int> depths(frames.size());
  for (std::size_t index = 1; index < frames.size(); ++index)
    depths[index] = depths[frames[index].parent] + 1;
  depth = std::ranges::max(depths);
}

std::vector<std::int32_t> Kinematics::name_variables(std::span<const Joint> joints) {
  std::vector<std::int32_t> variables(joints.size(), kNoIndex);
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const Joint& joint = joints[index];
    if (joint.mimic) continue;
    variables[index] = static_cast<std::int32_t>(names.size());
    for (const Freedom& freedom : freedoms_of(joint)) {
      names.push_back(joint.name + freedom.suffix);
      limits.push_back(joint.limits);
    }
  }
  return variables;
}

Kinematics::Mount Kinematics::add_frames(const Joint& joint, const Mount& parent,
                                         JointFrame drive) {
  Mount mount = {parent.frame, parent.pose * orthonormalized(joint.origin)};
  for (const Freedom& freedom : freedoms_of(joint)) {
    const Mat3<double> to_axis = Mat3<double>::from_z(freedom.axis);
    drive.parent = mount.frame;
    drive.origin = mount.pose * Pose<double>{{}, to_axis};
    drive.turns = freedom.turns;
    mount = {static_cast<std::int32_t>(frames.size()), {{}, transposed(to_axis)}};
    frames.push_back(drive);
    ++drive.variable;
  }
  return mount;
}

double Kinematics::checked_travel(const JointRows& q, std::string_view what) const {
  if (q.count > limits::kRobotResults || q.values.size() != q.count * names.size()) {
    throw Error(std::string(what) + " has " + std::to_string(q.values.size()) +
                " values, and needs " + (q.count == 1 ? "" : std::to_string(q.count) + " times ") +
                std::to_string(names.size()) + ", one for each of joint_names");
  }
  double travel = 0;
  for (const JointFrame& frame : std::span(frames).subspan(1)) {
    const double limit = frame.turns ? limits::kJointAngle : limits::kCoordinate;
    double farthest = 0;
    for (std::size_t index = 0; index < q.count; ++index) {
      const double value = abs(frame.value(row(q, index)));
      if (!(value <= limit)) {
        throw Error((q.count == 1 ? std::string(what) : in_row(what, index)) + " gives joint " +
                    quoted_name(names[frame.variable]) + " the value " +
                    to_text(row(q, index)[frame.variable]) + ". It must be finite, and at most " +
                    to_text(limit) + " in size");
      }
      farthest = max(farthest, value);
    }
    if (!frame.turns) travel += farthest;
  }
  return travel;
}

void Kinematics::place(const double* q, std::vector<Pose<double>>& poses) const {
  poses.resize(frames.size());
  for (std::size_t index = 1; index < frames.size(); ++index) {
    const JointFrame& frame = frames[index];
    const double value = frame.value(q);
    Pose<double> pose = poses[frame.parent] * frame.origin;
    if (frame.turns) {
      const double sine = std::sin(value);
      const double cosine = std::cos(value);
      const auto [x, y, z] = pose.rotation;
      pose.rotation = {x * cosine + y * sine, y * cosine - x * sine, z};
    } else {
      pose.position += pose.rotation.z * value;
    }
    poses[index] = pose;
  }
}

}  // namespace abut::detail
