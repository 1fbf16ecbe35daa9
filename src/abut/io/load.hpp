// Reads OBJ, STL, PLY, OFF, 3MF, glTF, GLB, COLLADA and FBX, chosen by extension. Link `abut::io`.
//
// A file that cannot be read throws `FileError`, and one whose content is wrong throws `Error`.
// Both name the file, the place in it and the cause.
#pragma once

#include <abut/clash/check.hpp>

#include <filesystem>

namespace abut {

/// All the file's triangles as one mesh, in the file's order and with its transforms applied.
Mesh load_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

/// The vertices and tetrahedra of a Gmsh (.msh), Medit (.mesh) or legacy VTK (.vtk) file, in the
/// file's order. The other functions read the boundary of such a file.
TetMesh load_tet_mesh(const std::filesystem::path& path, const MeshOptions& options = {});

/// The parts that have triangles, or the bodies of a scene file (.json), in the file's order.
/// Repeated names get "#2", "#3" and so on. Parts that are rigid instances of one mesh share it.
std::vector<Part> load_parts(const std::filesystem::path& path, const MeshOptions& options = {});

/// One shape, written as in a scene file. Mesh files are found relative to `folder`.
Shape shape_from_json(std::string_view text, const std::filesystem::path& folder = {},
                      const MeshOptions& options = {});

/// The parts of several files, with names that are unique among them all. Here a file with no
/// parts is an error, since nothing in it could be checked.
std::vector<Part> load_assembly(std::span<const std::filesystem::path> paths,
                                const MeshOptions& options = {});

/// Each connected piece of each mesh as a part, for an assembly that was exported as one mesh.
/// Closed pieces that follow each other in the mesh stay apart even where they share vertices.
std::vector<Part> split_parts(std::span<const Part> parts, const MeshOptions& options = {});

}  // namespace abut
