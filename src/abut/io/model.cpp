#include <abut/clash/precision.hpp>
#include <abut/io/formats/polygon.hpp>
#include <abut/io/model.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/validate.hpp>

#include <numbers>

namespace abut::detail {

void require_element_count(std::size_t count) {
  if (count <= limits::kTriangles) return;
  throw Error("it has more than the limit of " + std::to_string(limits::kTriangles) +
              " triangles or vertices");
}

void require_part_count(std::size_t count) {
  if (count > limits::kParts)
    throw Error("it has more than the limit of " + std::to_string(limits::kParts) + " parts");
}

void require_nesting(std::size_t depth, const char* what) {
  if (depth <= limits::kNesting) return;
  throw Error(std::string(what) + " contain themselves, or nest beyond the limit of " +
              std::to_string(limits::kNesting) + " levels");
}

double Geometry::rounding() const {
  // A vertex moves by at most half of a cell's diagonal.
  return max(grid_step * std::numbers::sqrt3 / 2,
             is_float || seems_rounded_to_float(vertices) ? float_rounding(vertices) : 0);
}

void Geometry::add_vertex(const Vec3<double>& vertex) {
  poll_interrupt_at(vertices.size());
  if (!in_range(vertex)) refuse_coordinates(vertex, "vertex " + std::to_string(vertices.size()));
  require_element_count(vertices.size() + 1);
  vertices.push_back(vertex);
}

void Geometry::add_polygon(std::span<const std::int32_t> corners) {
  if (corners.size() < 3) return;
  require_element_count(triangles.size() + corners.size() - 2);
  if (corners.size() > 3) fans_.push_back({triangles.size(), corners.size() - 2});
  for (std::size_t k = 2; k < corners.size(); ++k) {
    poll_interrupt_at(triangles.size());
    triangles.push_back({corners[0], corners[k - 1], corners[k]});
  }
}

void Geometry::add_strip(std::span<const std::int32_t> corners) {
  for (std::size_t k = 2; k < corners.size(); ++k)
    add_polygon(Corners{corners[k - 2 + k % 2], corners[k - 1 - k % 2], corners[k]});
}

void Geometry::mend_polygons() {
  for (const auto [first, count] : fans_) {
    poll_interrupt();
    mend_fan(vertices, std::span(triangles).subspan(first, count));
  }
  fans_.clear();
}

Instance& Model::place(std::string name, std::size_t geometry, const Pose<double>& transform) {
  require_part_count(instances.size() + 1);
  instances.push_back(
      {std::move(name), geometry, 0, geometries[geometry].triangles.size(), transform});
  return instances.back();
}

double stretch_of(const Pose<double>& transform) {
  const auto& [x, y, z] = transform.rotation;
  return max(norm(x), max(norm(y), norm(z)));
}

std::string joined_path(const std::string& parent, std::string_view name) {
  std::string path = parent;
  if (!parent.empty() && !name.empty()) path += '/';
  return path += name;
}

void FlatModel::start_part(std::string_view name, std::string path) {
  parts_.back().end = triangles.size();
  if (parts_.back().begin == triangles.size()) parts_.pop_back();
  parts_.push_back({.name = std::string(name), .begin = triangles.size(), .path = std::move(path)});
}

Model FlatModel::finish() && {
  parts_.back().end = triangles.size();
  Model model = {{}, std::move(parts_), true};
  model.geometries.push_back(std::move(static_cast<Geometry&>(*this)));
  return model;
}

Mesh scaled_mesh(Geometry geometry, const Vec3<double>& scale, const MeshOptions& options) {
  if (min_component(abs(scale)) == 0) throw Error("\"scale\" is zero");
  for (Vec3<double>& vertex : geometry.vertices) vertex = times(vertex, scale);
  if (scale.x * scale.y * scale.z < 0) {
    for (Corners& corners : geometry.triangles) std::swap(corners[1], corners[2]);
  }
  return {std::move(geometry.vertices), std::move(geometry.triangles), options};
}

}  // namespace abut::detail
