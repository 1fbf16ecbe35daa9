// Reads the files that docs/files.md lists, chosen by extension. Link `abut::io`.
//
// A file that cannot be read throws `FileError`, and one whose content is wrong throws `Error`.
// Both name the file, the place in it and the cause.
#pragma once

#include <abut/clash/check.hpp>
#include <abut/robot/robot.hpp>

#include <filesystem>

namespace abut {

/// Options for `load_parts` and `load_assembly`.
struct ReadOptions {
  /// Whether each OBJ group (`g`) and each Gmsh physical volume becomes a part.
  bool groups = false;
  /// The distance by which triangles may miss a curved surface: in millimetres for STEP (by default
  /// 0.01), and in metres for IFC (by default 0.001). Only the Python package reads those formats.
  std::optional<double> deflection = {};
};

/// Options for `load_robot`.
struct RobotFileOptions {
  /// An SRDF file, which lists the pairs of links that never collide. Empty for none.
  std::filesystem::path srdf = {};
  /// The folders in which `package://` paths are looked up: packages, or folders that hold them.
  /// The URDF's own folder and those above it are tried next.
  std::vector<std::filesystem::path> packages = {};
  /// The executor for parallel work. Null means all cores.
  Executor* executor = nullptr;
};

/// All the triangles of a file as one mesh, in the file's order and with its transforms applied.
/// The extension chooses the format.
///
/// Like every reader, it throws `FileError` if the file cannot be read, and `Error` if its content
/// is wrong.
Mesh load_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

/// The vertices and tetrahedra of a Gmsh (`.msh`), Medit (`.mesh`) or VTK (`.vtk`, `.vtu`) file, in
/// the file's order. `load_mesh` and `load_parts` read only the boundary of such a file.
TetMesh load_tet_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

/// The vertices of a PLY file as a cloud of balls of `radius`, in the file's order. The file need
/// have no faces.
PointCloud load_points(const std::filesystem::path& path, double radius = 0,
                       const PointCloudOptions& options = {});

/// The parts of a file that have triangles, or the bodies of a scene file (`.json`), in the file's
/// order. Repeated names get `#2`, `#3` and so on. Parts that are rigid instances of one mesh share
/// it.
std::vector<Part> load_parts(const std::filesystem::path& path, const MeshOptions& options = {},
                             const ReadOptions& reading = {});

/// The links, joints and collision shapes of a URDF file, depth first from its root. Its meshes are
/// solids, even where they have holes.
Robot load_robot(const std::filesystem::path& urdf, const RobotFileOptions& options = {});

/// The shape that JSON `text` describes, written as a body of a scene file. Mesh files are found
/// relative to `folder`.
Shape shape_from_json(std::string_view text, const std::filesystem::path& folder = {},
                      const MeshOptions& options = {});

/// The parts of several files, with names that are unique among them all. A file with no parts
/// throws `Error`, since nothing in it could be checked. Where files state different units, all are
/// brought to that of the first.
std::vector<Part> load_assembly(std::span<const std::filesystem::path> paths,
                                const MeshOptions& options = {}, const ReadOptions& reading = {});

/// Each connected piece of each mesh as a part, for an assembly that was exported as one mesh.
/// Closed pieces that follow each other in the mesh stay apart even where they share vertices.
std::vector<Part> split_parts(std::span<const Part> parts, const MeshOptions& options = {});

/// The findings of `check` as CSV text in UTF-8, in which a spreadsheet keeps names as text.
/// `parts` are all that were checked, with those of `CheckOptions::against` last.
std::string findings_csv(std::span<const Part> parts, const CheckReport& report);

}  // namespace abut
