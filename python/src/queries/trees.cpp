// The classes Bvh and BspTree.
#include "convert/rays.hpp"
#include "module.hpp"
#include "runtime/batch.hpp"
#include "shapes/volumes.hpp"

#include <abut/bvh/bvh.hpp>
#include <abut/mesh/bsp.hpp>
#include <abut/runtime/sort.hpp>

#include <nanobind/stl/string.h>

namespace abut::python {
namespace {

struct PyBvh {
  std::variant<Bvh<Aabb<double>>, Bvh<Sphere<double>>, Bvh<Box<double>>, Bvh<Kdop<14>>,
               Bvh<Kdop<18>>, Bvh<Kdop<26>>>
      tree;
  /// As they were given, for pickles.
  nb::object objects;
  std::string volume;
};

/// A private copy: a tuple of volumes, or an array of points.
nb::object own_objects(nb::handle objects) {
  if (!is_array(objects)) {
    nb::tuple listed(nb::module_::import_("builtins").attr("tuple")(objects));
    if (listed.empty() || nb::inst_check(listed[0])) return listed;
    return nb::module_::import_("numpy").attr("array")(listed);
  }
  return objects.attr("copy")();
}

template <class Volume>
std::vector<Volume> volumes_of(nb::handle objects) {
  std::vector<Volume> volumes;
  if (is_array(objects)) {
    const Items<Vec> points(objects, "objects", 2);
    for (Py_ssize_t i = 0; i < points.dims[0]; ++i) {
      handle_signals_at(i);
      volumes.push_back(fit<Volume>(points.all().subspan(i * points.dims[1], points.dims[1])));
    }
    return volumes;
  }
  for (const nb::handle object : objects) {
    const AnyVolume any = read_volume(object, "an object");
    if (!std::holds_alternative<Volume>(any))
      throw nb::type_error("the volumes must all be of the tree's kind");
    volumes.push_back(std::get<Volume>(any));
  }
  return volumes;
}

void make_bvh(PyBvh* self, nb::handle given, const std::optional<std::string>& volume,
              Threads threads) {
  constexpr const char* kNames[] = {"aabb", "sphere", "box", "kdop14", "kdop18", "kdop26"};
  const nb::object objects = own_objects(given);
  const bool is_listed = !is_array(objects) && nb::len(objects) > 0;
  const AnyVolume kind = volume      ? volume_called(*volume)
                         : is_listed ? read_volume(objects[0], "an object")
                                     : AnyVolume();
  std::visit(
      [&]<class Volume>(const Volume&) {
        const std::vector<Volume> volumes = volumes_of<Volume>(objects);
        new (self)
            PyBvh{without_gil(threads,
                              [&](Executor* executor) { return Bvh<Volume>(volumes, {executor}); }),
                  objects, kNames[kind.index()]};
      },
      kind);
}

PyBvh refit_bvh(const PyBvh& self, nb::handle given, Threads threads) {
  const nb::object objects = own_objects(given);
  return std::visit(
      [&]<class Volume>(const Bvh<Volume>& tree) {
        const std::vector<Volume> volumes = volumes_of<Volume>(objects);
        return PyBvh{
            without_gil(threads,
                        [&](Executor* executor) { return tree.refitted(volumes, {executor}); }),
            objects, self.volume};
      },
      self.tree);
}

nb::object bvh_pairs(const PyBvh& self, const PyBvh* other, nb::handle pose) {
  if (other != nullptr && other->tree.index() != self.tree.index())
    throw nb::type_error("the trees must be of one kind");
  const Poses placed = pose.is_none() ? Poses() : Poses(pose, "pose");
  if (!placed.dims.empty() || (other == nullptr && !pose.is_none()))
    throw Error("pose must be one pose, of the other tree");
  std::vector<IndexPair> pairs;
  const auto keep = [&](std::int32_t a, std::int32_t b) {
    detail::require_pair_count(pairs.size() + 1);
    pairs.push_back({a, b});
    return true;
  };
  without_gil(1, [&](Executor*) {
    std::visit(
        [&]<class Tree>(const Tree& tree) {
          other != nullptr ? tree.for_each_pair(std::get<Tree>(other->tree), keep, {placed[0]})
                           : tree.for_each_self_pair(keep);
        },
        self.tree);
    detail::sort_polling(pairs);
  });
  return to_rows(pairs);
}

nb::object bvh_overlapping(const PyBvh& self, nb::handle volume) {
  const AnyVolume any = read_volume(volume, "volume");
  if (any.index() != self.tree.index())
    throw nb::type_error("the volume must be of the tree's kind");
  std::vector<std::int32_t> found;
  std::visit(
      [&]<class Volume>(const Bvh<Volume>& tree) {
        tree.for_each_overlap(std::get<Volume>(any), [&](std::int32_t index) {
          found.push_back(index);
          return true;
        });
      },
      self.tree);
  std::ranges::sort(found);
  return to_rows(found);
}

nb::object bvh_raycast(const PyBvh& self, nb::handle ray, nb::handle direction, double max_t,
                       Threads threads) {
  const auto query = [&](const Ray<double>& one) {
    std::vector<std::int32_t> found;
    const auto keep = [&](std::int32_t index) {
      found.push_back(index);
      return max_t;
    };
    std::visit([&](const auto& tree) { tree.for_each_on_ray(one, keep, {max_t}); }, self.tree);
    return found;
  };
  return join_ids<std::int64_t>(threads, query, Rays(ray, direction));
}

void bind_bvh(nb::module_& module) {
  const auto none = nb::none();
  nb::class_<PyBvh> type(
      module, "Bvh",
      R"(A bounding volume hierarchy over objects of your own, which it names by index.

`objects` are volumes of one kind, or an (n, k, 3) array of k points for each, to which the kind
`volume` is fitted as by `abut.fit`. The tree misses no object, and may report one that is slightly
apart.

>>> abut.Bvh([abut.Sphere(1, (x, 0, 0)) for x in (0, 5, 1.5)]).pairs()
array([[0, 2]], dtype=int32)
)");
  type.def("__init__", make_bvh, "objects"_a, "volume"_a = none, nb::kw_only(), "threads"_a = none)
      .def("__len__", [](const PyBvh& self) { return nb::len(self.objects); })
      .def_ro("_objects", &PyBvh::objects)
      .def_ro("volume", &PyBvh::volume,
              "The kind of the tree's volumes, such as \"aabb\" or \"kdop18\".")
      .def("refitted", refit_bvh, "objects"_a, nb::kw_only(), "threads"_a = none,
           "A tree over the same objects with new volumes. It keeps their grouping, which is "
           "quicker than a new build.")
      .def("pairs", bvh_pairs, "other"_a = none, "pose"_a = none,
           R"(The sorted (k, 2) pairs of objects whose volumes overlap.

They are within this tree, or between it and `other`. `pose` maps the other's frame to this one's.
)")
      .def("overlapping", bvh_overlapping, "volume"_a,
           "The sorted indices of the objects that overlap a volume of the tree's kind.")
      .def("raycast", bvh_raycast, "ray"_a, "direction"_a = none, nb::kw_only(),
           "max_t"_a = detail::kInfinity<double>, "threads"_a = none,
           R"(The indices of the objects whose volumes a ray reaches, roughly nearest first.

The rays are given as for `abut.raycast`. For a batch the result is (k, 2): each row has the index
in the flattened batch, and an object.
)");
  describe(type, {"_objects", "volume"});
}

nb::object bsp_polygons(const BspTree& self, nb::handle viewpoint) {
  std::vector<Vec> corners;
  std::vector<std::int64_t> starts = {0};
  std::vector<std::int32_t> triangles;
  for (const BspPolygon& polygon : self.front_to_back(read_one<Vec>(viewpoint, "viewpoint"))) {
    corners.insert(corners.end(), polygon.corners.begin(), polygon.corners.end());
    starts.push_back(std::ssize(corners));
    triangles.push_back(polygon.triangle);
  }
  return make_record("Polygons", to_rows(corners), to_rows(starts), to_rows(triangles));
}

void bind_bsp(nb::module_& module) {
  const auto none = nb::none();
  nb::class_<BspTree> type(module, "BspTree",
                           "A solid-leaf BSP tree of a closed Mesh, for level geometry.");
  type.def(
          "__init__",
          [](BspTree* self, nb::handle mesh) {
            const Shape shape = Operand(mesh, "mesh").single("mesh");
            const Mesh* const source = shape.get_if<Mesh>();
            if (source == nullptr || !(shape.pose() == Pose<double>{}))
              throw nb::type_error("mesh must be a Mesh that is not placed");
            new (self) BspTree(without_gil(1, [&](Executor*) { return BspTree(*source); }));
          },
          "mesh"_a)
      .def_prop_ro(
          "mesh", [](const BspTree& self) { return PyTyped<Mesh>(self.mesh()); },
          "The Mesh that the tree was built from.")
      .def_prop_ro("node_count", &BspTree::node_count, "The number of nodes in the tree.")
      .def(
          "contains",
          [](const BspTree& self, nb::handle point, Threads threads) {
            return map_items(
                {threads, true}, [&](const Vec& p) { return self.contains(p); },
                read_points(point, "point"));
          },
          "point"_a, nb::kw_only(), "threads"_a = none,
          "Whether each (..., 3) point is in the solid or on it.")
      .def(
          "first_hit",
          [](const BspTree& self, nb::handle start, nb::handle end, Threads threads) {
            return map_items(
                {threads, true}, [&](const Vec& a, const Vec& b) { return self.first_hit({a, b}); },
                read_points(start, "start"), read_points(end, "end"));
          },
          "start"_a, "end"_a, nb::kw_only(), "threads"_a = none,
          R"(Where the segments from `start` to `end` first enter the solid, as a `RayHit`.

`t` is from 0 to 1. A segment that starts inside has `t` 0, and no triangle or normal.
)")
      .def("front_to_back", bsp_polygons, "viewpoint"_a,
           "All polygons, ordered so that none hides an earlier one from `viewpoint`.");
  describe(type, {"mesh"});
}

}  // namespace

void bind_trees(nb::module_& module) {
  bind_bvh(module);
  bind_bsp(module);
}

}  // namespace abut::python
