// What abut.trimesh needs beyond the public verbs.
#include "module.hpp"
#include "shapes/shapes.hpp"
#include "world/world.hpp"

#include <abut/query/contacts/triangle_contacts.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/world/two_worlds.hpp>

#include <ranges>

namespace abut::python {
namespace {

/// Returns `ask(a, b)` for two placed meshes.
template <class Ask>
auto with_meshes(nb::handle a, nb::handle b, const Ask& ask) {
  const Operand first(a, "a");
  const Operand second(b, "b");
  for (const Operand* const operand : {&first, &second}) {
    if (!operand->dims.empty() || detail::mesh_of((*operand)[0]) == nullptr)
      throw nb::type_error("it takes two meshes, each at one pose");
  }
  return without_gil(1, [&](Executor* /*executor*/) { return ask(first[0], second[0]); });
}

template <class Ask>
auto with_worlds(const PyWorld& a, const PyWorld& b, const Ask& ask) {
  const auto first = a.read();
  const auto second = b.read();
  return without_gil(1, [&](Executor* /*executor*/) { return ask(*first, *second); });
}

nb::tuple py_triangle_contacts(nb::handle a, nb::handle b) {
  const auto found = with_meshes(a, b, detail::triangle_contacts);
  const auto column = [&](auto member) { return to_rows(found | std::views::transform(member)); };
  using Row = detail::TriangleContact;
  return nb::make_tuple(column(&Row::triangles), column(&Row::point), column(&Row::normal),
                        column(&Row::depth));
}

nb::list py_colliding_between(const PyWorld& a, const PyWorld& b, bool any) {
  const auto find = [any](const World& first, const World& second) {
    return detail::colliding_between(first, second, any);
  };
  nb::list pairs;
  for (const BodyPair pair : with_worlds(a, b, find))
    pairs.append(nb::make_tuple(pair.a.value, pair.b.value));
  return pairs;
}

nb::tuple py_closest_between(const PyWorld& a, const PyWorld& b) {
  const BodyPairDistance gap = with_worlds(a, b, detail::closest_between);
  return nb::make_tuple(gap.a.value, gap.b.value, to_python<Distance<double>>(gap));
}

/// Gives a body the shape and the pose of `placed`.
void py_put(PyWorld& self, std::uint64_t id, const PyPlaced& placed) {
  const auto world = self.change();
  Body body = world->body({id});
  if (detail::identity_of(body.shape.ref()) == detail::identity_of(placed.shape.ref()))
    return world->move({id}, placed.host_poses()[0]);
  body.shape = placed.shape;
  body.pose = placed.host_poses()[0];
  world->replace({id}, body);
}

}  // namespace

void bind_manager(nb::module_& module) {
  module.def("_triangle_contacts", py_triangle_contacts, "a"_a, "b"_a);
  module.def(
      "_overlap_distance",
      [](nb::handle a, nb::handle b) {
        return to_python(with_meshes(a, b, detail::overlap_distance));
      },
      "a"_a, "b"_a);
  module.def("_put", py_put, "world"_a, "id"_a, "placed"_a);
  module.def("_colliding_between", py_colliding_between, "a"_a, "b"_a, "any"_a);
  module.def("_closest_between", py_closest_between, "a"_a, "b"_a);
}

}  // namespace abut::python
