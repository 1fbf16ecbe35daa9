#include <abut/io/report/scene_contacts.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/validate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace abut::detail {
namespace {

std::vector<double> home_configuration(const Robot& robot) {
  std::vector<double> q;
  for (const JointLimits& range : robot.limits()) q.push_back(clamp(0.0, range.lower, range.upper));
  return q;
}

void list_links(const Robot& robot, std::span<const double> q, std::vector<ShownPart>& parts) {
  const std::size_t joints = robot.joint_names().size();
  const std::size_t count = joints == 0 ? 1 : std::max<std::size_t>(q.size() / joints, 1);
  const std::span<const Link> links = robot.links();
  require_count(count * links.size(), limits::kShown, "links to show");
  const std::vector<Pose<double>> poses = robot.link_poses(JointRows{q, count});
  std::vector<Shape> shapes;
  for (const Link& link : links)
    shapes.push_back(link.shapes.size() == 1 ? link.shapes[0] : Shape(Compound(link.shapes)));
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const std::size_t link = i % links.size();
    const std::size_t row = i / links.size();
    if (links[link].shapes.empty()) continue;
    parts.push_back({links[link].name + (count > 1 ? fmt::format(" [{}]", row) : ""),
                     at(shapes[link], poses[i]), ShownRole::kLink, fmt::format("link {}", link),
                     link, row});
  }
}

bool has_manifolds(const ShapeRef& a, const ShapeRef& b) {
  return !holds_line(a) && !holds_line(b) && !(is_unbounded(a) && is_unbounded(b));
}

/// A pair that has no manifold, such as a line and a box, is marked at its witness points.
Manifold<double> witness_manifold(const Shape& a, const Shape& b) {
  const Distance<double> gap = distance(a, b);
  Manifold<double> manifold;
  manifold.normal = gap.normal;
  manifold.contacts[manifold.count++] = {gap.point_b, gap.distance, 0};
  return manifold;
}

/// A world of the bodies and the parts, whose `user_data` is their place in the list. Contacts come
/// from an update of it, so they are those that a solver would get.
class Stage {
 public:
  Stage(const World* given, std::span<const ShownPart> parts, double margin, Executor* executor)
      : parts_(parts), world_(options_for(given, margin)), executor_(executor) {
    const std::vector<BodyId> ids = given != nullptr ? given->ids() : std::vector<BodyId>();
    for (std::size_t i = 0; i < parts.size() && parts[i].role != ShownRole::kLink; ++i) {
      const Shape& shape = parts[i].shape;
      Body body = i < ids.size()
                      ? given->body(ids[i])
                      : Body{.shape = accepts_pose(shape.ref()) ? shape : Shape(Compound({shape})),
                             .layer = kAllLayers};
      body.user_data = i;
      world_.add(body);
    }
    std::size_t count = 0;
    for (const auto [a, b] : world_.colliding_pairs({.margin = margin, .executor = executor})) {
      const bool are_bodies = std::cmp_less(std::max(index(a), index(b)), ids.size());
      if (are_bodies && a != b && given->is_excluded(ids[index(a)], ids[index(b)])) {
        world_.exclude(a, b);
      } else {
        ++count;
      }
    }
    require_count(count, limits::kShown, "pairs in contact to show");
  }

  void add_body_contacts() {
    world_.update({executor_});
    for (const BodyContact& pair : world_.contacts()) {
      const std::int32_t a = index(pair.a);
      const std::int32_t b = index(pair.b);
      // Where the world has dropped a ghost contact, none is drawn.
      if (pair.manifolds.empty() && has_manifolds(parts_[a].shape.ref(), parts_[b].shape.ref()))
        continue;
      add(a, b, {pair.manifolds.begin(), pair.manifolds.end()});
    }
  }

  void add_link_contacts(const Robot& robot) {
    const std::vector<LinkPair> listed = robot.excluded();
    const std::set<LinkPair> excluded(listed.begin(), listed.end());
    const double margin = world_.options().margin;
    for (std::int32_t a = 0; a < std::ssize(parts_); ++a) {
      const ShownPart& link = parts_[a];
      if (link.role != ShownRole::kLink) continue;
      poll_interrupt();
      for (const BodyId body : world_.overlapping(link.shape, {margin})) add_pair(a, index(body));
      for (std::int32_t b = a + 1;
           b < std::ssize(parts_) && parts_[b].configuration == link.configuration; ++b) {
        const std::string& first = robot.link_names()[link.link];
        const std::string& second = robot.link_names()[parts_[b].link];
        if (!excluded.contains({first, second}) && !excluded.contains({second, first}) &&
            intersects(link.shape, parts_[b].shape, {margin}))
          add_pair(a, b);
      }
    }
  }

  std::vector<ShownContact> found;

 private:
  static WorldOptions options_for(const World* given, double margin) {
    WorldOptions options = given != nullptr ? given->options() : WorldOptions{.reduce = true};
    options.margin = margin;
    return options;
  }

  std::int32_t index(BodyId id) const {
    return static_cast<std::int32_t>(world_.body(id).user_data);
  }

  void add_pair(std::int32_t a, std::int32_t b) {
    if (holds_line(parts_[b].shape.ref())) return add(a, b, {});
    add(a, b,
        contacts(parts_[a].shape, parts_[b].shape,
                 {.margin = world_.options().margin, .executor = executor_, .reduce = true}));
  }

  void add(std::int32_t a, std::int32_t b, std::vector<Manifold<double>> manifolds) {
    require_count(found.size() + 1, limits::kShown, "pairs in contact to show");
    if (manifolds.empty()) manifolds = {witness_manifold(parts_[a].shape, parts_[b].shape)};
    found.push_back({{a, b}, std::move(manifolds)});
  }

  std::span<const ShownPart> parts_;
  World world_;
  Executor* executor_;
};

}  // namespace

std::vector<ShownPart> list_parts(const Shown& shown) {
  if (shown.robot == nullptr && !shown.q.empty()) throw Error("q is given, but no robot");
  require_count(shown.parts.size() + (shown.world != nullptr ? shown.world->size() : 0),
                limits::kShown, "shapes to show");
  std::vector<ShownPart> parts;
  for (const BodyId id : shown.world != nullptr ? shown.world->ids() : std::vector<BodyId>()) {
    const Body& body = shown.world->body(id);
    const auto named = shown.names.find(id);
    parts.push_back(
        {named != shown.names.end() ? named->second : fmt::format("body {}", parts.size()),
         at(body.shape, body.pose), body.is_static ? ShownRole::kStatic : ShownRole::kMoving,
         fmt::format("id {}, user_data {}", id.value, body.user_data)});
  }
  for (const Part& part : shown.parts)
    parts.push_back({part.name, part.shape, ShownRole::kMoving, "shape"});
  if (shown.robot != nullptr)
    list_links(*shown.robot, shown.q.empty() ? home_configuration(*shown.robot) : shown.q, parts);
  return parts;
}

std::vector<ShownContact> find_contacts(const Shown& shown, std::span<const ShownPart> parts,
                                        double margin, Executor* executor) {
  Stage stage(shown.world, parts, margin, executor);
  stage.add_body_contacts();
  if (shown.robot != nullptr) stage.add_link_contacts(*shown.robot);
  return std::move(stage.found);
}

}  // namespace abut::detail
