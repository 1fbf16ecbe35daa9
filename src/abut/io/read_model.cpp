#include <abut/io/formats/cad.hpp>
#include <abut/io/formats/cells/cells.hpp>
#include <abut/io/read_model.hpp>
#include <abut/runtime/detached.hpp>
#include <abut/runtime/validate.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

constexpr std::array kModelExtensions = {".obj", ".stl",  ".ply", ".off", ".3mf",  ".gltf",
                                         ".glb", ".dae",  ".fbx", ".msh", ".mesh", ".vtk",
                                         ".vtu", ".step", ".stp", ".ifc", ".json"};

/// Nothing if the library has no reader of its own for the extension.
std::optional<Model> read_own_format(const std::filesystem::path& path, bool groups,
                                     Polygons polygons) {
  if (std::optional<TetModel> solid = read_tet_model(path))
    return surface_of(*std::move(solid), groups, polygons);
  const std::string extension = extension_of(path);
  if (extension == ".obj") return read_obj(read_file(path), groups);
  if (extension == ".stl") return read_stl(read_file(path));
  if (extension == ".ply") return read_ply(read_file(path));
  if (extension == ".off") return read_off(read_file(path));
  if (extension == ".3mf") return read_3mf(read_file(path));
  if (extension == ".gltf" || extension == ".glb")
    return read_gltf(read_file(path), path.parent_path());
  if (extension == ".dae" || extension == ".fbx")
    return read_with_assimp(read_file(path), extension == ".dae");
  return {};
}

}  // namespace

Model read_model(const std::filesystem::path& path, const ReadOptions& options, Polygons polygons) {
  if (options.deflection && !(*options.deflection > 0 && in_range(*options.deflection)))
    throw Error("the deflection must be above 0, not " + to_text(*options.deflection));
  std::optional<Model> model = run_detachable(is_long_to_read(path), [=, groups = options.groups] {
    return read_own_format(path, groups, polygons);
  });
  if (model) return *std::move(model);
  const std::string extension = extension_of(path);
  require_readable(path);
  if (extension == ".step" || extension == ".stp")
    return cad_reader(path, CadFormat::kStep, options.deflection);
  if (extension == ".ifc") return cad_reader(path, CadFormat::kIfc, options.deflection);
  if (extension == ".json") throw Error("a scene file is not a single mesh");
  if (extension == ".iges" || extension == ".igs")
    throw Error("IGES holds CAD surfaces that are not read: export it as STEP, GLB, 3MF or OBJ");
  std::string known;
  for (const char* each : kModelExtensions) known += std::string(" ") + each;
  throw Error("unknown extension " + in_quotes(extension) + ": abut reads" + known);
}

PointFile read_points(const std::filesystem::path& path) {
  require_readable(path);
  if (extension_of(path) != ".ply") throw Error("points are read from .ply files");
  return run_detachable(is_long_to_read(path), [path] { return read_ply_points(read_file(path)); });
}

bool may_be_input(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return std::ranges::count(kModelExtensions, extension) > 0 || extension == ".bin" ||
         extension == ".mtl";
}

}  // namespace abut::detail
