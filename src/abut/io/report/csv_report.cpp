#include <abut/io/load.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/io/report/csv_report.hpp>
#include <abut/runtime/error.hpp>

#include <fmt/format.h>

namespace abut {
namespace detail {
namespace {

/// Whether a spreadsheet would take `text` for a formula, a number, a date or a truth value.
bool seems_a_value(std::string_view text) {
  if (text.empty()) return false;
  if (std::string_view("=+-@'\t\r\n ").find(text[0]) != std::string_view::npos) return true;
  std::string letters;
  for (const char c : lower_case(text)) {
    if ((c >= 'a' && c <= 'z') || c == '_') letters += c;
  }
  if (letters == "true" || letters == "false") return true;
  if (text.find_first_of("0123456789") == std::string_view::npos) return false;
  constexpr std::string_view kMonths =
      " january february march april may june july august september october november december";
  return letters.empty() || letters == "e" || letters == "am" || letters == "pm" ||
         (letters.size() >= 3 && kMonths.find(" " + letters) != std::string_view::npos);
}

/// An apostrophe in front keeps a cell text.
std::string text_cell(std::string_view text) {
  std::string cell = seems_a_value(text) ? "\"'" : "\"";
  for (const char c : valid_utf8(text)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string check_csv(std::span<const Part> parts, const CheckReport& report,
                      const std::vector<bool>& accepted) {
  // Without the byte-order mark, Excel does not read UTF-8.
  std::string csv =
      "\xEF\xBB\xBFstatus,a,b,overlap,distance,x,y,z,unit,converged,accepted,a_id,b_id,a_type,b_"
      "type\r\n";
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& f = report.findings[i];
    if (std::min(f.a, f.b) < 0 || std::max(f.a, f.b) >= std::ssize(parts))
      throw Error("the report has more parts than were given: add those of `against`");
    const Part& a = parts[f.a];
    const Part& b = parts[f.b];
    const auto [x, y, z] = f.overlap.center;
    csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", to_string(f.status),
                       text_cell(a.name), text_cell(b.name), f.overlap.thickness, f.distance, x, y,
                       z, text_cell(report.unit), f.overlap.converged, bool{accepted[i]},
                       text_cell(a.id), text_cell(b.id), text_cell(a.type), text_cell(b.type));
  }
  return csv;
}

}  // namespace detail

std::string findings_csv(std::span<const Part> parts, const CheckReport& report) {
  return detail::check_csv(parts, report, std::vector<bool>(report.findings.size()));
}

}  // namespace abut
