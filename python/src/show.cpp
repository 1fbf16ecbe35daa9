// What abut/_show.py calls.
#include "module.hpp"
#include "robot/robot.hpp"
#include "shapes/shapes.hpp"

#include <abut/io/parse/file.hpp>
#include <abut/io/show.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>

namespace abut::python {
namespace {

/// Each pose of a batch makes a part.
std::vector<Part> parts_to_show(const nb::iterable& named_shapes) {
  std::vector<Part> parts;
  for (const nb::handle entry : named_shapes) {
    const auto name = nb::cast<std::string>(entry[0]);
    const Operand shape(entry[1], name.c_str());
    const std::span<const Pose<double>> poses = shape.poses().all();
    detail::require_count(parts.size() + poses.size(), limits::kShown, "shapes to show");
    for (std::size_t i = 0; i < poses.size(); ++i) {
      parts.push_back({shape.dims.empty() ? name : name + " [" + std::to_string(i) + "]",
                       at(shape.bare(), poses[i])});
    }
  }
  return parts;
}

/// Each of `rows` has a normal, positions and their penetrations.
std::vector<Manifold<double>> manifolds_to_show(const nb::iterable& rows) {
  std::vector<Manifold<double>> manifolds;
  for (const nb::handle row : rows) {
    detail::require_count(manifolds.size() + 1, limits::kShown, "manifolds to show");
    const Items<Vec> positions(row[1], "positions", 1);
    const Items<double> penetrations(row[2], "penetrations", 1);
    const std::size_t count = positions.all().size();
    detail::require_same_size(count, "positions", penetrations.all().size(), "penetrations");
    detail::require_count(count, kMaxContacts, "contacts in a manifold");
    Manifold<double>& manifold = manifolds.emplace_back();
    manifold.normal = read_one<Vec>(row[0], "normal");
    for (std::size_t k = 0; k < count; ++k)
      manifold.contacts[manifold.count++] = {positions[k], penetrations[k], 0};
  }
  return manifolds;
}

nb::object py_show(const nb::iterable& named_shapes, const PyWorld* world, const Robot* robot,
                   nb::handle q, const std::map<std::uint64_t, std::string>& names,
                   const std::optional<nb::iterable>& contacts, std::optional<double> margin,
                   const std::string& title, Threads threads) {
  Shown shown = {.parts = parts_to_show(named_shapes), .robot = robot};
  for (const auto& [id, name] : names) shown.names[{id}] = name;
  if (!q.is_none()) shown.q = Items<double>(q, "q").copy();
  ShowOptions options = {title, margin};
  if (contacts) options.contacts = manifolds_to_show(*contacts);
  const auto run = [&](const World* bodies) {
    shown.world = bodies;
    return without_gil(threads, [&](Executor* executor) {
      options.executor = executor;
      return show(shown, options);
    });
  };
  return to_str(world != nullptr ? run(&*world->read()) : run(nullptr));
}

}  // namespace

void bind_show(nb::module_& module) {
  module.def("_show", py_show, "shapes"_a, "world"_a.none(), "robot"_a.none(), "q"_a.none(),
             "names"_a, "contacts"_a.none(), "margin"_a.none(), "title"_a, "threads"_a.none());
  module.def(
      "_write_text",
      [](const std::filesystem::path& path, const std::string& text) {
        detail::naming_file(path, [&] { detail::write_file(path, text); });
      },
      "path"_a, "text"_a);
}

}  // namespace abut::python
