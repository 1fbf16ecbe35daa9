#include <abut/io/parse/text.hpp>
#include <abut/io/report/html_report.hpp>
#include <abut/io/report/page_data.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>

#include <fmt/format.h>

namespace abut::detail {
namespace {

/// A page draws at most this many pieces of one curve, and of all; and lists this many pairs.
constexpr std::size_t kPiecesOfACurve = 20'000;
constexpr std::size_t kPiecesOfAll = 400'000;
constexpr std::size_t kListedPairs = 1000;

Triangle<double> placed_triangle(const Mesh& mesh, const Pose<double>& pose, std::int32_t index) {
  const auto [a, b, c] = mesh.triangles()[index];
  return {to_world(pose, mesh.vertices()[a]), to_world(pose, mesh.vertices()[b]),
          to_world(pose, mesh.vertices()[c])};
}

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

std::string check_page(const std::string& title, std::span<const Part> parts,
                       const CheckReport& report, const std::vector<bool>& accepted,
                       const std::vector<bool>& fails) {
  auto scene = Aabb<double>::empty();
  for (const Part& part : parts) scene = merge(scene, finite_bounds(part.shape.ref()));
  PageData page(title, scene,
                fmt::format("Parts: {}. Touch tolerance: {:g}. Clearance: {:g}.{}", parts.size(),
                            report.touch, report.clearance,
                            report.unit.empty() ? "" : " Unit: " + report.unit + "."),
                {"status", "a", "b", "overlap", "distance"});
  page.fields["warnings"] = report.warnings;
  page.fields["names"] = PageData::Json::array();
  for (const Part& part : parts) {
    page.add_part(part.shape);
    page.fields["names"].push_back(valid_utf8(part.name));
  }
  std::size_t budget = kPiecesOfAll;
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& f = report.findings[i];
    PageData::Json& entry = page.add_finding(
        {to_string(f.status), valid_utf8(parts[f.a].name), valid_utf8(parts[f.b].name),
         f.overlap.thickness, f.distance},
        {f.a, f.b}, f.overlap.center, lines_of(f, parts[f.a].shape, parts[f.b].shape, budget));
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
  PageData page(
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
  page.fields["lines"] = page.encoded(ends);
  return page.html();
}

std::string sweep_page(const std::string& title, std::span<const Corners> triangles,
                       std::span<const SweepFrame> frames, std::span<const SweepStep> steps) {
  auto scene = Aabb<double>::empty();
  for (const SweepFrame& frame : frames) scene = merge(scene, fit<Aabb<double>>(frame.vertices));
  PageData page(title, scene,
                fmt::format("Triangles: {}. Frames: {}.", triangles.size(), frames.size()),
                {"status", "from", "time", "vertex-face", "edge-edge"});
  page.add_part(frames[0].vertices, triangles);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const SweepFrame& frame = frames[i];
    std::vector<Vec3<double>> marks;
    marks.reserve(frame.hit_vertices.size());
    for (const std::int32_t vertex : frame.hit_vertices) marks.push_back(frame.vertices[vertex]);
    page.fields["frames"].push_back({{"name", valid_utf8(frame.name)},
                                     {"positions", page.encoded(frame.vertices)},
                                     {"marks", page.encoded(marks)}});
    if (marks.empty()) continue;
    const SweepStep& step = steps[i];
    page.add_finding(
        {"impact", valid_utf8(frame.name), step.time.value_or(0), step.vertex_face, step.edge_edge},
        {0, 0}, marks[0], {})["frame"] = i;
  }
  return page.html();
}

}  // namespace abut::detail
