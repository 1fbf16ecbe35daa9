#pragma once

#include "support/files.hpp"

namespace abut::test {

/// 2 GB of memory and a minute of CPU time.
enum class Caps : std::uint8_t { kOff, kOn };

struct Output {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the built `abut` command.
Output run_abut(const std::vector<std::string>& arguments, Caps caps = Caps::kOff);

inline std::string example(const std::string& name) { return ABUT_SOURCE_DIR "/examples/" + name; }

}  // namespace abut::test
