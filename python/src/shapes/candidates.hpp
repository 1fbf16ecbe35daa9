// What the classes Candidates and BodyCandidates have in common.
#pragma once

#include "convert/features.hpp"
#include "module.hpp"
#include "runtime/batch.hpp"

#include <abut/deform/candidates.hpp>

namespace abut::python {

/// A state from Python: a number, or else what `Given` reads into its `places`.
template <class Set, class Given>
class GivenState {
 public:
  explicit GivenState(nb::handle state) {
    const bool is_number = PyNumber_Check(state.ptr()) != 0 &&
                           nb::getattr(state, "ndim", nb::int_(0)).equal(nb::int_(0));
    if (is_number) {
      time_ = read_one<double>(state, "the time");
    } else {
      given_.emplace(state);
    }
  }

  typename Set::State get() const {
    using State = typename Set::State;
    return given_ ? State(given_->places) : State(time_);
  }

 private:
  double time_ = 0;
  std::optional<Given> given_;
};

/// `convert(result)` gives each result to Python.
template <class Set, class Given, class Convert>
void bind_candidates(nb::module_& module, const char* name, const Convert& convert,
                     const char* doc) {
  using State = GivenState<Set, Given>;
  const auto covers = [](const Set& self, nb::handle state, std::optional<double> margin) {
    return self.covers(State(state).get(), margin);
  };
  const auto proximities = [convert](const Set& self, nb::handle state,
                                     std::optional<double> margin, Threads threads) {
    const State now(state);
    return convert(without_gil(threads, [&](Executor* executor) {
      return self.proximities(now.get(), {margin, executor});
    }));
  };
  const auto over_step = [convert](auto search) {
    return [convert, search](const Set& self, nb::handle end, nb::handle start, bool skip_initial,
                             bool skip_separating, Threads threads) {
      const State from(start);
      const State to(end);
      return convert(without_gil(threads, [&](Executor* executor) {
        return (self.*search)(to.get(), {from.get(), skip_initial, skip_separating, executor});
      }));
    };
  };
  const auto none = nb::none();
  nb::class_<Set>(module, name, doc)
      .def("__len__", &Set::size)
      .def("__repr__",
           [name](const Set& self) {
             return nb::str("<{}: {} pairs, margin={}>").format(name, self.size(), self.margin());
           })
      .def_prop_ro("margin", &Set::margin, "The margin that the candidates were found for.")
      .def("covers", covers, "state"_a, "margin"_a = none,
           R"(Whether `state` is near enough to the step to be asked for its proximities.

`margin` is that of the query, and by default that of the candidates. Pass 0 to learn whether the
state may be asked for impacts.
)")
      .def("proximities", proximities, "state"_a, "margin"_a = none, nb::kw_only(),
           "threads"_a = none, R"(The pairs of features that are within `margin` in a state.

`margin` may be at most that of the candidates, which is the default.
)")
      .def("first_impact", over_step(&Set::first_impact), "end"_a = 1.0, nb::kw_only(),
           "start"_a = 0.0, "skip_initial"_a = false, "skip_separating"_a = false,
           "threads"_a = none,
           R"(The first contact on the straight way from the state `start` to `end`, or None.

Its time runs from 0 to 1 along that way. A pair that starts in contact has the time 0.
`skip_initial` leaves it out, and with `skip_separating` it counts only if the step takes it deeper.
)")
      .def("impacts", over_step(&Set::impacts), "end"_a = 1.0, nb::kw_only(), "start"_a = 0.0,
           "skip_initial"_a = false, "skip_separating"_a = false, "threads"_a = none,
           R"(Every pair that comes into contact on the straight way from `start` to `end`.

Times run from 0 to 1 along that way. `skip_initial` and `skip_separating` are as in `first_impact`.
)");
  module.attr(name).attr("__module__") = "abut";
}

}  // namespace abut::python
