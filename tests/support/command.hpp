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

/// An argument, in UTF-8.
struct Word : std::string {
  // NOLINTBEGIN(google-explicit-constructor)
  Word(const char* text) : std::string(text) {}
  Word(std::string text) : std::string(std::move(text)) {}
  Word(const Path& path) : std::string(detail::path_text(path)) {}
  // NOLINTEND(google-explicit-constructor)
};

/// Runs the built `abut` command.
Output run_abut(const std::vector<Word>& arguments, Caps caps = Caps::kOff);

inline std::string example(const std::string& name) { return ABUT_SOURCE_DIR "/examples/" + name; }

}  // namespace abut::test
