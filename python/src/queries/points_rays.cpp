// The verbs on a shape and points, rays or lines.
#include "convert/rays.hpp"
#include "module.hpp"
#include "runtime/blocks.hpp"
#include "shapes/primitives.hpp"
#include "shapes/shapes.hpp"

#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>

namespace abut::python {

template <>
struct Record<Span<double>> {
  static constexpr const char* kClass = "Span";
  static void fields(const Span<double>& span, const auto& field) {
    field("hit", span.hit);
    field("enter", span.enter);
    field("exit", span.exit);
  }
};

template <>
struct Record<Crossing<double>> {
  static constexpr const char* kClass = "Crossing";
  static void fields(const Crossing<double>& crossing, const auto& field) {
    field("hit", crossing.hit);
    field("t", crossing.t);
    field("point", crossing.point);
  }
};

template <>
struct Record<InRow<RayHit<double>>> : RecordInRow<RayHit<double>> {
  static constexpr const char* kClass = "RayHits";
};

namespace {

using detail::ShapeRef;

template <class Query, class InLanes>
void def_point_verb(nb::module_& module, const char* name, Query query, InLanes in_lanes,
                    const char* doc) {
  module.def(
      name,
      [name, query, in_lanes](nb::handle shape, nb::handle point, Threads threads) {
        if (is_lazy(shape) || is_lazy(point))
          return defer(name, shape, point, "threads"_a = threads);
        const Operand operand(shape, "shape");
        const auto in_block = [&](const auto& shapes, const auto& points, int count, auto* out) {
          return in_lanes(shapes, detail::items_below(count), points.items, out);
        };
        return map_blocks(effort_on(threads, operand), has_lanes(operand), in_block, query, operand,
                          read_points(point, "point"));
      },
      "shape"_a, "point"_a, nb::kw_only(), "threads"_a = nb::none(), doc);
}

nb::object py_raycast(nb::handle shape, nb::handle ray, nb::handle direction, double max_t,
                      Threads threads) {
  if (is_lazy(shape) || is_lazy(ray) || is_lazy(direction)) {
    return defer("raycast", shape, ray, direction, "max_t"_a = max_t, "threads"_a = threads);
  }
  detail::require_cutoff(max_t, "max_t");
  const Operand target(shape, "shape");
  const auto cast_ray = [max_t](const ShapeRef& ref, const Ray<double>& one) {
    return any_raycast(ref, one, max_t);
  };
  const Mesh* const mesh = target.dims.empty() ? mesh_of(target[0]) : nullptr;
  const auto in_block = [&](const auto& shapes, const auto& rays, int count, auto* out) {
    if (mesh == nullptr)
      return lane_raycast(shapes, detail::items_below(count), rays.items, max_t, out);
    return detail::mesh_raycast_block({&mesh->data(), shapes.poses[0]},
                                      std::span(rays.items, count), max_t, out);
  };
  return map_blocks(effort_on(threads, target), mesh != nullptr || has_lanes(target), in_block,
                    cast_ray, target, Rays(ray, direction));
}

nb::object py_raycast_all(nb::handle shape, nb::handle ray, nb::handle direction, double max_t,
                          Threads threads) {
  if (is_lazy(shape) || is_lazy(ray) || is_lazy(direction))
    return defer("raycast_all", shape, ray, direction, "max_t"_a = max_t, "threads"_a = threads);
  detail::require_cutoff(max_t, "max_t");
  const auto cast_ray = [max_t](const ShapeRef& ref, const Ray<double>& one) {
    return any_raycast_all(ref, one, max_t);
  };
  return to_columns(join_items(threads, cast_ray, Operand(shape, "shape"), Rays(ray, direction)));
}

/// `query(straight, shape)` for a line, a ray or a segment at each of its poses.
template <class Query>
nb::object along_straight(nb::handle line, nb::handle shape, Threads threads, const Query& query) {
  const Operand straight(line, "line");
  const Operand target(shape, "shape");
  std::optional<detail::Stretch<double>> own;
  visit_primitive(straight.bare(), [&]<class S>(const S& value) {
    if constexpr (detail::OneOf<S, Line, Ray, Segment>) own = detail::stretch_of<double>(value);
  });
  if (!own) throw nb::type_error("line must be a Line, a Ray or a Segment");
  const auto placed = [&, local = *own](const Pose<double>& pose, const ShapeRef& ref) {
    const detail::Stretch<double> stretch = {pose * local.origin, pose.rotation * local.direction,
                                             local.low, local.high};
    return query(stretch, any_span_inside(stretch, ref));
  };
  return map_items({threads, true}, placed, straight.poses(), target);
}

void bind_straights(nb::module_& module) {
  using Stretch = detail::Stretch<double>;
  module.def(
      "span_inside",
      [](nb::handle line, nb::handle shape, Threads threads) {
        if (is_lazy(line) || is_lazy(shape))
          return defer("span_inside", line, shape, "threads"_a = threads);
        return along_straight(line, shape, threads,
                              [](const Stretch&, const Span<double>& span) { return span; });
      },
      "line"_a, "shape"_a, nb::kw_only(), "threads"_a = nb::none(),
      R"(The part of a Line, Ray or Segment that lies in a convex shape, as a `Span`.

The parameter is the line's own: in lengths of its direction, or from 0 to 1 along a Segment.

>>> abut.span_inside(abut.Line(), abut.Sphere(2))
Span(hit=True, enter=-2.0, exit=2.0)
)");
  module.def(
      "crossing",
      [](nb::handle line, nb::handle shape, Threads threads) {
        if (is_lazy(line) || is_lazy(shape))
          return defer("crossing", line, shape, "threads"_a = threads);
        bool is_flat = false;
        visit_primitive(Operand(shape, "shape").bare(), [&]<class S>(const S&) {
          is_flat = detail::OneOf<S, Plane, Triangle, Rectangle, Disk>;
        });
        if (!is_flat)
          throw nb::type_error("shape must be a Plane, a Triangle, a Rectangle or a Disk");
        return along_straight(line, shape, threads, detail::crossing_in<double>);
      },
      "line"_a, "shape"_a, nb::kw_only(), "threads"_a = nb::none(),
      R"(Where a Line, Ray or Segment passes through a Plane, Triangle, Rectangle or Disk.

>>> abut.crossing(abut.Segment((0, 0, -1), (0, 0, 3)), abut.Plane()).t
0.25
)");
}

}  // namespace

void bind_probes(nb::module_& module) {
  module.def("raycast", py_raycast, "shape"_a, "ray"_a, "direction"_a = nb::none(), nb::kw_only(),
             "max_t"_a = detail::kInfinity<double>, "threads"_a = nb::none(),
             R"(Where rays first meet the surface, also from inside.

`ray` is a Ray, or origins and directions in one array of the shape (..., 2, 3) or (..., 6). With
`direction`, it is only the origins. Hits beyond `max_t` lengths of the direction are ignored.

>>> abut.raycast(abut.Sphere(1), [[0, 0, 5], [3, 0, 5]], direction=[0, 0, -1]).t
array([ 4., inf])
)");
  module.def("raycast_all", py_raycast_all, "shape"_a, "ray"_a, "direction"_a = nb::none(),
             nb::kw_only(), "max_t"_a = detail::kInfinity<double>, "threads"_a = nb::none(),
             R"(Every crossing of each ray with the surface up to `max_t`, nearest first.

The rays are given as for `abut.raycast`.

>>> hits = abut.raycast_all(abut.Sphere(1), [[3, 0, 5], [0, 0, 5]], direction=[0, 0, -1])
>>> hits.row, hits.t
(array([1, 1]), array([4., 6.]))
)");
  def_point_verb(module, "closest_point", detail::any_closest_point, detail::lane_closest_point,
                 R"(The nearest point of the surface to each (..., 3) point, also from inside.

>>> abut.closest_point(abut.Sphere(1), [0, 0, 0.25]).point
array([0., 0., 1.])
)");
  def_point_verb(module, "signed_distance", detail::any_signed_distance,
                 detail::lane_signed_distance,
                 R"(The distance from each (..., 3) point to the surface.

It is negative inside a solid, and behind a Plane.

>>> abut.signed_distance(abut.Sphere(1), [[0, 0, 0.25], [0, 0, 3]])
array([-0.75,  2.  ])
)");
  def_point_verb(module, "contains", detail::any_contains, detail::lane_contains,
                 R"(Whether each (..., 3) point is in the shape or on it.

>>> abut.contains(abut.Box((1, 1, 1)), [1, 1, 1])
True
)");
  bind_straights(module);
}

}  // namespace abut::python
