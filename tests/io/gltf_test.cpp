// What moves a glTF mesh, and how its numbers are stored.
#include "support/files.hpp"

namespace abut::test {
namespace {

using nlohmann::json;

/// A file with one node, whose mesh is the triangle (0,0,0), (1,0,0), (0,1,0).
class GltfFile {
 public:
  json root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");

  GltfFile() { add<float>("VEC3", 5126, {0, 0, 0, 1, 0, 0, 0, 1, 0}, 3); }

  json& primitive() { return root["meshes"][0]["primitives"][0]; }

  /// Returns the index of a new accessor, which is also that of its view.
  template <class T>
  std::size_t add(const char* type, int component, const std::vector<T>& values, int count) {
    const std::size_t length = values.size() * sizeof(T);
    const std::size_t index = root["accessors"].size();
    root["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", bytes_.size()}, {"byteLength", length}});
    root["accessors"].push_back(
        {{"bufferView", index}, {"componentType", component}, {"type", type}, {"count", count}});
    bytes_.append(reinterpret_cast<const char*>(values.data()), length);
    return index;
  }

  std::vector<Part> parts() {
    root["buffers"] = json::array({{{"uri", "a.bin"}, {"byteLength", bytes_.size()}}});
    folder_.write("a.bin", bytes_);
    return load_parts(folder_.write("a.gltf", root.dump()));
  }

  V top() { return bounds(parts().at(0).shape).max; }

 private:
  Scratch folder_;
  std::string bytes_;
};

TEST(Gltf, QuantizedPositionsTellTheirPrecision) {
  GltfFile file;
  file.primitive()["attributes"]["POSITION"] =
      file.add<std::int16_t>("VEC3", 5122, {0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9}, 3);
  file.root["bufferViews"][1]["byteStride"] = 8;
  file.root["nodes"][0]["scale"] = {2, 2, 2};
  EXPECT_EQ(file.top(), (V{65534, 0, 0}));
  EXPECT_NEAR(file.parts()[0].rounding, std::sqrt(3), 1e-12);
  file.root["accessors"][1]["normalized"] = true;
  EXPECT_EQ(bounds(file.parts()[0].shape).min, (V{0, -2, 0}));
  EXPECT_NEAR(file.parts()[0].rounding, std::sqrt(3) / 32767, 1e-12);
}

TEST(Gltf, NodesKeepDoublePrecisionAndGiveAPath) {
  GltfFile file;
  file.root["nodes"] =
      json::parse(R"([{"name": "site", "translation": [4500000.1, 0, 0], "children": [1]},
    {"name": "wall", "mesh": 0, "rotation": [0, 0, 0.70710678, 0.70710678]}])");
  EXPECT_EQ(file.top(), (V{4500000.1, 1, 0}));
  const Part part = file.parts()[0];
  EXPECT_EQ(part.name + " " + part.path + " " + part.unit, "wall site/wall m");
}

TEST(Gltf, SparseValuesReplaceThoseOfTheViewOrZeros) {
  GltfFile file;
  const std::size_t places = file.add<std::uint8_t>("SCALAR", 5121, {2}, 1);
  const std::size_t values = file.add<float>("VEC3", 5126, {0, 0, 7}, 1);
  file.root["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", places}, {"componentType", 5121}}},
      {"values", {{"bufferView", values}}}};
  EXPECT_EQ(file.top(), (V{1, 0, 7}));
  file.root["accessors"][0].erase("bufferView");
  EXPECT_EQ(file.top(), (V{0, 0, 7}));
}

TEST(Gltf, ANodesMorphWeightsOutrankItsMeshs) {
  GltfFile file;
  file.primitive()["targets"][0]["POSITION"] =
      file.add<float>("VEC3", 5126, {0, 0, 4, 0, 0, 0, 0, 0, 0}, 3);
  EXPECT_EQ(file.top().z, 0);
  file.root["meshes"][0]["weights"] = json::array({0.5});
  EXPECT_EQ(file.top().z, 2);
  file.root["nodes"][0]["weights"] = json::array({0.25});
  EXPECT_EQ(file.top().z, 1);
}

TEST(Gltf, JointsAlonePlaceASkin) {
  GltfFile file;
  file.root["nodes"] = json::parse(R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
    {"translation": [0, 0, 2], "children": [2]}, {"translation": [0, 0, 7]}])");
  json& attributes = file.primitive()["attributes"];
  attributes["JOINTS_0"] =
      file.add<std::uint8_t>("VEC4", 5121, {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 3);
  attributes["WEIGHTS_0"] =
      file.add<float>("VEC4", 5126, {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}, 3);
  std::vector<float> unbind(32);
  for (const int k : {0, 5, 10, 15, 16, 21, 26, 31}) unbind[k] = 1;
  unbind[30] = -1;
  file.root["skins"][0] = {{"joints", {1, 2}},
                           {"inverseBindMatrices", file.add<float>("MAT4", 5126, unbind, 2)}};
  EXPECT_EQ(file.top(), (V{1, 1, 5}));
}

TEST(Gltf, EachInstanceIsAPartOfOneMesh) {
  GltfFile file;
  file.root["nodes"][0]["translation"] = {0, 0, 1};
  file.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", file.add<float>("VEC3", 5126, {5, 0, 0, 9, 0, 0}, 2)},
      {"ROTATION", file.add<float>("VEC4", 5126, {0, 0, 0, 1, 0, 0, 1, 0}, 2)}};
  const std::vector<Part> parts = file.parts();
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(bounds(parts[0].shape).max, (V{6, 1, 1}));
  EXPECT_EQ(bounds(parts[1].shape).min, (V{8, -1, 1}));
  EXPECT_EQ(parts[0].shape.get_if<Mesh>()->vertices().data(),
            parts[1].shape.get_if<Mesh>()->vertices().data());
}

/// tests/fuzz/seeds has a box from the origin to (1, 2, 3), as gltfpack and Draco compress it.
TEST(Gltf, CompressedMeshes) {
  for (const char* name : {"meshopt.glb", "draco.glb"}) {
    const Path file = Path(ABUT_SOURCE_DIR) / "tests/fuzz/seeds/gltf" / name;
    REQUIRE_LIBRARY(ABUT_HAS_DRACO || file.stem() != "draco", "Draco", load_parts(file));
    const Part part = load_parts(file).at(0);
    EXPECT_TRUE(part.shape.get_if<Mesh>()->is_closed()) << name;
    EXPECT_LE(norm(bounds(part.shape).max - V{1, 2, 3}), part.rounding) << name;
    EXPECT_LT(part.rounding, 2e-3) << name;
  }
}

TEST(Gltf, WhatIsNotReadOrIsWrongIsNamed) {
  const std::array<const char*, 3> faults[] = {
      {"/extensionsRequired", R"(["ACME_voxels"])", "ACME_voxels"},
      {"/extensions/CESIUM_RTC", R"({"center": [1, 2, 3]})", "CESIUM_RTC"},
      {"/accessors/0/count", "4", "cut off"},
      {"/accessors/0/type", R"("VEC2")", "VEC3"},
      {"/bufferViews/0/buffer", "1", "\"buffers\""},
      {"/nodes/0/mesh", "-1", "whole number"},
      {"/nodes/0/scale", R"([1, 1, "a"])", "malformed"}};
  for (const auto& [place, value, cause] : faults) {
    GltfFile file;
    file.root[json::json_pointer(place)] = json::parse(value);
    EXPECT_REFUSED(file.parts(), cause);
  }
  GltfFile file;
  file.root["extensionsRequired"] = json::array({"KHR_materials_unlit"});
  EXPECT_EQ(file.parts().size(), 1U);
}

}  // namespace
}  // namespace abut::test
