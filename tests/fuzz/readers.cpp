// Any bytes give a model that is sound, or an `Error`.
#include "support/files.hpp"
#include "targets.hpp"

#include <abut/io/formats/assimp_precheck.hpp>
#include <abut/io/formats/cells/cells.hpp>
#include <abut/io/report/baseline.hpp>
#include <abut/io/scene.hpp>

namespace abut::fuzz {
namespace {

using namespace detail;

void require_sound(Geometry& geometry) {
  for (const Corners& corners : geometry.triangles) {
    for (const std::int32_t corner : corners) {
      if (static_cast<std::size_t>(corner) >= geometry.vertices.size()) std::abort();
    }
  }
  geometry.mend_polygons();
  if (geometry.triangles.size() > 100'000) return;  // a few compressed bytes can make millions
  ThreadPool this_thread(1);
  Mesh(geometry.vertices, geometry.triangles, {.executor = &this_thread}).is_closed();
}

void require_sound(Model model) {
  for (Geometry& geometry : model.geometries) require_sound(geometry);
  for (const Instance& part : model.instances) {
    if (part.begin > part.end || part.end > model.geometries.at(part.geometry).triangles.size())
      std::abort();
  }
}

void require_sound(TetModel model) {
  require_sound(surface_of(model, false));
  require_sound(surface_of(std::move(model), true));
}

const test::Scratch& scratch() {
  static const test::Scratch kFolder;
  return kFolder;
}

/// Most changes to an archive only break its checksums, so other bytes are taken as its model, and
/// from "<config" on as a slicer's settings.
void threemf(const std::string& bytes) {
  if (bytes.starts_with("PK")) return require_sound(read_3mf(bytes));
  const std::size_t settings = std::min(bytes.find("<config"), bytes.size());
  std::map<std::string, std::string> entries = {{"3D/3dmodel.model", bytes.substr(0, settings)}};
  if (settings < bytes.size()) entries["Metadata/model_settings.config"] = bytes.substr(settings);
  require_sound(read_3mf(test::read_text(scratch().write_zip("a.3mf", entries))));
}

void ply(const std::string& bytes) {
  ThreadPool this_thread(1);
  const PointCloudOptions options = {.drop_nan = true, .executor = &this_thread};
  const PointCloud cloud(read_ply_points(bytes).vertices, 0, options);
  if (cloud.dropped() < cloud.points().size() && closest_point(cloud, {}).child == kNoIndex)
    std::abort();
  require_sound(read_ply(bytes));
  raycast(Voxels(cloud.points(), 0.5, options), {{}, {1, 1, 1}});
}

void json(const std::string& bytes) {
  ThreadPool this_thread(1);
  // A scene that names files would have the fuzzer read whatever it finds on the machine.
  if (lower_case(decode_text(bytes)).find("file") != std::string::npos) return;
  if (bytes.find("findings") != std::string::npos)
    return void(Baseline(scratch().write("a.json", bytes)));
  for (const Part& part : read_scene(bytes, scratch().path(""), {.executor = &this_thread}))
    bounds(part.shape);
}

void gltf(const std::string& bytes) {
  // As for scenes: only buffers that are within the file.
  const std::string text = decode_text(bytes);
  for (std::size_t at = 0; (at = text.find("uri", at)) != std::string::npos; ++at) {
    if (!std::string_view(text).substr(at).starts_with(R"(uri":"data:)")) return;
  }
  if (text.find("\\u") == std::string::npos) require_sound(read_gltf(bytes, scratch().path("")));
}

/// One text serves as both files: from "<srdf" on, it is the SRDF.
void urdf(const std::string& bytes) {
  if (lower_case(decode_text(bytes)).find("filename") != std::string::npos)
    return;  // as for scenes
  ThreadPool this_thread(1);
  RobotFileOptions options = {.executor = &this_thread};
  const std::size_t cut = std::min(bytes.find("<srdf"), bytes.size());
  if (cut < bytes.size())
    options.srdf = scratch().write("a.srdf", "<robot" + bytes.substr(cut + 5));
  const Robot robot = load_robot(scratch().write("a.urdf", bytes.substr(0, cut)), options);
  const std::vector<double> q(robot.joint_names().size(), 0.5);
  const std::vector<double> gaps =
      robot.distances(q, nullptr, {.depth = false, .executor = &this_thread}).self.distance;
  if (std::ranges::min(gaps) <= 0 && !robot.any_collision(q, nullptr, {.self_margin = 1e-6}))
    std::abort();
}

void precheck(const std::string& bytes) {
  if (bytes.starts_with('<')) return precheck_collada(bytes);
  precheck_fbx(bytes);
}

}  // namespace

bool reader(std::string_view format, const std::string& bytes) {
  const std::pair<std::string_view, void (*)(const std::string&)> readers[] = {
      {"obj", [](const std::string& b) { require_sound(read_obj(b, b.size() % 2 == 0)); }},
      {"stl", [](const std::string& b) { require_sound(read_stl(b)); }},
      {"ply", ply},
      {"off", [](const std::string& b) { require_sound(read_off(b)); }},
      {"gmsh", [](const std::string& b) { require_sound(read_gmsh(b)); }},
      {"medit", [](const std::string& b) { require_sound(read_medit(b)); }},
      {"vtk", [](const std::string& b) { require_sound(read_vtk(b)); }},
      {"vtu", [](const std::string& b) { require_sound(read_vtu(b)); }},
      {"gltf", gltf},
      {"3mf", threemf},
      {"json", json},
      {"urdf", urdf},
      {"precheck", precheck}};
  for (const auto& [name, read] : readers) {
    if (name != format) continue;
    try {
      read(bytes);
    } catch (const Error& error) {
      if (std::string_view(error.what()).find('\n') != std::string_view::npos) std::abort();
    }
    return true;
  }
  return false;
}

}  // namespace abut::fuzz
