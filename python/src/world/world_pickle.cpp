// A World is stored as its distinct shapes, and one array for each field of its bodies.
#include "shapes/shapes.hpp"
#include "world/world.hpp"

#include <abut/world/snapshot.hpp>

#include <functional>
#include <map>

namespace abut::python {
namespace {

using detail::WorldSnapshot;

template <class Visit>
void for_each_list(auto& snapshot, const Visit& visit) {
  visit("ids", snapshot.ids);
  visit("free", snapshot.free);
  visit("exclusions", snapshot.exclusions);
  visit("touching", snapshot.touching);
  visit("touched", snapshot.touched);
}

template <class Visit>
void for_each_body_field(const Visit& visit) {
  visit("layers", &Body::layer);
  visit("masks", &Body::mask);
  visit("static", &Body::is_static);
  visit("user_data", &Body::user_data);
}

template <class Field>
nb::object column(const std::vector<Body>& bodies, const Field& field) {
  const Columns<std::remove_cvref_t<std::invoke_result_t<Field, Body>>> values(
      {std::ssize(bodies)});
  for (std::size_t i = 0; i < bodies.size(); ++i) values.write(i, std::invoke(field, bodies[i]));
  return values.finish();
}

nb::tuple store_world(const PyWorld& self) {
  const WorldSnapshot snapshot = detail::take_snapshot(*self.read());
  nb::dict fields;
  fields["margin"] = snapshot.options.margin;
  fields["max_contacts"] = snapshot.options.max_contacts;
  fields["reduce"] = snapshot.options.reduce;
  fields["reuse_distance"] = snapshot.options.reuse_distance;
  fields["reused"] = to_rows(snapshot.reused);
  fields["is_current"] = snapshot.is_current;
  for_each_list(snapshot,
                [&](const char* name, const auto& list) { fields[name] = to_rows(list); });
  for_each_body_field(
      [&](const char* name, auto member) { fields[name] = column(snapshot.bodies, member); });
  fields["poses"] = column(snapshot.bodies, [](const Body& body) { return to_matrix(body.pose); });

  Wrapper wrap;
  nb::list shapes;
  std::map<PyObject*, std::int64_t> numbers;
  fields["shape_numbers"] = column(snapshot.bodies, [&](const Body& body) {
    const nb::object shape = wrap(body.shape);
    const auto [known, is_new] = numbers.emplace(shape.ptr(), shapes.size());
    if (is_new) shapes.append(shape);
    return known->second;
  });
  fields["shapes"] = shapes;
  return versioned(fields);
}

std::vector<Body> read_bodies(nb::handle fields) {
  std::vector<Shape> shapes;
  for (const nb::handle shape : nb::object(fields["shapes"]))
    shapes.push_back(Operand(shape, "a shape").single("a shape"));
  const std::vector<std::int64_t> numbers =
      Items<std::int64_t>(fields["shape_numbers"], "shape_numbers").copy();
  const Poses poses(fields["poses"], "poses");
  detail::require_same_size(numbers.size(), "bodies", poses.all().size(), "poses");
  std::vector<Body> bodies;
  bodies.reserve(numbers.size());
  for (const std::int64_t number : numbers)
    bodies.push_back({shapes.at(number), poses[bodies.size()]});
  for_each_body_field([&]<class T>(const char* name, T Body::* member) {
    const Items<T> values(fields[name], name);
    detail::require_same_size(bodies.size(), "bodies", values.all().size(), name);
    for (std::size_t i = 0; i < bodies.size(); ++i) bodies[i].*member = values[i];
  });
  return bodies;
}

void load_world(PyWorld* self, const nb::tuple& state) {
  const nb::object fields = stored_fields<PyWorld>(state);
  WorldSnapshot snapshot;
  snapshot.options = {nb::cast<double>(fields["margin"]), nb::cast<int>(fields["max_contacts"]),
                      nb::cast<bool>(fields.attr("get")("reduce", false)),
                      nb::cast<double>(fields.attr("get")("reuse_distance", 0.0))};
  snapshot.reused = Items<std::uint64_t>(fields.attr("get")("reused", nb::list()), "reused").copy();
  snapshot.is_current = nb::cast<bool>(fields["is_current"]);
  for_each_list(snapshot, [&]<class T>(const char* name, std::vector<T>& list) {
    list = Items<T>(fields[name], name).copy();
  });
  snapshot.bodies = read_bodies(fields);
  new (self) PyWorld(
      without_gil({}, [&](Executor* executor) { return restore_world(snapshot, executor); }));
}

}  // namespace

void bind_world_pickle(nb::class_<PyWorld>& type) {
  type.def("__getstate__", store_world).def("__setstate__", load_world);
}

}  // namespace abut::python
