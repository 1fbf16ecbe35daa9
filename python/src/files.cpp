// Files, the assembly check and the command. abut/assembly.py gives these their Python form.
#include "convert/records.hpp"
#include "module.hpp"
#include "runtime/threads.hpp"
#include "shapes/shapes.hpp"
#include "shapes/volumes.hpp"

#include <abut/io/load.hpp>
#include <abut/io/parse/file.hpp>
#include <abut/io/report/baseline.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <command.hpp>

namespace abut::python {
namespace {

using Path = std::filesystem::path;

/// A missing file raises `FileNotFoundError`, as it does elsewhere in Python.
void require_file(const Path& path) {
  std::error_code unknown;
  if (std::filesystem::exists(path, unknown)) return;
  const nb::str name(nb::cast(path));
  errno = unknown ? unknown.default_error_condition().value() : ENOENT;
  PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, name.ptr());
  throw nb::python_error();
}

nb::list to_list(const std::vector<Part>& parts) {
  Wrapper wrap;
  nb::list list;
  for (const Part& part : parts) {
    list.append(nb::make_tuple(to_str(part.name), wrap(part.shape), to_str(part.path),
                               to_str(part.id), to_str(part.type), to_str(part.unit), part.rounding,
                               part.deflection));
  }
  return list;
}

std::vector<Part> read_parts(const nb::iterable& named_shapes) {
  std::vector<Part> parts;
  for (const nb::handle entry : named_shapes) {
    const std::string label = "part " + std::to_string(parts.size());
    const auto text = [&](int field) { return nb::cast<std::string>(entry[field]); };
    parts.push_back({text(0), Operand(entry[1], label.c_str()).single(label.c_str()), text(2),
                     text(3), text(4), text(5), nb::cast<double>(entry[6]),
                     nb::cast<double>(entry[7])});
  }
  return parts;
}

nb::tuple to_tuple(const Overlap& found) {
  return nb::make_tuple(found.thickness, to_python(found.center), found.converged);
}

nb::tuple py_check(const nb::iterable& named_shapes, double clearance, std::optional<double> touch,
                   bool self, const std::set<std::pair<std::int32_t, std::int32_t>>& ignored,
                   const std::optional<nb::iterable>& against, Threads threads) {
  const std::vector<Part> parts = read_parts(named_shapes);
  const std::optional<std::vector<Part>> others =
      against ? std::optional(read_parts(*against)) : std::nullopt;
  const auto ignore = [&](std::int32_t a, std::int32_t b) {
    return ignored.contains({a, b}) || ignored.contains({b, a});
  };
  const CheckReport report = without_gil(threads, [&](Executor* executor) {
    return check(parts, {.clearance = clearance,
                         .touch = touch,
                         .self = self,
                         .ignore = ignore,
                         .executor = executor,
                         .against = others});
  });
  nb::list treatments;
  for (const Treatment treatment : report.treatments) treatments.append(to_string(treatment));
  nb::list findings;
  for (const Finding& f : report.findings) {
    findings.append(nb::make_tuple(f.a, f.b, to_string(f.status), f.distance, to_python(f.point_a),
                                   to_python(f.point_b), f.triangle_pairs, to_tuple(f.overlap)));
  }
  return nb::make_tuple(report.touch, treatments, findings, report.unit, report.warnings);
}

nb::object py_findings_csv(const nb::iterable& named_shapes, nb::handle given) {
  CheckReport report;
  report.unit = nb::cast<std::string>(given.attr("unit"));
  for (const nb::handle f : given.attr("findings")) {
    const nb::object ball = f.attr("overlap");
    const nb::object center = ball.attr("center");
    const auto name = nb::cast<std::string>(f.attr("status"));
    const std::optional<Status> status = detail::status_called(name);
    if (!status) throw Error("unknown status " + detail::in_quotes(name));
    report.findings.push_back(
        {.a = nb::cast<std::int32_t>(f.attr("a")),
         .b = nb::cast<std::int32_t>(f.attr("b")),
         .status = *status,
         .distance = nb::cast<double>(f.attr("distance")),
         .overlap = {nb::cast<double>(ball.attr("thickness")),
                     {nb::cast<double>(center[0]), nb::cast<double>(center[1]),
                      nb::cast<double>(center[2])},
                     nb::cast<bool>(ball.attr("converged"))}});
  }
  return to_str(findings_csv(read_parts(named_shapes), report));
}

Robot py_load_robot(const Path& urdf, const std::optional<Path>& srdf,
                    const std::variant<Path, std::vector<Path>>& packages, Threads threads) {
  require_file(urdf);
  if (srdf) require_file(*srdf);
  const std::vector<Path> folders =
      std::visit([](const auto& given) { return std::vector<Path>{given}; }, packages);
  Robot robot = without_gil(threads, [&](Executor* executor) {
    return load_robot(urdf, {srdf.value_or(Path()), folders, executor});
  });
  const auto is_bare = [](const Link& link) { return link.shapes.empty(); };
  if (std::ranges::all_of(robot.links(), is_bare) &&
      PyErr_WarnEx(PyExc_UserWarning, "the URDF has no <collision>, so nothing can hit it", 1) != 0)
    throw nb::python_error();
  return robot;
}

nb::tuple py_overlap(nb::handle a, nb::handle b, std::optional<double> touch) {
  const Shape first = Operand(a, "a").single("a");
  const Shape second = Operand(b, "b").single("b");
  return to_tuple(
      without_gil(1, [&](Executor* /*executor*/) { return overlap(first, second, {touch}); }));
}

nb::list py_split_parts(const nb::iterable& named_shapes, Threads threads) {
  const std::vector<Part> parts = read_parts(named_shapes);
  return to_list(
      without_gil(threads, [&](Executor* e) { return split_parts(parts, {.executor = e}); }));
}

}  // namespace

void bind_files(nb::module_& module) {
  install_cad_reader();
  module.def(
      "load_mesh",
      [](const Path& path, std::optional<bool> solid, bool one_sided, const std::string& volume,
         Threads threads) {
        require_file(path);
        return PyTyped<Mesh>(without_gil(threads, [&](Executor* e) {
          return load_mesh(path, {solid, e, read_volume_kind(volume), one_sided});
        }));
      },
      "path"_a, "solid"_a = nb::none(), nb::kw_only(), "one_sided"_a = false, "volume"_a = "box",
      "threads"_a = nb::none(),
      R"(All the triangles of a file as one Mesh, in the file's order.

It reads OBJ, STL, PLY, OFF, 3MF, glTF, GLB, COLLADA, FBX, Gmsh, Medit and VTK, and with their
extras STEP and IFC.
)");
  module.def(
      "load_tet_mesh",
      [](const Path& path, std::optional<bool> solid, Threads threads) {
        require_file(path);
        return PyTyped<TetMesh>(
            without_gil(threads, [&](Executor* e) { return load_tet_mesh(path, {solid, e}); }));
      },
      "path"_a, "solid"_a = nb::none(), nb::kw_only(), "threads"_a = nb::none(),
      "The tetrahedra of a Gmsh, Medit or VTK file.");
  module.def(
      "load_points",
      [](const Path& path, double radius, bool drop_nan, Threads threads) {
        require_file(path);
        return PyTyped<PointCloud>(without_gil(
            threads, [&](Executor* e) { return load_points(path, radius, {drop_nan, e}); }));
      },
      "path"_a, "radius"_a = 0.0, nb::kw_only(), "drop_nan"_a = false, "threads"_a = nb::none(),
      "The vertices of a PLY file as a PointCloud, in the file's order.");
  module.def("load_robot", py_load_robot, "urdf"_a, "srdf"_a = nb::none(),
             "packages"_a = nb::tuple(), nb::kw_only(), "threads"_a = nb::none(),
             R"(A Robot from a URDF file, with the pairs of links that an SRDF file excludes.

`packages` is a folder or a list of folders, each a ROS package or one that holds packages.
`package://` leads into those, and then into the URDF's own folder and those above it.
)");
  module.def(
      "_load_parts",
      [](const Path& path, std::optional<bool> solid, bool groups, std::optional<double> deflection,
         Threads threads) {
        require_file(path);
        return to_list(without_gil(threads, [&](Executor* e) {
          return load_parts(path, {solid, e}, {groups, deflection});
        }));
      },
      "path"_a, "solid"_a.none(), "groups"_a, "deflection"_a.none(), "threads"_a.none());
  module.def(
      "_load_assembly",
      [](const std::vector<Path>& paths, std::optional<bool> solid, bool groups,
         std::optional<double> deflection, Threads threads) {
        for (const Path& path : paths) require_file(path);
        return to_list(without_gil(threads, [&](Executor* e) {
          return load_assembly(paths, {solid, e}, {groups, deflection});
        }));
      },
      "paths"_a, "solid"_a.none(), "groups"_a, "deflection"_a.none(), "threads"_a.none());
  module.def(
      "_shape_from_json",
      [](const std::string& text, const Path& folder) {
        return Wrapper()(without_gil(
            {}, [&](Executor* e) { return shape_from_json(text, folder, {.executor = e}); }));
      },
      "text"_a, "folder"_a);
  module.def("_check", py_check, "parts"_a, "clearance"_a, "touch"_a.none(), "each_part"_a,
             "ignore"_a, "against"_a.none(), "threads"_a.none());
  module.def(
      "_read_text",
      [](const Path& path) {
        const std::string text = detail::valid_utf8(detail::decode_text(detail::read_file(path)));
        return nb::bytes(text.data(), text.size());
      },
      "path"_a);
  module.def("_findings_csv", py_findings_csv, "parts"_a, "report"_a);
  module.def("_overlap", py_overlap, "a"_a, "b"_a, "touch"_a.none());
  module.def("_split_parts", py_split_parts, "parts"_a, "threads"_a.none());
  module.def(
      "_run_command",
      [](const std::vector<Path>& words) {
        std::vector<std::string> texts(words.size());
        std::ranges::transform(words, texts.begin(), detail::path_text);
        std::vector<const char*> argv = {"abut"};
        for (const std::string& text : texts) argv.push_back(text.c_str());
        return cli::run(static_cast<int>(argv.size()), argv.data());
      },
      "words"_a);
}

}  // namespace abut::python
