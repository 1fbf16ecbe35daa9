#include "shapes/motion.hpp"

#include "module.hpp"
#include "runtime/batch.hpp"

namespace abut::python {
namespace {

PyMoving make_moving(nb::handle shape, nb::handle start, nb::handle end) {
  const Operand operand(shape, "shape");
  PyMoving made = {operand.object(), Poses(start, "start"), Poses(end, "end")};
  broadcast_dims({&operand.dims, &made.start.dims, &made.end.dims});
  return made;
}

nb::object py_time_of_impact(nb::handle a, nb::handle b, double margin, bool skip_separating,
                             Threads threads) {
  if (is_lazy(a) || is_lazy(b))
    return defer("time_of_impact", a, b, "margin"_a = margin, "skip_separating"_a = skip_separating,
                 "threads"_a = threads);
  detail::require_length(margin, "margin");
  const MovingOperand first(a, "a");
  const MovingOperand second(b, "b");
  const auto query = [=](const auto& x, const auto& y) {
    return any_time_of_impact(x, y, {margin, skip_separating});
  };
  return map_hits(effort_on(threads, first, second), query, first, second);
}

}  // namespace

nb::object set_moving(nb::handle shape, nb::handle start, nb::handle end) {
  if (!is_lazy(start) && !is_lazy(end)) return nb::cast(make_moving(shape, start, end));
  return nb::module_::import_("abut._dask")
      .attr("LazyMoving")(Operand(shape, "shape").object(), start, end);
}

MovingOperand::MovingOperand(nb::handle value, const char* name)
    : moving_(nb::isinstance<PyMoving>(value) ? &contents<PyMoving>(value) : nullptr),
      shape_(moving_ != nullptr ? nb::handle(moving_->shape) : value, name),
      batch_(shape_, moving_ != nullptr ? moving_->start : shape_.poses(),
             moving_ != nullptr ? moving_->end : shape_.poses()),
      dims(batch_.dims) {}

void bind_motion(nb::module_& module) {
  nb::class_<PyMoving> type(module, "Moving",
                            "A shape in one motion or in many, for `time_of_impact` and "
                            "`World.cast`. See `Shape.moving`.");
  type.def(
          "__init__",
          [](PyMoving* self, nb::handle shape, nb::handle start, nb::handle end) {
            new (self) PyMoving(make_moving(shape, start, end));
          },
          "shape"_a, "start"_a, "end"_a)
      .def_ro("shape", &PyMoving::shape, "The shape that moves.")
      .def_prop_ro(
          "start", [](const PyMoving& self) { return self.start.matrices(); },
          "The (..., 4, 4) poses at time 0.")
      .def_prop_ro(
          "end", [](const PyMoving& self) { return self.end.matrices(); },
          "The (..., 4, 4) poses at time 1.");
  describe(type, {"shape", "start", "end"});

  module.def(
      "moving", set_moving, "shape"_a, "start"_a, "end"_a,
      "A shape going from the pose `start` to `end`, as `shape.moving(start, end)` gives it.");
  module.def("time_of_impact", py_time_of_impact, "a"_a, "b"_a, "margin"_a = 0.0, nb::kw_only(),
             "skip_separating"_a = false, "threads"_a = nb::none(),
             R"(When two shapes, either or both of which are `moving`, first come within `margin`.

The time is from 0 to 1, and is never late. For one pair, a miss is None. For a batch, see the
result's `hit`. With `skip_separating`, a pair that starts in contact counts only if the motion
takes it deeper.

>>> bullet = abut.Sphere(0.01).moving(abut.pose([0, 0, 1.01]), abut.pose([0, 0, -2.99]))
>>> round(abut.time_of_impact(abut.Plane(), bullet).time, 9)
0.25
)");
}

}  // namespace abut::python
