#include "jobs.hpp"

#include "table.hpp"

#include <abut/abut.hpp>
#include <abut/io/report.hpp>
#include <abut/io/text.hpp>
#include <abut/runtime/validate.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace abut::cli {
namespace {

/// A table shows this many pairs of triangles; JSON has them all.
constexpr std::size_t kPairsShown = 20;

std::string show(const Vec3<double>& v) {
  return fmt::format("{:.6g}, {:.6g}, {:.6g}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

MeshOptions mesh_options(const Request& request, Executor& executor) {
  return {.executor = &executor,
          .volume = detail::volume_kind_called(request.volume).value_or(VolumeKind::kBox)};
}

std::string remarks_on(const Request& request, const QueryStats& stats) {
  return request.stats ? counted(stats.volume_tests, "volume test") + ", " +
                             counted(stats.triangle_tests, "triangle test") + "\n"
                       : "";
}

std::vector<Part> load(const Request& request, Executor& executor) {
  const std::vector<std::filesystem::path> paths(request.files.begin(), request.files.end());
  return load_assembly(paths, mesh_options(request, executor));
}

std::string size_of(std::span<const Part> parts) {
  return counted(parts.size(), "part") + ", " + counted(detail::triangle_count(parts), "triangle");
}

std::string tally(std::span<const Finding> findings) {
  std::string text;
  for (auto first = findings.begin(); first != findings.end();) {
    const auto last = std::find_if(first, findings.end(),
                                   [&](const Finding& f) { return f.status != first->status; });
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : ", ", last - first, to_string(first->status));
    first = last;
  }
  return text.empty() ? "no findings" : text;
}

}  // namespace

Outcome run_check(const Request& request) {
  detail::require_length(request.clearance, "--clearance");
  ThreadPool pool(request.threads);
  const std::vector<Part> parts = load(request, pool);
  QueryStats stats;
  const CheckOptions options = {.clearance = request.clearance, .executor = &pool, .stats = &stats};
  const std::vector<Finding> findings = check(parts, options);
  if (request.json)
    return {detail::check_json(parts, findings, options), findings.empty(),
            remarks_on(request, stats)};

  Table table({"status", "a", "b", "distance", "at"});
  for (const Finding& finding : findings) {
    table.add({to_string(finding.status), parts[finding.a].name, parts[finding.b].name,
               fmt::format("{:.6g}", finding.distance), show(finding.point_a)});
  }
  const char* const hint =
      parts.size() == 1 ? " (one part makes no pair; `abut self` checks it against itself)" : "";
  return {fmt::format("{}{}: {}{}\n", table.text(), size_of(parts), tally(findings), hint),
          findings.empty(), remarks_on(request, stats)};
}

Outcome run_self(const Request& request) {
  ThreadPool pool(request.threads);
  const Mesh mesh = load_mesh(request.files[0], mesh_options(request, pool));
  if (mesh.triangles().empty()) throw Error(request.files[0] + ": it has no triangles");
  QueryStats stats;
  const std::vector<IndexPair> pairs =
      self_intersections(mesh, {.executor = &pool, .stats = &stats});
  const std::vector<std::int32_t> degenerate = degenerate_triangles(mesh);
  if (request.json)
    return {detail::self_json(pairs, degenerate), pairs.empty(), remarks_on(request, stats)};

  Table table({"triangle", "meets", "first corner"});
  for (const auto [a, b] : std::span(pairs).first(std::min(pairs.size(), kPairsShown))) {
    table.add(
        {std::to_string(a), std::to_string(b), show(mesh.vertices()[mesh.triangles()[a][0]])});
  }
  return {fmt::format("{}{}: {}{}, {} of zero area\n", table.text(),
                      counted(mesh.triangles().size(), "triangle"),
                      counted(pairs.size(), "intersecting pair"),
                      pairs.size() > kPairsShown ? " (--json lists them all)" : "",
                      counted(degenerate.size(), "triangle")),
          pairs.empty(), remarks_on(request, stats)};
}

Outcome run_info(const Request& request) {
  ThreadPool pool(request.threads);
  const std::vector<Part> parts = load(request, pool);
  if (request.json) return {detail::info_json(parts)};

  Table table({"part", "triangles", "closed"});
  for (const Part& part : parts) {
    table.add({part.name, std::to_string(detail::triangle_count({&part, 1})),
               detail::is_closed(part) ? "yes" : "no"});
  }
  const Aabb<double> box = detail::bounds_of(parts);
  return {fmt::format("{}{}, from ({}) to ({})\n", table.text(), size_of(parts), show(box.min),
                      show(box.max))};
}

}  // namespace abut::cli
