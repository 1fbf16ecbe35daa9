#include "jobs.hpp"

#include "table.hpp"

#include <abut/abut.hpp>
#include <abut/clash/units.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/report/html_report.hpp>
#include <abut/runtime/validate.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace abut::cli {
namespace {

/// A table shows this many pairs of triangles; JSON has them all.
constexpr std::size_t kPairsShown = 20;

MeshOptions mesh_options(const Request& request, Executor& executor) {
  return {.executor = &executor,
          .volume = detail::volume_kind_called(request.volume).value_or(VolumeKind::kBox)};
}

/// How finely to print places in a model.
double resolution_in(const Aabb<double>& box) {
  return std::isfinite(norm(box.max - box.min)) ? detail::kDefaultTouch * norm(box.max - box.min)
                                                : 0;
}

std::string self_table(const Mesh& mesh, std::span<const IndexPair> pairs, std::size_t degenerate) {
  Table table({"triangle", "meets", "first corner"});
  for (const auto [a, b] : pairs.first(std::min(pairs.size(), kPairsShown))) {
    table.add({std::to_string(a), std::to_string(b),
               place_text(mesh.vertices()[mesh.triangles()[a][0]], resolution_in(bounds(mesh)))});
  }
  return fmt::format("{}{}: {}{}, {} of zero area\n", table.text(),
                     counted(mesh.triangles().size(), "triangle"),
                     counted(pairs.size(), "intersecting pair"),
                     pairs.size() > kPairsShown ? " (--json lists them all)" : "",
                     counted(degenerate, "triangle"));
}

}  // namespace

std::string place_text(const Vec3<double>& v, double resolution) {
  const auto shown = [&](double x) {
    const double needed = resolution > 0 ? std::ceil(std::log10(std::abs(x) / resolution)) : 0;
    const bool is_noise = std::abs(x) < 1e-6 * resolution;
    return fmt::format("{:.{}g}", is_noise ? 0 : x + 0.0,
                       needed > 6 ? static_cast<int>(std::min(needed, 17.0)) : 6);
  };
  return shown(v.x) + ", " + shown(v.y) + ", " + shown(v.z);
}

std::string unit_suffix(const std::string& unit) {
  return unit.empty() ? "" : unit.find(' ') == std::string::npos ? " " + unit : " x " + unit;
}

std::string title_of(const Request& request) {
  const std::string first = detail::path_text(detail::path_from(request.files[0]).filename());
  const std::size_t more = request.files.size() + request.against.size() - 1;
  return more == 0 ? first : fmt::format("{} and {} more", first, more);
}

std::string remarks_on(const Request& request, const QueryStats& stats) {
  return request.stats ? counted(stats.volume_tests, "volume test") + ", " +
                             counted(stats.triangle_tests, "triangle test") + "\n"
                       : "";
}

std::vector<Part> load(const Request& request, std::span<const std::string> files,
                       Executor& executor) {
  std::vector<std::filesystem::path> paths(files.size());
  std::ranges::transform(files, paths.begin(), detail::path_from);
  const MeshOptions options = mesh_options(request, executor);
  const std::vector<Part> parts =
      load_assembly(paths, options, {request.groups, request.deflection});
  return request.split ? split_parts(parts, options) : parts;
}

std::string size_of(std::span<const Part> parts) {
  return counted(parts.size(), "part") + ", " + counted(detail::triangle_count(parts), "triangle");
}

Outcome run_self(const Request& request) {
  ThreadPool pool(request.threads);
  const Mesh mesh = load_mesh(detail::path_from(request.files[0]), mesh_options(request, pool));
  if (mesh.triangles().empty()) throw Error(request.files[0] + ": it has no triangles");
  QueryStats stats;
  const std::vector<IndexPair> pairs =
      self_intersections(mesh, {.executor = &pool, .stats = &stats});
  const std::vector<std::int32_t> degenerate = degenerate_triangles(mesh);
  return {request.json ? detail::self_json(pairs, degenerate)
                       : self_table(mesh, pairs, degenerate.size()),
          pairs.empty(), remarks_on(request, stats),
          request.html.empty() ? "" : detail::self_page(title_of(request), mesh, pairs)};
}

Outcome run_info(const Request& request) {
  ThreadPool pool(request.threads);
  const std::vector<Part> parts = load(request, request.files, pool);
  if (request.json) return {detail::info_json(parts)};

  Table table({"part", "triangles", "closed"});
  for (const Part& part : parts) {
    table.add({part.name, std::to_string(detail::triangle_count({&part, 1})),
               detail::is_closed(part) ? "yes" : "no"});
  }
  const Aabb<double> box = detail::bounds_of(parts);
  return {fmt::format("{}{}, from ({}) to ({}){}\n", table.text(), size_of(parts),
                      place_text(box.min, resolution_in(box)),
                      place_text(box.max, resolution_in(box)),
                      unit_suffix(detail::unit_of(parts)))};
}

}  // namespace abut::cli
