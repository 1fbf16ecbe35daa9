#include <abut/robot/model/exclusions.hpp>
#include <abut/robot/robot_data.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

namespace abut {
namespace detail {

RobotData::RobotData(std::vector<Link> all_links, std::vector<Joint> all_joints,
                     const RobotOptions& options, const RobotData* earlier)
    : links(std::move(all_links)),
      joints(std::move(all_joints)),
      link_names(links.size()),
      tree(links, joints),
      kinematics(tree, joints),
      lane_kinematics(kinematics) {
  std::ranges::transform(links, link_names.begin(), &Link::name);
  if (options.excluded) {
    exclude(*options.excluded);
  } else {
    exclude(adjacent_pairs(links, joints));
    exclude(rigid_pairs(links, joints));
  }
  cover_links(earlier, options.executor);
  for (std::int32_t b = 0; b < std::ssize(covers); ++b) {
    for (std::int32_t a = 0; a < b; ++a) {
      if (!excluded.contains({covers[a]->link, covers[b]->link})) self_pairs.push_back({a, b});
    }
  }
  measure();
}

void RobotData::exclude(std::span<const LinkPair> pairs) {
  for (const auto& [first, second] : pairs) {
    const std::int32_t a = tree.link_index(first);
    const std::int32_t b = tree.link_index(second);
    if (a != b) excluded.insert({min(a, b), max(a, b)});
  }
}

void RobotData::cover_links(const RobotData* earlier, Executor* executor) {
  const std::size_t first = earlier != nullptr ? earlier->links.size() : 0;
  if (earlier != nullptr) covers = earlier->covers;
  std::vector<std::shared_ptr<const LinkCover>> made(links.size() - first);
  SharedHullTrees trees;
  parallel_for(executor, made.size(), [&](std::size_t index) {
    const auto link = static_cast<std::int32_t>(first + index);
    made[index] = std::make_shared<LinkCover>(links[link], link, kinematics.mounts[link], trees);
  });
  std::ranges::copy_if(made, std::back_inserter(covers),
                       [](const auto& cover) { return !cover->colliders.empty(); });
  std::size_t shapes = 0;
  for (const auto& cover : covers) shapes += cover->colliders.size();
  require_count(shapes, limits::kLinkShapes, "shapes on links");
}

void RobotData::measure() {
  std::vector<double> lengths(kinematics.frames.size());
  for (std::size_t index = 1; index < lengths.size(); ++index) {
    const JointFrame& frame = kinematics.frames[index];
    lengths[index] = lengths[frame.parent] + norm(frame.origin.position);
  }
  for (const auto& cover : covers)
    size = max(size, lengths[cover->frame] + norm(cover->bound.center) + cover->bound.radius);
  require_length(size, "the robot's size");
}

}  // namespace detail

Robot::Robot(std::vector<Link> links, std::vector<Joint> joints, const RobotOptions& options)
    : data_(std::make_shared<detail::RobotData>(std::move(links), std::move(joints), options,
                                                nullptr)) {}

std::span<const Link> Robot::links() const { return data_->links; }
std::span<const Joint> Robot::joints() const { return data_->joints; }
std::span<const std::string> Robot::link_names() const { return data_->link_names; }
std::span<const std::string> Robot::joint_names() const { return data_->kinematics.names; }
std::span<const JointLimits> Robot::limits() const { return data_->kinematics.limits; }
std::int32_t Robot::link_index(std::string_view name) const { return data_->tree.link_index(name); }

std::vector<LinkPair> Robot::excluded() const {
  std::vector<LinkPair> pairs;
  pairs.reserve(data_->excluded.size());
  for (const auto [a, b] : data_->excluded) pairs.emplace_back(link_names()[a], link_names()[b]);
  return pairs;
}

Robot Robot::at(const Pose<double>& pose) const {
  detail::require_rigid(pose, "the pose");
  Robot moved = *this;
  moved.base_ = detail::orthonormalized(pose * base_);
  detail::require_rigid(moved.base_, "the base");
  return moved;
}

Robot Robot::attached(const std::string& name, const Shape& shape, const std::string& link,
                      const std::vector<std::string>& touching) const {
  const auto& mounts = data_->kinematics.mounts;
  const auto frame = mounts[link_index(link)].frame;
  std::vector<Link> all_links = data_->links;
  std::vector<Joint> all_joints = data_->joints;
  std::vector<LinkPair> pairs = excluded();
  all_links.push_back({name, {shape}});
  all_joints.push_back({link + "/" + name, JointType::kFixed, link, name});
  // A tool frame often has no shape, and the object then lies against a link that is fixed to it.
  for (std::size_t k = 0; k < mounts.size(); ++k) {
    if (mounts[k].frame == frame) pairs.emplace_back(data_->links[k].name, name);
  }
  for (const std::string& other : touching) pairs.emplace_back(other, name);
  Robot holding = *this;
  holding.data_ = std::make_shared<detail::RobotData>(std::move(all_links), std::move(all_joints),
                                                      RobotOptions{std::move(pairs)}, data_.get());
  return holding;
}

std::vector<Pose<double>> Robot::link_poses(std::span<const double> q) const {
  return link_poses(JointRows{q, 1});
}

std::vector<Pose<double>> Robot::link_poses(const JointRows& q, const PointOptions& options) const {
  constexpr std::size_t kRowsPerTask = 256;
  const detail::Kinematics& kinematics = data_->kinematics;
  kinematics.checked_travel(q, "q");
  const std::size_t count = q.count * kinematics.mounts.size();
  detail::require_count(count * 16, limits::kRobotResults, "numbers in the link poses");
  std::vector<Pose<double>> poses(count);
  detail::parallel_chunks(options.executor, q.count, kRowsPerTask, [&](auto begin, auto end) {
    std::vector<Pose<double>> frames;
    Pose<double>* out = &poses[begin * kinematics.mounts.size()];
    for (std::size_t row = begin; row < end; ++row) {
      kinematics.place(kinematics.row(q, row), frames);
      for (const auto& [frame, pose] : kinematics.mounts) *out++ = base_ * (frames[frame] * pose);
    }
  });
  return poses;
}

}  // namespace abut
