// The class World: its bodies and its contacts.
#include "world/world.hpp"

#include "module.hpp"
#include "shapes/shapes.hpp"

namespace abut::python {
namespace {

struct BodyFields {
  Matrix4 pose = {};
  std::uint64_t layer = 0;
  std::uint64_t mask = 0;
  bool is_static = false;
  std::uint64_t user_data = 0;
};

struct ContactRow {
  BodyPair bodies;
  const Manifold<double>* manifold = nullptr;
};

}  // namespace

template <>
struct Record<BodyFields> {
  static constexpr const char* kClass = "Body";
  static void fields(const BodyFields& body, const auto& field) {
    field("pose", body.pose);
    field("layer", body.layer);
    field("mask", body.mask);
    field("is_static", body.is_static);
    field("user_data", body.user_data);
  }
};

template <>
struct Record<ContactRow> {
  static constexpr const char* kClass = "BodyContacts";
  static void fields(const ContactRow& row, const auto& field) {
    static const Manifold<double> kNone;
    Record<Manifold<double>>::fields(row.manifold != nullptr ? *row.manifold : kNone, field);
    field("a", row.bodies.a);
    field("b", row.bodies.b);
  }
};

namespace {

using Bits = Items<std::uint64_t>;

/// `make(items...)` for each item of the broadcast batch.
template <class Make, class... Inputs>
auto make_each(const Broadcast<Inputs...>& batch, const Make& make) {
  std::vector<decltype(batch.apply(0, make))> made;
  made.reserve(batch.size());
  for (std::size_t i = 0, count = batch.size(); i < count; ++i)
    made.push_back(batch.apply(i, make));
  return made;
}

/// Lets a change to many bodies refuse before it has changed any.
void require_bodies(const World& world, std::span<const BodyId> ids) {
  for (const BodyId id : ids) world.body(id);
}

nb::object add_bodies(PyWorld& self, nb::handle shape, nb::handle pose, nb::handle layer,
                      nb::handle mask, nb::handle is_static, nb::handle user_data) {
  const Operand operand(shape, "shape");
  const Shape carried = pose.is_none() ? operand.bare() : operand.single("shape");
  const Poses poses = pose.is_none() ? operand.poses() : Poses(pose, "pose");
  const Bits layers(layer, "layer");
  const Bits masks(mask, "mask");
  const Items<bool> statics(is_static, "is_static");
  const Bits data(user_data, "user_data");
  const Broadcast batch(poses, layers, masks, statics, data);
  const auto world = self.change();
  std::vector<BodyId> ids;
  ids.reserve(batch.size());
  try {
    while (ids.size() < batch.size()) {
      handle_signals_at(ids.size());
      ids.push_back(batch.apply(
          ids.size(), [&](const auto&... fields) { return world->add({carried, fields...}); }));
    }
  } catch (...) {
    for (const BodyId id : ids) world->remove(id);
    throw;
  }
  return to_shaped(batch.dims, ids);
}

void move_bodies(PyWorld& self, nb::handle ids, nb::handle poses, Threads threads) {
  const Items<BodyId> given(ids, "ids");
  const Poses places(poses, "poses");
  const Broadcast batch(given, places);
  if (batch.size() != given.all().size())
    throw Error("poses has the batch " + to_text(places.dims) + ", and ids only " +
                to_text(given.dims));
  const std::vector<BodyId> moved = given.copy();
  const bool is_spread = places.all().size() != moved.size();
  const auto spread = is_spread
                          ? make_each(batch, [](BodyId, const Pose<double>& pose) { return pose; })
                          : std::vector<Pose<double>>();
  const auto world = self.change();
  without_gil(threads, [&](Executor* executor) {
    world->move_each(moved, is_spread ? spread : places.all(), {executor});
  });
}

void replace_bodies(PyWorld& self, nb::handle ids, nb::handle shape, nb::handle layer,
                    nb::handle mask, nb::handle is_static, nb::handle user_data) {
  const Items<BodyId> given(ids, "ids");
  const std::vector<BodyId> changed = given.copy();
  std::vector<Body> bodies;
  bodies.reserve(changed.size());
  for (const BodyId id : changed) bodies.push_back(self.read()->body(id));
  const auto assign = [&]<class T>(T Body::* member, nb::handle value, const char* name) {
    if (value.is_none()) return;
    const Items<T> values(value, name);
    const auto spread = make_each(Broadcast(given, values), [](BodyId, T item) { return item; });
    detail::require_same_size(bodies.size(), "ids", spread.size(), name);
    for (std::size_t i = 0; i < bodies.size(); ++i) bodies[i].*member = spread[i];
  };
  assign(&Body::layer, layer, "layer");
  assign(&Body::mask, mask, "mask");
  assign(&Body::is_static, is_static, "is_static");
  assign(&Body::user_data, user_data, "user_data");
  if (!shape.is_none()) {
    const Shape carried = Operand(shape, "shape").single("shape");
    for (Body& body : bodies) body.shape = carried;
  }
  const auto world = self.change();
  for (std::size_t i = 0; i < bodies.size(); ++i) world->replace(changed[i], bodies[i]);
}

void remove_bodies(PyWorld& self, nb::handle ids) {
  const std::vector<BodyId> removed = Items<BodyId>(ids, "ids").copy();
  const auto world = self.change();
  require_bodies(*world, removed);
  for (const BodyId id : removed) {
    if (world->contains(id)) world->remove(id);  // it may be listed twice
  }
}

auto pair_editor(void (World::*edit)(BodyId, BodyId)) {
  return [edit](PyWorld& self, nb::handle a, nb::handle b) {
    const Items<BodyId> first(a, "a");
    const Items<BodyId> second(b, "b");
    const auto pairs =
        make_each(Broadcast(first, second), [](BodyId x, BodyId y) { return BodyPair{x, y}; });
    const auto world = self.change();
    require_bodies(*world, first.all());
    require_bodies(*world, second.all());
    for (const auto [x, y] : pairs) {
      if (x != y) ((*world).*edit)(x, y);
    }
  };
}

nb::object list_contacts(const PyWorld& self) {
  const auto world = self.read();
  std::vector<ContactRow> rows;
  for (const auto& [a, b, manifolds] : world->contacts()) {
    if (manifolds.empty()) rows.push_back({{a, b}});
    for (const Manifold<double>& manifold : manifolds) rows.push_back({{a, b}, &manifold});
  }
  return to_columns(rows);
}

void bind_bodies(nb::class_<PyWorld>& type) {
  const auto none = nb::none();
  type.def("add", add_bodies, "shape"_a, "pose"_a = none, nb::kw_only(), "layer"_a = 1,
           "mask"_a = kAllLayers, "is_static"_a = false, "user_data"_a = 0,
           R"(Adds a body, or one for each item of a batch, and returns the ids.

Without `pose`, the pose of a placed shape becomes the body's. With `pose`, the shape's own is an
offset within the body.

`layer` and `mask` are sets of 64 bits. Two bodies collide if the `layer` of each has a bit in
common with the `mask` of the other, they are not both static, and their pair is not excluded. A
static body may still be moved. `user_data` is a 64-bit number that abut only stores.
)")
      .def("remove", remove_bodies, "ids"_a,
           "Removes bodies. The next update lists the pairs that they were in contact with as "
           "`ended`.")
      .def("move", move_bodies, "ids"_a, "poses"_a, nb::kw_only(), "threads"_a = none,
           "Replaces the poses of rigid bodies. `poses` broadcasts to `ids`.")
      .def("replace", replace_bodies, "ids"_a, nb::kw_only(), "shape"_a = none, "layer"_a = none,
           "mask"_a = none, "is_static"_a = none, "user_data"_a = none,
           "Changes those fields of bodies that are not None. The bodies keep their ids, their "
           "exclusions and their contacts.")
      .def(
          "ids", [](const PyWorld& self) { return to_rows(self.read()->ids()); },
          "The ids of all bodies, sorted.")
      .def(
          "body",
          [](const PyWorld& self, nb::handle ids) {
            const Items<BodyId> items(ids, "ids");
            const auto world = self.read();
            const auto fields = [&](BodyId id) {
              const Body& body = world->body(id);
              return BodyFields{to_matrix(body.pose), body.layer, body.mask, body.is_static,
                                body.user_data};
            };
            return map_items({1, true}, fields, items);
          },
          "ids"_a, "The pose, layer, mask, static flag and user data of bodies, as a `Body`.")
      .def(
          "shape",
          [](const PyWorld& self, std::uint64_t id) {
            return Wrapper()(self.read()->body({id}).shape);
          },
          "id"_a, "The shape of one body, before the body's pose.")
      .def("exclude", pair_editor(&World::exclude), "a"_a, "b"_a,
           "Keeps each body of `a` from colliding with the matching one of `b`. The ids broadcast.")
      .def("include", pair_editor(&World::include), "a"_a, "b"_a,
           "Undoes `exclude`, so that the bodies `a` and `b` may collide again.")
      .def(
          "is_excluded",
          [](const PyWorld& self, nb::handle a, nb::handle b) {
            const Items<BodyId> first(a, "a");
            const Items<BodyId> second(b, "b");
            const auto world = self.read();
            return map_items(
                {1, true}, [&](BodyId x, BodyId y) { return world->is_excluded(x, y); }, first,
                second);
          },
          "a"_a, "b"_a,
          "Whether `exclude` keeps each body of `a` from colliding with the matching one of `b`.");
}

}  // namespace

void bind_world(nb::module_& module) {
  nb::class_<PyWorld> type(module, "World", R"(Many bodies, their contacts, and queries among them.

`update` finds the bodies within `margin` of each other, with up to `max_contacts` points in each
manifold. `reduce` merges a pair's manifolds of nearly one normal, and drops the ghost contacts at
the seams between static bodies. A pair keeps its manifolds, moved along, until one of its bodies
has moved by `reuse_distance` relative to the other.

Queries see every change at once, with no update. An id is a 64-bit number that is never 0, and is
refused once its body is removed.

>>> world = abut.World()
>>> floor = world.add(abut.HalfSpace(), is_static=True)
>>> balls = world.add(abut.Sphere(1).at(abut.pose([[0, 0, 0.5], [5, 0, 9]])))
>>> world.update()
>>> world.began().tolist() == [[floor, balls[0]]]
True
>>> world.contacts().penetrations[:, 0]
array([-0.5])
)");
  const auto events = [](std::span<const BodyPair> (World::*list)() const) {
    return [list](const PyWorld& self) { return to_rows(((*self.read()).*list)()); };
  };
  type.def(
          "__init__",
          [](PyWorld* self, double margin, int max_contacts, bool reduce, double reuse_distance) {
            new (self) PyWorld(World({margin, max_contacts, reduce, reuse_distance}));
          },
          "margin"_a = 0.0, nb::kw_only(), "max_contacts"_a = kMaxContacts, "reduce"_a = false,
          "reuse_distance"_a = 0.0)
      .def("__len__", [](const PyWorld& self) { return self.read()->size(); })
      .def("__repr__",
           [](const PyWorld& self) {
             return nb::str("<World of {} bodies>").format(self.read()->size());
           })
      .def("__contains__",
           [](const PyWorld& self, nb::handle id) {
             std::uint64_t number = 0;
             return nb::try_cast(id, number) && self.read()->contains({number});
           })
      .def_prop_ro(
          "margin", [](const PyWorld& self) { return self.read()->options().margin; },
          "The distance within which `update` counts bodies as in contact.")
      .def_prop_ro(
          "reduce", [](const PyWorld& self) { return self.read()->options().reduce; },
          "Whether `update` merges manifolds, and drops the ghost contacts at seams.")
      .def_prop_ro(
          "reuse_distance",
          [](const PyWorld& self) { return self.read()->options().reuse_distance; },
          "The relative motion after which `update` tests a pair again.")
      .def_prop_ro(
          "max_contacts", [](const PyWorld& self) { return self.read()->options().max_contacts; },
          "The most contacts in each manifold.")
      .def(
          "update",
          [](PyWorld& self, Threads threads) {
            const auto world = self.change();
            without_gil(threads, [&](Executor* executor) { world->update({executor}); });
          },
          nb::kw_only(), "threads"_a = nb::none(),
          "Finds the contacts, for `contacts`, `began`, `persisted` and `ended`. Only pairs with a "
          "body that has changed are tested again.")
      .def("contacts", list_contacts,
           "The manifolds that the last update found, one in each row, as `BodyContacts`.")
      .def("began", events(&World::began),
           "The (k, 2) pairs of ids that came into contact in the last update.")
      .def("persisted", events(&World::persisted),
           "The (k, 2) pairs of ids that stayed in contact in the last update.")
      .def("ended", events(&World::ended),
           "The (k, 2) pairs of ids that parted in the last update, or that lost a body.");
  bind_bodies(type);
  bind_world_queries(type);
  bind_world_steps(module, type);
  bind_world_pickle(type);
}

}  // namespace abut::python
