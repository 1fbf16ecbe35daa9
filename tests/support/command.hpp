#pragma once

#include "support/files.hpp"

namespace abut::test {

struct Output {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the built `abut` command.
Output run_abut(const std::vector<std::string>& arguments);

inline std::string example(const std::string& name) { return ABUT_SOURCE_DIR "/examples/" + name; }

}  // namespace abut::test
