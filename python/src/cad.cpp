// Lets the readers call on abut/_cad for STEP and IFC.
#include "module.hpp"

#include <abut/io/formats/cad.hpp>
#include <abut/runtime/interrupt.hpp>

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace abut::python {
namespace {

namespace nb = nanobind;

template <class T, int kWidth>
using CadRows = nb::ndarray<const T, nb::shape<-1, kWidth>, nb::c_contig>;

detail::Model to_model(nb::handle tessellation) {
  const auto number = [&](const char* name) { return nb::cast<double>(tessellation.attr(name)); };
  detail::Model model;
  model.unit = number("unit");
  for (const nb::handle mesh : tessellation.attr("meshes")) {
    detail::Geometry& geometry = model.geometries.emplace_back();
    geometry.deflection = number("deflection");
    geometry.grid_step = number("rounding");
    const auto vertices = nb::cast<CadRows<double, 3>>(mesh[0]);
    for (std::size_t i = 0; i < vertices.shape(0); ++i)
      geometry.add_vertex({vertices(i, 0), vertices(i, 1), vertices(i, 2)});
    const auto triangles = nb::cast<CadRows<std::int32_t, 3>>(mesh[1]);
    for (std::size_t i = 0; i < triangles.shape(0); ++i) {
      const auto corner = [&](int k) {
        return detail::checked_index(triangles(i, k), vertices.shape(0));
      };
      geometry.add_polygon(Corners{corner(0), corner(1), corner(2)});
    }
  }
  for (const nb::handle element : tessellation.attr("elements")) {
    const auto text = [&](const char* name) { return nb::cast<std::string>(element.attr(name)); };
    const auto matrix = nb::cast<CadRows<double, 4>>(element.attr("matrix"));
    detail::Instance& instance =
        model.place(text("name"), nb::cast<std::size_t>(element.attr("mesh")),
                    Pose<double>::from_rows(matrix.data()));
    instance.path = text("path");
    instance.id = text("id");
    instance.type = text("type");
  }
  return model;
}

detail::Model read_cad(const std::filesystem::path& path, detail::CadFormat format,
                       std::optional<double> deflection) {
  const detail::InterruptScope unwatched(nullptr);  // Python now looks for signals itself
  const nb::gil_scoped_acquire held;
  try {
    const char* const module =
        format == detail::CadFormat::kStep ? "abut._cad.step" : "abut._cad.ifc";
    return to_model(nb::module_::import_(module).attr("tessellate")(path, deflection));
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_ModuleNotFoundError)) detail::refuse_without_extra(format);
    if (!error.matches(PyExc_Exception)) throw;
    throw Error(detail::printable(nb::str(error.value()).c_str()));
  }
}

}  // namespace

void install_cad_reader() { detail::cad_reader = read_cad; }

}  // namespace abut::python
