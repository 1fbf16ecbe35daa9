// OBJ, STL, PLY and OFF.
#include "support/files.hpp"

#include <regex>
#include <set>

namespace abut::test {
namespace {

using namespace std::string_literals;

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles()) {
    area += norm(cross(mesh.vertices()[b] - mesh.vertices()[a],
                       mesh.vertices()[c] - mesh.vertices()[a])) /
            2;
  }
  return area;
}

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string binary_stl(std::string header, std::uint32_t count) {
  header.resize(80, ' ');
  return header + bytes_of({count}) + bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
         "\0\0"s;
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string text;
  for (const char c : ascii) text += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return text;
}

const std::pair<const char*, const char*> kSampleFiles[] = {
    {"a.obj", "v 0.1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
    {"a.off", "OFF\n3 1 0\n0.1 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
    {"a.stl",
     "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0.1 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
     "endloop\nendfacet\nendsolid s\n"},
    {"a.ply",
     "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
     "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
     "0.1 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"}};

TEST(MeshFiles, PublicSamples) {
  REQUIRE_DATA();
  const nlohmann::json entries = read_json(data("mesh-formats/expected.json"));
  EXPECT_EQ(entries.size(), 79U);
  for (const nlohmann::json& entry : entries) {
    const Path file = data("mesh-formats") / entry["file"].get<std::string>();
    SCOPED_TRACE(file);
    const Mesh mesh = load_mesh(file);
    ASSERT_EQ(mesh.triangles().size(), entry["triangles"]);
    std::size_t in_parts = 0;
    for (const Part& part : load_parts(file))
      in_parts += part.shape.get_if<Mesh>()->triangles().size();
    EXPECT_EQ(in_parts, entry["triangles"]);
    if (in_parts == 0) continue;

    std::set<std::array<double, 3>> distinct;
    for (const Corners& corners : mesh.triangles()) {
      for (const int k : corners)
        distinct.insert({mesh.vertices()[k].x, mesh.vertices()[k].y, mesh.vertices()[k].z});
    }
    EXPECT_EQ(distinct.size(), entry["distinct_vertices"]);
    const Aabb<double> box = {to_vec(entry["bbox"][0]), to_vec(entry["bbox"][1])};
    const double tolerance = 1e-6 * std::max(detail::max_norm(box.min), detail::max_norm(box.max));
    EXPECT_LE(detail::max_norm(bounds(mesh).min - box.min), tolerance);
    EXPECT_LE(detail::max_norm(bounds(mesh).max - box.max), tolerance);
    if (!entry["area"].is_null()) {
      EXPECT_NEAR(area_of(mesh), entry["area"], 1e-5 * entry["area"].get<double>());
    }
  }
}

TEST(MeshFiles, ReadTheSameHoweverTheyWereSaved) {
  const Scratch scratch;
  for (const auto& [name, sample] : kSampleFiles) {
    const std::string text = sample;
    const auto replaced = [&](const char* from, const char* to) {
      return std::regex_replace(text, std::regex(from), to);
    };
    std::string upper = text;
    for (char& c : upper) c = static_cast<char>(std::toupper(c));
    for (const std::string& variant :
         {text, upper, replaced("\n", "\r\n"), replaced("\n", "\r"), replaced(" ", " \t"),
          replaced("\n", " \n\n"), replaced("\n", "\n# note\n"), replaced("0\\.1", "+1e-1"),
          text.substr(0, text.size() - 1), "\xEF\xBB\xBF" + text, "\xFF\xFE" + utf16(text, false),
          "\xFE\xFF" + utf16(text, true), utf16(text, false)}) {
      SCOPED_TRACE(variant);
      const Mesh mesh = load_mesh(scratch.write("模型 "s + name, variant));
      ASSERT_EQ(mesh.triangles().size(), 1U);
      EXPECT_EQ(mesh.vertices()[0], (V{0.1, 0, 0}));
      EXPECT_EQ(mesh.triangles()[0], (Corners{0, 1, 2}));
    }
    EXPECT_REFUSED(load_mesh(scratch.write(name, replaced("0\\.1", "0,1"))), name, "line", "comma");
    EXPECT_REFUSED(load_mesh(scratch.write(name, replaced("0\\.1", "nan"))), "line", "not finite");
    EXPECT_REFUSED(load_mesh(scratch.write(name, replaced("0\\.1", "1e999"))), "line",
                   "not finite");
    EXPECT_REFUSED(load_mesh(scratch.write(name, replaced("0\\.1", "x"))), "line", "\"x\"");
    const std::size_t cut = text.size() - (name == "a.stl"s ? 11 : 3);
    EXPECT_REFUSED(load_mesh(scratch.write(name, text.substr(0, cut))), name, "line", "cut off");
  }
}

TEST(MeshFiles, StlIsBinaryByItsLength) {
  const Scratch scratch;
  EXPECT_EQ(load_mesh(scratch.write("A.STL", binary_stl("solid part", 1))).triangles().size(), 1U);
  EXPECT_TRUE(load_mesh(scratch.write("a.stl", "solid e\nendsolid e")).triangles().empty());
  for (const std::uint32_t count : {0U, 1000U, 0xFFFFFFFFU}) {
    EXPECT_REFUSED(load_mesh(scratch.write("a.stl", binary_stl("solid part", count))), "a.stl",
                   "byte 80", std::to_string(count) + " triangles");
  }
}

TEST(MeshFiles, ClaimedCountsAllocateNothing) {
  const Scratch scratch;
  EXPECT_REFUSED(load_mesh(scratch.write("a.off", "OFF\n400000000000 9 0\n0 0 0\n")), "cut off");
  const std::string header =
      "ply\nformat binary_little_endian 1.0\nelement nothing 999999999999999\n"
      "element vertex 400000000\nproperty double x\nproperty double y\nproperty double "
      "z\nend_header\n";
  EXPECT_REFUSED(load_mesh(scratch.write("a.ply", header + "12345")), "byte", "cut off");
}

TEST(MeshFiles, BadIndicesAndPathsAreNamed) {
  const Scratch scratch;
  const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const char* index : {"0", "4", "-4", "99999999999"}) {
    EXPECT_REFUSED(load_mesh(scratch.write("a.obj", points + "f 1 2 " + index + "\nf 1 2 3\n")),
                   "line 4", "index "s + index);
  }
  EXPECT_THROW(load_mesh(scratch.path("absent.obj")), FileError);
  EXPECT_REFUSED(load_mesh(scratch.path("absent.glb")), "absent.glb", "No such file");
  EXPECT_REFUSED(load_mesh(scratch.path("")), "folder");
  EXPECT_REFUSED(load_mesh(scratch.write("a.txt", points)), "\".txt\"", ".obj");
  EXPECT_REFUSED(load_mesh(scratch.write("a.step", "ISO-10303-21;")), "pip install \"abut[step]\"");
  EXPECT_REFUSED(load_parts(scratch.write("a.IFC", "ISO-10303-21;")), "pip install \"abut[ifc]\"");
  EXPECT_REFUSED(load_mesh(scratch.write("a.igs", "")), "export");
}

TEST(MeshFiles, ObjGroupsMakePartsOnRequest) {
  const Scratch scratch;
  const Path file =
      scratch.write("a.obj",
                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no pump\ng lid\nf 1 2 3\ng pipe\n"
                    "f 1 2 4\ng lid\nf 1 3 4\no tank\ng lid\nf 2 3 4\ng empty\n");
  EXPECT_EQ(load_parts(file).size(), 2U);
  const std::vector<Part> parts = load_parts(file, {}, {.groups = true});
  ASSERT_EQ(parts.size(), 3U);
  EXPECT_EQ(parts[0].shape.get_if<Mesh>()->triangles().size(), 2U);
  EXPECT_EQ(parts[1].name, "pipe");
  EXPECT_EQ(parts[2].name + " " + parts[2].path, "lid#2 tank/lid");
}

TEST(MeshFiles, GeometryThatIsNotReadIsNamed) {
  const Scratch scratch;
  EXPECT_REFUSED(load_mesh(scratch.write("a.obj", "call other.obj\n")), "\"call\"");
  EXPECT_REFUSED(
      load_mesh(scratch.write("a.ply",
                              "ply\nformat ascii 1.0\nelement tetra 1\nproperty list uchar "
                              "int vertex_indices\nend_header\n4 0 1 2 3\n")),
      "\"tetra\"");
}

TEST(MeshFiles, NamesInEachEncoding) {
  const Scratch scratch;
  const std::string rest = "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  const auto name_in = [&](const std::string& bytes) {
    return load_parts(scratch.write("a.obj", bytes)).at(0).name;
  };
  EXPECT_EQ(name_in("o Geh\xE4use \x80" + rest), "Gehäuse €");
  EXPECT_EQ(name_in("o 齿轮" + rest), "齿轮");
  // U+1F529 takes two units.
  EXPECT_EQ(name_in("\xFF\xFE" + utf16("o ", false) + "\x3D\xD8\x29\xDD" + utf16(rest, false)),
            "\U0001F529");
  EXPECT_EQ(name_in(utf16("o lid" + rest, true)), "lid");
}

TEST(MeshFiles, ConcavePolygonsKeepTheirArea) {
  const Scratch scratch;
  Random random(1);
  for (int corners = 4; corners < 60; ++corners) {
    const P pose = random.pose();
    std::ostringstream text;
    std::vector<double> radii;
    const double step = 2 * detail::kPi<double> / corners;
    for (int k = 0; k < corners; ++k) {
      radii.push_back(random.uniform(0.1, 1));
      const V p = pose * (V{std::cos(k * step), std::sin(k * step), 0} * radii.back());
      text << std::setprecision(17) << "v " << p.x << ' ' << p.y << ' ' << p.z << '\n';
    }
    double area = 0;
    text << 'f';
    for (int k = 0; k < corners; ++k) {
      text << ' ' << k + 1;
      area += radii[k] * radii[(k + 1) % corners] * std::sin(step) / 2;
    }
    const Mesh mesh = load_mesh(scratch.write("star.obj", text.str()));
    ASSERT_EQ(std::ssize(mesh.triangles()), corners - 2);
    ASSERT_NEAR(area_of(mesh), area, 1e-12);
  }
}

TEST(MeshFiles, CollinearCornersMakeNoFlatTriangles) {
  const Scratch scratch;
  const Mesh mesh =
      load_mesh(scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4 5"));
  EXPECT_EQ(mesh.triangles().size(), 3U);
  EXPECT_TRUE(degenerate_triangles(mesh).empty());
}

TEST(MeshFiles, PartsAreObjectsWithUniqueNames) {
  const Scratch scratch;
  const std::string face = "f 1 2 3\n";
  const Path file = scratch.write(
      "stem.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + face + "o a b\n" + face + "g group\nusemtl m\n" +
                      face + "o empty\no a b\n" + face + "o a b#2\n" + face + "o caf\xE9\n" + face);
  std::vector<std::string> names;
  for (const Part& part : load_parts(file)) names.push_back(part.name);
  EXPECT_EQ(names, (std::vector<std::string>{"stem", "a b", "a b#3", "a b#2", "café"}));
  EXPECT_EQ(load_parts(file)[1].shape.get_if<Mesh>()->triangles().size(), 2U);
  EXPECT_EQ(load_assembly(std::vector{file, file})[5].name, "stem#2");
}

TEST(Parts, KeepTheirOneSidedness) {
  const Scratch folder;
  const Path path = folder.write(
      "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3\nf 4 5 6\n");
  const std::vector<Part> parts = load_parts(path, {.one_sided = true});
  EXPECT_TRUE(parts.at(0).shape.get_if<Mesh>()->is_one_sided());
  EXPECT_TRUE(split_parts(parts).at(1).shape.get_if<Mesh>()->is_one_sided());
  const TetMesh shell({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2, 3}},
                      {.solid = false, .one_sided = true});
  EXPECT_TRUE(shell.boundary().is_one_sided());
}

}  // namespace
}  // namespace abut::test
