#include "support/files.hpp"

#include <bit>

namespace abut::test {
namespace {

TEST(TetFiles, PublishedMeshes) {
  REQUIRE_DATA();
  for (const auto& expected : read_json(data("tet-meshes/expected.json"))) {
    Path path = data("tet-meshes") / expected.at("file").get<std::string>();
    SCOPED_TRACE(path);
    const TetMesh mesh = load_tet_mesh(path);
    EXPECT_EQ(mesh.boundary().triangles().size(), expected.at("boundary_faces"));
    EXPECT_EQ(load_mesh(path).triangles().size(), expected.at("boundary_faces"));
    EXPECT_NEAR(volume(mesh) / expected.at("volume").get<double>(), 1, 1e-9);
    EXPECT_EQ(self_intersections(Deformable(mesh)).size(),
              expected.at("boundary_self_intersecting_pairs"));
    EXPECT_TRUE(std::ranges::equal(
        mesh.vertices(), bench::load_npy<V>(Path(path).replace_extension(".vertices.npy"), "<f8")));
    EXPECT_TRUE(std::ranges::equal(
        mesh.tetrahedra(),
        bench::load_npy<TetCorners>(path.replace_extension(".tets.npy"), "<i4")));
  }
}

template <class T>
std::string big_endian(std::initializer_list<T> values) {
  std::string bytes;
  for (const T value : values)
    std::ranges::reverse_copy(std::bit_cast<std::array<char, sizeof(T)>>(value),
                              std::back_inserter(bytes));
  return bytes + "\n";
}

TEST(TetFiles, EachFormatGivesTheSameTetrahedron) {
  const std::string vtk = "# vtk DataFile Version 5.1\nPOINTS of a test\n";
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.msh",
       "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n7 0 0 0\n3 6 0 0\n9 0 1 0\n1 0 0 "
       "1\n$EndNodes\n$Elements\n2\n1 15 2 0 1 7\n2 4 2 0 1 7 3 9 1\n$EndElements\n"},
      {"b.MESH",
       "MeshVersionFormatted 2\r\nDimension\r\n3\r\n# made by hand\r\nVertices 4\r\n0 0 0 1\r\n6 0 "
       "0 1\r\n0 1 0 1\r\n0 0 1 1\r\nCorners 1 1\r\nTetrahedra 1\r\n1 2 3 4 0\r\nEnd"},
      {"c.vtk",
       vtk +
           "ASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n0 0 0 6 0 0 0\n1 0 0 0 1\nCELLS 2 "
           "4\nOFFSETS vtktypeint64\n0 4\nCONNECTIVITY vtktypeint64\n0 1 2 3\nCELL_TYPES 1\n10\n"},
      {"d.vtk", vtk + "BINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n" +
                    big_endian<float>({0, 0, 0, 6, 0, 0, 0, 1, 0, 0, 0, 1}) + "CELLS 1 5\n" +
                    big_endian({4, 0, 1, 2, 3}) + "CELL_TYPES 1\n" + big_endian({10})}};
  const Scratch folder;
  for (const auto& [name, bytes] : files) {
    EXPECT_EQ(volume(load_tet_mesh(folder.write(name, bytes))), 1) << name;
    for (std::size_t size = 0; size + 8 < bytes.size(); ++size)
      EXPECT_REFUSED(load_tet_mesh(folder.write(name, bytes.substr(0, size))), name) << size;
  }
  EXPECT_REFUSED(load_tet_mesh(folder.write("e.mesh", "MeshVersionFormatted 1 Hexahedra 1")),
                 "Hexahedra");
}

/// tests/fuzz/seeds has two tetrahedra on one face, as Gmsh and VTK write them.
TEST(TetFiles, BinaryAndCompressedForms) {
  for (const char* name :
       {"gmsh/binary_2.msh", "gmsh/binary_4.msh", "vtu/text.vtu", "vtu/inline_zlib.vtu",
        "vtu/appended_lz4.vtu", "vtu/raw_lzma.vtu", "vtu/raw_big_endian.vtu"}) {
    const Path path = Path(ABUT_SOURCE_DIR) / "tests/fuzz/seeds" / name;
    const TetMesh mesh = load_tet_mesh(path);
    EXPECT_NEAR(volume(mesh), 3, 1e-15) << name;
    EXPECT_EQ(mesh.boundary().triangles().size(), 6U) << name;
    const Scratch folder;
    const std::string bytes = read_text(path);
    for (std::size_t size = 0; size + 80 < bytes.size(); size += 7)
      EXPECT_REFUSED(load_tet_mesh(folder.write(path.filename().string(), bytes.substr(0, size))),
                     path.filename().string())
          << size;
  }
}

std::string gmsh_file(const std::string& nodes, const std::string& elements) {
  const auto section = [](const std::string& name, const std::string& lines) {
    return "$" + name + "\n" + std::to_string(std::ranges::count(lines, '\n')) + "\n" + lines +
           "$End" + name + "\n";
  };
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" +
         section("PhysicalNames", "3 1 \"all\"\n3 2 \"left wing\"\n") +
         section("Nodes", "1 0 0 0\n2 2 0 0\n3 0 2 0\n4 0 0 2\n" + nodes) +
         section("Elements", elements);
}

std::size_t triangles_of(const Part& part) { return part.shape.get_if<Mesh>()->triangles().size(); }

TEST(TetFiles, CellsInSeveralGroupsCountOnce) {
  const Scratch folder;
  const Path file = folder.write(
      "a.msh", gmsh_file("5 0 0 -2\n", "1 4 1 1 1 2 3 4\n2 4 1 1 1 2 3 5\n3 4 1 2 2 1 3 4\n"));
  EXPECT_EQ(load_tet_mesh(file).tetrahedra().size(), 2U);
  EXPECT_EQ(load_mesh(file).triangles().size(), 6U);
  const std::vector<Part> parts = load_parts(file, {}, {.groups = true});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].name + ", " + parts[1].name, "all, left wing");
  EXPECT_EQ(bounds(parts[1].shape).max.z, 2);
  EXPECT_EQ(triangles_of(parts[1]), 4U);
  const TetMesh twice({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2, 3}, {1, 0, 2, 3}});
  EXPECT_EQ(twice.boundary().triangles().size(), 4U);
}

TEST(TetFiles, FacesOfNoTetrahedronAreAPart) {
  const Scratch folder;
  const std::vector<Part> parts = load_parts(folder.write(
      "a.msh",
      gmsh_file("5 9 9 9\n", "1 4 0 1 2 3 4\n2 2 0 1 2 3\n3 2 1 7 1 2 5\n4 2 1 8 1 2 5\n")));
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(triangles_of(parts[0]), 4U);
  EXPECT_EQ(triangles_of(parts[1]), 1U);
  EXPECT_EQ(parts[1].name, "faces");
}

TEST(TetFiles, CurvedEdgesPassThroughTheirNodes) {
  const Scratch folder;
  const std::string straight = "5 1 0 0\n6 1 1 0\n7 0 1 0\n8 0 0 1\n9 0 1 1\n";
  for (const char* last_two : {"9 10", "10 9"}) {
    const auto part_with = [&](const std::string& node) {
      const std::string cell = "1 11 0 1 2 3 4 5 6 7 8 " + std::string(last_two) + "\n";
      return load_parts(folder.write("a.msh", gmsh_file(straight + node, cell))).at(0);
    };
    EXPECT_EQ(triangles_of(part_with("10 1 0 1\n")), 4U);
    const Part curved = part_with("10 1.2 0 1.2\n");
    EXPECT_EQ(triangles_of(curved), 6U);
    EXPECT_TRUE(contains(curved.shape, {1.1, 0.01, 1.1}));
    EXPECT_NEAR(curved.deflection, 0.05 * std::sqrt(2), 1e-12);
  }
}

TEST(TetFiles, EveryCellIsReadOrNamed) {
  const Scratch folder;
  const auto vtk = [&](const std::string& kind, const std::string& cells) {
    return load_mesh(folder.write(
        "a.vtk",
        "#\n\nASCII\nDATASET " + kind + "\nPOINTS 4 float\n0 0 0 1 0 0 0 1 0 1 1 0\n" + cells));
  };
  const auto cell = [&](int type) {
    return vtk("UNSTRUCTURED_GRID", "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n" + std::to_string(type));
  };
  for (const Mesh& square :
       {cell(6), cell(8), vtk("POLYDATA", "LINES 1 3\n2 0 1\nPOLYGONS 1 5\n4 0 1 3 2\n"),
        vtk("POLYDATA", "TRIANGLE_STRIPS 1 5\n4 0 1 2 3\nPOINT_DATA 4\n")}) {
    EXPECT_EQ(square.triangles().size(), 2U);
    EXPECT_TRUE(self_intersections(square).empty());
  }
  EXPECT_TRUE(cell(4).triangles().empty());
  for (const int type : {12, 42, 72, 78, 200})
    EXPECT_REFUSED(cell(type), "type " + std::to_string(type));
  for (const char* type : {"5", "92", "999"})
    EXPECT_REFUSED(
        load_mesh(folder.write("a.msh", gmsh_file("", "1 " + std::string(type) + " 0 1 2 3 4\n"))),
        "type " + std::string(type));
  for (const char* section : {"HexahedraQ2", "Polyhedra", "TetrahedraP2Ordering"})
    EXPECT_REFUSED(
        load_mesh(folder.write("a.mesh", "MeshVersionFormatted 2 " + std::string(section) + " 1")),
        section);
}

}  // namespace
}  // namespace abut::test
