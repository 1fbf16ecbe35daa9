#include "convert/rays.hpp"
#include "module.hpp"
#include "shapes/motion.hpp"
#include "world/world.hpp"

namespace abut::python {

template <class Base>
struct RecordWithBody {
  static void fields(const auto& result, const auto& field) {
    Record<Base>::fields(result, field);
    field("body", result.body);
  }
};

template <>
struct Record<BodyDistance> : RecordWithBody<Distance<double>> {
  static constexpr const char* kClass = "BodyDistance";
};

template <>
struct Record<BodyImpact> : RecordWithBody<Impact<double>> {
  static constexpr const char* kClass = "BodyImpact";
};

template <>
struct Record<BodyRayHit> : RecordWithBody<RayHit<double>> {
  static constexpr const char* kClass = "BodyRayHit";
};

template <>
struct Record<InRow<BodyImpact>> : RecordInRow<BodyImpact> {
  static constexpr const char* kClass = "BodyImpacts";
};

template <>
struct Record<InRow<BodyRayHit>> : RecordInRow<BodyRayHit> {
  static constexpr const char* kClass = "BodyRayHits";
};

template <>
struct Record<BodyPairDistance> {
  static constexpr const char* kClass = "BodyPairDistance";
  static void fields(const BodyPairDistance& gap, const auto& field) {
    Record<Distance<double>>::fields(gap, field);
    field("a", gap.a);
    field("b", gap.b);
  }
};

template <>
struct Record<std::optional<BodyPair>> {
  static constexpr const char* kClass = "Collision";
  static void fields(const std::optional<BodyPair>& pair, const auto& field) {
    field("hit", pair.has_value());
    field("a", pair.value_or(BodyPair{}).a);
    field("b", pair.value_or(BodyPair{}).b);
  }
};

namespace {

/// `ask(world, options)`, or `ask(world, configurations, options)` if there are any.
template <class Options, class Ask>
nb::object among_bodies(const PyWorld& self, nb::handle ids, nb::handle poses, Options options,
                        Threads threads, const Ask& ask) {
  if (ids.is_none() != poses.is_none()) throw nb::type_error("ids and poses are given together");
  if (ids.is_none()) {
    const auto world = self.read();
    return to_python(without_gil(threads, [&](Executor*) { return ask(*world, options); }));
  }
  const Items<BodyId> given(ids, "ids");
  const Poses places(poses, "poses");
  const auto rank = std::ssize(places.dims) - std::ssize(given.dims);
  if (given.all().empty()) throw Error("ids is empty");
  if (rank < 0 || !std::ranges::equal(std::span(places.dims).subspan(rank), given.dims)) {
    throw Error("the batch of poses is " + to_text(places.dims) +
                ", and must end in that of ids, " + to_text(given.dims));
  }
  const std::vector<BodyId> bodies = given.copy();
  const auto world = self.read();
  const auto answers = without_gil(threads, [&](Executor* executor) {
    options.executor = executor;
    return ask(*world, Configurations{bodies, places.all()}, options);
  });
  return to_shaped(Dims(places.dims.begin(), places.dims.begin() + rank), answers);
}

nb::object py_any_collision(const PyWorld& self, nb::handle ids, nb::handle poses, double margin,
                            std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  return among_bodies(
      self, ids, poses, WorldMarginOptions{margin, mask, nullptr, ignored}, threads,
      [](const World& world, const auto&... rest) { return world.any_collision(rest...); });
}

nb::object py_colliding_pairs(const PyWorld& self, double margin, std::uint64_t mask,
                              nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const auto world = self.read();
  return to_rows(without_gil(threads, [&](Executor* executor) {
    return world->colliding_pairs({margin, mask, executor, ignored});
  }));
}

nb::object py_closest_pair(const PyWorld& self, nb::handle ids, nb::handle poses,
                           double max_distance, bool depth, std::uint64_t mask, nb::handle ignore,
                           Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  return among_bodies(
      self, ids, poses, WorldDistanceOptions{max_distance, mask, nullptr, depth, ignored}, threads,
      [](const World& world, const auto&... rest) { return world.closest_pair(rest...); });
}

nb::object bodies_overlapping(const PyWorld& self, nb::handle shape, double margin,
                              std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const Operand operand(shape, "shape");
  const auto world = self.read();
  const auto query = [&](const detail::ShapeRef& ref) {
    return world_overlapping(world->data(), ref, {margin, mask, nullptr, ignored});
  };
  return join_ids<std::uint64_t>(threads, query, operand);
}

nb::object py_closest_body(const PyWorld& self, nb::handle shape, double max_distance, bool depth,
                           std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const Operand operand(shape, "shape");
  const auto world = self.read();
  return map_items(
      {threads},
      [&](const detail::ShapeRef& ref) {
        return world_closest_body(world->data(), ref,
                                  {max_distance, mask, nullptr, depth, ignored});
      },
      operand);
}

nb::object py_cast(const PyWorld& self, nb::handle shape, double margin, bool skip_separating,
                   std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const MovingOperand operand(shape, "shape");
  const auto world = self.read();
  return map_hits(
      {threads},
      [&](const detail::MovingShapeRef& ref) {
        return world_cast(world->data(), ref, {margin, mask, nullptr, ignored, skip_separating});
      },
      operand);
}

nb::object py_cast_all(const PyWorld& self, nb::handle shape, double margin, bool skip_separating,
                       std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const MovingOperand operand(shape, "shape");
  const auto world = self.read();
  const auto query = [&](const detail::MovingShapeRef& ref) {
    return world_cast_all(world->data(), ref, {margin, mask, nullptr, ignored, skip_separating});
  };
  return to_columns(join_items(threads, query, operand));
}

nb::object raycast_bodies(const PyWorld& self, nb::handle ray, nb::handle direction, double max_t,
                          std::uint64_t mask, nb::handle ignore, Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const Rays rays(ray, direction);
  const auto world = self.read();
  return map_items(
      {threads},
      [&](const Ray<double>& one) { return world->raycast(one, {max_t, mask, nullptr, ignored}); },
      rays);
}

nb::object raycast_all_bodies(const PyWorld& self, nb::handle ray, nb::handle direction,
                              double max_t, std::uint64_t mask, nb::handle ignore,
                              Threads threads) {
  const std::vector<BodyId> ignored = read_ignored(ignore);
  const Rays rays(ray, direction);
  const auto world = self.read();
  const auto query = [&](const Ray<double>& one) {
    return world->raycast_all(one, {max_t, mask, nullptr, ignored});
  };
  return to_columns(join_items(threads, query, rays));
}

}  // namespace

void bind_world_queries(nb::class_<PyWorld>& type) {
  constexpr double kAnyDistance = detail::kInfinity<double>;
  const auto none = nb::none();
  type.def("any_collision", py_any_collision, "ids"_a = none, "poses"_a = none, nb::kw_only(),
           "margin"_a = 0.0, "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(Some pair of bodies that may collide and is within `margin`.

The query sees only the bodies whose layer has a bit in `mask`, and whose ids are not in `ignore`.

With k `ids` and (..., k, 4, 4) `poses`, it answers for each configuration, as if those bodies had
been moved there.

>>> world = abut.World()
>>> wall, ball = world.add(abut.Plane()), world.add(abut.Sphere(1))
>>> world.any_collision([ball], abut.pose([[[0, 0, 5]], [[0, 0, 1]]])).hit
array([False,  True])
)")
      .def("colliding_pairs", py_colliding_pairs, "margin"_a = 0.0, nb::kw_only(),
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(The sorted (k, 2) ids of all pairs that may collide and are within `margin`.

It finds no manifolds, and needs no update. The query sees only the bodies whose layer has a bit in
`mask`, and whose ids are not in `ignore`.
)")
      .def("closest_pair", py_closest_pair, "ids"_a = none, "poses"_a = none, nb::kw_only(),
           "max_distance"_a = kAnyDistance, "depth"_a = true, "mask"_a = kAllLayers,
           "ignore"_a = none, "threads"_a = none,
           R"(The pair of least signed distance up to `max_distance`, of those that may collide.

`ids` and `poses` give configurations, as in `any_collision`. With `depth=False`, distances stop at
0, which is quicker. The query sees only the bodies whose layer has a bit in `mask`, and whose ids
are not in `ignore`.
)")
      .def("overlapping", bodies_overlapping, "shape"_a, "margin"_a = 0.0, nb::kw_only(),
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(The sorted ids of the bodies that are within `margin` of a shape.

For a batch it is (k, 2): each row has the index in the flattened batch, and an id. The query sees
only the bodies whose layer has a bit in `mask`, and whose ids are not in `ignore`.
)")
      .def("closest_body", py_closest_body, "shape"_a, "max_distance"_a = kAnyDistance,
           nb::kw_only(), "depth"_a = true, "mask"_a = kAllLayers, "ignore"_a = none,
           "threads"_a = none,
           R"(The body of least signed distance from a shape, up to `max_distance`.

With `depth=False`, distances stop at 0, which is quicker. The query sees only the bodies whose
layer has a bit in `mask`, and whose ids are not in `ignore`.
)")
      .def("cast", py_cast, "shape"_a, "margin"_a = 0.0, nb::kw_only(), "skip_separating"_a = false,
           "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(A shape cast: the first body that a `moving` shape comes within `margin` of.

For one motion, a miss is None. With `skip_separating`, a body that the shape starts on counts only
if the motion takes it deeper. The query sees only the bodies whose layer has a bit in `mask`, and
whose ids are not in `ignore`.
)")
      .def("cast_all", py_cast_all, "shape"_a, "margin"_a = 0.0, nb::kw_only(),
           "skip_separating"_a = false, "mask"_a = kAllLayers, "ignore"_a = none,
           "threads"_a = none,
           R"(The first impact with each body that a `moving` shape touches, earliest first.

The options are as in `cast`.
)")
      .def("raycast", raycast_bodies, "ray"_a, "direction"_a = none, nb::kw_only(),
           "max_t"_a = kAnyDistance, "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(The nearest hit of each ray on any body, up to `max_t`.

The rays are given as for `abut.raycast`. The query sees only the bodies whose layer has a bit in
`mask`, and whose ids are not in `ignore`.
)")
      .def("raycast_all", raycast_all_bodies, "ray"_a, "direction"_a = none, nb::kw_only(),
           "max_t"_a = kAnyDistance, "mask"_a = kAllLayers, "ignore"_a = none, "threads"_a = none,
           R"(Every crossing of each ray with each body, nearest first.

The arguments are as in `raycast`.

>>> world = abut.World()
>>> own, other = world.add(abut.Sphere(1).at(abut.pose([[0, 0, 0], [5, 0, 0]])))
>>> world.raycast_all([0, 0, 0], direction=[1, 0, 0], ignore=own).t
array([4., 6.])
)");
}

}  // namespace abut::python
