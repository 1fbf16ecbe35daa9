#include "module.hpp"
#include "robot/robot.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>

namespace abut::python {

template <>
struct Record<RobotCollision> {
  static constexpr const char* kClass = "RobotCollision";
  static void fields(const RobotCollision& found, const auto& field) {
    field("hit", found.hit);
    field("link", found.link);
    field("other_link", found.other_link);
    field("body", found.body);
  }
};

template <>
struct Record<RobotImpact> {
  static constexpr const char* kClass = "RobotImpact";
  static void fields(const RobotImpact& found, const auto& field) {
    Record<RobotCollision>::fields(found, field);
    field("time", found.time);
    field("converged", found.converged);
  }
};

namespace {

using LinkMasks = std::optional<std::map<std::string, std::uint64_t>>;

/// An array of the shape (..., joints), copied so that no other thread can change it once it has
/// been checked.
class JointArray {
 public:
  Dims dims;

  JointArray(const Robot& robot, nb::handle value, const char* name)
      : width_(robot.joint_names().size()) {
    const Array array = read_array(value, Dtype::kDouble, name);
    const std::span<const Py_ssize_t> shape = dims_of(array);
    if (shape.empty() || std::cmp_not_equal(shape.back(), width_)) {
      throw Error(std::string(name) + " must have the shape (..., " + std::to_string(width_) +
                  "), with a value for each of joint_names, not " + to_text(shape));
    }
    dims.assign(shape.begin(), shape.end() - 1);
    const auto* const first = reinterpret_cast<const double*>(array.data);
    values_.assign(first, first + item_count(shape));
  }

  JointRows rows() const { return {values_, item_count(dims)}; }
  std::span<const double> row(std::size_t index) const {
    return std::span(values_).subspan(index * width_, width_);
  }

  void broadcast_to(const Dims& whole) {
    if (whole == dims) return;
    detail::require_count(item_count(whole), limits::kPairs, "configurations");
    const IndexMap own(dims, whole);
    std::vector<double> spread(item_count(whole) * width_);
    for (std::size_t index = 0; index < item_count(whole); ++index)
      std::ranges::copy(row(own(index)), spread.data() + index * width_);
    values_ = std::move(spread);
    dims = whole;
  }

 private:
  std::size_t width_;
  std::vector<double> values_;
};

/// The world of a query, and which of its bodies each link meets.
class Bodies {
 public:
  Bodies(const Robot& robot, const PyWorld* world, std::uint64_t mask, const LinkMasks& link_masks,
         nb::handle ignore)
      : world_(world), mask_(mask), ignored_(read_ignored(ignore)) {
    if (!link_masks) return;
    link_masks_.resize(robot.links().size(), kAllLayers);
    for (const auto& [name, own] : *link_masks) link_masks_[robot.link_index(name)] = own;
  }

  /// Returns `query(world, options)`, which runs without the GIL.
  template <class Options, class Query>
  auto ask(Options options, Threads threads, const Query& query) const {
    options.mask = mask_;
    options.link_masks = link_masks_;
    options.ignore = ignored_;
    const auto run = [&](const World* world) {
      return without_gil(threads, [&](Executor* executor) {
        options.executor = executor;
        return query(world, options);
      });
    };
    return world_ != nullptr ? run(&*world_->read()) : run(nullptr);
  }

 private:
  const PyWorld* world_;
  std::uint64_t mask_;
  std::vector<std::uint64_t> link_masks_;
  std::vector<BodyId> ignored_;
};

Dims extended(Dims dims, std::size_t size) {
  dims.push_back(static_cast<Py_ssize_t>(size));
  return dims;
}

template <class T>
nb::object to_array(const Dims& dims, const std::vector<T>& values) {
  const Array array = new_array_of<T>(dims);
  std::ranges::copy(values, reinterpret_cast<T*>(array.data));
  return array.object;
}

nb::object py_link_poses(const Robot& self, nb::handle given, Threads threads) {
  if (is_lazy(given))
    return defer("Robot.link_poses", nb::find(self), given, "threads"_a = threads);
  const JointArray q(self, given, "q");
  const std::vector<Pose<double>> poses = without_gil(
      threads, [&](Executor* executor) { return self.link_poses(q.rows(), {executor}); });
  const Array matrices = new_array_of<Matrix4>(extended(q.dims, self.links().size()));
  std::ranges::transform(poses, reinterpret_cast<Matrix4*>(matrices.data), to_matrix);
  return matrices.object;
}

nb::object robot_collision(const Robot& self, nb::handle given, const PyWorld* world, double margin,
                           double self_margin, std::uint64_t mask, const LinkMasks& link_masks,
                           nb::handle ignore, Threads threads) {
  if (is_lazy(given)) {
    return defer("Robot.any_collision", nb::find(self), given, world, "margin"_a = margin,
                 "self_margin"_a = self_margin, "mask"_a = mask, "link_masks"_a = link_masks,
                 "ignore"_a = ignore, "threads"_a = threads);
  }
  const JointArray q(self, given, "q");
  const auto query = [&](const World* among, const RobotMarginOptions& options) {
    return self.any_collision(q.rows(), among, options);
  };
  return to_shaped(q.dims, Bodies(self, world, mask, link_masks, ignore)
                               .ask(RobotMarginOptions{margin, self_margin}, threads, query));
}

nb::object py_distances(const Robot& self, nb::handle given, const PyWorld* world,
                        double max_distance, bool depth, bool each_link, std::uint64_t mask,
                        const LinkMasks& link_masks, nb::handle ignore, Threads threads) {
  if (is_lazy(given)) {
    return defer("Robot.distances", nb::find(self), given, world, "max_distance"_a = max_distance,
                 "depth"_a = depth, "each_link"_a = each_link, "mask"_a = mask,
                 "link_masks"_a = link_masks, "ignore"_a = ignore, "threads"_a = threads);
  }
  const JointArray q(self, given, "q");
  const auto query = [&](const World* among, const RobotDistanceOptions& options) {
    return self.distances(q.rows(), among, options);
  };
  const RobotDistances found =
      Bodies(self, world, mask, link_masks, ignore)
          .ask(RobotDistanceOptions{max_distance, depth, each_link}, threads, query);
  const Dims dims = extended(q.dims, self.links().size());
  const auto to_record = [&](const LinkDistances& own) {
    return make_record("LinkDistances", to_array(dims, own.distance), to_array(dims, own.point_a),
                       to_array(dims, own.point_b), to_array(dims, own.normal),
                       to_array(dims, own.error_bound), to_array(dims, own.other_link),
                       to_array(dims, own.body),
                       to_array(extended(dims, self.joint_names().size()), own.gradient));
  };
  return make_record("RobotDistances", to_record(found.world), to_record(found.self));
}

nb::object robot_impact(const Robot& self, nb::handle from, nb::handle to, const PyWorld* world,
                        double margin, double self_margin, std::uint64_t mask,
                        const LinkMasks& link_masks, nb::handle ignore, Threads threads) {
  if (is_lazy(from) || is_lazy(to)) {
    return defer("Robot.time_of_impact", nb::find(self), from, to, world, "margin"_a = margin,
                 "self_margin"_a = self_margin, "mask"_a = mask, "link_masks"_a = link_masks,
                 "ignore"_a = ignore, "threads"_a = threads);
  }
  JointArray start(self, from, "q0");
  JointArray end(self, to, "q1");
  const Dims dims = broadcast_dims({&start.dims, &end.dims});
  start.broadcast_to(dims);
  end.broadcast_to(dims);
  const auto query = [&](const World* among, const RobotMarginOptions& options) {
    return self.time_of_impact(start.rows(), end.rows(), among, options);
  };
  const std::vector<RobotImpact> impacts =
      Bodies(self, world, mask, link_masks, ignore)
          .ask(RobotMarginOptions{margin, self_margin}, threads, query);
  return dims.empty() && !impacts[0].hit ? nb::none() : to_shaped(dims, impacts);
}

nb::object robot_contains(const Robot& self, nb::handle given, nb::handle cloud, double margin,
                          Threads threads) {
  if (is_lazy(given) || is_lazy(cloud))
    return defer("Robot.contains", nb::find(self), given, cloud, "margin"_a = margin,
                 "threads"_a = threads);
  const JointArray q(self, given, "q");
  const Items<Vec> points(cloud, "points");
  // The last axis of the points is met by every configuration, and those before it broadcast.
  const Dims clouds(points.dims.begin(), points.dims.end() - (points.dims.empty() ? 0 : 1));
  const std::size_t count = points.dims.empty() ? 1 : points.dims.back();
  const Dims batch = broadcast_dims({&q.dims, &clouds});
  detail::require_count(item_count(batch) * count, limits::kRobotResults,
                        "points in all configurations");
  const Array flags = new_array_of<bool>(points.dims.empty() ? batch : extended(batch, count));
  without_gil(threads, [&](Executor* executor) {
    if (q.dims.empty() || clouds.empty()) {
      std::ranges::copy(self.contains(q.rows(), points.all(), {margin, executor}), flags.data);
      return;
    }
    const IndexMap own_q(q.dims, batch);
    const IndexMap own_cloud(clouds, batch);
    for (std::size_t index = 0; index < item_count(batch); ++index) {
      detail::poll_interrupt();
      const std::span<const Vec> own = points.all().subspan(own_cloud(index) * count, count);
      std::ranges::copy(self.contains(q.row(own_q(index)), own, {margin, executor}),
                        flags.data + index * count);
    }
  });
  return q.dims.empty() && points.dims.empty() ? nb::cast(*flags.data != 0) : flags.object;
}

}  // namespace

void bind_robot_queries(nb::class_<Robot>& type) {
  const auto none = nb::none();
  type.def("link_poses", py_link_poses, "q"_a, nb::kw_only(), "threads"_a = none,
           "The (..., links, 4, 4) poses of the links in the world, in the configurations `q`.")
      .def("any_collision", robot_collision, "q"_a, "world"_a = none, "margin"_a = 0.0,
           "self_margin"_a = 0.0, nb::kw_only(), "mask"_a = kAllLayers, "link_masks"_a = none,
           "ignore"_a = none, "threads"_a = none,
           R"(Some link within `margin` of a body, or within `self_margin` of another link.

With no `world`, only the robot's own links collide. A link meets the bodies whose layer has a bit
in `mask`, and whose ids are not in `ignore`. `link_masks` is a dict from the names of some links to
narrower masks.
)")
      .def("distances", py_distances, "q"_a, "world"_a = none,
           "max_distance"_a = detail::kInfinity<double>, nb::kw_only(), "depth"_a = true,
           "each_link"_a = true, "mask"_a = kAllLayers, "link_masks"_a = none, "ignore"_a = none,
           "threads"_a = none,
           R"(The signed distance from each link to the nearest body and link, with gradients.

Beyond `max_distance` a distance is infinity. With `depth=False` it stops at 0. With
`each_link=False`, only the link nearest to the world and the two links nearest to each other get
one. All three are quicker. `mask`, `link_masks` and `ignore` choose the bodies, as in
`any_collision`.
)")
      .def("time_of_impact", robot_impact, "q0"_a, "q1"_a, "world"_a = none, "margin"_a = 0.0,
           "self_margin"_a = 0.0, nb::kw_only(), "mask"_a = kAllLayers, "link_masks"_a = none,
           "ignore"_a = none, "threads"_a = none,
           R"(The first collision on the straight line from `q0` to `q1`, at a time from 0 to 1.

The time is never late, and angles are not wrapped. For one line, None means that it is proved free.
`margin` is between a link and a body, and `self_margin` between two links. `mask`, `link_masks` and
`ignore` choose the bodies, as in `any_collision`.
)")
      .def("contains", robot_contains, "q"_a, "points"_a, "margin"_a = 0.0, nb::kw_only(),
           "threads"_a = none,
           R"(Which of (..., n, 3) `points` are within `margin` of a link, as (..., n) flags.

The axes before `n` broadcast with the batch of `q`. A point that is not finite gives False.
)");
}

}  // namespace abut::python
