// What each subcommand does, from parsed arguments to the text that it prints.
#pragma once

#include <string>
#include <vector>

namespace abut::cli {

struct Request {
  std::vector<std::string> files;
  bool json = false;
  int threads = 0;
  std::string volume = "box";
  bool stats = false;
  double clearance = 0;
  double thickness = 0;
  bool skip_initial = false;
};

struct Outcome {
  std::string text;
  bool passed = true;
  /// For standard error.
  std::string remarks = {};
};

Outcome run_check(const Request& request);
Outcome run_self(const Request& request);
Outcome run_sweep(const Request& request);
Outcome run_info(const Request& request);

}  // namespace abut::cli
