#include <abut/io/parse/optional.hpp>
#include <abut/io/parse/packed.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/report/html_report.hpp>
#include <abut/io/report/tessellate.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

namespace abut::detail {
namespace {

using Json = nlohmann::ordered_json;

/// A page draws at most this many pieces of one curve, and of all; and lists this many pairs.
constexpr std::size_t kPiecesOfACurve = 20'000;
constexpr std::size_t kPiecesOfAll = 400'000;
constexpr std::size_t kListedPairs = 1000;

/// Little-endian 32-bit words, in Base64.
std::string encoded(std::span<const std::uint32_t> words) {
  const auto byte = [&](std::size_t i) {
    return i < 4 * words.size() ? words[i / 4] >> (8 * (i % 4)) & 0xFF : 0;
  };
  std::string text;
  for (std::size_t i = 0; i < 4 * words.size(); i += 3) {
    const std::uint32_t group = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
    for (std::size_t k = 0; k < 4; ++k)
      text += i + k <= 4 * words.size() ? kBase64Digits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

std::string encoded(std::span<const Vec3<double>> points, const Vec3<double>& origin) {
  std::vector<std::uint32_t> words;
  for (const Vec3<double>& point : points) {
    for (int k = 0; k < 3; ++k)
      words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(point[k] - origin[k])));
  }
  return encoded(words);
}

Json geometry_json(std::span<const Vec3<double>> vertices, std::span<const Corners> triangles,
                   const Vec3<double>& origin) {
  std::vector<std::uint32_t> indices;
  for (const Corners& corners : triangles)
    indices.insert(indices.end(), corners.begin(), corners.end());
  return {{"positions", encoded(vertices, origin)}, {"indices", encoded(indices)}};
}

Triangle<double> placed_triangle(const Mesh& mesh, const Pose<double>& pose, std::int32_t index) {
  const auto [a, b, c] = mesh.triangles()[index];
  return {to_world(pose, mesh.vertices()[a]), to_world(pose, mesh.vertices()[b]),
          to_world(pose, mesh.vertices()[c])};
}

/// The data of a page. Places are measured from the middle of the scene, to fit in floats.
class Page {
 public:
  Json data;

  Page(const std::string& title, const Aabb<double>& scene, const std::string& summary,
       const std::vector<std::string>& columns)
      : scene_(is_empty(scene) ? grown(Aabb<double>{}, 1.0) : scene), origin_(centroid(scene_)) {
    data = {{"title", valid_utf8(title)},  {"summary", summary},
            {"columns", columns},          {"size", max(norm(scene_.max - scene_.min), 1e-30)},
            {"geometries", Json::array()}, {"parts", Json::array()},
            {"findings", Json::array()}};
  }

  const Vec3<double>& origin() const { return origin_; }

  /// Bounded parts that share their data are drawn once, in their own frame, and then placed. An
  /// unbounded part is cut off around the scene, and so is drawn where it lies.
  void add_part(const Shape& shape) {
    const ShapeRef own = {shape.ref().shape, {}};
    const Aabb<double> box = loose_bounds(own);
    const bool is_shared = is_bounded(box);
    const auto [entry, is_new] =
        geometries_.try_emplace(is_shared ? identity_of(own) : &shape, geometries_.size());
    const Vec3<double> middle = is_shared ? centroid(box) : origin_;
    if (is_new) {
      Drawing geometry;
      tessellate(is_shared ? own : shape.ref(), scene_, geometry);
      data["geometries"].push_back(geometry_json(geometry.vertices, geometry.triangles, middle));
      if (!geometry.dots.empty())
        data["geometries"].back()["dots"] = encoded(geometry.dots, middle);
    }
    const Pose<double> pose = is_shared ? shape.pose() : Pose<double>{};
    const auto& [x, y, z] = pose.rotation;
    const Vec3<double> t = pose * middle - origin_;
    data["parts"].push_back(
        {{"geometry", entry->second},
         {"matrix", {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1}}});
  }

  /// The first cell is the status. `lines` has the two ends of each line to draw.
  Json& add_finding(Json cells, IndexPair parts, const Vec3<double>& place,
                    std::span<const Vec3<double>> lines) {
    const Vec3<double> at = place - origin_;
    return data["findings"].emplace_back(Json{{"cells", std::move(cells)},
                                              {"parts", {parts.a, parts.b}},
                                              {"at", {at.x, at.y, at.z}},
                                              {"lines", encoded(lines, origin_)}});
  }

  std::string html() const {
    require_viewer();
    // No name can end the script element if it holds no "<".
    std::string text;
    for (const char c : data.dump(-1, ' ', true)) c == '<' ? text += "\\u003c" : text += c;
    std::string page(viewer_html());
    constexpr std::string_view kMark = "ABUT_REPORT_DATA";
    return page.replace(page.find(kMark), kMark.size(), text);
  }

 private:
  Aabb<double> scene_;
  Vec3<double> origin_;
  std::map<const void*, std::size_t> geometries_;
};

/// The curve along which two meshes meet, or else the line between the finding's points.
std::vector<Vec3<double>> lines_of(const Finding& finding, const Shape& a, const Shape& b,
                                   std::size_t& budget) {
  const std::array meshes = {mesh_of(a.ref()), mesh_of(b.ref())};
  std::vector<Vec3<double>> ends;
  if (meshes[0] != nullptr && meshes[1] != nullptr && finding.distance == 0 && budget > 0) {
    ThreadPool this_thread(1);
    const std::vector<IndexPair> pairs =
        finding.a == finding.b ? self_intersections(*meshes[0], {.executor = &this_thread})
                               : intersecting_triangles(a, b);
    for (const auto [i, j] :
         std::span(pairs).first(std::min({pairs.size(), kPiecesOfACurve, budget}))) {
      add_crossing(placed_triangle(*meshes[0], a.pose(), i),
                   placed_triangle(*meshes[1], b.pose(), j), ends);
    }
    budget -= ends.size() / 2;
  }
  return ends.empty() ? std::vector{finding.point_a, finding.point_b} : ends;
}

std::string note_on(const Part& part, Treatment treatment) {
  std::string note;
  for (const std::string& fact : {part.type, part.id})
    note += fact.empty() ? "" : valid_utf8(fact) + ", ";
  return note + to_string(treatment);
}

}  // namespace

void require_viewer() {
  if (viewer_html().empty()) refuse_without("three.js", "the 3D page", "libjs-three", "three.js");
}

std::string check_page(const std::string& title, std::span<const Part> parts,
                       const CheckReport& report, const std::vector<bool>& accepted,
                       const std::vector<bool>& fails) {
  auto scene = Aabb<double>::empty();
  for (const Part& part : parts) scene = merge(scene, finite_bounds(part.shape.ref()));
  Page page(title, scene,
            fmt::format("Parts: {}. Touch tolerance: {:g}. Clearance: {:g}.{}", parts.size(),
                        report.touch, report.clearance,
                        report.unit.empty() ? "" : " Unit: " + report.unit + "."),
            {"status", "a", "b", "overlap", "gap"});
  page.data["warnings"] = report.warnings;
  page.data["names"] = Json::array();
  for (const Part& part : parts) {
    page.add_part(part.shape);
    page.data["names"].push_back(valid_utf8(part.name));
  }
  std::size_t budget = kPiecesOfAll;
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& f = report.findings[i];
    Json& entry = page.add_finding({to_string(f.status), valid_utf8(parts[f.a].name),
                                    valid_utf8(parts[f.b].name), f.overlap.thickness, f.distance},
                                   {f.a, f.b}, f.overlap.center,
                                   lines_of(f, parts[f.a].shape, parts[f.b].shape, budget));
    entry["accepted"] = accepted[i];
    entry["fails"] = fails[i];
    entry["ball"] = f.status == Status::kTouching ? 0 : f.overlap.thickness / 2;
    entry["notes"] = {note_on(parts[f.a], report.treatments[f.a]),
                      note_on(parts[f.b], report.treatments[f.b])};
  }
  return page.html();
}

std::string self_page(const std::string& title, const Mesh& mesh,
                      std::span<const IndexPair> pairs) {
  Page page(
      title, bounds(mesh),
      fmt::format("Triangles: {}. Intersecting pairs: {}, of which {} are listed.",
                  mesh.triangles().size(), pairs.size(), std::min(pairs.size(), kListedPairs)),
      {"status", "triangle", "meets"});
  page.add_part(mesh);
  std::vector<Vec3<double>> ends;
  for (const auto [i, j] : pairs.first(std::min(pairs.size(), kPiecesOfAll))) {
    add_crossing(placed_triangle(mesh, {}, i), placed_triangle(mesh, {}, j), ends);
    if (ends.size() <= 2 * kListedPairs)
      page.add_finding({"self", i, j}, {0, 0}, ends.back(), std::span(ends).last(2));
  }
  page.data["lines"] = encoded(ends, page.origin());
  return page.html();
}

std::string sweep_page(const std::string& title, std::span<const Corners> triangles,
                       std::span<const SweepFrame> frames, std::span<const SweepStep> steps) {
  auto scene = Aabb<double>::empty();
  for (const SweepFrame& frame : frames) scene = merge(scene, fit<Aabb<double>>(frame.vertices));
  Page page(title, scene,
            fmt::format("Triangles: {}. Frames: {}.", triangles.size(), frames.size()),
            {"status", "from", "time", "vertex-face", "edge-edge"});
  page.data["geometries"].push_back(geometry_json(frames[0].vertices, triangles, page.origin()));
  page.data["parts"].push_back({{"geometry", 0}});
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const SweepFrame& frame = frames[i];
    std::vector<Vec3<double>> marks;
    marks.reserve(frame.hit_vertices.size());
    for (const std::int32_t vertex : frame.hit_vertices) marks.push_back(frame.vertices[vertex]);
    page.data["frames"].push_back({{"name", valid_utf8(frame.name)},
                                   {"positions", encoded(frame.vertices, page.origin())},
                                   {"marks", encoded(marks, page.origin())}});
    if (marks.empty()) continue;
    const SweepStep& step = steps[i];
    page.add_finding(
        {"impact", valid_utf8(frame.name), step.time.value_or(0), step.vertex_face, step.edge_edge},
        {0, 0}, marks[0], {})["frame"] = i;
  }
  return page.html();
}

}  // namespace abut::detail
