#include "jobs.hpp"
#include "progress.hpp"
#include "table.hpp"

#include <abut/abut.hpp>
#include <abut/clash/units.hpp>
#include <abut/io/formats/readers.hpp>
#include <abut/io/report/baseline.hpp>
#include <abut/io/report/csv_report.hpp>
#include <abut/io/report/html_report.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace abut::cli {
namespace {

/// `*` stands for any text, and `?` for any one character.
bool matches(std::string_view pattern, std::string_view name) {
  std::size_t p = 0;
  std::size_t after_star = std::string_view::npos;
  for (std::size_t n = 0, retry = 0; n < name.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      retry = n;
    } else if (p < pattern.size() && (pattern[p] == name[n] || pattern[p] == '?')) {
      ++n;
      for (const bool is_any = pattern[p++] == '?';
           is_any && n < name.size() && (name[n] & 0xC0) == 0x80;)
        ++n;
    } else if (after_star != std::string_view::npos) {
      p = after_star;
      n = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool matches(std::string_view pattern, const Part& part) {
  return matches(pattern, part.name) || (!part.id.empty() && matches(pattern, part.id)) ||
         (!part.type.empty() && matches(pattern, part.type));
}

/// Whether `holds` for the two sides of some colon in `pattern`. Names may hold colons too.
bool any_split(std::string_view pattern, const auto& holds) {
  for (std::size_t colon = pattern.find(':'); colon != std::string_view::npos;
       colon = pattern.find(':', colon + 1)) {
    if (holds(pattern.substr(0, colon), pattern.substr(colon + 1))) return true;
  }
  return false;
}

/// A pattern names one part, or two with a colon between.
bool names_pair(std::string_view pattern, const Part& a, const Part& b) {
  return matches(pattern, a) || matches(pattern, b) ||
         any_split(pattern, [&](std::string_view left, std::string_view right) {
           return (matches(left, a) && matches(right, b)) ||
                  (matches(left, b) && matches(right, a));
         });
}

bool names_any(std::string_view pattern, std::span<const Part> parts) {
  const auto is_found = [&](std::string_view side) {
    return std::ranges::any_of(parts, [&](const Part& part) { return matches(side, part); });
  };
  return is_found(pattern) ||
         any_split(pattern, [&](std::string_view left, std::string_view right) {
           return is_found(left) && is_found(right);
         });
}

std::set<Status> failing_statuses(const Request& request) {
  std::set<Status> failing;
  for (const std::string& name : request.fail_on) {
    if (const std::optional<Status> status = detail::status_called(name)) {
      failing.insert(*status);
    } else if (name != "none") {
      throw Error("--fail-on takes inside, penetrating, self, close, touching or none, not " +
                  detail::in_quotes(name));
    }
  }
  return failing;
}

std::string tally(const CheckReport& report, const std::vector<bool>& accepted) {
  std::map<Status, int> counts;
  for (const Finding& finding : report.findings) ++counts[finding.status];
  std::string text;
  for (const auto& [status, count] : counts)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, to_string(status));
  if (const auto known = std::ranges::count(accepted, true); known > 0)
    text += fmt::format(" ({} accepted by the baseline)", known);
  return text.empty() ? "no findings" : text;
}

std::string treatments_of(std::span<const Part> parts, const CheckReport& report) {
  constexpr int kNamesShown = 5;
  std::string text;
  for (const auto& [treatment, words] :
       {std::pair(Treatment::kSolidByWinding, "Not closed, but treated as solids"),
        {Treatment::kSurface, "Treated as surfaces"}}) {
    std::string names;
    int count = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (report.treatments[i] == treatment && ++count <= kNamesShown)
        names += (count > 1 ? ", " : "") + detail::printable(parts[i].name);
    }
    if (count > 0)
      text +=
          fmt::format("{}: {}{}\n", words, names,
                      count > kNamesShown ? fmt::format(" and {} more", count - kNamesShown) : "");
  }
  return text;
}

std::string as_table(std::span<const Part> parts, const CheckReport& report,
                     const std::vector<bool>& accepted) {
  Table table({"status", "a", "b", "overlap", "distance", "at"});
  for (std::size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& f = report.findings[i];
    const std::string overlap =
        f.status > Status::kPenetrating
            ? ""
            : fmt::format("{}{:.3g}", f.overlap.converged ? "" : ">=", f.overlap.thickness);
    table.add({to_string(f.status) + std::string(accepted[i] ? " (accepted)" : ""), parts[f.a].name,
               parts[f.b].name, overlap, fmt::format("{:.6g}", f.distance),
               place_text(f.overlap.center, report.touch)});
  }
  const char* const hint = parts.size() == 1 ? " (one part makes no pair; --split makes a part of "
                                               "each piece, and --groups of each group)"
                                             : "";
  return fmt::format("{}{}{}, touch tolerance {:g}{}: {}{}\n", table.text(),
                     treatments_of(parts, report), size_of(parts), report.touch,
                     unit_suffix(report.unit), tally(report, accepted), hint);
}

}  // namespace

Outcome run_check(const Request& request) {
  detail::require_length(request.clearance, "--clearance");
  detail::require_length(request.touch.value_or(0), "--touch");
  const std::set<Status> failing = failing_statuses(request);
  const detail::Baseline baseline = request.baseline.empty()
                                        ? detail::Baseline()
                                        : detail::Baseline(detail::path_from(request.baseline));
  ThreadPool pool(request.threads);
  std::vector<Part> parts = load(request, request.files, pool);
  const std::size_t first_against = parts.size();
  for (const Part& part : load(request, request.against, pool)) parts.push_back(part);
  detail::unify_units(parts, &pool);
  detail::make_names_unique(parts);
  const std::span<const Part> all = parts;

  QueryStats stats;
  Progress progress("Checking");
  const auto ignore = [&](std::int32_t a, std::int32_t b) {
    return std::ranges::any_of(request.ignore, [&](const std::string& pattern) {
      return names_pair(pattern, parts[a], parts[b]);
    });
  };
  const CheckReport report = check(
      all.first(first_against),
      {request.clearance, request.touch, request.self, ignore,
       [&](std::size_t done, std::size_t total) { progress.show(done, total); }, &pool, &stats,
       request.against.empty() ? std::nullopt : std::optional(all.subspan(first_against))});

  Outcome outcome = {.text = {}, .remarks = remarks_on(request, stats)};
  for (const std::string& warning : report.warnings)
    outcome.remarks += "abut: warning: " + warning + "\n";
  for (const std::string& pattern : request.ignore) {
    if (!names_any(pattern, parts))
      outcome.remarks +=
          "abut: warning: --ignore " + detail::in_quotes(pattern) + " matches nothing\n";
  }
  std::vector<bool> accepted;
  std::vector<bool> fails;
  for (const Finding& f : report.findings) {
    accepted.push_back(baseline.accepts(parts[f.a].name, parts[f.b].name, f.status));
    fails.push_back(!accepted.back() && failing.contains(f.status));
    outcome.passed = outcome.passed && !fails.back();
  }
  outcome.text = request.json ? detail::check_json(parts, report, accepted)
                              : as_table(parts, report, accepted);
  if (!request.html.empty())
    outcome.page = detail::check_page(title_of(request), parts, report, accepted, fails);
  if (!request.csv.empty()) outcome.csv = detail::check_csv(parts, report, accepted);
  return outcome;
}

}  // namespace abut::cli
