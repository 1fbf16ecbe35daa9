#include <abut/clash/precision.hpp>
#include <abut/clash/units.hpp>
#include <abut/io/formats/cells/cells.hpp>
#include <abut/io/load.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/read_model.hpp>
#include <abut/io/scene.hpp>
#include <abut/runtime/detached.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace abut {
namespace detail {
namespace {

bool is_whole(const Instance& instance, const Geometry& geometry) {
  return instance.begin == 0 && instance.end == geometry.triangles.size();
}

/// Appends the triangles of `instance`, placed by `transform`, with the vertices that they use.
void append(Geometry& target, const Geometry& source, const Instance& instance,
            const Pose<double>& transform) {
  const bool mirrored = determinant(transform.rotation) < 0;
  const auto base = static_cast<std::int32_t>(target.vertices.size());
  const bool whole = is_whole(instance, source);
  if (whole) {
    for (const Vec3<double>& vertex : source.vertices)
      target.add_vertex(to_world(transform, vertex));
  }
  std::unordered_map<std::int32_t, std::int32_t> renumbered;
  for (std::size_t index = instance.begin; index < instance.end; ++index) {
    Corners corners = source.triangles[index];
    for (std::int32_t& corner : corners) {
      if (whole) {
        corner += base;
        continue;
      }
      const auto [entry, is_new] = renumbered.try_emplace(corner, target.vertices.size());
      if (is_new) target.add_vertex(to_world(transform, source.vertices[corner]));
      corner = entry->second;
    }
    if (mirrored) std::swap(corners[1], corners[2]);  // so that outward stays outward
    target.add_polygon(corners);
  }
}

Mesh to_mesh(Geometry geometry, const MeshOptions& options) {
  return {std::move(geometry.vertices), std::move(geometry.triangles), options};
}

Geometry merged(Model model) {
  if (model.is_flat) return std::move(model.geometries[0]);
  Geometry all;
  for (const Instance& instance : model.instances) {
    const Geometry& own = model.geometries[instance.geometry];
    append(all, own, instance, instance.transform);
    all.grid_step = max(all.grid_step, own.grid_step * stretch_of(instance.transform));
    all.deflection = max(all.deflection, own.deflection * stretch_of(instance.transform));
  }
  return all;
}

/// Builds a mesh for each instance. Large ones take all threads in turn; the rest one thread each.
std::vector<Mesh> build_meshes(const Model& model, std::span<const Instance> instances,
                               const MeshOptions& options) {
  constexpr std::size_t kLarge = 50'000;
  std::vector<Mesh> meshes(instances.size());
  ThreadPool one_thread(1);
  const auto build_if = [&](bool large, std::size_t index) {
    const Instance& instance = instances[index];
    if ((instance.end - instance.begin >= kLarge) != large) return;
    Geometry geometry;
    append(geometry, model.geometries[instance.geometry], instance, instance.transform);
    MeshOptions own = options;
    if (!large) own.executor = &one_thread;
    meshes[index] = to_mesh(std::move(geometry), own);
  };
  for (std::size_t index = 0; index < instances.size(); ++index) build_if(true, index);
  parallel_for(options.executor, instances.size(), [&](std::size_t i) { build_if(false, i); });
  return meshes;
}

std::vector<Part> read_parts(const std::filesystem::path& path, const MeshOptions& options,
                             const ReadOptions& reading) {
  if (extension_of(path) == ".json") {
    return read_scene(read_file(path), path.parent_path(), options, reading);
  }
  Model model = read_model(path, reading);
  std::vector<double> roundings;
  for (Geometry& geometry : model.geometries) {
    geometry.mend_polygons();
    roundings.push_back(geometry.rounding());
  }
  const std::string unit = unit_name(model.unit);
  std::vector<Instance> distinct;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> shared;
  std::vector<std::size_t> mesh_of;
  std::vector<Part> parts;
  const Shape unbuilt;
  std::size_t triangles = 0;
  for (Instance instance : model.instances) {
    poll_interrupt_at(parts.size());
    if (instance.begin == instance.end) continue;
    const double stretch = stretch_of(instance.transform);
    Pose<double> pose;
    std::size_t mesh = distinct.size();
    if (is_valid(instance.transform)) {
      std::swap(pose, instance.transform);
      require_coordinates(pose.position, "the position of " + in_quotes(instance.name));
      mesh = shared.try_emplace({instance.geometry, instance.begin}, mesh).first->second;
    }
    parts.push_back({valid_utf8(instance.name.empty() ? path_text(path.stem()) : instance.name),
                     at(unbuilt, pose), valid_utf8(instance.path), valid_utf8(instance.id),
                     valid_utf8(instance.type), unit, roundings[instance.geometry] * stretch,
                     model.geometries[instance.geometry].deflection * stretch});
    mesh_of.push_back(mesh);
    if (mesh < distinct.size()) continue;
    require_element_count(triangles += instance.end - instance.begin);
    distinct.push_back(std::move(instance));
  }
  const std::vector<Mesh> meshes = build_meshes(model, distinct, options);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].shape = at(meshes[mesh_of[i]], parts[i].shape.pose());
  }
  return parts;
}

}  // namespace

void make_names_unique(std::vector<Part>& parts) {
  std::unordered_set<std::string> taken;
  for (const Part& part : parts) taken.insert(part.name);
  std::unordered_map<std::string, int> uses;
  for (Part& part : parts) {
    int& count = uses[part.name];
    if (++count == 1) continue;
    while (!taken.insert(part.name + "#" + std::to_string(count)).second) ++count;
    part.name += "#" + std::to_string(count);
  }
}

Geometry read_geometry(const std::filesystem::path& path, const ReadOptions& options,
                       Polygons polygons) {
  Geometry geometry = merged(read_model(path, options, polygons));
  if (polygons == Polygons::kMended) geometry.mend_polygons();
  return geometry;
}

}  // namespace detail

Mesh load_mesh(const std::filesystem::path& path, const MeshOptions& options) {
  return detail::naming_file(path,
                             [&] { return detail::to_mesh(detail::read_geometry(path), options); });
}

TetMesh load_tet_mesh(const std::filesystem::path& path, const MeshOptions& options) {
  return detail::naming_file(path, [&] {
    std::optional<detail::TetModel> model = detail::run_detachable(
        detail::is_long_to_read(path), [path] { return detail::read_tet_model(path); });
    if (!model) throw Error("tetrahedra are read from .msh, .mesh, .vtk and .vtu files");
    if (model->tetrahedra.empty()) throw Error("it has no tetrahedra");
    model->drop_repeats();
    return TetMesh(std::move(model->vertices), std::move(model->tetrahedra), options);
  });
}

PointCloud load_points(const std::filesystem::path& path, double radius,
                       const PointCloudOptions& options) {
  detail::require_length(radius, "radius");
  return detail::naming_file(
      path, [&] { return PointCloud(detail::read_points(path).vertices, radius, options); });
}

std::vector<Part> load_parts(const std::filesystem::path& path, const MeshOptions& options,
                             const ReadOptions& reading) {
  auto parts =
      detail::naming_file(path, [&] { return detail::read_parts(path, options, reading); });
  detail::make_names_unique(parts);
  return parts;
}

std::vector<Part> load_assembly(std::span<const std::filesystem::path> paths,
                                const MeshOptions& options, const ReadOptions& reading) {
  std::vector<Part> parts;
  for (const std::filesystem::path& path : paths) {
    detail::naming_file(path, [&] {
      const std::vector<Part> more = detail::read_parts(path, options, reading);
      if (more.empty()) {
        const bool may_be_scan = detail::extension_of(path) == ".ply";
        throw Error(std::string("it has no triangles or shapes") +
                    (may_be_scan
                         ? ". To check its points, name it as a \"point_cloud\" in a scene file"
                         : ""));
      }
      parts.insert(parts.end(), more.begin(), more.end());
    });
  }
  detail::unify_units(parts, options.executor);
  detail::make_names_unique(parts);
  return parts;
}

}  // namespace abut
