// The verbs on two shapes.
#include "cuda/verbs.hpp"
#include "module.hpp"
#include "queries/coherence.hpp"
#include "runtime/blocks.hpp"
#include "shapes/shapes.hpp"

#include <abut/query/dispatch/convex_table.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>

#include <nanobind/stl/string_view.h>

namespace abut::python {

template <>
struct Record<InRow<Manifold<double>>> : RecordInRow<Manifold<double>> {
  static constexpr const char* kClass = "Contacts";
};

namespace {

using detail::ShapeRef;

// Poses were checked when they were placed, so these call the verbs that do not check them again.

bool wants_gpu(std::string_view device, nb::handle stream) {
  if (device != "cpu" && device != "cuda")
    throw Error("device must be \"cpu\" or \"cuda\", not \"" + std::string(device) + "\"");
  if (device == "cpu" && !stream.is_none()) throw Error("a stream needs device=\"cuda\"");
  return device == "cuda";
}

struct OperandPair {
  Operand a;
  Operand b;

  OperandPair(nb::handle first, nb::handle second) : a(first, "a"), b(second, "b") {}

  bool is_batch() const { return !a.dims.empty() || !b.dims.empty(); }

  void require_one_pair_for(const Aids& aids) const {
    if (aids.serve_one_pair() && is_batch())
      throw Error("a cache or a front serves one pair, and not a batch");
  }

  /// `in_lanes(pairs, out)` returns the pairs that it leaves to `query`.
  template <class Query, class InLanes>
  nb::object map(Threads threads, Aids& aids, const Query& query, const InLanes& in_lanes) const {
    require_one_pair_for(aids);
    const auto counted = [&](const ShapeRef& x, const ShapeRef& y) {
      const detail::StatsScope counting(aids.stats());
      return query(x, y);
    };
    const auto in_block = [&](const auto& first, const auto& second, int count, auto* out) {
      return in_lanes(detail::PairBlock{first, second, detail::items_below(count)}, out);
    };
    return map_blocks(effort_on(threads, a, b), has_lanes(a) && has_lanes(b), in_block, counted, a,
                      b);
  }
};

nb::object py_intersects(nb::handle a, nb::handle b, double margin, Cache* cache, PyFront* front,
                         QueryStats* stats, Threads threads, std::string_view device,
                         nb::handle stream) {
  if (is_lazy(a) || is_lazy(b))
    return defer("intersects", a, b, "margin"_a = margin, "threads"_a = threads,
                 "device"_a = device, "stream"_a = stream);
  detail::require_length(margin, "margin");
  if (wants_gpu(device, stream))
    return on_gpu({GpuVerb::kIntersects, margin}, a, b, threads, stream);
  Aids aids(cache, front, stats);
  return OperandPair(a, b).map(
      threads, aids,
      [&](const ShapeRef& x, const ShapeRef& y) {
        return pair_intersects(x, y, {margin, aids.cache(), aids.front()});
      },
      [&](const auto& pairs, auto* out) { return lane_intersects(pairs, margin, out); });
}

nb::object py_distance(nb::handle a, nb::handle b, double max_distance, bool depth, Cache* cache,
                       PyFront* front, QueryStats* stats, Threads threads, std::string_view device,
                       nb::handle stream) {
  if (is_lazy(a) || is_lazy(b))
    return defer("distance", a, b, "max_distance"_a = max_distance, "depth"_a = depth,
                 "threads"_a = threads, "device"_a = device, "stream"_a = stream);
  detail::require_cutoff(max_distance, "max_distance");
  if (wants_gpu(device, stream))
    return on_gpu({GpuVerb::kDistance, max_distance, depth}, a, b, threads, stream);
  Aids aids(cache, front, stats);
  return OperandPair(a, b).map(
      threads, aids,
      [&](const ShapeRef& x, const ShapeRef& y) {
        return pair_distance(x, y,
                             {max_distance, aids.cache(), aids.front(), detail::depth_if(depth)});
      },
      [&](const auto& pairs, auto* out) { return lane_distance(pairs, max_distance, depth, out); });
}

nb::object py_contact(nb::handle a, nb::handle b, double margin, int max_contacts, Cache* cache,
                      Threads threads, std::string_view device, nb::handle stream) {
  if (is_lazy(a) || is_lazy(b))
    return defer("contact", a, b, "margin"_a = margin, "max_contacts"_a = max_contacts,
                 "threads"_a = threads, "device"_a = device, "stream"_a = stream);
  detail::require_contact_options(margin, max_contacts);
  if (wants_gpu(device, stream))
    return on_gpu({GpuVerb::kContact, margin, true, max_contacts}, a, b, threads, stream);
  Aids aids(cache, nullptr, nullptr);
  return OperandPair(a, b).map(
      threads, aids,
      [&](const ShapeRef& x, const ShapeRef& y) {
        require_convex_pair(x, y);
        return table_contact(x, y, {margin, max_contacts, aids.cache()});
      },
      [&](const auto& pairs, auto* out) {
        return lane_contact(pairs, {margin, max_contacts}, out);
      });
}

nb::object py_contacts(nb::handle a, nb::handle b, double margin, int max_contacts, bool reduce,
                       Threads threads) {
  if (is_lazy(a) || is_lazy(b)) {
    return defer("contacts", a, b, "margin"_a = margin, "max_contacts"_a = max_contacts,
                 "reduce"_a = reduce, "threads"_a = threads);
  }
  detail::require_contact_options(margin, max_contacts);
  const OperandPair pair(a, b);
  const auto query = [&](const ShapeRef& x, const ShapeRef& y) {
    return any_contacts(x, y, {.margin = margin, .max_contacts = max_contacts, .reduce = reduce});
  };
  return to_columns(join_items(threads, query, pair.a, pair.b));
}

nb::object py_intersecting_triangles(nb::handle a, nb::handle b, PyFront* front, QueryStats* stats,
                                     Threads threads) {
  if (is_lazy(a) || is_lazy(b)) return defer("intersecting_triangles", a, b, "threads"_a = threads);
  const OperandPair pair(a, b);
  Aids aids(nullptr, front, stats);
  pair.require_one_pair_for(aids);
  const auto query = [&](const ShapeRef& x, const ShapeRef& y) {
    return any_intersecting_triangles(x, y, {aids.front(), aids.stats()});
  };
  if (!pair.is_batch())
    return to_rows(without_gil(threads, [&](Executor*) { return query(pair.a[0], pair.b[0]); }));
  std::vector<std::array<std::int64_t, 3>> rows;
  for (const auto& [row, found] : join_items(threads, query, pair.a, pair.b)) {
    rows.push_back({row, found.a, found.b});
  }
  return to_rows(rows);
}

const Mesh& mesh_in(const Operand& operand) {
  const Mesh* const mesh = mesh_of(operand.bare().ref());
  if (mesh == nullptr) throw nb::type_error("mesh must be a Mesh");
  return *mesh;
}

nb::object py_self_intersections(nb::handle mesh, bool skip_neighbors, PyFront* front,
                                 QueryStats* stats, Threads threads) {
  Aids aids(nullptr, front, stats);
  const Operand operand(mesh, "mesh");
  const auto* const body = operand.bare().get_if<Deformable>();
  return to_rows(without_gil(threads, [&](Executor* executor) {
    const SelfIntersectionOptions options = {skip_neighbors, executor, aids.front(), aids.stats()};
    return body != nullptr ? self_intersections(*body, options)
                           : self_intersections(mesh_in(operand), options);
  }));
}

}  // namespace

void bind_pairs(nb::module_& module) {
  nb::class_<Cache>(module, "Cache",
                    R"(A warm start for one pair of shapes that is asked about again and again.

Pass it as `cache`. A stale one costs time, but changes no answer beyond its `error_bound`.
)")
      .def(nb::init<>())
      .def("__reduce__", [](nb::handle self) { return nb::make_tuple(self.type(), nb::tuple()); });

  module.def("intersects", py_intersects, "a"_a, "b"_a, "margin"_a = 0.0, nb::kw_only(),
             "cache"_a = nb::none(), "front"_a = nb::none(), "stats"_a = nb::none(),
             "threads"_a = nb::none(), "device"_a = "cpu", "stream"_a = nb::none(),
             R"(Whether two shapes touch, overlap or are within `margin`.

A `Cache` or a `Front` speeds up one pair that is asked about in every frame, and a `QueryStats`
counts the tests.

With `device="cuda"`, a batch of primitives or hulls runs on the GPU, queued on `stream`: a CUDA
stream or its handle. See `abut.cuda`.

>>> ball = abut.Sphere(1)
>>> abut.intersects(ball, ball.at(abut.pose([[0, 0, 2], [0, 0, 3]])))
array([ True, False])
)");
  module.def("distance", py_distance, "a"_a, "b"_a, "max_distance"_a = detail::kInfinity<double>,
             nb::kw_only(), "depth"_a = true, "cache"_a = nb::none(), "front"_a = nb::none(),
             "stats"_a = nb::none(), "threads"_a = nb::none(), "device"_a = "cpu",
             "stream"_a = nb::none(),
             R"(The signed distance between two shapes, with its witness points and normal.

In overlap, moving `b` by `-distance * normal` parts the shapes. With `depth=False` the distance
stops at 0, and beyond `max_distance` it is infinity; both are quicker. A `Cache` or a `Front`
speeds up one pair that is asked about in every frame, and a `QueryStats` counts the tests.

With `device="cuda"`, a batch of primitives or hulls runs on the GPU, queued on `stream`: a CUDA
stream or its handle. See `abut.cuda`.

>>> gap = abut.distance(abut.Box((1, 1, 1)), abut.Sphere(1, center=(0, 0, 5)))
>>> gap.distance, gap.point_b
(3.0, array([0., 0., 4.]))
)");
  module.def("contact", py_contact, "a"_a, "b"_a, "margin"_a = 0.0, nb::kw_only(),
             "max_contacts"_a = kMaxContacts, "cache"_a = nb::none(), "threads"_a = nb::none(),
             "device"_a = "cpu", "stream"_a = nb::none(),
             R"(The manifold of two convex shapes. It is empty if they are more than `margin` apart.

It keeps at most `max_contacts` points, from 1 to 8, the deepest among them. A `Cache` speeds up one
pair that is asked about in every frame. For meshes and compounds, use `contacts`.

With `device="cuda"`, a batch of primitives or hulls runs on the GPU, queued on `stream`: a CUDA
stream or its handle. See `abut.cuda`.

>>> crate = abut.Box((1, 1, 1))
>>> m = abut.contact(crate, crate.at(abut.pose([0, 0, 1.5])))
>>> m.penetrations[: m.count]
array([-0.5, -0.5, -0.5, -0.5])
)");
  module.def("contacts", py_contacts, "a"_a, "b"_a, "margin"_a = 0.0, nb::kw_only(),
             "max_contacts"_a = kMaxContacts, "reduce"_a = false, "threads"_a = nb::none(),
             R"(The manifolds of any pair, one in each row, naming their triangles and children.

Points within `margin` are contacts too, and each manifold keeps at most `max_contacts`. `reduce`
merges the manifolds that touch or adjoin and have nearly one normal.

>>> pair = abut.Compound([abut.Sphere(1), abut.Sphere(1, center=(5, 0, 0))])
>>> abut.contacts(pair, abut.HalfSpace()).child_a
array([0, 1], dtype=int32)
)");
  module.def("intersecting_triangles", py_intersecting_triangles, "a"_a, "b"_a, nb::kw_only(),
             "front"_a = nb::none(), "stats"_a = nb::none(), "threads"_a = nb::none(),
             R"(The sorted (k, 2) pairs of triangles of two meshes that meet.

For a batch it is (k, 3), and starts with the index in the flattened batch.

>>> sheet = abut.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]])
>>> abut.intersecting_triangles(sheet, sheet.at(abut.pose([[9, 0, 0], [1, 0, 0]])))
array([[1, 0, 0]])
)");
  module.def("self_intersections", py_self_intersections, "mesh"_a, nb::kw_only(),
             "skip_neighbors"_a = false, "front"_a = nb::none(), "stats"_a = nb::none(),
             "threads"_a = nb::none(),
             R"(The sorted (k, 2) pairs of triangles that meet beyond the corners that they share.

`mesh` is a Mesh or a Deformable. `skip_neighbors` leaves out every pair that shares a vertex.
)");
  module.def(
      "degenerate_triangles",
      [](nb::handle mesh) {
        const Operand operand(mesh, "mesh");
        return to_rows(with_gil([&] { return degenerate_triangles(mesh_in(operand)); }));
      },
      "mesh"_a, "The indices of the triangles whose corners are exactly collinear.");
}

}  // namespace abut::python
