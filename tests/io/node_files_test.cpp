// Formats with nodes and transforms: glTF, COLLADA, FBX and 3MF.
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

std::string collada(const std::string& content, const std::string& libraries = "") {
  return R"(<?xml version="1.0"?>
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh><source id="p">
    <float_array id="f" count="9">0 0 0 2 0 0 0 4 0</float_array><technique_common>
    <accessor source="#f" count="3" stride="3"><param name="X" type="float"/>
    <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
    </source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
    </mesh></geometry></library_geometries>)" +
         libraries + R"(<library_visual_scenes><visual_scene id="s">
    <node id="n1" name="left wing"><translate>0 0 6</translate>)" +
         content + R"(</node>
    </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
    </COLLADA>)";
}

TEST(NodeFiles, ColladaKeepsItsAxesAndAppliesItsUnit) {
  REQUIRE_ASSIMP();
  const Scratch scratch;
  const std::vector<Part> parts =
      load_parts(scratch.write("a.dae", collada(R"(<instance_geometry url="#g"/>)")));
  ASSERT_EQ(parts.size(), 1U);
  EXPECT_EQ(parts[0].name, "left wing");
  EXPECT_EQ(bounds(parts[0].shape).max, (V{1, 2, 3}));
}

TEST(NodeFiles, ColladaInLatin1IsDecodedOnce) {
  REQUIRE_ASSIMP();
  std::string text = collada(R"(<instance_geometry url="#g"/>)");
  text.replace(text.find("?>"), 0, R"( encoding="ISO-8859-1")");
  text.replace(text.find("wing"), 4, "Fl\xFCgel");
  EXPECT_EQ(load_parts(Scratch().write("a.dae", text)).at(0).name, "left Flügel");
}

TEST(NodeFiles, ColladaThatAssimpWouldPassOverIsNamed) {
  REQUIRE_ASSIMP();
  const Scratch scratch;
  const auto load = [&](const std::string& content, const std::string& libraries = "") {
    return load_parts(scratch.write("a.dae", collada(content, libraries)));
  };
  const std::string other = R"(<instance_geometry url="#o"/>)";
  EXPECT_REFUSED(load(other), "\"#o\"");
  EXPECT_REFUSED(load(R"(<instance_node url="wing.dae#n"/>)"), "wing.dae");
  EXPECT_REFUSED(load("<skew>45 0 1 0 1 0 0</skew>"), "<skew>");
  EXPECT_REFUSED(load(R"(<asset><unit meter="2"/></asset>)"), "<unit>");
  EXPECT_REFUSED(
      load(other,
           R"(<library_geometries><geometry id="o"><brep/></geometry></library_geometries>)"),
      "<brep>");
  EXPECT_REFUSED(
      load("", R"(<library_controllers><controller id="m"><morph source="#g"><source id="w">
    <float_array>0 0.5</float_array></source><targets><input semantic="MORPH_WEIGHT" source="#w"/>
    </targets></morph></controller></library_controllers>)"),
      "<morph>");
}

/// A triangle below a node at x = 10, whose one bone was bound at z = 3 and is now at z = 5.
const char* const kSkinnedFbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "", 2.54
} }
Objects: {
 Geometry: 1, "Geometry::g", "Mesh" {
  Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
  PolygonVertexIndex: *3 { a: 0,1,-3 }
 }
 Model: 2, "Model::arm", "Mesh" { Version: 232
 }
 Model: 3, "Model::top", "Null" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A", 10,0,0
 } }
 Model: 4, "Model::bone", "LimbNode" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A", 0,0,5
 } }
 Deformer: 5, "Deformer::s", "Skin" { Version: 101
 }
 Deformer: 6, "SubDeformer::c", "Cluster" {
  Indexes: *3 { a: 0,1,2 }
  Weights: *3 { a: 1,1,1 }
  Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,10,0,-3,1 }
  TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,3,1 }
 }
}
Connections: {
 C: "OO",3,0
 C: "OO",2,3
 C: "OO",4,0
 C: "OO",1,2
 C: "OO",5,1
 C: "OO",6,5
 C: "OO",4,6
}
)";

TEST(NodeFiles, FbxKeepsItsAxes) {
  REQUIRE_ASSIMP();
  std::string text = kSkinnedFbx;
  text.insert(text.find("P: \"UnitScaleFactor"), R"(P: "UpAxis", "int", "Integer", "", 2
    P: "FrontAxis", "int", "Integer", "", 1
    P: "FrontAxisSign", "int", "Integer", "", -1
  )");
  EXPECT_EQ(bounds(load_mesh(Scratch().write("a.fbx", text))).max, (V{11, 1, 2}));
}

TEST(NodeFiles, FbxFollowsItsBonesAndNamesWhatIsNotRead) {
  REQUIRE_ASSIMP();
  const Scratch scratch;
  const Part part = load_parts(scratch.write("a.fbx", kSkinnedFbx)).at(0);
  EXPECT_EQ(bounds(part.shape).max, (V{11, 1, 2}));
  EXPECT_EQ(part.path + " " + part.unit, "top/arm in");
  EXPECT_REFUSED(
      load_mesh(scratch.write("a.fbx", R"(Geometry: 1, "Geometry::", "NurbsSurface" { })")),
      "NurbsSurface");
  EXPECT_REFUSED(load_mesh(scratch.write("a.fbx", "Deformer: 1 {\n DeformPercent: 40\n}")),
                 "blend shape");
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

TEST(NodeFiles, FilesAreBroughtToTheUnitOfTheFirst) {
  const Scratch scratch;
  std::string text = model(std::string(R"(<object id="1">)") + kSheetXml + "</object>",
                           R"(<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 2"/>)");
  const Path inches = scratch.write_zip("a.3mf", {{"3D/3dmodel.model", text}});
  const Path by_default =
      scratch.write_zip("b.3mf", {{"3D/3dmodel.model", text.replace(7, 11, "")}});
  const Path unstated = scratch.write("c.obj", "v 0 0 0\nv 1 0 0\nv 0 1 2\nf 1 2 3\n");
  EXPECT_EQ(load_parts(inches)[0].unit, "in");
  const std::vector<Part> parts = load_assembly(std::vector{unstated, by_default, inches});
  EXPECT_EQ(bounds(parts[0].shape).max, (V{1, 1, 2}));
  EXPECT_EQ(bounds(parts[1].shape).max, (V{1, 1, 2}));
  EXPECT_NEAR(norm(bounds(parts[2].shape).max - V{25.4, 25.4, 50.8}), 0, 1e-13);
  EXPECT_EQ(parts[2].unit, "mm");
}

TEST(NodeFiles, SlicersVolumesThatAreNotMatterAreLeftOut) {
  const Scratch scratch;
  const std::string sheet = kSheetXml;
  const Path bambu = scratch.write_zip(
      "a.3mf", {{"3D/3dmodel.model",
                 model(R"(<object id="1">)" + sheet + R"(</object><object id="2"><components>
      <component objectid="1"/><component objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 3"/>
      </components></object>)",
                       R"(<item objectid="2"/>)")},
                {"Metadata/model_settings.config",
                 R"(<config><object id="2"><part id="1" subtype="modifier_part"/>
      <part id="1" subtype="normal_part"/></object></config>)"}});
  EXPECT_EQ(bounds(load_mesh(bambu)).min.z, 3);
  std::string two = sheet;
  two.insert(two.find("</triangles>"), R"(<triangle v1="2" v2="1" v3="0"/>)");
  const Path prusa = scratch.write_zip(
      "b.3mf", {{"3D/3dmodel.model",
                 model(R"(<object id="1">)" + two + "</object>", R"(<item objectid="1"/>)")},
                {"Metadata/Slic3r_PE_model.config", R"(<config><object id="1">
      <volume firstid="0" lastid="0"><metadata key="volume_type" value="NegativeVolume"/></volume>
      <volume firstid="1" lastid="1"><metadata key="volume_type" value="ModelPart"/></volume>
      </object></config>)"}});
  EXPECT_TRUE(std::ranges::equal(load_mesh(prusa).triangles(), std::vector<Corners>{{2, 1, 0}}));
}

TEST(NodeFiles, ThreeMfShapesThatAreNotMeshesAreNamed) {
  const Scratch scratch;
  const auto load = [&](const std::string& attributes, const std::string& content) {
    const std::string text =
        model(R"(<object id="1">)" + content + "</object>", R"(<item objectid="1"/>)");
    return load_mesh(scratch.write_zip(
        "a.3mf", {{"3D/3dmodel.model", "<model " + attributes + text.substr(6)}}));
  };
  EXPECT_REFUSED(load(R"(requiredextensions="v" xmlns:v="urn:voxels")", kSheetXml), "urn:voxels");
  EXPECT_REFUSED(load("", "<mesh><b:beamlattice/></mesh>"), "beamlattice");
  EXPECT_REFUSED(load("", "<bo:booleanshape/>"), "booleanshape");
  EXPECT_REFUSED(load(R"(unit="cubit")", kSheetXml), "cubit");
}

TEST(NodeFiles, PublishedThreeMf) {
  REQUIRE_DATA();
  const nlohmann::json files = read_json(data("cad/expected.json")).at("3mf");
  for (const auto& [name, expected] : files.items()) {
    const Path path = data("cad") / name;
    SCOPED_TRACE(path);
    if (expected.at("beams") > 0) {
      EXPECT_REFUSED(load_parts(path), "beamlattice");
      continue;
    }
    EXPECT_EQ(load_parts(path).size(), expected.at("parts"));
    const Mesh mesh = load_mesh(path);
    EXPECT_EQ(mesh.triangles().size(), expected.at("triangles"));
    EXPECT_LT(norm(bounds(mesh).min - to_vec(expected.at("bounds")[0])) +
                  norm(bounds(mesh).max - to_vec(expected.at("bounds")[1])),
              1e-5);
  }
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
