// A report as one HTML file that works offline, with a 3D view. viewer/ has its script.
#pragma once

#include <abut/io/report/json_report.hpp>

namespace abut::detail {

/// `accepted` and `fails` have an entry for each finding.
std::string check_page(const std::string& title, std::span<const Part> parts,
                       const CheckReport& report, const std::vector<bool>& accepted,
                       const std::vector<bool>& fails);

std::string self_page(const std::string& title, const Mesh& mesh, std::span<const IndexPair> pairs);

struct SweepFrame {
  std::string name;
  std::vector<Vec3<double>> vertices;
  /// Those that take part in an impact on the way to the next frame.
  std::vector<std::int32_t> hit_vertices = {};
};

std::string sweep_page(const std::string& title, std::span<const Corners> triangles,
                       std::span<const SweepFrame> frames, std::span<const SweepStep> steps);

/// Throws `Error` if the build has no three.js, as the pages do.
void require_viewer();

/// The page's template with its scripts, which the build embeds. It is empty without three.js.
std::string_view viewer_html();

}  // namespace abut::detail
