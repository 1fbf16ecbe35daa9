// Formats with nodes and transforms: glTF, COLLADA and 3MF.
#include "support/files.hpp"

namespace abut::test {
namespace {

/// One mesh, the triangle (0,0,0), (1,0,0), (0,1,0), named "sheet"; and one like it with no name.
Path write_gltf(const Scratch& scratch, const std::string& roots, const std::string& nodes) {
  const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  scratch.write("my data.bin", {reinterpret_cast<const char*>(corners), sizeof corners});
  return scratch.write("stem.gltf", R"({"asset": {"version": "2.0"}, "scene": 0,
    "buffers": [{"uri": "my%20data.bin", "byteLength": 36}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "meshes": [{"name": "sheet", "primitives": [{"attributes": {"POSITION": 0}}]},
               {"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}}]}],
    "scenes": [{"nodes": )" + roots + R"(}], "nodes": )" +
                                        nodes + "}");
}

TEST(NodeFiles, GltfNamesTransformsAndInstances) {
  const Scratch scratch;
  const Path file = write_gltf(scratch, "[0, 3, 4]", R"([
    {"name": "arm", "mesh": 0, "translation": [0, 0, 5], "children": [1, 2]},
    {"mesh": 0, "translation": [10, 0, 0]}, {"name": "arm", "mesh": 0, "scale": [-2, 3, 1]},
    {"mesh": 1}, {"name": "no mesh"}])");
  const std::vector<Part> parts = load_parts(file);
  ASSERT_EQ(parts.size(), 4U);
  EXPECT_EQ(parts[1].name, "sheet");
  EXPECT_EQ(parts[2].name, "arm#2");
  EXPECT_EQ(parts[3].name, "stem");
  EXPECT_EQ(bounds(parts[1].shape).max, (V{11, 1, 5}));
  EXPECT_EQ(bounds(parts[2].shape).min, (V{-2, 0, 5}));
  EXPECT_EQ(parts[0].shape.get_if<Mesh>()->vertices().data(),
            parts[1].shape.get_if<Mesh>()->vertices().data());
  EXPECT_EQ(load_mesh(file).triangles().size(), 5U);
  EXPECT_EQ(bounds(load_mesh(file)).max, (V{11, 3, 5}));
  std::string wide = "\xFF\xFE";
  for (const char letter : read_text(file)) wide += {letter, '\0'};
  EXPECT_EQ(load_parts(scratch.write("wide.GLTF", wide)).size(), 4U);
  EXPECT_REFUSED(load_mesh(scratch.write("cut.gltf", read_text(file).substr(0, 200))), "cut.gltf");
}

TEST(NodeFiles, ColladaKeepsItsAxesAndAppliesItsUnit) {
  const Scratch scratch;
  const std::vector<Part> parts = load_parts(scratch.write("a.dae", R"(<?xml version="1.0"?>
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh><source id="p">
    <float_array id="f" count="9">0 0 0 2 0 0 0 4 0</float_array><technique_common>
    <accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
    </source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
    </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
    <node id="n1" name="left wing"><translate>0 0 6</translate><instance_geometry url="#g"/></node>
    </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
    </COLLADA>)"));
  ASSERT_EQ(parts.size(), 1U);
  EXPECT_EQ(parts[0].name, "left wing");
  EXPECT_EQ(bounds(parts[0].shape).max, (V{1, 2, 3}));
}

const char* const kSheetXml =
    R"(<mesh><vertices><vertex x="0.1" y="0" z="0"/><vertex x="1" y="0" z="0"/>
  <vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>)";

std::string model(const std::string& objects, const std::string& items) {
  return "<model unit=\"inch\"><resources>" + objects + "</resources><build>" + items +
         "</build></model>";
}

TEST(NodeFiles, ThreeMfAsSlicersWriteIt) {
  const Scratch scratch;
  const std::string sheet = kSheetXml;
  const Path file = scratch.write_zip(
      "a.3mf",
      {{"_rels/.rels", R"(<Relationships><Relationship Target="/3D/main.model"
          Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
       {"3D/main.model",
        model(R"(<object id="1" name="lid &amp; seal">)" + sheet + R"(</object>
          <object id="2"><components><component p:path="/3D/Objects/o.model" objectid="1"
          transform="0 1 0 -1 0 0 0 0 1 0 0 3"/></components></object>)",
              R"(<item objectid="1"/><item objectid="2" transform="1 0 0 0 1 0 0 0 1 10 0 0"/>)")},
       {"3D/Objects/o.model", model(R"(<object id="1">)" + sheet + "</object>", "")},
       {"Metadata/model_settings.config",
        R"(<config><object id="2"><metadata key="name" value="tray"/></object></config>)"}});
  const std::vector<Part> parts = load_parts(file);
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].name, "lid & seal");
  EXPECT_EQ(parts[0].shape.get_if<Mesh>()->vertices()[0].x, 0.1);
  EXPECT_EQ(parts[1].name, "tray");
  EXPECT_EQ(bounds(parts[1].shape).min, (V{9, 0, 3}));
  EXPECT_REFUSED(load_mesh(scratch.write("cut.3mf", read_text(file).substr(0, 300))), "cut off");
}

TEST(NodeFiles, ThreeMfWithMissingOrCircularComponents) {
  const Scratch scratch;
  const auto with_component = [&](const std::string& attributes) {
    const std::string object =
        R"(<object id="1"><components><component )" + attributes + "/></components></object>";
    return scratch.write_zip("a.3mf",
                             {{"3D/3dmodel.model", model(object, R"(<item objectid="1"/>)")}});
  };
  EXPECT_REFUSED(load_mesh(with_component(R"(objectid="1")")), "contain themselves");
  EXPECT_REFUSED(load_mesh(with_component(R"(objectid="7")")), "no object \"7\"");
  EXPECT_REFUSED(load_mesh(with_component(R"(objectid="1" p:path="/gone")")), "/gone");
}

}  // namespace
}  // namespace abut::test
