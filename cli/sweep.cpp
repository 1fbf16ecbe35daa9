#include "jobs.hpp"
#include "progress.hpp"
#include "table.hpp"

#include <abut/abut.hpp>
#include <abut/io/readers.hpp>
#include <abut/io/report.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace abut::cli {
namespace {

using detail::Geometry;
using detail::SweepStep;

/// Its polygons are left as fans, which do not depend on where their corners are in this frame.
Geometry read_frame(const std::string& path) {
  return detail::naming_file(path, [&] {
    Geometry frame = detail::read_geometry(path, detail::Polygons::kAsFans);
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
  for (std::size_t index = 1; index < paths.size(); ++index) {
    progress.show(index - 1, paths.size() - 1);
    const Geometry frame = read_frame(paths[index]);
    require_same_mesh(first, paths[0], frame, paths[index]);
    steps.push_back(
        sum_up(impacts(body, frame.vertices, {request.thickness, request.skip_initial, &pool})));
    body.update(frame.vertices, {&pool});
  }
  const auto hits =
      std::ranges::count_if(steps, [](const SweepStep& step) { return step.time.has_value(); });
  if (request.json) return {detail::sweep_json(steps), hits == 0};

  Table table({"from", "to", "time", "vertex-face", "edge-edge"});
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const SweepStep& step = steps[i];
    if (step.time)
      table.add({paths[i], paths[i + 1], fmt::format("{:.6g}", *step.time),
                 std::to_string(step.vertex_face), std::to_string(step.edge_edge)});
  }
  return {fmt::format("{}{}, {}: {} with impacts\n", table.text(),
                      counted(body.triangles().size(), "triangle"), counted(steps.size(), "step"),
                      hits),
          hits == 0};
}

}  // namespace abut::cli
