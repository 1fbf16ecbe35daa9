#include "jobs.hpp"
#include "progress.hpp"
#include "table.hpp"

#include <abut/abut.hpp>
#include <abut/io/parse/file.hpp>
#include <abut/io/read_model.hpp>
#include <abut/io/report/html_report.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace abut::cli {
namespace {

using detail::Geometry;
using detail::SweepStep;

/// Its polygons are left as fans, which do not depend on where their corners are in this frame.
Geometry read_frame(const std::string& name) {
  const std::filesystem::path path = detail::path_from(name);
  return detail::naming_file(path, [&] {
    Geometry frame = detail::read_geometry(path, {}, detail::Polygons::kAsFans);
    if (frame.triangles.empty()) throw Error("it has no triangles");
    return frame;
  });
}

void require_same_mesh(const Geometry& model, const std::string& first, const Geometry& frame,
                       const std::string& path) {
  const auto refuse = [&](const std::string& how) {
    throw Error(
        fmt::format("{}: its triangles differ from those of {}: {}. All frames need the same "
                    "vertices and triangles, in the same order",
                    path, first, how));
  };
  if (frame.vertices.size() != model.vertices.size() ||
      frame.triangles.size() != model.triangles.size()) {
    refuse(fmt::format("it has {} vertices and {} triangles, not {} and {}", frame.vertices.size(),
                       frame.triangles.size(), model.vertices.size(), model.triangles.size()));
  }
  const auto differing = std::ranges::mismatch(frame.triangles, model.triangles).in1;
  if (differing != frame.triangles.end())
    refuse(fmt::format("triangle {} has other corners", differing - frame.triangles.begin()));
}

SweepStep sum_up(const Impacts& found) {
  SweepStep step = {{}, found.vertex_face.size(), found.edge_edge.size()};
  for (const auto* times : {&found.vertex_face_times, &found.edge_edge_times}) {
    for (const double time : *times) step.time = std::min(step.time.value_or(1), time);
  }
  step.converged = std::ranges::count(found.vertex_face_converged, 0) +
                       std::ranges::count(found.edge_edge_converged, 0) ==
                   0;
  return step;
}

std::vector<std::int32_t> vertices_in(const Impacts& found) {
  std::vector<std::int32_t> vertices;
  for (const auto* pairs : {&found.vertex_face, &found.edge_edge}) {
    for (const auto& pair : *pairs) vertices.insert(vertices.end(), pair.begin(), pair.end());
  }
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

std::string sweep_table(std::span<const std::string> paths, std::span<const SweepStep> steps,
                        std::size_t triangles) {
  Table table({"from", "to", "time", "vertex-face", "edge-edge"});
  int hits = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const SweepStep& step = steps[i];
    if (!step.time) continue;
    ++hits;
    table.add({paths[i], paths[i + 1], fmt::format("{:.6g}", *step.time),
               std::to_string(step.vertex_face), std::to_string(step.edge_edge)});
  }
  return fmt::format("{}{}, {}: {} with impacts\n", table.text(), counted(triangles, "triangle"),
                     counted(steps.size(), "step"), hits);
}

}  // namespace

Outcome run_sweep(const Request& request) {
  detail::require_length(request.thickness, "--thickness");
  const std::vector<std::string>& paths = request.files;
  if (paths.size() < 2) throw Error("sweep needs at least two frames");
  ThreadPool pool(request.threads);
  Progress progress("Sweeping");
  const Geometry first = read_frame(paths[0]);
  Geometry mended = first;
  mended.mend_polygons();
  Deformable body(std::move(mended.vertices), std::move(mended.triangles), {.executor = &pool});
  std::vector<SweepStep> steps;
  std::vector<detail::SweepFrame> drawn;
  const auto draw = [&](const std::string& path, std::vector<std::int32_t> hit_vertices) {
    if (request.html.empty()) return;
    drawn.push_back({detail::path_text(detail::path_from(path).filename()),
                     {body.vertices().begin(), body.vertices().end()},
                     std::move(hit_vertices)});
  };
  for (std::size_t index = 1; index < paths.size(); ++index) {
    progress.show(index - 1, paths.size() - 1);
    const Geometry frame = read_frame(paths[index]);
    require_same_mesh(first, paths[0], frame, paths[index]);
    const Impacts found =
        impacts(body, frame.vertices, {request.thickness, request.skip_initial, &pool});
    steps.push_back(sum_up(found));
    draw(paths[index - 1], vertices_in(found));
    body.update(frame.vertices, {&pool});
  }
  draw(paths.back(), {});
  return {.text = request.json ? detail::sweep_json(steps)
                               : sweep_table(paths, steps, body.triangles().size()),
          .passed = std::ranges::none_of(
              steps, [](const SweepStep& step) { return step.time.has_value(); }),
          .page = drawn.empty()
                      ? ""
                      : detail::sweep_page(title_of(request), body.triangles(), drawn, steps)};
}

}  // namespace abut::cli
