// Each limit that a file can reach, under a cap on the command's memory and time.
#include "support/command.hpp"

#include <numbers>

namespace abut::test {
namespace {

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// `each(i, i + 1)` for `count` numbers.
std::string chained(int count, const std::function<std::string(std::string, std::string)>& each) {
  std::string all;
  for (int i = 0; i < count; ++i) all += each(std::to_string(i), std::to_string(i + 1));
  return all;
}

void expect_refusal(const std::filesystem::path& file, const std::string& cause,
                    const char* job = "info") {
  const Output result = run_abut({job, file, "--threads", "1"}, Caps::kOn);
  EXPECT_EQ(result.status, 2) << file << result.err;
  EXPECT_NE(result.err.find(cause), std::string::npos) << file << result.err;
}

TEST(Limits, CountsThatAFileOnlyClaims) {
  const Scratch folder;
  const std::pair<const char*, std::string> files[] = {
      {"a.ply",
       "ply\nformat binary_little_endian 1.0\nelement vertex 400000000\nproperty float x\nproperty "
       "float y\nproperty float z\nend_header\n"},
      {"a.off", "OFF\n400000000 400000000 0\n"},
      {"a.stl", std::string(80, ' ') + std::string("\0\0\0\x08", 4) + std::string(50, '\0')},
      {"a.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n400000000\n"},
      {"a.mesh", "MeshVersionFormatted 2 Dimension 3 Vertices 400000000"},
      {"a.vtk",
       "# vtk DataFile Version 2.0\n\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 400000000 "
       "double\n"},
      {"a.gltf",
       R"({"asset": {"version": "2.0"}, "accessors": [{"count": 400000000, "type": "VEC3", "componentType": 5126}]})"},
      {"b.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4000000000}]})"},
      {"a.glb", std::string("glTF\2\0\0\0\x14\0\0\0\0\0\0\xF0JSON", 20)},
      {"a.vtu",
       R"(<VTKFile compressor="vtkZLibDataCompressor"><UnstructuredGrid><Piece NumberOfCells="1">
        <Points><DataArray type="Float64" format="binary">AQAAAP///38AAAAAAAAAAA==</DataArray></Points>
        </Piece></UnstructuredGrid></VTKFile>)"},
      {"a.dae",
       R"(<COLLADA><library_geometries><float_array count="2000000000"/></library_geometries></COLLADA>)"},
      {"a.fbx", "Objects: { Geometry: 1 { Vertices: *2000000000 { a: 0 } } }"}};
  for (const auto& [name, bytes] : files) expect_refusal(folder.write(name, bytes), "cut off");
}

TEST(Limits, Nesting) {
  const Scratch folder;
  const auto gltf = [](const std::string& nodes) {
    return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [)" +
           nodes + "{}]}";
  };
  const auto collada = [](const std::string& nodes) {
    return "<COLLADA><library_nodes>" + nodes + "</library_nodes></COLLADA>";
  };
  const std::pair<const char*, std::string> too_deep[] = {
      {"a.json", repeated("[", 1'000'000)},
      {"a.gltf", repeated("[", 1'000'000)},
      {"b.gltf",
       gltf(chained(50'000, [](const auto&,
                               const auto& next) { return R"({"children": [)" + next + "]},"; }))},
      {"c.gltf", gltf(R"({"children": [0]},)")},
      {"a.dae", collada(repeated("<node>", 100'000) + repeated("</node>", 100'000))},
      {"b.dae", collada(R"(<node id="a"><instance_node url="#a"/></node>)")},
      {"a.fbx", repeated("a: {", 200'000)}};
  for (const auto& [name, bytes] : too_deep)
    expect_refusal(folder.write(name, bytes), "limit of 256 levels");

  const auto doubling = [](const auto& own, const auto& next) {
    return "<node id=\"n" + own + "\">" + repeated("<instance_node url=\"#n" + next + "\"/>", 2) +
           "</node>";
  };
  expect_refusal(folder.write("c.dae", collada(chained(60, doubling))), "limit of 2000000 parts");
  expect_refusal(folder.write("d.gltf", gltf(chained(60,
                                                     [](const auto&, const auto& next) {
                                                       return R"({"children": [)" + next + "," +
                                                              next + "]},";
                                                     }))),
                 "limit of 2000000 parts");
}

TEST(Limits, Archives) {
  const Scratch folder;
  const auto doubling = [](const auto& own, const auto& next) {
    return "<object id=\"" + own + "\"><components>" +
           repeated("<component objectid=\"" + next + "\"/>", 2) + "</components></object>";
  };
  const std::string model =
      "<model><resources>" + chained(60, doubling) +
      R"(<object id="60"/></resources><build><item objectid="0"/></build></model>)";
  expect_refusal(folder.write_zip("a.3mf", {{"3D/3dmodel.model", model}}),
                 "limit of 2000000 parts");
  expect_refusal(
      folder.write_zip("b.3mf", {{"3D/3dmodel.model", std::string(std::size_t{257} << 20, ' ')}}),
      "unpacks to more than");
}

TEST(Limits, Sizes) {
  const Scratch folder;
  expect_refusal(folder.write("a.obj", "v 1e16 0 0"), "limit of 1e+15");
  std::filesystem::resize_file(folder.write("a.stl", ""), limits::kFileBytes + 1);
  expect_refusal(folder.path("a.stl"), "limit of 32 GiB");

  std::string star;
  std::string face = "f";
  for (int i = 0; i < 20'002; ++i) {
    const double angle = 2 * std::numbers::pi * i / 20'002;
    star += "v " + std::to_string((2 + i % 2) * std::cos(angle)) + " " +
            std::to_string((2 + i % 2) * std::sin(angle)) + " 0\n";
    face += " " + std::to_string(i + 1);
  }
  expect_refusal(folder.write("b.obj", star + face), "limit of 20000");
}

}  // namespace
}  // namespace abut::test
