// Reads the files that docs/files.md lists, chosen by extension. Link `abut::io`.
//
// A file that cannot be read throws `FileError`, and one whose content is wrong throws `Error`.
// Both name the file, the place in it and the cause.
#pragma once

#include <abut/clash/check.hpp>
#include <abut/robot/robot.hpp>

#include <filesystem>

namespace abut {

struct ReadOptions {
  /// Whether OBJ's `g` and Gmsh's physical volumes make parts.
  bool groups = false;
  /// How closely the surfaces of STEP, in millimetres, and of IFC, in metres, are tessellated.
  std::optional<double> deflection = {};
};

struct RobotFileOptions {
  /// An SRDF file, which says what pairs of links never collide.
  std::filesystem::path srdf = {};
  /// Where `package://` leads: packages, or folders that hold them. The URDF's own folder and those
  /// above it are tried next.
  std::vector<std::filesystem::path> packages = {};
  Executor* executor = nullptr;
};

/// All the file's triangles as one mesh, in the file's order and with its transforms applied.
Mesh load_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

/// The vertices and tetrahedra of a Gmsh (.msh), Medit (.mesh) or VTK (.vtk, .vtu) file, in the
/// file's order. The other functions read the boundary of such a file.
TetMesh load_tet_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

/// The vertices of a PLY file, in the file's order. It need have no faces.
PointCloud load_points(const std::filesystem::path& path, double radius = 0,
                       const PointsOptions& options = {});

/// The parts that have triangles, or the bodies of a scene file (.json), in the file's order.
/// Repeated names get "#2", "#3" and so on. Parts that are rigid instances of one mesh share it.
std::vector<Part> load_parts(const std::filesystem::path& path, const MeshOptions& options = {},
                             const ReadOptions& reading = {});

/// The links, joints and collision shapes of a URDF file, depth first from its root. Its meshes are
/// solids, even where they have holes.
Robot load_robot(const std::filesystem::path& urdf, const RobotFileOptions& options = {});

/// One shape, written as in a scene file. Mesh files are found relative to `folder`.
Shape shape_from_json(std::string_view text, const std::filesystem::path& folder = {},
                      const MeshOptions& options = {});

/// The parts of several files, with names that are unique among them all. Here a file with no
/// parts is an error, since nothing in it could be checked. Where files state different units, all
/// are brought to that of the first.
std::vector<Part> load_assembly(std::span<const std::filesystem::path> paths,
                                const MeshOptions& options = {}, const ReadOptions& reading = {});

/// Each connected piece of each mesh as a part, for an assembly that was exported as one mesh.
/// Closed pieces that follow each other in the mesh stay apart even where they share vertices.
std::vector<Part> split_parts(std::span<const Part> parts, const MeshOptions& options = {});

/// The findings as a table in UTF-8, in which a spreadsheet keeps names as text. `parts` are all
/// that were checked, those of `against` last.
std::string findings_csv(std::span<const Part> parts, const CheckReport& report);

}  // namespace abut
