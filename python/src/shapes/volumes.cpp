#include "shapes/volumes.hpp"

#include "module.hpp"
#include "runtime/threads.hpp"

#include <nanobind/stl/string.h>

namespace abut::python {
namespace {

struct PyKdop {
  AnyVolume value;
};

template <class Volume>
concept IsKdop = requires { Volume::kDirections; };

nb::object wrap_volume(const AnyVolume& any) {
  return std::visit(
      []<class Volume>(const Volume& value) {
        if constexpr (IsKdop<Volume>)
          return nb::cast(PyKdop{value});
        else
          return nb::cast(PyTyped<Volume>(value));
      },
      any);
}

/// `use(dop)`, whichever its number of planes.
template <class Use>
nb::object with_kdop(const AnyVolume& any, const Use& use) {
  return std::visit(
      [&]<class Volume>(const Volume& value) -> nb::object {
        if constexpr (IsKdop<Volume>)
          return use(value);
        else
          throw nb::type_error("it must be a Kdop");
      },
      any);
}

void make_kdop(PyKdop* self, nb::handle min, nb::handle max) {
  const std::vector<double> low = Items<double>(min, "min", 1).copy();
  const std::vector<double> high = Items<double>(max, "max", 1).copy();
  detail::require_same_size(low.size(), "values of min", high.size(), "of max");
  for (std::size_t k = 0; k < low.size(); ++k) {
    if (!(low[k] <= high[k] && detail::in_range(low[k]) && detail::in_range(high[k])))
      throw Error(detail::in_row("min and max", k) + " are not a finite range");
  }
  AnyVolume any = volume_called("kdop" + std::to_string(2 * low.size()));
  std::visit(
      [&]<class Volume>(Volume& value) {
        if constexpr (IsKdop<Volume>) {
          std::ranges::copy(low, value.min);
          std::ranges::copy(high, value.max);
        }
      },
      any);
  new (self) PyKdop{any};
}

template <class Use>
void def_on_two(nb::module_& module, const char* name, Use use, const char* doc) {
  const auto call = [use](nb::handle a, nb::handle b) {
    const AnyVolume second = read_volume(b, "b");
    return std::visit(
        [&]<class Volume>(const Volume& first) {
          if (!std::holds_alternative<Volume>(second))
            throw nb::type_error("a and b must be volumes of one kind");
          return use(first, std::get<Volume>(second));
        },
        read_volume(a, "a"));
  };
  module.def(name, call, "a"_a, "b"_a, doc);
}

}  // namespace

AnyVolume read_volume(nb::handle value, const char* name) {
  if (nb::isinstance<PyKdop>(value)) return contents<PyKdop>(value).value;
  if (nb::isinstance<PyShape>(value)) {
    const Shape& shape = contents<PyShape>(value).shape;
    if (const auto* const box = shape.get_if<Aabb<double>>()) return *box;
    if (const auto* const sphere = shape.get_if<Sphere<double>>()) return *sphere;
    if (const auto* const box = shape.get_if<Box<double>>()) return *box;
  }
  throw nb::type_error((std::string(name) + " must be an Aabb, a Sphere, a Box or a Kdop").c_str());
}

AnyVolume volume_called(const std::string& name) {
  if (name == "aabb") return Aabb<double>{};
  if (name == "sphere") return Sphere<double>{};
  if (name == "box") return Box<double>{};
  if (name == "kdop14") return Kdop<14>{};
  if (name == "kdop18" || name == "kdop") return Kdop<18>{};
  if (name == "kdop26") return Kdop<26>{};
  throw Error("the volume must be aabb, sphere, box, kdop14, kdop18 or kdop26, not " + name);
}

VolumeKind read_volume_kind(const std::string& name) {
  if (const std::optional<VolumeKind> kind = detail::volume_kind_called(name)) return *kind;
  throw Error("volume must be aabb, sphere, box or kdop, not " + name);
}

void bind_volumes(nb::module_& module) {
  nb::class_<PyKdop> type(module, "Kdop", R"(A k-DOP: a bounding volume between 14, 18 or 26 planes.

`min` and `max` hold the range of the dot product of its points with each of `directions`.
)");
  type.def("__init__", make_kdop, "min"_a, "max"_a)
      .def_prop_ro(
          "min",
          [](const PyKdop& self) {
            return with_kdop(self.value, [](const auto& dop) { return to_python(dop.min); });
          },
          "The least dot product of a point of the volume with each of `directions`.")
      .def_prop_ro(
          "max",
          [](const PyKdop& self) {
            return with_kdop(self.value, [](const auto& dop) { return to_python(dop.max); });
          },
          "The greatest dot product of a point of the volume with each of `directions`.")
      .def_prop_ro(
          "directions",
          [](const PyKdop& self) {
            return with_kdop(self.value, [](const auto& dop) {
              std::vector<Vec> rows(dop.kDirections);
              for (int k = 0; k < dop.kDirections; ++k) rows[k] = cast<double>(dop.direction(k));
              return to_rows(rows);
            });
          },
          "The 7, 9 or 13 directions across the planes, as rows whose entries are -1, 0 or 1.");
  describe(type, {"min", "max"});

  module.def(
      "fit",
      [](nb::handle points, const std::string& kind) {
        const std::vector<Vec> all = Items<Vec>(points, "points", 1).copy();
        return wrap_volume(without_gil(1, [&](Executor*) {
          return std::visit(
              [&]<class Volume>(const Volume&) { return AnyVolume(fit<Volume>(all)); },
              volume_called(kind));
        }));
      },
      "points"_a, "volume"_a = "aabb", R"(A bounding volume around (n, 3) points.

`volume` is its kind: "aabb", "sphere", "box" for an oriented box, "kdop14", "kdop18" or "kdop26".

>>> round(abut.fit([[0, 0, 0], [4, 0, 0], [1, 1, 0]], "sphere").radius, 9)
2.0
)");
  module.def(
      "volume",
      [](const PyKdop& dop) {
        return with_kdop(dop.value, [](const auto& value) { return nb::cast(volume(value)); });
      },
      "shape"_a);
  def_on_two(
      module, "merge", [](const auto& a, const auto& b) { return wrap_volume(merge(a, b)); },
      "A bounding volume around two others of one kind: Aabb, Sphere, Box or Kdop.");
  def_on_two(
      module, "overlaps", [](const auto& a, const auto& b) { return overlaps(a, b); },
      "Whether two bounding volumes of one kind touch or overlap. Two of the kind Kdop count as "
      "doing so unless one of their directions parts them.");
  def_on_two(
      module, "distance_bound", [](const auto& a, const auto& b) { return distance_bound(a, b); },
      "A lower bound on the distance between two bounding volumes of one kind. It is never "
      "negative.");
}

}  // namespace abut::python
