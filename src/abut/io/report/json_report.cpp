#include <abut/clash/units.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/report/json_report.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/query/verbs.hpp>

#include <nlohmann/json.hpp>

namespace abut::detail {
namespace {

using Json = nlohmann::ordered_json;

void for_each_surface(const Part& part, FunctionRef<void(const Surface&)> use) {
  for_each_member(
      part.shape.ref(), Collector(), [](const ShapeRef& /*convex*/) {},
      [&](const ShapeRef& member) { use(member.surface()); });
}

Json to_json(const Vec3<double>& v) { return {v.x, v.y, v.z}; }

Json to_json(const Part& part) {
  Json entry = {{"name", valid_utf8(part.name)}, {"triangles", triangle_count({&part, 1})}};
  for (const auto& [key, text] :
       {std::pair("path", &part.path), {"id", &part.id}, {"type", &part.type}}) {
    if (!text->empty()) entry[key] = valid_utf8(*text);
  }
  return entry;
}

/// Writes a report with one line for each entry of its lists, which suits `diff` and `grep`.
/// Everything beyond ASCII is escaped, so no name can act on a terminal.
class ReportWriter {
 public:
  void field(std::string_view key, const Json& value) {
    start(key);
    text_ += dump(value);
  }

  template <class Items, class Convert>
  void list(std::string_view key, const Items& items, const Convert& convert) {
    start(key);
    const char* separator = "[\n    ";
    for (const auto& item : items)
      text_ += std::exchange(separator, ",\n    ") + dump(convert(item));
    text_ += items.empty() ? "[]" : "\n  ]";
  }

  std::string finish() && { return std::move(text_) + "\n}\n"; }

 private:
  static std::string dump(const Json& value) { return value.dump(-1, ' ', true); }
  void start(std::string_view key) { text_ += ",\n  " + dump(key) + ": "; }

  std::string text_ = "{\n  \"version\": " + std::to_string(kReportVersion);
};

}  // namespace

std::string check_json(std::span<const Part> parts, const CheckReport& report,
                       const std::vector<bool>& accepted) {
  ReportWriter writer;
  writer.field("clearance", report.clearance);
  writer.field("touch", report.touch);
  if (!report.unit.empty()) writer.field("unit", report.unit);
  if (!report.warnings.empty())
    writer.list("warnings", report.warnings, [](const std::string& text) { return Json(text); });
  writer.list("parts", parts, [&](const Part& part) {
    Json entry = to_json(part);
    entry["treated_as"] = to_string(report.treatments[&part - parts.data()]);
    return entry;
  });
  writer.list("findings", report.findings, [&](const Finding& finding) {
    Json entry = {{"a", valid_utf8(parts[finding.a].name)},
                  {"b", valid_utf8(parts[finding.b].name)},
                  {"status", to_string(finding.status)},
                  {"distance", finding.distance},
                  {"overlap", finding.overlap.thickness},
                  {"center", to_json(finding.overlap.center)},
                  {"converged", finding.overlap.converged},
                  {"point_a", to_json(finding.point_a)},
                  {"point_b", to_json(finding.point_b)},
                  {"accepted", accepted[&finding - report.findings.data()]}};
    if (finding.status == Status::kSelf) entry["triangle_pairs"] = finding.triangle_pairs;
    return entry;
  });
  return std::move(writer).finish();
}

std::string self_json(std::span<const IndexPair> pairs, std::span<const std::int32_t> degenerate) {
  ReportWriter report;
  report.list("pairs", pairs, [](IndexPair pair) { return Json{pair.a, pair.b}; });
  report.list("degenerate", degenerate, [](std::int32_t index) { return Json(index); });
  return std::move(report).finish();
}

std::string sweep_json(std::span<const SweepStep> steps) {
  ReportWriter report;
  report.list("steps", steps, [](const SweepStep& step) {
    return Json{{"time", step.time ? Json(*step.time) : Json()},
                {"vertex_face", step.vertex_face},
                {"edge_edge", step.edge_edge},
                {"converged", step.converged}};
  });
  return std::move(report).finish();
}

std::string info_json(std::span<const Part> parts) {
  const Aabb<double> box = bounds_of(parts);
  ReportWriter report;
  report.field("triangles", triangle_count(parts));
  if (const std::string unit = unit_of(parts); !unit.empty()) report.field("unit", unit);
  report.field("bounds", Json{to_json(box.min), to_json(box.max)});
  report.list("parts", parts, [](const Part& part) {
    Json entry = to_json(part);
    entry["closed"] = is_closed(part);
    return entry;
  });
  return std::move(report).finish();
}

std::size_t triangle_count(std::span<const Part> parts) {
  std::size_t count = 0;
  for (const Part& part : parts)
    for_each_surface(part, [&](const Surface& surface) {
      for (std::int32_t index = 0; index < surface.piece_count(); ++index)
        count += int{surface.has_piece(index)};
    });
  return count;
}

bool is_closed(const Part& part) {
  bool closed = true;
  for_each_surface(part, [&](const Surface& surface) { closed = closed && surface.is_closed(); });
  return closed;
}

Aabb<double> bounds_of(std::span<const Part> parts) {
  auto box = Aabb<double>::empty();
  for (const Part& part : parts) box = merge(box, bounds(part.shape));
  return box;
}

}  // namespace abut::detail
