#include "convert/rays.hpp"
#include "module.hpp"
#include "runtime/batch.hpp"
#include "runtime/guarded.hpp"
#include "shapes/shapes.hpp"

#include <abut/broad/broad_phase.hpp>

namespace abut::python {

template <>
struct Record<InRow<BoxHit>> {
  static constexpr const char* kClass = "BoxHits";
  static void fields(const InRow<BoxHit>& hit, const auto& field) {
    field("id", hit.value.id);
    field("t", hit.value.t);
    field("row", hit.row);
  }
};

namespace {

using PyBroadPhase = Guarded<BroadPhase>;

Items<Aabb<double>> read_boxes(nb::handle value) {
  using PyAabb = PyTyped<Aabb<double>>;
  if (nb::isinstance<PyAabb>(value)) return {to_python(contents<PyAabb>(value).value()), "boxes"};
  require_rows(value, limits::kBodies, "boxes");
  return read_vector_pairs<Aabb<double>>(value, "boxes");
}

std::int32_t to_box_id(std::int64_t id) {
  if (!std::in_range<std::int32_t>(id))
    throw Error("there is no box with the id " + std::to_string(id));
  return static_cast<std::int32_t>(id);
}

std::vector<std::int32_t> read_box_ids(nb::handle value) {
  const Items<std::int64_t> wide(value, "ids");
  std::vector<std::int32_t> ids(wide.all().size());
  std::ranges::transform(wide.all(), ids.begin(), to_box_id);
  return ids;
}

nb::object add_boxes(PyBroadPhase& self, nb::handle boxes) {
  const Items<Aabb<double>> items = read_boxes(boxes);
  const std::vector<std::int32_t> ids = self.change()->add_each(items.copy());
  return to_shaped(items.dims, ids);
}

nb::object boxes_overlapping(const PyBroadPhase& self, nb::handle boxes, Threads threads) {
  const Items<Aabb<double>> items = read_boxes(boxes);
  const auto phase = self.read();
  const auto query = [&](const Aabb<double>& box) { return phase->overlapping(box); };
  return join_ids<std::int64_t>(threads, query, items);
}

nb::tuple store_boxes(const PyBroadPhase& self) {
  const auto phase = self.read();
  std::vector<Aabb<double>> boxes(phase->size() + phase->free_ids().size());
  for (std::int32_t id = 0; id < std::ssize(boxes); ++id) {
    if (phase->contains(id)) boxes[id] = phase->box(id);
  }
  nb::dict fields;
  fields["boxes"] = to_rows(boxes);
  fields["free"] = to_rows(phase->free_ids());
  return versioned(fields);
}

void restore_boxes(PyBroadPhase* self, const nb::tuple& state) {
  const nb::object fields = stored_fields<PyBroadPhase>(state);
  BroadPhase phase;
  phase.add_each(read_boxes(fields["boxes"]).copy());
  phase.remove_each(read_box_ids(fields["free"]));
  new (self) PyBroadPhase(std::move(phase));
}

}  // namespace

void bind_broad_phase(nb::module_& module) {
  nb::class_<PyBroadPhase>(module, "BroadPhase", R"(Finds which of many boxes overlap.

Boxes are arrays of the shape (..., 2, 3) or (..., 6): the least corner, then the greatest. They are
closed, and may be infinite.

>>> phase = abut.BroadPhase()
>>> phase.add([[0, 0, 0, 1, 1, 1], [5, 5, 5, 6, 6, 6], [1, 1, 1, 2, 2, 2]])
array([0, 1, 2], dtype=int32)
>>> phase.pairs()
array([[0, 2]], dtype=int32)
)")
      .def("__init__", [](PyBroadPhase* self) { new (self) PyBroadPhase(BroadPhase()); })
      .def("__len__", [](const PyBroadPhase& self) { return self.read()->size(); })
      .def("__repr__",
           [](const PyBroadPhase& self) {
             return nb::str("<BroadPhase of {} boxes>").format(self.read()->size());
           })
      .def("__contains__",
           [](const PyBroadPhase& self, nb::handle id) {
             std::int32_t number = 0;
             return nb::try_cast(id, number) && self.read()->contains(number);
           })
      .def("__getstate__", store_boxes)
      .def("__setstate__", restore_boxes)
      .def("add", add_boxes, "boxes"_a,
           "Adds one box or many, and returns their ids. Those of removed boxes are used again.")
      .def(
          "move",
          [](PyBroadPhase& self, nb::handle ids, nb::handle boxes, Threads threads) {
            const std::vector<std::int32_t> moved = read_box_ids(ids);
            const Items<Aabb<double>> items = read_boxes(boxes);
            const auto phase = self.change();
            without_gil(threads, [&](Executor* executor) {
              phase->move_each(moved, items.all(), {executor});
            });
          },
          "ids"_a, "boxes"_a, nb::kw_only(), "threads"_a = nb::none(),
          "Replaces the box of each id with the matching one of `boxes`.")
      .def(
          "remove",
          [](PyBroadPhase& self, nb::handle ids) {
            const std::vector<std::int32_t> removed = read_box_ids(ids);
            self.change()->remove_each(removed);
          },
          "ids"_a, "Removes the boxes with these ids, be it one or many.")
      .def(
          "box",
          [](const PyBroadPhase& self, nb::handle ids) {
            const Items<std::int64_t> items(ids, "ids");
            const auto phase = self.read();
            return map_items(
                {1, true}, [&](std::int64_t id) { return phase->box(to_box_id(id)); }, items);
          },
          "ids"_a, "The (..., 2, 3) boxes with these ids.")
      .def(
          "pairs",
          [](PyBroadPhase& self, Threads threads) {
            const auto phase = self.change();
            return to_rows(
                without_gil(threads, [&](Executor* executor) { return phase->pairs({executor}); }));
          },
          nb::kw_only(), "threads"_a = nb::none(),
          "The (k, 2) pairs that touch or overlap, with the lesser id first, in no special order.")
      .def("overlapping", boxes_overlapping, "boxes"_a, nb::kw_only(), "threads"_a = nb::none(),
           R"(The sorted ids of the boxes that touch or overlap a box.

For a batch it is (k, 2): each row has the index in the flattened batch, and an id.
)")
      .def(
          "raycast",
          [](const PyBroadPhase& self, nb::handle ray, nb::handle direction, double max_t,
             Threads threads) {
            const Rays rays(ray, direction);
            const auto phase = self.read();
            return to_columns(join_items(
                threads, [&](const Ray<double>& one) { return phase->raycast(one, {max_t}); },
                rays));
          },
          "ray"_a, "direction"_a = nb::none(), nb::kw_only(), "max_t"_a = detail::kInfinity<double>,
          "threads"_a = nb::none(),
          R"(All the boxes that rays reach up to `max_t`, nearest first, as `BoxHits`.

The rays are given as for `abut.raycast`.
)");
}

}  // namespace abut::python
