// What each subcommand does, from parsed arguments to the text that it prints.
#pragma once

#include <abut/bvh/tally.hpp>
#include <abut/clash/check.hpp>
#include <abut/io/parse/paths.hpp>

#include <optional>
#include <string>
#include <vector>

namespace abut::cli {

struct Request {
  std::vector<std::string> files;
  bool json = false;
  int threads = 0;
  std::string html;
  std::string volume = "box";
  bool stats = false;
  bool split = false;
  bool groups = false;
  std::optional<double> deflection;

  double clearance = 0;
  std::optional<double> touch;
  bool self = false;
  std::vector<std::string> fail_on = {"inside", "penetrating", "self", "close"};
  std::vector<std::string> ignore;
  std::string baseline;
  std::vector<std::string> against;
  std::string csv;

  double thickness = 0;
  bool skip_initial = false;
};

struct Outcome {
  std::string text;
  bool passed = true;
  /// For standard error.
  std::string remarks = {};
  /// For `--html`.
  std::string page = {};
  /// For `--csv`.
  std::string csv = {};
};

Outcome run_check(const Request& request);
Outcome run_self(const Request& request);
Outcome run_sweep(const Request& request);
Outcome run_info(const Request& request);

// What the jobs share.

/// The parts of some of the request's files.
std::vector<Part> load(const Request& request, std::span<const std::string> files,
                       Executor& executor);
/// With six digits, or with as many more as it takes to show a step of `resolution`. What is
/// far smaller than that is written as 0.
std::string place_text(const Vec3<double>& v, double resolution);
/// " mm", or nothing if the unit is not known.
std::string unit_suffix(const std::string& unit);
/// "2 parts, 24 triangles".
std::string size_of(std::span<const Part> parts);
std::string remarks_on(const Request& request, const QueryStats& stats);
/// For a page. It has the files' names, and not their folders.
std::string title_of(const Request& request);

}  // namespace abut::cli
