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
                 "hexahedra");
  EXPECT_REFUSED(load_tet_mesh(folder.write("f.msh", "$MeshFormat\n4.1 1 8\n")), "binary", "ASCII");
}

}  // namespace
}  // namespace abut::test
