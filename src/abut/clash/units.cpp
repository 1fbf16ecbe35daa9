#include <abut/clash/units.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>
#include <charconv>
#include <locale>
#include <map>
#include <sstream>

namespace abut::detail {
namespace {

constexpr std::pair<std::string_view, double> kUnits[] = {
    {"um", 1e-6}, {"mm", 1e-3},   {"cm", 1e-2},   {"dm", 0.1},   {"m", 1},
    {"km", 1e3},  {"in", 0.0254}, {"ft", 0.3048}, {"yd", 0.9144}};

double metres_in(const std::string& unit) {
  for (const auto& [name, metres] : kUnits) {
    if (unit == name) return metres;
  }
  // Apple's C++ library has no `from_chars` for a double.
  std::istringstream text(unit);
  text.imbue(std::locale::classic());
  double metres = 0;
  std::string rest;
  std::getline(text >> std::noskipws >> metres, rest, '\0');
  if (rest == " m" && metres > 0 && in_range(metres)) return metres;
  throw Error("\"" + unit + "\" is not a unit of length, such as \"mm\", \"in\" or \"0.5 m\"");
}

Mesh scaled_mesh(const Mesh& mesh, double scale, Executor* executor) {
  std::vector<Vec3<double>> vertices = mesh.data().vertices;
  for (Vec3<double>& vertex : vertices) vertex = vertex * scale;
  return {std::move(vertices),
          mesh.data().triangles,
          {mesh.data().requested_solid(), executor, mesh.volume_kind(), mesh.is_one_sided()}};
}

}  // namespace

std::string unit_name(double metres) {
  if (metres == 0) return {};
  for (const auto& [name, length] : kUnits) {
    // Some files hold their unit as a float.
    if (abs(metres / length - 1) <= kEpsilon<float>) return std::string(name);
  }
  std::array<char, 32> text = {};
  std::to_chars(text.data(), &text.back(), metres);
  return text.data() + std::string(" m");
}

std::string unit_of(std::span<const Part> parts) {
  const auto first = std::ranges::find_if(parts, [](const Part& p) { return !p.unit.empty(); });
  return first == parts.end() ? "" : first->unit;
}

void unify_units(std::span<Part> parts, Executor* executor) {
  const std::string unit = unit_of(parts);
  // Each entry holds its original too, so that no other mesh can take that address.
  std::map<std::pair<const MeshData*, double>, std::pair<Mesh, Mesh>> scaled;
  for (Part& part : parts) {
    if (part.unit.empty() || part.unit == unit) continue;
    const double scale = metres_in(part.unit) / metres_in(unit);
    const Mesh* const mesh = mesh_of(part.shape.ref());
    if (mesh == nullptr) {
      throw Error("\"" + part.name + "\" is in " + part.unit + " and other parts are in " + unit +
                  ", but only a mesh can be brought to another unit");
    }
    const auto [entry, is_new] = scaled.try_emplace({&mesh->data(), scale});
    if (is_new) entry->second = {*mesh, scaled_mesh(*mesh, scale, executor)};
    const Pose<double> pose = part.shape.pose();
    part.shape = at(entry->second.second, Pose<double>{pose.position * scale, pose.rotation});
    part.unit = unit;
    part.rounding *= scale;
    part.deflection *= scale;
  }
}

}  // namespace abut::detail
